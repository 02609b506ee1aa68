"""Importers, and each verb, the Python module and the app on scenes that grow in one way at a time."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import plates
import scenes
from measure import Case, Job
from program import Program, shared_file

#: Gives a file for a scale, and its size in words.
Input = Callable[[float], tuple[Path, str]]

QUICK_RENDER = ["--size", "320x180", "--set", "render.samples=1", "--set", "render.denoise=false"]
VERBS = {
    "save": ["-o", "a.hshot"],
    "solve": ["-o", "a.hshot"],
    "check": ["--json"],
    "preview": ["--size", "640x360", "--frames", "1", "-o", "a.jpg"],
    "render": [*QUICK_RENDER, "--frames", "1", "-o", "a.jpg"],
}


def counted(usual: int, unit: str, make: Callable[[int], Path]) -> Input:
    def at(scale: float) -> tuple[Path, str]:
        count = max(round(usual * scale), 2)
        return make(count), f"{count:,} {unit}"

    return at


def sponza(_scale: float) -> tuple[Path, str]:
    return shared_file("data/scenes/sponza/sponza.gltf"), "Sponza"


def verb_job(program: Program, verb: str, options: list[str], source: Input, scale: float) -> Job:
    path, size = source(scale)
    return program.job(size, verb, path, *options)


def dome_preview_job(program: Program, scale: float) -> Job:
    size = plates.text(plates.scaled(scale, (648, 648)))
    inside = "--set", "camera.type=fisheye", "--set", "camera.location=0,0,2", "--set", "camera.rotation=90,0,0"
    return program.job(size, "preview", scenes.mesh(program, 100_000), *inside, "--size", size, "-o", "a.jpg")


def edit(program: Program, strips: int) -> Path:
    """Two frames a strip, from a shot and a sequence in turn."""
    size = plates.scaled(0.03)
    clips = [scenes.stage(program, 20), plates.footage(program, size, 2, "%V.#.jpg")]
    contents = {
        f"strip{index}": {"path": clips[index % 2], "start": 1 + 2 * index, "length": 2, "shift": index % 3}
        for index in range(strips)
    }
    path = program.folder / f"{strips}.hedit"
    path.write_text(json.dumps({"format": "horopter-edit", "version": 1, "strips": contents}, default=str))
    return path


def ease_job(program: Program, source: Input, scale: float) -> Job:
    path, size = source(scale)
    return program.job(size, "edit", "ease", path)


def app_job(program: Program, test: str, source: Input, scale: float) -> Job:
    path, size = source(scale)
    command = [str(program.build / "bin/app_benchmark"), f"--gtest_filter=Timed.{test}"]
    return Job(command, size, environment={"HOROPTER_BENCHMARK_INPUT": str(path)})


def python_job(program: Program, steps: str, source: Input, scale: float) -> Job:
    path, size = source(scale)
    return program.job(size, "--python", Path(__file__).resolve().with_name("python_steps.py"), steps, path)


def cases(program: Program) -> Iterator[Case]:
    yield Case("start", lambda _: program.job("", "--version"), grows=False)

    meshes = {name: partial(scenes.mesh, program, extension=name) for name in scenes.MESH_WRITERS}
    imports = {name: counted(200_000, "triangles", make) for name, make in meshes.items()}
    imports["blend"] = counted(20_000, "triangles", partial(scenes.blend, program))
    imports["vdb"] = counted(2_000_000, "voxels", partial(scenes.volume, program))
    # With both distances given, no rig is solved, and the import is all that there is.
    rig = ["--set", "camera.stereo.interocular_distance=0.1", "--set", "camera.stereo.convergence_distance=9"]
    for name, source in imports.items():
        yield Case(f"import/{name}", partial(verb_job, program, "save", [*rig, *VERBS["save"]], source))

    growing = {
        "triangles": imports["glb"],
        "objects": counted(1000, "objects", partial(scenes.stage, program)),
        "imported-objects": counted(1000, "objects", partial(scenes.crowd, program)),
        "lights": counted(100, "lights", partial(scenes.stage, program, 100)),
        "frames": counted(24, "keyed frames", lambda count: scenes.stage(program, 20, 1, count, count)),
    }
    for name, source in growing.items():
        for verb, options in VERBS.items():
            if name != "frames" or verb not in ("preview", "render"):
                yield Case(f"{name}/{verb}", partial(verb_job, program, verb, options, source))
    for verb in ("preview", "render"):
        yield Case(f"voxels/{verb}", partial(verb_job, program, verb, VERBS[verb], imports["vdb"]))
    yield Case("dome/preview", partial(dome_preview_job, program))

    strips = counted(6, "strips", partial(edit, program))
    yield Case("edit/check", partial(verb_job, program, "check", VERBS["check"], strips))
    yield Case("edit/ease", partial(ease_job, program, strips))
    yield Case("edit/preview", partial(verb_job, program, "preview", ["--size", "320x180", "-o", "a.mp4"], strips))
    yield Case("edit/open", partial(verb_job, program, "info", [], counted(1000, "strips", partial(edit, program))))

    def plate(scale: float) -> tuple[Path, str]:
        size = plates.scaled(scale / 10, (3840, 2160))
        return plates.footage(program, size, 5, "####.exr"), plates.text(size)

    def pair(scale: float) -> tuple[Path, str]:
        return plates.plate(program, plates.scaled(scale)), plates.text(plates.scaled(scale))

    yield Case("python/objects", partial(python_job, program, "shot", growing["objects"]))
    yield Case("python/pictures", partial(python_job, program, "picture", pair))
    yield Case("app/sponza", partial(app_job, program, "Shot", sponza), grows=False)
    for name in ("objects", "lights"):
        yield Case(f"app/{name}", partial(app_job, program, "Shot", growing[name]))
    yield Case("app/4k-plates", partial(app_job, program, "Plates", plate))
