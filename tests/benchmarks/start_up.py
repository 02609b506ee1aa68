"""Times the app from its launch until a scene shows on the screen of Xvfb, beside Blender's import of the scene.

horopter --python tests/benchmarks/start_up.py HOROPTER SCENE.gltf
"""

import mmap
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

WIDTH, HEIGHT = 1920, 1080
ROUNDS = 5
IMPORT = """
import bpy, numpy, os, time
numpy.bool = bool
def finish(start):
    print("took", time.perf_counter() - start, flush=True)
    os._exit(0)
def load():
    start = time.perf_counter()
    bpy.ops.import_scene.gltf(filepath=os.environ["SCENE"])
    if bpy.app.background:
        finish(start)
    bpy.types.SpaceView3D.draw_handler_add(finish, (start,), "WINDOW", "POST_PIXEL")
load()
"""


def first_picture(command: list[str], environment: dict[str, str], screen: np.ndarray) -> float:
    """A row across the viewport has few edges until the scene is drawn."""
    row = screen[HEIGHT * 2 // 5, WIDTH // 10 : WIDTH * 6 // 10, 1]
    start = time.perf_counter()
    with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as app:
        while np.count_nonzero(row[1:] != row[:-1]) < 200:
            if app.poll() is not None or time.perf_counter() > start + 60:
                app.kill()
                sys.exit("the app showed no scene")
            time.sleep(0.005)
        seconds = time.perf_counter() - start
        # Mesa writes its shaders to disk meanwhile.
        time.sleep(2)
        app.kill()
    return seconds


def blender(environment: dict[str, str], *options: str) -> tuple[float, float]:
    """From its launch, and from the start of the import."""
    command = ["blender", *options, "--factory-startup", "-noaudio", "--python-expr", IMPORT]
    start = time.perf_counter()
    output = subprocess.run(command, env=environment, check=True, capture_output=True, text=True).stdout
    return time.perf_counter() - start, float(output.split()[-1])


def race(program: str, scene: str, folder: Path, display: str) -> None:
    with open(folder / "Xvfb_screen0", "rb") as file:
        memory = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    screen = np.frombuffer(memory, np.uint8)[-WIDTH * HEIGHT * 4 :].reshape(HEIGHT, WIDTH, 4)
    times: dict[str, list[float]] = {}
    for _ in range(ROUNDS):
        home = tempfile.mkdtemp(dir=folder)
        environment = {"PATH": os.defpath, "HOME": home, "XDG_CACHE_HOME": home, "DISPLAY": display, "SCENE": scene}
        found = {"Horopter, compiling shaders": first_picture([program, scene], environment, screen)}
        found["Blender, launch and import"], found["Blender, the import alone"] = blender(environment, "--background")
        found["Horopter"] = first_picture([program, scene], environment, screen)
        found["Blender's window, compiling shaders"] = blender(environment)[0]
        found["Blender's window"] = blender(environment)[0]
        for name, seconds in found.items():
            times.setdefault(name, []).append(seconds)
    for name, all_seconds in times.items():
        print(f"{name}: {statistics.median(all_seconds):.2f} s")


def main(program: str, scene: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-fbdir", folder, "-noreset"]
        with subprocess.Popen([*command, "-nolisten", "tcp"], stdout=subprocess.PIPE, text=True) as server:
            try:
                race(program, os.path.abspath(scene), Path(folder), f":{server.stdout.readline().strip()}")
            finally:
                server.terminate()


main(*sys.argv[1:])
