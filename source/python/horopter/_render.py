"""Pictures of a shot. `set` changes properties for the one job, and `to` and `size` are as on the command line."""

from collections.abc import Callable, Sequence
from pathlib import Path

from . import _native
from ._document import Document, State
from ._edit import Edit
from ._image import Image
from ._job import OnProgress, run
from ._shot import Shot
from ._values import AnyPath, Frames, Settings, frame_list, given

Size = Sequence[int] | None


def _changes(settings: Settings, size: Size, to: str | None) -> Settings:
    return {**(settings or {}), **given({"render.resolution": size, "output.display.mode": to})}


def state_for(document: Document[State], settings: Settings, size: Size = None, to: str | None = None) -> State:
    if not isinstance(document, Document):
        raise TypeError(f"give what open() or open_edit() returns, not a {type(document).__name__}")
    return document._with(_changes(settings, size, to))


def _write(
    of_shot: Callable[[_native.Shot, _native.Request, _native.Renderer, _native.Progress], list[Path]],
    of_edit: Callable[[_native.Edit, _native.Media, _native.Request, _native.Progress], list[Path]],
    document: Shot | Edit,
    settings: Settings,
    request: _native.Request,
    progress: OnProgress,
) -> list[Path]:
    if isinstance(document, Edit):
        edit = state_for(document, settings)
        return run(lambda job: of_edit(edit, document._media, request, job), progress)
    shot = state_for(document, settings)
    return document._renderer.run(lambda renderer, job: of_shot(shot, request, renderer, job), progress)


def render(
    document: Shot | Edit,
    output: AnyPath = "",
    *,
    frames: Frames = None,
    to: str | None = None,
    size: Size = None,
    set: Settings = None,
    resume: bool = False,
    progress: OnProgress = None,
) -> list[Path]:
    """Path-traces, composites if the shot has a graph, and returns the files written."""
    request = _native.Request(output, frame_list(frames), resume)
    return _write(_native.render, _native.render_edit, document, _changes(set, size, to), request, progress)


def preview(
    document: Shot | Edit,
    output: AnyPath,
    *,
    frames: Frames = None,
    to: str | None = None,
    size: Size = None,
    set: Settings = None,
    progress: OnProgress = None,
) -> list[Path]:
    """Draws the OpenGL viewport to files, with no need of a display."""
    request = _native.Request(output, frame_list(frames), False)
    return _write(_native.preview, _native.preview_edit, document, _changes(set, size, to), request, progress)


def composite(
    shot: Shot,
    output: AnyPath = "",
    *,
    frames: Frames = None,
    to: str | None = None,
    size: Size = None,
    set: Settings = None,
    progress: OnProgress = None,
) -> list[Path]:
    """Runs the shot's graph on its plates, with nothing rendered."""
    state, request = state_for(shot, set, size, to), _native.Request(output, frame_list(frames), False)
    return run(lambda job: _native.composite(state, request, size is not None, job), progress)


def render_image(
    shot: Shot,
    frame: int | None = None,
    *,
    size: Size = None,
    set: Settings = None,
    passes: bool = False,
    progress: OnProgress = None,
) -> Image:
    """One finished frame in memory: traced, composited, or both. `passes` adds depth, normal, albedo and disparity."""
    state, at = state_for(shot, set, size), shot._whole_frame(frame)
    return Image._of(
        shot._renderer.run(lambda renderer, job: _native.render_frame(state, at, passes, renderer, job), progress)
    )


def preview_image(shot: Shot, frame: int | None = None, *, size: Size = None, set: Settings = None) -> Image:
    """One frame of the viewport in memory. Each call sets the scene up anew, so `preview` is quicker for many."""
    state, at = state_for(shot, set, size), shot._whole_frame(frame)
    return Image._of(shot._renderer.run(lambda renderer, job: _native.preview_frame(state, at, renderer, job)))
