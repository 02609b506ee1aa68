"""Times the path tracer: a pair against a mono frame, two threads against one, and a cloud against Cycles.

horopter --python tests/benchmarks/tracer.py pair|threads SHOTS.json DATA [NAME...]
horopter --python tests/benchmarks/tracer.py cloud VOLUME.vdb SKY.hdr
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import horopter
import numpy as np

UNBIASED = {"render.denoise": False, "render.adaptive_threshold": 0, "camera.clip_start": 0.05}
PAIR_SAMPLES = 8
THREAD_ROUNDS = 3
CLOUD_SIZE = (256, 160)
CLOUD_CAMERA = {"location": (395, -1206, 351), "rotation": (78, 0, 18), "lens": 80, "clip_end": 1e5}
CLOUD_RIG = {"interocular_distance": 15, "convergence_distance": 1300}
CLOUD_VOLUME = {"scatter": (0.05, 0.05, 0.05), "anisotropy": 0.2}

# Takes the samples and the seed. Gives the seconds, and pixels by view, row, column and colour.
Render = Callable[[int, int], tuple[float, np.ndarray]]
OpenShot = Callable[[], horopter.Shot]


def block_means(views: np.ndarray, side: int) -> np.ndarray:
    count, height, width, colors = views.shape
    whole = views[:, : height - height % side, : width - width % side]
    return whole.reshape(count, height // side, side, width // side, side, colors).mean(axis=(2, 4))


@dataclass
class Trial:
    seconds: float
    mean: np.ndarray
    difference: np.ndarray

    @staticmethod
    def of(render: Render, samples: int) -> "Trial":
        (first_seconds, first), (second_seconds, second) = render(samples, 1), render(samples, 2)
        return Trial(min(first_seconds, second_seconds), (first + second) / 2, first - second)

    def noise(self) -> np.ndarray:
        """Variance over the squared local brightness, of pixels and of 4x4 blocks, without the worst 0.1%."""
        level = np.kron(block_means(self.mean, 8).mean(axis=3, keepdims=True), np.ones((1, 8, 8, 1)))
        relative = self.difference[:, : level.shape[1], : level.shape[2]] / (level + 0.1 * np.median(level) + 1e-4)
        squares = (np.square(block_means(relative, side)).mean(axis=3) for side in (1, 4))
        return np.array([square[square <= np.quantile(square, 0.999)].mean() for square in squares])

    def cost_against(self, other: "Trial") -> float:
        """How many times as long it takes to be as clean as the other, by the worse measure."""
        return self.seconds / other.seconds * float(max(self.noise() / other.noise()))


def views_of(image: horopter.Image, is_stereo: bool) -> np.ndarray:
    return np.stack([image.left, image.right] if is_stereo else [image.array()])[..., :3]


def tracer_of(shot: horopter.Shot, is_stereo: bool = True) -> Render:
    """Loading the scene and building its BVH are left out of the times."""

    def render(samples: int, seed: int) -> tuple[float, np.ndarray]:
        shot.update({"render.samples": samples, "render.seed": seed, "scene.stereo.enabled": is_stereo})
        start = time.perf_counter()
        image = horopter.render_image(shot)
        return time.perf_counter() - start, views_of(image, is_stereo)

    shot.update(UNBIASED)
    render(1, 0)
    return render


def pair_against_mono(open_shot: OpenShot) -> str:
    shot = open_shot()
    pair = Trial.of(tracer_of(shot), PAIR_SAMPLES)
    mono = Trial.of(tracer_of(shot, is_stereo=False), 2 * PAIR_SAMPLES)
    return f"pair {pair.seconds:.1f} s, mono {mono.seconds:.1f} s, at equal noise {pair.cost_against(mono):.2f}x"


def second_thread(open_shot: OpenShot) -> str:
    """Two renders at once on a thread each share nothing, so their gain is all that the machine has to give."""
    render, other = tracer_of(open_shot()), tracer_of(open_shot())
    rounds = []
    for _ in range(THREAD_ROUNDS):
        horopter.set_threads(1)
        one = render(4, 0)[0]
        with ThreadPoolExecutor(2) as pool:
            apart = statistics.mean(pool.map(lambda each: each(4, 0)[0], (render, other))) / 2
        horopter.set_threads(2)
        rounds.append((one, render(4, 0)[0], apart))
    one, two, apart = np.min(rounds, axis=0)
    return f"one thread {one:.2f} s, two {two:.2f} s, {one / two:.2f}x; two separate renders {one / apart:.2f}x"


def each_shot(measure: Callable[[OpenShot], str], listing: str, data: str, *names: str) -> None:
    shots = json.loads(Path(listing).read_text())
    os.chdir(data)
    for name in names or shots:
        print(name, measure(partial(horopter.open, *shots[name]["inputs"], set=shots[name]["set"])), flush=True)


def cloud_against_cycles(volume: str, sky: str) -> None:
    def cycles(samples: int, seed: int) -> tuple[float, np.ndarray]:
        with tempfile.TemporaryDirectory() as folder:
            shot = {"volume": os.path.abspath(volume), "sky": os.path.abspath(sky), "size": CLOUD_SIZE}
            shot |= CLOUD_CAMERA | CLOUD_RIG | CLOUD_VOLUME | {"samples": samples, "seed": seed, "folder": folder}
            script = Path(__file__).with_name("cycles_cloud.py")
            command = ["blender", "-b", "--factory-startup", "--python-exit-code", "1", "-P", script, "--"]
            start = time.perf_counter()
            subprocess.run([*command, json.dumps(shot)], check=True, capture_output=True, env={"PATH": os.defpath})
            seconds = time.perf_counter() - start
            return seconds, views_of(horopter.read(f"{folder}/cloud_L.exr", f"{folder}/cloud_R.exr"), True)

    samples = 16
    theirs = Trial.of(cycles, samples)
    theirs.seconds = (theirs.seconds - cycles(1, 0)[0]) * samples / (samples - 1)
    shot = horopter.open(volume, set={"world.image": sky})
    shot.update({"render.resolution": CLOUD_SIZE, "camera": CLOUD_CAMERA, "camera.stereo": CLOUD_RIG})
    shot.update({f"materials.{Path(volume).stem}.volume": CLOUD_VOLUME})
    ours = Trial.of(tracer_of(shot), 5)
    mismatch = np.abs(block_means(ours.mean - theirs.mean, 32)).mean() / theirs.mean.mean()
    print(f"Cycles {theirs.seconds:.1f} s, Horopter {ours.seconds:.1f} s,", end=" ")
    print(f"{1 / ours.cost_against(theirs):.2f}x sooner at equal noise, mismatch {mismatch:.3f}")


match sys.argv[1:]:
    case ["pair", listing, data, *names]:
        each_shot(pair_against_mono, listing, data, *names)
    case ["threads", listing, data, *names]:
        each_shot(second_thread, listing, data, *names)
    case ["cloud", volume, sky]:
        cloud_against_cycles(volume, sky)
    case _:
        sys.exit(__doc__)
