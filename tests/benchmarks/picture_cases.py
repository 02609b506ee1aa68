"""Nodes, display modes, file formats, movies and domes. Their lists come from the program, so none is missed."""

import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import plates
import scenes
from measure import Case, Command, Job, Race, Skipped
from plates import Size, scaled, text
from program import Node, Program

Graph = dict[str, dict[str, Any]]

#: For nodes that do nothing at their defaults.
SETTINGS: Graph = {
    "change_interocular": {"factor": 0.5},
    "color_balance": {"gamma": [1.2, 1.1, 0.9]},
    "color_space": {"to": "ACEScct"},
    "crop": {"left": 5, "top": 3},
    "curves": {"combined": [[0, 0], [0.2, 0.3], [0.6, 0.7], [1, 1]], "red": [[0, 0], [0.5, 0.6], [1, 1]]},
    "exposure": {"stops": 1},
    "file_output": {"path": "side.jpg"},
    "flip": {"horizontal": True},
    "floating_window": {"left": -30, "right": -20},
    "glare": {"threshold": 0.3},
    "hue_saturation": {"hue": 20},
    "reproject": {"from": {"type": "equirectangular"}, "to": {"type": "fisheye"}},
    "scale": {"factor": [0.7, 0.7]},
    "stereo_adjust": {"parallax": 12.5},
    "transform": {"angle": 5, "filter": "bicubic"},
}
#: These take seconds for each million pixels, so their usual size is a thumbnail's.
COSTLY_SIZE = (320, 180)
COSTLY_NODES = {"denoise", "render_layers"}
#: Other names for a format that is timed already.
ALIASES = {".jpeg", ".tiff", ".sxr", ".m4v", ".mk3d"}
MOVIES = {".mp4", ".mov", ".mkv"}
SMALL_MOVIE = (960, 544)


def mirror_mesh(program: Program) -> Path:
    return program.made("mirror.data", lambda path: program.run("dome", "mirror", "-o", path))


def node_job(program: Program, node: Node, scale: float) -> Job:
    """Reads a plate, applies the node and writes a thumbnail. `node/composite` is all of that but the node."""
    size = scaled(scale, COSTLY_SIZE if node.name in COSTLY_NODES else plates.HD)
    plate = plates.plate(program, size)
    graph: Graph = {"plate": {"type": "image", "path": plate}, "eyes": {"type": "split", "inputs": {"image": "plate"}}}
    special = {"left": "eyes.left", "right": "eyes.right", "(depth_a)": "depth", "(depth_b)": "depth"}
    special |= {"(depth)": "depth"} if node.name == "stereo_from_depth" else {}
    wanted = [socket for socket in node.inputs if socket in special or not socket.startswith("(")] or node.inputs[:1]
    inputs = {socket.strip("()"): special.get(socket, "plate") for socket in wanted}
    if "depth" in inputs.values():
        graph["depth"] = {"type": "image", "path": plates.depth(program, size)}
    own = {"type": node.name, "inputs": inputs} | SETTINGS.get(node.name, {})
    own |= {"path": plate} if node.name == "image" else {"mesh": mirror_mesh(program)} if node.name == "warp" else {}
    if node.name != "composite":
        graph["timed"] = own
    shown = {"image": "timed" if node.outputs else "plate"}
    graph["small"] = {"type": "scale", "factor": [0.05, 0.05], "filter": "nearest", "inputs": shown}
    graph["out"] = {"type": "composite", "inputs": {"image": "small"}}
    verb, scene = (
        ("render", {"land": {"path": scenes.mesh(program, 5000)}})
        if node.name == "render_layers"
        else ("composite", {})
    )
    shot = program.shot("node", compositor={"nodes": graph}, sources=scene, render={"samples": 1, "denoise": False})
    return program.job(text(size), verb, shot, *(["--size", text(size)] if scene else []), "-o", "a.exr")


def chain_job(program: Program, scale: float) -> Job:
    """A wide graph on a small plate, which shows what the engine costs."""
    branches = max(round(20 * scale), 1)
    graph: Graph = {"0": {"type": "image", "path": plates.plate(program, COSTLY_SIZE)}}
    for index in range(branches):
        graph[f"a{index}"] = {"type": "transform", "x": index + 0.5, "inputs": {"image": "0"}}
        graph[f"b{index}"] = {"type": "exposure", "stops": index / branches, "inputs": {"image": f"a{index}"}}
        graph[f"c{index}"] = {"type": "blur", "inputs": {"image": f"b{index}"}}
        graph[f"{index + 1}"] = {"type": "mix", "inputs": {"a": f"{index}", "b": f"c{index}"}}
    graph["out"] = {"type": "composite", "inputs": {"image": f"{branches}"}}
    shot = program.shot("chain", compositor={"nodes": graph})
    return program.job(f"{len(graph)} nodes", "composite", shot, "-o", "a.exr")


def layered_job(program: Program, size: Size, frames: int) -> Job:
    """A plate that is pushed in depth, over a blurred one, from and to OpenEXR."""
    path = plates.footage(program, size, frames + 1, "####.exr")
    graph: Graph = {
        "front": {"type": "image", "path": path, "frame_offset": 1},
        "back": {"type": "image", "path": path},
        "mask": {"type": "ellipse_mask", "feather": 40},
        "cut": {"type": "set_alpha", "inputs": {"image": "front", "alpha": "mask"}},
        "push": {"type": "stereo_adjust", "parallax": 12.5, "inputs": {"image": "cut"}},
        "soft": {"type": "blur", "sigma": 8, "inputs": {"image": "back"}},
        "over": {"type": "alpha_over", "inputs": {"background": "soft", "foreground": "push"}},
        "grade": {"type": "hue_saturation", "saturation": 1.2, "inputs": {"image": "over"}},
        "out": {"type": "composite", "inputs": {"image": "grade"}},
    }
    shot = program.shot("layered", compositor={"nodes": graph})
    label = f"{frames} of {text(size)}"
    return program.job(label, "composite", shot, "--frames", f"1-{frames}", "-o", "%V/a.####.exr")


def convert_job(program: Program, output: str, options: list[str], scale: float) -> Job:
    size = scaled(scale)
    return program.job(text(size), "convert", plates.eyes(program, size), *options, "-o", output)


def read_job(program: Program, name: str, options: list[str], reading: list[str], scale: float) -> Job:
    size = scaled(scale)
    return program.job(text(size), "convert", plates.converted(program, size, name, *options), *reading, "-o", "a.bmp")


def movie_job(program: Program, output: str, options: list[str], usual_frames: int, scale: float) -> Job:
    frames = max(round(usual_frames * scale), 2)
    movie = plates.footage(program, SMALL_MOVIE, frames, "mp4")
    return program.job(f"{frames} frames", "convert", movie, *options, "-o", output)


def dome_side(scale: float) -> int:
    """8K at ten times the usual size."""
    return scaled(scale / 10, (8192, 8192))[0]


def dome_job(program: Program, scale: float) -> Job:
    side = dome_side(scale)
    options = "--to", "left", "--size", text((2 * side, side)), "--from-projection", "equirectangular"
    panorama = plates.converted(program, scaled(min(scale, 0.5)), f"{side}.jpg", *options)
    size = text((side, side))
    return program.job(size, "convert", panorama, "--to-projection", "fisheye", "--size", size, "-o", "a.jpg")


def warp_job(program: Program, scale: float) -> Job:
    side = str(dome_side(scale))
    master = program.made(
        f"{side}.png", lambda path: program.run("dome", "grid", "--size", f"{side}x{side}", "-o", path)
    )
    projector = text(scaled(scale / 10, (3840, 2160)))
    return program.job(
        f"{side}x{side}", "convert", master, "--warp", mirror_mesh(program), "--size", projector, "-o", "a.png"
    )


def check_job(program: Program, scale: float) -> Job:
    return program.job(text(scaled(scale)), "check", plates.eyes(program, scaled(scale)), "--json")


def check_movie_job(program: Program, scale: float) -> Job:
    frames = max(round(6 * scale), 2)
    return program.job(f"{frames} frames", "check", plates.footage(program, SMALL_MOVIE, frames, "mp4"), "--json")


def cases(program: Program) -> Iterator[Case]:
    for node in program.nodes():
        yield Case(f"node/{node.name}", partial(node_job, program, node))
    yield Case("graph/many-nodes", partial(chain_job, program))
    yield Case("graph/4k-plates", lambda scale: layered_job(program, scaled(scale / 10, (3840, 2160)), 4))
    for mode in program.choices("output.display.mode"):
        yield Case(f"mode/{mode}", partial(convert_job, program, "a.bmp", ["--to", mode]))
    for mode in ("interlace", "checkerboard", "side-by-side-half"):
        yield Case(f"mode/from-{mode}", partial(read_job, program, f"{mode}.ppm", ["--to", mode], ["--from", mode]))

    stills = {extension[1:]: (extension, list[str]()) for extension in program.extensions()}
    stills = {name: kind for name, kind in stills.items() if kind[0] not in ALIASES | MOVIES}
    stills["png-16"] = ".png", ["--set", "output.bit_depth=16"]
    for method in program.choices("output.exr_compression")[1:]:
        stills[f"exr-{method}"] = ".exr", ["--set", f"output.exr_compression={method}"]
    for name, (extension, options) in stills.items():
        yield Case(f"write/{name}", partial(convert_job, program, f"a{extension}", options))
        yield Case(f"read/{name}", partial(read_job, program, f"{name}{extension}", options, []))
    for codec, extension in zip(program.choices("output.codec"), (".mp4", ".mkv", ".mov"), strict=True):
        yield Case(f"movie/{codec}", partial(movie_job, program, f"a{extension}", ["--codec", codec], 4))
    yield Case("movie/to-stills", partial(movie_job, program, "%V.####.jpg", [], 6))
    yield Case("dome/8k-master", partial(dome_job, program))
    yield Case("dome/8k-warp", partial(warp_job, program))
    yield Case("check/pair", partial(check_job, program))
    yield Case("check/movie", partial(check_movie_job, program))


def thread_race(program: Program, scale: float) -> tuple[Job, Job]:
    job = layered_job(program, scaled(scale), 16)
    one, two = (replace(job, command=[*job.command, "--threads", str(count)], cores=count) for count in (1, 2))
    return one, two


def movie_race(program: Program, mode: str, filter_graph: str, scale: float) -> tuple[Job, Job]:
    """Both use x264 with the same preset and rate factor."""
    if not shutil.which("ffmpeg"):
        raise Skipped("ffmpeg is not installed")
    size, frames = scaled(scale), 36
    pair = plates.converted(program, size, "pair.bmp", "--to", "side-by-side")
    quiet = ["ffmpeg", "-v", "error"]
    encoder = ["-c:v", "libx264", "-preset", "veryfast", "-crf", "18", "-pix_fmt", "yuv420p"]
    pan = f"scale=out_color_matrix=bt709,format=yuv420p,loop={frames - 1}:1,scroll=vertical=0.003"
    making: Command = [*quiet, "-i", pair, "-vf", pan, *encoder]
    movie = program.made(f"{text(size)}.mp4", lambda path: subprocess.run([*making, path], check=True))
    label = f"{frames} of {text(size)}"
    peer = Job([*quiet, "-i", movie, "-vf", filter_graph, *encoder, "a.mp4"], label)
    return peer, program.job(label, "convert", movie, "--from", "side-by-side", "--to", mode, "-o", "a.mp4")


def races(program: Program) -> Iterator[Race]:
    yield Race("threads/composite", ("one thread", "two"), partial(thread_race, program))
    filters = {
        "top-bottom": "stereo3d=sbsl:abl",
        "left": "stereo3d=sbsl:ml",
        "side-by-side-half": "scale=iw/2:ih,setsar=1",
        "anaglyph": "stereo3d=sbsl:arcd",
    }
    for mode, filter_graph in filters.items():
        yield Race(f"ffmpeg/{mode}", ("ffmpeg", "Horopter"), partial(movie_race, program, mode, filter_graph))
