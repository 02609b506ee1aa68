"""The pictures and libraries that a .blend file names."""

import os
from pathlib import Path, PureWindowsPath

import bpy
from bpy.types import Image, Library


def path_of(item: Image | Library) -> str:
    return os.path.normpath(bpy.path.abspath(item.filepath, library=item.library))


def namesake(image: Image) -> Path | None:
    """A file of that name in any letter case: in its own folder, beside the .blend file, or in `textures`."""
    wanted = PureWindowsPath(image.filepath.removeprefix("//")).name.lower()
    home = Path(bpy.path.abspath("//", library=image.library))
    folders = [Path(path_of(image)).parent, home, *home.glob("[Tt]extures")]
    return next((path for folder in folders for path in sorted(folder.glob("*")) if path.name.lower() == wanted), None)


def find_files(notes: set[str]) -> None:
    for image in bpy.data.images:
        if not image.users or image.packed_file or image.source in ("GENERATED", "VIEWER"):
            continue
        if image.source != "FILE":
            notes.add(f"of the movie, sequence or tiles '{image.name}', at most one picture is used")
        elif not os.path.isfile(path_of(image)):
            if found := namesake(image):
                image.filepath = str(found)
            else:
                notes.add(f"the picture {path_of(image)} is missing")
    for library in bpy.data.libraries:
        if not library.packed_file and not os.path.isfile(bpy.path.abspath(library.filepath)):
            notes.add(f"the library {bpy.path.abspath(library.filepath)} is missing, and so is all that it holds")
