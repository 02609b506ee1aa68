"""The program under test: what it can do, and a folder for its inputs."""

import json
import multiprocessing
import re
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from measure import Failed, Job, Skipped

SHARED = Path(__file__).resolve().parents[3] / "shared"


@dataclass(frozen=True)
class Node:
    name: str
    #: Optional ones are in brackets.
    inputs: list[str]
    outputs: list[str]


class Program:
    def __init__(self, build: Path, folder: Path) -> None:
        self.build = build
        self.path = build / "bin/horopter"
        self.folder = folder
        self.reference = self.run("info", "--properties")

    def run(self, *arguments: str | Path) -> str:
        result = subprocess.run([self.path, *arguments], capture_output=True, text=True, check=False)
        if result.returncode != 0:
            raise Failed(result.stderr.strip())
        return result.stdout

    def job(self, size: str, *arguments: str | Path) -> Job:
        return Job([self.path, *arguments], size, may_find_faults=arguments[0] == "check")

    def choices(self, path: str) -> list[str]:
        listed = re.findall(rf"^\| `{re.escape(path)}`[^|]*\| one of ([^|]*) \|", self.reference, re.MULTILINE)
        return [choice for choice in listed[0].split(", ") if choice != "auto"]

    def nodes(self) -> list[Node]:
        def sockets(kind: str, section: str) -> list[str]:
            return re.findall(r"\(?`\w+`\)?", "".join(re.findall(rf"{kind}: ([^.]*)\.", section)))

        return [
            Node(name, *([s.replace("`", "") for s in sockets(kind, text)] for kind in ("Inputs", "Outputs")))
            for name, text in re.findall(r"^## Node `(\w+)`(.*?)(?=^## )", self.reference, re.MULTILINE | re.DOTALL)
        ]

    def extensions(self) -> list[str]:
        """Of the pictures and movies that it writes, which it lists when it is asked for another."""
        refusal = subprocess.run(
            [self.path, "dome", "grid", "-o", "a.none"], capture_output=True, text=True, check=False
        )
        return refusal.stderr.split("must be one of")[1].split()

    def made(self, name: str, make: Callable[[Path], object]) -> Path:
        """An input, which `make` writes the first time. It is in a folder of its own, with its other files."""
        path = self.folder / re.sub(r"\W", "_", name) / name
        if not path.parent.exists():
            path.parent.mkdir()
            # A job's peak memory starts from that of the process that runs it, which must stay small.
            maker = multiprocessing.get_context("fork").Process(target=make, args=(path,))
            maker.start()
            maker.join()
            if maker.exitcode != 0:
                raise Failed(f"cannot make {name}")
        return path

    def shot(self, name: str, **contents: Any) -> Path:
        path = self.folder / f"{name}.hshot"
        path.write_text(json.dumps({"format": "horopter-shot", "version": 1} | contents, default=str))
        return path


def shared_file(name: str) -> Path:
    if not (SHARED / name).exists():
        raise Skipped(f"there is no {SHARED / name}")
    return SHARED / name
