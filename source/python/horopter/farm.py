"""Frames as a Slurm job array."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from . import _native
from ._job import OnProgress, run
from ._render import Size, state_for
from ._shot import Shot
from ._values import AnyPath, Frames, Settings, frame_list

__all__ = ["Status", "cancel", "join", "status", "submit"]


class Status(NamedTuple):
    frames: int
    unfinished: list[int]
    tasks: dict[str, int]
    """The count of tasks in each of Slurm's states. Empty once the job has stopped."""
    is_done: bool


def submit(
    shot: Shot,
    output: AnyPath = "",
    *,
    frames: Frames = None,
    to: str | None = None,
    size: Size = None,
    set: Settings = None,
    job: AnyPath = "",
    chunk: int = 1,
    sbatch: Sequence[str] = (),
) -> Path:
    """Queues the frames that are not finished, `chunk` to a task, and returns the job's folder."""
    if chunk < 1:
        raise _native.UsageError("a task has 1 frame or more")
    # This file is PREFIX/lib/python3.N/site-packages/horopter/farm.py.
    program = Path(__file__).absolute().parents[4] / "bin" / "horopter"
    state, request = state_for(shot, set, size, to), _native.Request(output, frame_list(frames), False)
    return run(lambda _: _native.submit_to_farm(state, request, job, chunk, sbatch, program))


def status(job: AnyPath) -> Status:
    found = run(lambda _: _native.farm_status(job))
    return Status(found.frames, found.unfinished, dict(found.tasks()), found.is_done())


def cancel(job: AnyPath) -> None:
    """Finished frames stay."""
    run(lambda _: _native.cancel_farm_job(job))


def join(job: AnyPath, *, progress: OnProgress = None) -> list[Path]:
    """Makes the job's movie from its frames, as its last task does."""
    return run(lambda running: _native.join_farm_frames(job, running), progress)
