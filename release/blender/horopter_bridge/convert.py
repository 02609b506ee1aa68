"""The script that reads a .blend, USD or Alembic file for Horopter and for the add-on.

blender --background --python convert.py -- INPUT OUTPUT.glb [trusted]
"""

import importlib
import os
import sys
from pathlib import Path

import bpy


def open_file(path: str, is_trusted: bool) -> None:
    extension = os.path.splitext(path)[1].lower()
    if extension == ".blend":
        bpy.ops.wm.open_mainfile(filepath=path, load_ui=False, use_scripts=is_trusted)
        return
    kind = "Alembic" if extension == ".abc" else "USD"
    if not getattr(bpy.app.build_options, kind.lower()):
        raise RuntimeError(
            f"{kind} files are read through Blender, and Blender {bpy.app.version_string} here was built "
            f"without {kind}. Set HOROPTER_BLENDER to a Blender from blender.org, or export glTF"
        )
    bpy.ops.wm.read_factory_settings(use_empty=True)
    getattr(bpy.ops.wm, f"{kind.lower()}_import")(filepath=path)


def main(path: str, output: str, trust: str = "") -> None:
    package = Path(__file__).parent
    sys.path.insert(0, str(package.parent))
    export = importlib.import_module(f"{package.name}.export")
    try:
        open_file(path, trust == "trusted")
    except RuntimeError as error:
        sys.exit(f"horopter: {str(error).strip()}")
    for note in export.export_scene(bpy.context.scene, output):
        print(f"horopter: {note}")


if __name__ == "__main__":
    main(*sys.argv[sys.argv.index("--") + 1 :])
