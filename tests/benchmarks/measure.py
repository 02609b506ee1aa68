"""Runs one process and says what it cost."""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

Command = Sequence[str | Path]


class Skipped(Exception):
    """A job needs something that this machine lacks."""


class Failed(Exception):
    """A job's process ended with an error."""


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    megabytes: float


@dataclass(frozen=True)
class Job:
    command: Command
    size: str = ""
    #: `check` ends with 1 when it finds faults, and prints its report.
    may_find_faults: bool = False
    #: The process is kept to this many cores; 0 is all of them.
    cores: int = 0
    environment: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Case:
    """A job at any scale, where 1 is its usual size."""

    name: str
    job: Callable[[float], Job]
    #: False if it has only one size.
    grows: bool = True


@dataclass(frozen=True)
class Race:
    """Two ways to do one job."""

    name: str
    labels: tuple[str, str]
    jobs: Callable[[float], tuple[Job, Job]]


def measure(job: Job) -> dict[str, Cost]:
    """The process's cost under the name "", unless it times steps of its own in lines `timed NAME WALL CPU MB`."""
    cores = sorted(os.sched_getaffinity(0))
    with tempfile.TemporaryDirectory() as folder, open(Path(folder) / "log", "w+") as log:
        os.sched_setaffinity(0, cores[: job.cores or None])
        start = time.perf_counter()
        process = subprocess.Popen(job.command, cwd=folder, env=os.environ | job.environment, stdout=log, stderr=log)
        os.sched_setaffinity(0, cores)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        log.seek(0)
        output = log.read()
    if process.returncode != 0 and not (job.may_find_faults and process.returncode == 1 and '"faults"' in output):
        raise Failed(f"exit status {process.returncode}: {output[-600:].strip()}")
    steps = [line.split()[1:] for line in output.splitlines() if line.startswith("timed ")]
    if steps:
        return {name: Cost(*map(float, numbers)) for name, *numbers in steps}
    return {"": Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)}
