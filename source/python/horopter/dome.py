"""Setting up a dome's projector."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from . import _native
from ._job import run
from ._values import AnyPath, assignments, given

__all__ = ["grid", "mirror"]


def mirror(output: AnyPath, **rig: Any) -> None:
    """Writes the warp mesh for a projector and a spherical mirror, from measures such as `dome_radius`."""
    run(lambda _: _native.save_mirror_mesh(assignments(rig), output))


def grid(output: AnyPath, *, size: Sequence[int] | None = None, angle: float = 180.0, warp: AnyPath = "") -> list[Path]:
    """Draws an alignment grid: a dome master or, through a warp mesh, the projector's frame."""
    settings = assignments(given({"resolution": size, "dome_angle": angle}))
    return run(lambda _: _native.save_alignment_grid(output, settings, size is not None, warp))
