"""Edits: strips of shots and pictures on a timeline."""

import os
from collections.abc import Callable
from typing import Any, Literal, get_args

from . import _native, properties
from ._document import Document
from ._job import OnProgress, Renderer, run
from ._values import AnyPath, Frames, Settings, assignments, frame_list

OnConflict = Literal["refuse", "combine", "overwrite"]


class Edit(Document[_native.Edit], properties.EditProperties):
    """`horopter.open_edit()` makes one. Each method is a step of undo, and takes strips by their names."""

    _opened: _native.Media

    @property
    def _media(self) -> _native.Media:
        """The script may have changed a shot's file since the last job. Steps on one strip refresh only its files."""
        self._opened.refresh()
        return self._opened

    @property
    def last_frame(self) -> int:
        return self._state.last_frame()

    def add(self, file: AnyPath, *, at: int | None = None, frames: Frames = None, name: str = "", **values: Any) -> str:
        """A strip of a shot, pictures or a movie, by default after the end. Returns its name.

        `frames` is the part of the file to use, and `values` are the strip's properties, such as `right_path`.
        """
        values |= {key: os.path.abspath(path) for key in ("right_path", "renders") if (path := values.get(key))}
        strip = assignments({"path": os.path.abspath(file), **values})
        used = frame_list(frames)
        return self._step(lambda state, job: _native.add_strip(state, self._opened, strip, at, used, name, job))

    def move(self, *strips: str, by: int = 0, channels: int = 0) -> None:
        """Together and with their keyframes."""
        self._change(lambda state: _native.move_strips(state, strips, by, channels))

    def trim(self, strip: str, *, start: int | None = None, end: int | None = None) -> None:
        """Moves its first or last frame, as far as its footage and its neighbours allow."""

        def trimmed(state: _native.Edit, job: _native.Progress) -> tuple[_native.Edit, str]:
            for at_end, frame in (False, start), (True, end):
                state = state if frame is None else _native.trim_strip(state, self._opened, strip, at_end, frame, job)
            return state, strip

        self._step(trimmed)

    def split(self, strip: str, at: int) -> str:
        """Returns the name of the part from `at` on."""
        return self._step(lambda state, _: _native.split_strip(state, strip, at))

    def duplicate(self, strip: str) -> str:
        return self._step(lambda state, _: _native.duplicate_strip(state, strip))

    def rename(self, strip: str, name: str) -> str:
        """Returns the name, which is made unique."""
        return self._step(lambda state, _: _native.rename_strip(state, strip, name))

    def close_gaps(self) -> None:
        self._change(_native.close_gaps)

    def ease(self, at: int | None = None, *, length: int = 0, progress: OnProgress = None) -> str:
        """Eases depth across the cut at a frame, or across each that jumps too far. Returns what was done."""
        if length < 0:
            raise _native.UsageError("a length is 0, for half a second, or more")
        return self._step(lambda state, job: _native.ease_cuts(state, self._media, at, length, job), progress)

    def tweak(self, strip: str, *, interocular: float = 0, convergence: float = 0, at: int | None = None) -> None:
        """Gives a shot's strip these distances at a frame, by default its first. Zero leaves one as it is."""
        if not (0 <= interocular < 1e9 and 0 <= convergence < 1e9):
            raise _native.UsageError("a distance is a number of metres")
        frame = self.strips[strip].start if at is None else at
        self._step(
            lambda state, job: (
                _native.tweak_strip(state, self._opened, strip, interocular, convergence, frame, job),
                "",
            )
        )

    def save_tweak(self, strip: str, on_conflict: OnConflict = "refuse") -> None:
        """Writes the tweak into the shot's own file. If that changed the same distance, it raises a TweakConflict."""
        if on_conflict not in (choices := get_args(OnConflict)):
            raise _native.UsageError(f"on_conflict is one of {', '.join(choices)}, not {on_conflict!r}")
        choice = choices.index(on_conflict)
        self._step(lambda state, job: (_native.save_tweak(state, self._media, strip, choice, job), ""))

    def _step(
        self, work: Callable[[_native.Edit, _native.Progress], tuple[_native.Edit, str]], progress: OnProgress = None
    ) -> str:
        changed, text = run(lambda job: work(self._state, job), progress)
        self._change(lambda _: changed)
        return text


def _edit_of(state: _native.Edit, media: _native.Media) -> Edit:
    edit = Edit(state, Renderer())
    edit._opened = media
    return edit


def open_edit(*files: AnyPath, set: Settings = None, progress: OnProgress = None) -> Edit:
    """An edit, if the first file is one, with a strip for each other file. With no files, an empty one.

    Paths in `set` that an edit lacks, such as `render.samples`, go to each of its shots, and are not saved.
    """
    return _edit_of(*run(lambda job: _native.open_edit(files, assignments(set), job), progress))


def import_edl(file: AnyPath, *, media: AnyPath = "", fps: float = 0, progress: OnProgress = None) -> Edit:
    """A CMX 3600 list. Its clips are looked for under `media`, or else beside it."""
    opened = _native.Media.make()
    return _edit_of(run(lambda job: _native.import_edl(file, media, fps, opened, job), progress), opened)
