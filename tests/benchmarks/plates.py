"""Seeded stereo pictures of any size: grainy textured cards at several depths."""

import math
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from program import Program

Size = tuple[int, int]
Bytes = NDArray[np.uint8]
HD = (1920, 1080)


def scaled(scale: float, usual: Size = HD) -> Size:
    """With `scale` times the pixels."""
    width, height = (max(8 * round(side * math.sqrt(scale) / 8), 16) for side in usual)
    return width, height


def text(size: Size) -> str:
    return f"{size[0]}x{size[1]}"


def texture(random: np.random.Generator, width: int, height: int) -> Bytes:
    def tents(pixels: int, cells: int) -> NDArray[np.float32]:
        return np.maximum(1 - abs(np.linspace(0, cells - 1, pixels)[:, None] - np.arange(cells)), 0).astype("f")

    down, across = tents(height, 144), tents(width, 256).T
    shade = random.normal(0, 22, (144, 256)) + np.kron(random.normal(0, 18, (18, 32)), np.ones((8, 8)))
    grain = np.resize(random.normal(0, 2, 100_003).astype("f"), (height, width))
    picture = np.empty((height, width, 3), np.uint8)
    for channel in range(3):
        coarse = (shade + random.normal(110, 6, shade.shape)).astype("f")
        picture[..., channel] = np.clip(down @ coarse @ across + grain, 0, 200)
    return picture


def write_ppm(path: Path, picture: Bytes) -> None:
    path.write_bytes(b"P6 %d %d 255\n" % (picture.shape[1], picture.shape[0]) + picture.tobytes())


def write_eyes(pattern: Path, size: Size) -> None:
    """Left, right and the left eye's depth."""
    width, height = size
    random = np.random.default_rng(1)
    surface = texture(random, width, height)
    left, right = surface.copy(), np.roll(surface, width // 60, axis=1)
    depth = np.full_like(surface, 250)
    for nearness in np.linspace(0.1, 1, 24):
        x, y, w, h = (random.uniform((0.05, 0, 0.05, 0.1), (0.75, 0.7, 0.2, 0.3)) * (size + size)).astype(int)
        card = surface[::-1][y : y + h, x : x + w] + random.integers(0, 55, 3, np.uint8)
        shift = int(width * (1 / 60 - nearness / 40))
        left[y : y + h, x : x + w] = right[y : y + h, x + shift : x + shift + w] = card
        depth[y : y + h, x : x + w] = 250 - 150 * nearness
    for name, picture in (("left", left), ("right", right), ("depth", depth)):
        write_ppm(Path(str(pattern).replace("%V", name)), picture)


def eyes(program: Program, size: Size) -> Path:
    return program.made(f"{text(size)}.%V.ppm", lambda path: write_eyes(path, size))


def converted(program: Program, size: Size, name: str, *options: str) -> Path:
    """The pair, in the file that the program makes of it with these options."""
    source = eyes(program, size)
    return program.made(f"{text(size)}.{name}", lambda path: program.run("convert", source, *options, "-o", path))


def plate(program: Program, size: Size) -> Path:
    """In the form that is quickest to read as light."""
    return converted(program, size, "plain.exr", "--set", "output.exr_compression=none")


def depth(program: Program, size: Size) -> Path:
    source = str(eyes(program, size)).replace("%V", "depth")
    return program.made(f"{text(size)}.depth.exr", lambda path: program.run("convert", source, "-o", path))


def footage(program: Program, size: Size, frames: int, name: str) -> Path:
    """A sequence or a movie that pans, so that no two frames are alike."""
    pan = {"type": "transform", "edge": "wrap", "filter": "nearest", "inputs": {"image": "plate"}}
    nodes = {
        "plate": {"type": "image", "path": plate(program, size)},
        "pan": pan,
        "out": {"type": "composite", "inputs": {"image": "pan"}},
    }
    keys = [{"frame": frame, "value": 3 * frame, "interpolation": "linear"} for frame in (0, frames)]
    shot = program.shot("pan", compositor={"nodes": nodes}, animation={"compositor.nodes.pan.x": keys})
    return program.made(
        f"{text(size)}.{frames}.{name}",
        lambda path: program.run("composite", shot, "--frames", f"1-{frames}", "-o", path),
    )
