"""Horopter, a stereoscopic 3D studio.

    shot = horopter.open("room.glb")
    shot.camera.lens = 35
    horopter.solve(shot, screen="cinema")
    horopter.render(shot, "out/%V/room.####.exr")

The functions are the verbs of the command line, and the attributes of a shot are the paths of `--set`.
"""

from . import _native, dome, farm, properties
from ._check import Fault, Report, check
from ._depth import DepthRange, depth_of, depth_range, solve
from ._edit import Edit, import_edl, open_edit
from ._image import Image, convert, read, read_frames, write
from ._job import HoropterWarning, set_threads
from ._native import Error, TweakConflict, UsageError
from ._render import composite, preview, preview_image, render, render_image
from ._shot import Shot, import_scene, info, open, reload, save
from ._struct import Keyframe

__version__: str = _native.version
__all__ = [
    "DepthRange",
    "Edit",
    "Error",
    "Fault",
    "HoropterWarning",
    "Image",
    "Keyframe",
    "Report",
    "Shot",
    "TweakConflict",
    "UsageError",
    "check",
    "composite",
    "convert",
    "depth_of",
    "depth_range",
    "dome",
    "farm",
    "import_edl",
    "import_scene",
    "info",
    "open",
    "open_edit",
    "preview",
    "preview_image",
    "properties",
    "read",
    "read_frames",
    "reload",
    "render",
    "render_image",
    "save",
    "set_threads",
    "solve",
    "write",
]
