import copy
import json
import re
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

import horopter
import numpy
import pytest


def test_attributes_and_paths_are_the_same_properties(shot):
    shot.camera.stereo.interocular_distance = 0.065
    assert shot["objects.Camera.camera.stereo.interocular_distance"] == 0.065
    shot["camera.stereo.pivot"] = "left"
    assert shot.objects["Camera"].camera.stereo.pivot == "left"
    shot.objects["Card"].location = numpy.array([1, 2.5, 3], "float32")
    assert shot.objects["Card"].location == (1.0, 2.5, 3.0)
    assert shot.render.resolution == (96, 54) and shot.render.denoise is False
    assert shot.render.output is None
    shot.render.output = Path("é %V.png")
    assert shot.render.output == Path.cwd() / "é %V.png"
    assert "convergence_distance" in dir(shot.camera.stereo)


def test_every_saved_value_can_be_read_as_attributes(project):
    shot = horopter.open(project / "release/demo/over_plate.hshot")

    def compare(struct, saved):
        for name, value in saved.items():
            held = struct[name] if isinstance(struct, Mapping) else getattr(struct, name)
            if isinstance(value, dict):
                compare(held, value)
            elif isinstance(held, Path):
                assert held.name == Path(value).name
            else:
                assert json.loads(json.dumps(held)) == (value if value != "" or held is not None else None), name

    info = horopter.info(shot)
    compare(shot, {name: value for name, value in info.items() if name != "contents"})


def test_mistakes_raise_and_change_nothing(shot):
    before = shot.copy()
    with pytest.raises(AttributeError, match="Did you mean 'camera.lens'"):
        shot.camera.lenz = 35
    with pytest.raises(horopter.UsageError, match="from 0.01"):
        shot.camera.lens = -1
    for wrong in float("nan"), True, (1, 2), None:
        with pytest.raises(ValueError, match="lens"):
            shot.camera.lens = wrong
    with pytest.raises(TypeError):
        shot.camera.lens = object()
    with pytest.raises(KeyError, match="Nobody"):
        shot.objects["Nobody"]
    with pytest.raises(horopter.UsageError):
        shot.update({"camera.lens": 20, "render.samples": 0})
    with pytest.raises(horopter.UsageError, match="Card"):
        shot.objects.add("Card")
    with pytest.raises(horopter.UsageError, match="needs a type"):
        shot.compositor.nodes.add("blur")
    assert shot == before and not shot.undo()


def test_keyframes(shot):
    shot.camera.set_key("lens", 1, 20, "linear")
    shot.set_key("camera.lens", 11, 40)
    assert shot.camera.keyframes("lens") == [(1, 20, "linear"), (11, 40, "smooth")]
    assert shot.camera.lens == 20 and shot.get("camera.lens", frame=3.5) == 25
    shot.frame = 6
    assert shot.camera.lens == 30
    shot.remove_key("camera.lens", 1)
    assert shot.camera.lens == 40
    shot.camera.lens = 50
    assert shot.keyframes("camera.lens") == []
    with pytest.raises(horopter.UsageError, match="cannot have keyframes"):
        shot.set_key("camera.type", 1, "fisheye")


def test_undo_and_redo(shot):
    start, camera = copy.deepcopy(shot), shot.camera
    camera.lens = 20
    with shot.undo_step():
        camera.lens = 30
        del shot.objects["Card"]
    assert list(shot.objects) == ["Camera", "Wall"]
    assert shot.undo() and camera.lens == 20 and "Card" in shot.objects
    assert shot.undo() and shot == start and not shot.undo()
    assert shot.redo() and shot.redo() and camera.lens == 30 and not shot.redo()
    assert start.camera.lens == 36


def test_parallax_is_a_property(shot):
    shot.camera.parallax.near = -1
    assert horopter.check(shot).frames[0]["near_percent"] == pytest.approx(-1, abs=0.01)


def test_world_matrix_is_for_columns(shot):
    shot.objects.add("Tip", parent="Card", location=(0, 2, 0))
    assert shot.world_matrix("Tip") @ [0, 0, 0, 1] == pytest.approx([0, 2, 1, 1], abs=1e-6)


def test_saving_keeps_all(shot):
    shot.objects["Card"].set_key("location", 5, (1, 2, 3))
    shot.compositor.nodes.add("soft", type="blur")
    horopter.save(shot, "a.hshot")
    assert horopter.open("a.hshot") == shot


def test_stubs_know_the_properties(build):
    Path("script.py").write_text(
        "import horopter\n"
        "shot = horopter.open()\n"
        "lens: float = shot.camera.lens\n"
        "shot.objects['Card'].location = [1, 2, 3]\n"
        "shot.camera.lenz = 35\n"
        "shot.camera.stereo.pivot = 'middle'\n"
        "name: str = shot.render.samples\n"
    )
    command = [sys.executable, "-m", "mypy", "--cache-dir", build / "mypy", "script.py"]
    found = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    assert re.findall(r"^(\S+): error", found, re.MULTILINE) == ["script.py:5", "script.py:6", "script.py:7"], found
