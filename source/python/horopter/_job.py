"""Runs native work on a thread of its own, while this one hears Ctrl-C and passes on messages and progress."""

import logging
import sys
import threading
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from types import FrameType
from typing import TypeVar

from . import _native

Result = TypeVar("Result")
# Told how much is done, from 0 to 1, and what is going on. If it raises, the job stops.
OnProgress = Callable[[float, str], object] | None


class HoropterWarning(UserWarning):
    """Something to know of, such as a missing texture, in a job that went on."""


def pass_on_messages() -> None:
    for is_warning, message in _native.take_messages():
        if is_warning:
            warnings.warn(message, HoropterWarning, stacklevel=_depth_of_caller())
        else:
            logging.getLogger("horopter").info("%s", message)


def _depth_of_caller() -> int:
    frame: FrameType | None = sys._getframe(1)
    depth = 1
    while frame and frame.f_globals.get("__package__") == "horopter":
        frame, depth = frame.f_back, depth + 1
    return depth


def run(work: Callable[[_native.Progress], Result], on_progress: OnProgress = None) -> Result:
    progress = _native.Progress()
    with ThreadPoolExecutor(1) as thread:
        try:
            job = thread.submit(work, progress)
            while not wait([job], timeout=0.1).done:
                pass_on_messages()
                if on_progress:
                    on_progress(progress.fraction(), progress.status())
        except BaseException:
            progress.cancel()
            raise
    pass_on_messages()
    if isinstance(error := job.exception(), _native.Error):
        # The thread's own frames say nothing to a script's author.
        raise error.with_traceback(None)
    result = job.result()
    if on_progress:
        on_progress(1.0, progress.status())
    return result


class Renderer:
    """Keeps a shot's meshes, textures and BVH from one job to the next. Jobs take turns."""

    def __init__(self) -> None:
        self._native = _native.Renderer()
        self._turn = threading.Lock()

    def run(
        self, work: Callable[[_native.Renderer, _native.Progress], Result], on_progress: OnProgress = None
    ) -> Result:
        def in_turn(progress: _native.Progress) -> Result:
            with self._turn:
                return work(self._native, progress)

        return run(in_turn, on_progress)


def set_threads(count: int) -> None:
    """Caps the cores that all jobs use; 0 is all."""
    if count < 0:
        raise _native.UsageError("a count of threads is 0 or more")
    _native.set_thread_count(count)
