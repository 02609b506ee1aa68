import configparser
import re
import shutil
import subprocess
from pathlib import Path

import horopter
import pytest


def test_an_installation_stands_alone(build, program):
    prefix = Path.cwd() / "a prefix"
    cmake = re.search("CMAKE_COMMAND:INTERNAL=(.*)", (build / "CMakeCache.txt").read_text())[1]
    subprocess.run([cmake, "--install", build, "--prefix", prefix], check=True, stdout=subprocess.DEVNULL)
    assert not [file for file in prefix.rglob("*") if file.is_symlink()]

    program("render", prefix / "share/horopter/demo/over_plate.hshot", "--size", "48x27", "-o", "a.exr", prefix=prefix)
    assert horopter.read("a.exr").right[..., :3].mean() > 0.02
    module = Path(program("--python", "-c", "import horopter; print(horopter.__file__)", prefix=prefix).strip())
    assert module.is_relative_to(prefix) and module.with_name("properties.pyi").exists()
    app = prefix / "lib/horopter/app.so"
    assert b"not found" not in subprocess.check_output([shutil.which("ldd"), app], env={})

    entry = configparser.RawConfigParser()
    entry.read(prefix / "share/applications/horopter.desktop")
    assert entry["Desktop Entry"]["Exec"] == f'"{prefix}/bin/horopter" %F'
    assert (prefix / f"share/icons/hicolor/scalable/apps/{entry['Desktop Entry']['Icon']}.svg").exists()
    for declared in re.findall('mime-type type="(.*)"', (prefix / "share/mime/packages/horopter.xml").read_text()):
        assert declared in entry["Desktop Entry"]["MimeType"].split(";")
    assert (prefix / "share/horopter/blender/horopter_bridge.zip").exists()
    assert (prefix / "share/doc/horopter/doc/python.md").exists()


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("ren", "render"),
        ("farm s", "status submit"),
        ("render a.glb --res", "--resume"),
        ("convert a.mpo --to side", "side-by-side side-by-side-half"),
        ("render --set camera.stereo.conv", "camera.stereo.convergence_distance= camera.stereo.convergence_mode="),
        ("render --set camera.stereo.pivot=", "center left right"),
        ("save --set materials.Wood.001.rough", "materials.Wood.001.roughness="),
        ("convert --set input.sw", "input.swap_eyes="),
        ("edit set a.hedit --set scene.jump", "scene.jump_limit="),
        ("render -o ", ""),
    ],
)
def test_bash_completes(build, project, line, expected):
    script = 'source "$0"; COMP_LINE=$1; COMP_POINT=${#1}; _horopter "$2" "${1##* }"; echo "${COMPREPLY[*]}"'
    words = [project / "release/completions/horopter", f"horopter {line}", build / "bin/horopter"]
    assert subprocess.check_output(["bash", "-c", script, *words], text=True).strip() == expected


def test_the_recipe_has_the_versions_that_are_tested(project):
    tested = dict(re.findall(r"- ([\w-]+)=([\d.]*\d)", (project / "build_files/environment.yml").read_text()))
    recipe = (project / "build_files/conda/recipe.yaml").read_text()
    pinned = dict(re.findall(r"- ([\w-]+) ([\d.]+)\.\*", recipe))
    assert len(pinned) > 20 and pinned.items() <= tested.items()
    assert f"version: {horopter.__version__}\n" in recipe
