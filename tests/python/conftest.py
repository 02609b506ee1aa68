import subprocess
from pathlib import Path

import horopter
import pytest


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def project():
    return Path(__file__).parents[2]


@pytest.fixture
def build():
    return Path(horopter.__file__).parents[4]


@pytest.fixture
def program(build):
    """Runs the command line with nothing in its environment, and returns what it printed."""

    def run(*words, prefix=build, status=0):
        command = [prefix / "bin/horopter", *map(str, words)]
        done = subprocess.run(command, env={"PATH": "/usr/bin:/bin"}, capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stderr
        return done.stdout

    return run


@pytest.fixture
def shot():
    """A red card 2 m from the camera, before a blue wall at 10 m. Neither needs light."""
    made = horopter.open(set={"render": {"resolution": (96, 54), "samples": 4, "denoise": False}})
    made.camera = {"location": (0, 0, 0), "rotation": (90, 0, 0), "lens": 36, "clip_start": 0.1, "clip_end": 100}
    made.camera.stereo = {"interocular_distance": 0.25, "convergence_distance": 10}
    for name, depth, size, color in ("Card", 2, 0.5, (1, 0, 0)), ("Wall", 10, 40, (0, 0, 1)):
        made.materials.add(name, surface="unlit", base_color=color)
        pose = {"location": (0, depth, 0), "rotation": (90, 0, 0), "scale": [size] * 3}
        made.objects.add(name, shape="plane", type="shape", material=name, **pose)
    return made.copy()
