"""Depth and stereo faults."""

import json
import os
from collections.abc import Iterable
from typing import Any, NamedTuple

from . import _native
from ._edit import Edit, open_edit
from ._image import Image
from ._job import OnProgress, Renderer, run
from ._shot import Shot, open
from ._values import AnyPath, Frames, Settings, frame_list, given, path_list


class Fault(NamedTuple):
    frame: int
    kind: str
    message: str


class Report:
    """`str()` gives the summary that `horopter check` prints."""

    faults: list[Fault]
    frames: list[dict[str, Any]]
    """The parallax of each frame, as `horopter check --json` gives it."""

    def __init__(self, found: _native.Check, title: str, renderer: Renderer | None = None) -> None:
        found.title = title
        self._found = found
        self._renderer = renderer or Renderer()
        parsed = json.loads(found.json())
        self.faults = [Fault(fault["frame"], fault["kind"], fault["message"]) for fault in parsed["faults"]]
        self.frames = parsed["frames"]

    def html(self) -> str:
        """A page that needs no other file, with a chart of depth over time and the worst frames."""
        return self._renderer.run(lambda _renderer, _job: self._found.html())

    def __repr__(self) -> str:
        return f"<horopter.Report of {len(self.frames)} frames, with {len(self.faults)} faults>"

    def __str__(self) -> str:
        return self._found.summary()


def check(
    subject: Shot | Edit | Image | AnyPath | Iterable[AnyPath],
    *,
    screen: str | None = None,
    frames: Frames = None,
    layout: str = "auto",
    set: Settings = None,
    progress: OnProgress = None,
) -> Report:
    """Of a shot, an edit, an image, or files. `set={"camera.type": ...}` names the projection of untagged pictures."""
    chosen = frame_list(frames)
    changes = {**given({"scene.screen.preset": screen}), **(set or {})}
    if isinstance(subject, Edit):
        edit = subject._with(changes)
        return Report(run(lambda job: _native.check_edit(edit, subject._media, chosen, job), progress), "Edit")
    if isinstance(subject, Shot):
        state, kept = subject._with(changes), subject._renderer
        return Report(
            kept.run(lambda renderer, job: _native.check_shot(state, chosen, renderer, job), progress), "Shot", kept
        )
    if isinstance(subject, Image):
        settings = open(screen=screen, set=set)._state
        return Report(run(lambda _: _native.check_image(subject._native, settings)), "Image")
    files = path_list(subject)
    if _native.is_picture(files[0]):
        shot = open(screen=screen, set=set)
        has_lens = "camera.type" in (set or {}) or shot.camera.type != "perspective"
        found = run(lambda job: _native.check_files(files, chosen, layout, has_lens, shot._state, job), progress)
        return Report(found, os.fspath(files[0]))
    opened = open_edit(*files, set=changes) if _native.is_edit_input(files[0]) else open(*files, set=changes)
    report = check(opened, frames=frames, progress=progress)
    report._found.title = os.fspath(files[0])
    return report
