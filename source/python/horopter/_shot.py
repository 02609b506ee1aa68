"""Shots, and their files."""

import json
from typing import TYPE_CHECKING, Any

from . import _native, properties
from ._document import Document
from ._edit import Edit, open_edit
from ._job import OnProgress, Renderer, run
from ._values import AnyPath, Frames, Settings, assignments, frame_list, given, path_list

if TYPE_CHECKING:
    import numpy.typing as npt


class Shot(Document[_native.Shot], properties.ShotProperties):
    """Scenes, cameras, settings and keyframes. `horopter.open()` makes one."""

    def world_matrix(self, name: str, frame: float | None = None) -> "npt.NDArray[Any]":
        """From an object's space to the world's, for column vectors as in Blender."""
        import numpy

        return numpy.reshape(self._state.world_matrix(name, self.frame if frame is None else frame), (4, 4)).T

    def _first_frame(self) -> int:
        return int(self.get("scene.frame_start", 0))

    def _whole_frame(self, frame: int | None) -> int:
        return round(self.frame) if frame is None else frame_list(frame)[0]

    def _kinds(self, path: str) -> dict[str, str]:
        if path.partition(".")[0] == "camera":
            if not self.get("scene.camera"):
                raise _native.UsageError("the shot has no camera")
            pose = {"location": "float3", "rotation": "float3"} if path == "camera" else {}
            return super()._kinds(f"objects.{self.get('scene.camera')}.{path}") | pose
        return super()._kinds(path) | ({} if path else {"camera": "struct"})

    def _set(self, path: str, text: str) -> None:
        with self.undo_step():
            is_parallax = path.startswith("camera.parallax.") and not path.endswith("_distance")
            if is_parallax and not self.get("camera.parallax.near_distance"):
                frame = self._first_frame()
                self._state = self._renderer.run(lambda renderer, _: _native.with_bracket(self._state, frame, renderer))
            super()._set(path, text)
            if path.startswith("sources."):
                reload(self)


def open(
    *files: AnyPath,
    set: Settings = None,
    clip: str = "",
    preset: str | None = None,
    screen: str | None = None,
    progress: OnProgress = None,
) -> Shot:
    """Scene files and at most one shot, as one shot. With no files, an empty one.

    As on the command line, it gets a camera, a stereo rig and a light where neither the files nor `set` give one.
    """
    if files and _native.is_edit_input(files[0]):
        raise _native.UsageError(f"{files[0]} is an edit: use open_edit()")
    texts = assignments(given({"scene.screen.preset": screen}))
    texts += (_native.dome_preset(preset) if preset else []) + assignments(set)
    kept = Renderer()
    return Shot(kept.run(lambda renderer, job: _native.open_shot(files, texts, clip, renderer, job), progress), kept)


def import_scene(shot: Shot, file: AnyPath, *, progress: OnProgress = None) -> None:
    """Adds a scene file's objects and materials."""
    shot._change(lambda state: run(lambda job: _native.import_scene(state, file, job), progress))


def reload(shot: Shot, *, progress: OnProgress = None) -> bool:
    """Reads the shot's scenes again if they have changed, keeping its own work. Returns whether they had."""
    if is_stale := _native.has_stale_sources(shot._state):
        shot._change(lambda state: run(lambda job: _native.reload_scenes(state, job), progress))
    return is_stale


def save(document: Shot | Edit, file: AnyPath) -> None:
    """Writes a `.hshot` or `.hedit` file, whole or not at all."""
    state = document._state
    run(lambda _: _native.save_edit(state, file) if isinstance(state, _native.Edit) else _native.save_shot(state, file))


def info(subject: Shot | Edit | AnyPath, *more: AnyPath, frames: Frames = None, layout: str = "auto") -> dict[str, Any]:
    """What a shot, an edit, scenes or pictures hold, as `horopter info --json` gives it."""
    if isinstance(subject, Shot):
        state = subject._state
        text = run(lambda _: _native.shot_info(state, frame_list(frames)))
    elif isinstance(subject, Edit):
        text = run(lambda _: _native.edit_info(subject._state, subject._media))
    elif _native.is_edit_input(subject):
        return info(open_edit(subject, *more))
    elif _native.is_picture(subject):
        text = run(lambda _: _native.Source.open(path_list([subject, *more]), [f"layout={layout}"]).info())
    else:
        return info(open(subject, *more), frames=frames)
    return dict(json.loads(text))
