import json
import os
import signal
import threading
from pathlib import Path

import horopter
import numpy
import pytest

# The card's parallax in pixels: focal length * interocular * (1 / convergence - 1 / depth).
CARD_PARALLAX = 96 * 0.25 * (1 / 10 - 1 / 2)
ENDLESS = {"render": {"samples": 1_000_000, "adaptive_threshold": 0}}


def red_column(pixels):
    return numpy.average(numpy.arange(pixels.shape[1]), weights=pixels[..., 0].sum(axis=0))


@pytest.mark.parametrize("make", [horopter.render_image, horopter.preview_image])
def test_parallax_is_as_on_paper(shot, make):
    image = make(shot)
    assert red_column(image.right) - red_column(image.left) == pytest.approx(CARD_PARALLAX, abs=0.15)


def test_passes(shot):
    image = horopter.render_image(shot, passes=True)
    assert image.array("left", "depth")[27, [0, 52]] == pytest.approx([10, 2], abs=1e-3)
    assert image.array("left", "disparity")[27, 52] == pytest.approx(CARD_PARALLAX, abs=1e-2)


@pytest.mark.parametrize("verb", ["render", "preview"])
def test_files_are_those_of_the_command_line(shot, program, verb):
    horopter.save(shot, "a.hshot")
    program(verb, "a.hshot", "--frames", "2-3", "--to", "anaglyph", "-o", "theirs.#.png")
    files = getattr(horopter, verb)(shot, "ours.#.png", frames=range(2, 4), to="anaglyph")
    assert [file.name for file in files] == ["ours.2.png", "ours.3.png"]
    assert (horopter.read("ours.3.png").array() == horopter.read("theirs.3.png").array()).all()
    assert shot.output.display.mode == "auto"


def test_resume(shot):
    horopter.render(shot, "%V.#.png", frames=1)
    assert [file.name for file in horopter.render(shot, "%V.#.png", frames="1-2", resume=True)] == [
        "left.2.png",
        "right.2.png",
    ]


def test_composite(shot):
    horopter.write(horopter.Image(numpy.full((4, 4), 0.25), numpy.full((4, 4), 0.5)), "plate.exr")
    nodes = shot.compositor.nodes
    nodes.add("plate", type="image", path="plate.exr")
    nodes.add("eyes", type="split", inputs={"image": "plate"})
    nodes.add("out", type="composite").inputs["image"] = "eyes.right"
    assert dict(nodes["out"].inputs) == {"image": "eyes.right"}
    (file,) = horopter.composite(shot, "out.exr")
    assert horopter.read(file).array()[0, 0, 0] == 0.5


def test_solve_mends_what_check_finds(shot, program):
    assert horopter.depth_range(shot) == pytest.approx((2, 10), rel=1e-3)
    assert horopter.depth_of(shot, "Card") == pytest.approx(2, rel=1e-3)
    report = horopter.check(shot, screen="cinema")
    assert "budget" in [fault.kind for fault in report.faults] and "<svg" in report.html()
    horopter.save(shot, "a.hshot")
    assert json.loads(program("check", "a.hshot", "--screen", "cinema", "--json", status=1))["frames"] == report.frames
    horopter.solve(shot, screen="cinema", hold="Card")
    assert not horopter.check(shot).faults
    assert shot.camera.stereo.convergence_distance == pytest.approx(2, rel=0.01)
    assert shot.undo() and shot.scene.screen.preset == "television"


def test_check_takes_images_and_files():
    blocks = numpy.kron(numpy.random.default_rng(1).random((60, 90)), numpy.ones((4, 4)))
    pair = horopter.Image(blocks[:, 20:340], blocks[:, 16:336])
    horopter.write(pair, "%V.png")
    for subject in pair, "%V.png", ["left.png", "right.png"]:
        assert horopter.check(subject).frames[0]["far_px"] == pytest.approx(4, abs=0.5)
    assert numpy.nanmedian(pair.with_disparity().array("left", "disparity")) == pytest.approx(4, abs=0.2)


def test_a_renamed_camera_gets_a_rig_and_leaves_no_ghost(tmp_path):
    scene = tmp_path / "set.gltf"

    def export(name, date):
        nodes = [{"name": name, "camera": 0, "translation": [0, 0, 30]}]
        cameras = [{"perspective": {"yfov": 1}}]
        scene.write_text(json.dumps({"asset": {"version": "2.0"}, "cameras": cameras, "nodes": nodes}))
        os.utime(scene, (date, date))

    export("Eye", 1)
    shot = horopter.open(scene)
    shot.objects.add("Box", type="shape", scale=(9, 9, 9))
    shot.camera.lens = 40
    export("Cam2", 2)
    with pytest.warns(Warning, match="now 'Cam2'"):
        horopter.reload(shot)
    assert shot.camera.stereo.convergence_distance > 20
    export("Eye", 3)
    with pytest.warns(Warning, match="now 'Eye'"):
        horopter.reload(shot)
    assert "Cam2" not in shot.objects and shot.camera.lens == 40


def test_scenes_warn_and_reload(shot):
    Path("tile.obj").write_text("mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    with pytest.warns(horopter.HoropterWarning, match="gone.mtl") as caught:
        horopter.import_scene(shot, "tile.obj")
    assert caught[0].filename == __file__
    assert not horopter.reload(shot)
    Path("tile.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nf 1 2 3\nf 2 4 3\n")
    os.utime("tile.obj", (0, 0))
    before = horopter.info(shot)["contents"]["triangles"]
    assert horopter.reload(shot) and horopter.info(shot)["contents"]["triangles"] == before + 1


def test_errors_name_the_file():
    with pytest.raises(horopter.Error, match="nowhere.glb"):
        horopter.open("nowhere.glb")
    with pytest.raises(horopter.Error, match=r"caf.\.glb"):
        horopter.open(os.fsdecode(b"caf\xe9.glb"))
    with pytest.raises(horopter.Error, match="nowhere"):
        horopter.farm.status("nowhere")


def test_domes():
    horopter.dome.mirror("mirror.data")
    (file,) = horopter.dome.grid("grid.png", size=(96, 54), warp="mirror.data")
    assert horopter.read(file).size == (96, 54)
    assert horopter.open(preset="dome-1k").camera.type == "fisheye"


def test_the_farm_gives_the_local_pixels(shot, monkeypatch):
    # A queue of one, which runs the task that it is given. tests/cli has a real Slurm.
    Path("sbatch").write_text('#!/bin/bash\nSLURM_ARRAY_TASK_ID=0 bash "${@: -1}" >&2 && echo 7\n')
    Path("squeue").write_text("#!/bin/sh\n")
    for tool in "sbatch", "squeue":
        Path(tool).chmod(0o755)
    monkeypatch.setenv("PATH", f"{Path.cwd()}:{os.environ['PATH']}")
    job = horopter.farm.submit(shot, "%V.#.exr", frames="1-2", chunk=2, set={"output.bit_depth": 32})
    assert horopter.farm.status(job) == (2, [], {}, True)
    assert (horopter.read("%V.#.exr", frame=2).right == horopter.render_image(shot, 2).right).all()


def test_ctrl_c_stops_a_job_while_other_threads_run(shot):
    # The timer's thread can only run if the render has let go of the GIL.
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        horopter.render(shot, "a.exr", set=ENDLESS)
    assert not list(Path().iterdir())
    assert horopter.render_image(shot).size == (96, 54)


def test_progress_can_stop_a_job(shot):
    def stop(done, _status):
        if 0 < done < 1:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        horopter.render_image(shot, set=ENDLESS, progress=stop)


def test_scripts_get_their_arguments_and_give_their_status(program):
    Path("a script.py").write_text("import sys, horopter\nprint(sys.argv[1:])\nsys.exit(3)")
    assert program("--python", "a script.py", "--help", "two words", status=3) == "['--help', 'two words']\n"


def test_the_example_keeps_its_rule(shot, program, project):
    example = project / "release/python/depth_rule.py"
    assert len(example.read_text().splitlines()) <= 20
    shot.scene.frame_end = 3
    for frame, depth in (1, 2), (3, 4):
        shot.objects["Card"].set_key("location", frame, (0, depth, 0), "linear")
    horopter.save(shot, "a.hshot")
    program("--python", example, "a.hshot", "Card", "b.hshot")
    frames = horopter.check("b.hshot").frames
    assert [(frame["near_percent"], frame["far_percent"]) for frame in frames] == [
        pytest.approx((0, 1.5), abs=0.02)
    ] * 3
