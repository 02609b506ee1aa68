"""Measuring a shot's depth, and fitting its rig."""

from typing import NamedTuple

from . import _native
from ._job import OnProgress
from ._shot import Shot
from ._values import Frames, frame_list, given


class DepthRange(NamedTuple):
    """In metres from the camera. `far` is infinite where a pictured sky, a mirror or glass shows."""

    near: float
    far: float


def depth_range(shot: Shot, frame: int | None = None) -> DepthRange | None:
    """Of what the camera sees; None if it sees nothing."""
    state, at = shot._state, shot._whole_frame(frame)
    found = shot._renderer.run(lambda renderer, _: _native.depth_range(state, at, renderer))
    return DepthRange(*found) if found else None


def depth_of(shot: Shot, name: str, frame: int | None = None) -> float | None:
    """The depth of the middle of what the camera sees of an object and its children; None if it sees none."""
    state, at = shot._state, shot._whole_frame(frame)
    return shot._renderer.run(lambda renderer, _: _native.depth_of(state, name, at, renderer))


def solve(
    shot: Shot,
    *,
    screen: str | None = None,
    hold: str = "",
    frames: Frames = None,
    ease: float = 1.0,
    floating_windows: bool = True,
    progress: OnProgress = None,
) -> str:
    """Fits the rig to the screen and its depth budget, as one step of undo. Returns what was done, for people."""
    if not ease >= 0:
        raise _native.UsageError(f"ease is a number of seconds, and {ease} is not one")
    state, chosen = shot._with(given({"scene.screen.preset": screen})), frame_list(frames)
    solved, summary = shot._renderer.run(
        lambda renderer, job: _native.solve(state, hold, chosen, floating_windows, ease, renderer, job), progress
    )
    shot._change(lambda _: solved)
    return summary
