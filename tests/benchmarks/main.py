"""Times every feature on a small input and on one ten times the usual size. See doc/performance.md."""

import argparse
import re
import shlex
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import picture_cases
import scene_cases
from measure import Case, Cost, Failed, Job, Race, Skipped, measure
from program import Program

SMALL, LARGE = 0.5, 10.0
#: Cost may grow by this much more than the job before it is marked. Large jobs fit no cache.
TOLERANCE = 1.5
CASE_COLUMNS = ["Case", "Small", "Wall s", "CPU s", "MB", "Large", "Wall s", "CPU s", "MB", "CPU growth", "MB growth"]
RACE_COLUMNS = ["Race", "Size", "First", "Wall s", "CPU s", "Second", "Wall s", "CPU s", "Wall ratio", "CPU ratio"]
WIDTHS = [30, 20, 10, 6, 6, 20, 6, 6, 10, 10, 10]


def cells(cost: Cost) -> list[str]:
    return [f"{cost.wall:.2f}", f"{cost.cpu:.2f}", f"{cost.megabytes:.0f}"]


def growth(small: float, large: float, noise: float) -> str:
    """1 is in step with the job."""
    ratio = max(large, noise) / max(small, noise) / (LARGE / SMALL)
    return f"{ratio:.2f}{' !' if ratio > TOLERANCE else ''}"


class Bench:
    def __init__(self, options: argparse.Namespace, program: Program) -> None:
        self.options = options
        self.start = self.run(program.job("", "--version"))[""]

    def run(self, job: Job) -> dict[str, Cost]:
        if self.options.verbose:
            print(shlex.join(map(str, job.command)), file=sys.stderr)
        runs = [measure(job) for _ in range(self.options.repeat)]
        return {step: min((run[step] for run in runs), key=lambda cost: cost.wall) for step in runs[0]}

    def case_rows(self, case: Case) -> Iterator[list[str]]:
        small_job = case.job(SMALL * self.options.scale)
        small = self.run(small_job)
        large_job = case.job(LARGE * self.options.scale) if case.grows else None
        large = self.run(large_job) if large_job else {}
        for step, cost in small.items():
            row = [f"{case.name}/{step}".rstrip("/"), small_job.size, *cells(cost)]
            if large_job:
                start = Cost(0, 0, self.start.megabytes) if step else self.start
                row += [large_job.size, *cells(large[step])]
                row.append(growth(cost.cpu - start.cpu, large[step].cpu - start.cpu, 0.02))
                row.append(growth(cost.megabytes - start.megabytes, large[step].megabytes - start.megabytes, 5))
            yield row

    def race_rows(self, race: Race) -> Iterator[list[str]]:
        jobs = race.jobs(self.options.scale)
        first, second = (self.run(job)[""] for job in jobs)
        ratios = [f"{first.wall / second.wall:.2f}", f"{first.cpu / second.cpu:.2f}"]
        yield [race.name, jobs[0].size, race.labels[0], *cells(first)[:2], race.labels[1], *cells(second)[:2], *ratios]

    def show(self, row: Sequence[str], count: int) -> None:
        padded = [*row, *[""] * (count - len(row))]
        plain = " ".join(cell.rjust(width) for cell, width in zip([row[0].ljust(WIDTHS[0]), *row[1:]], WIDTHS))
        print(f"| {' | '.join(padded)} |" if self.options.markdown else plain, flush=True)

    def table(self, columns: list[str], entries: Sequence[Case | Race]) -> bool:
        """Returns whether nothing failed."""
        if entries:
            print()
            self.show(columns, len(columns))
        if entries and self.options.markdown:
            print("|---" * len(columns) + "|")
        is_whole = True
        for entry in entries:
            try:
                for row in self.case_rows(entry) if isinstance(entry, Case) else self.race_rows(entry):
                    self.show(row, len(columns))
            except Skipped as reason:
                print(f"{entry.name} is skipped: {reason}", file=sys.stderr)
            except Failed as reason:
                print(f"{entry.name} failed: {reason}", file=sys.stderr)
                is_whole = False
        return is_whole


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("filter", nargs="?", default="", help="a regular expression for the names of cases")
    parser.add_argument("--build", type=Path, default=Path("build"), help="the folder of the build to time")
    parser.add_argument("--inputs", type=Path, help="keep the inputs in this folder, for the next run")
    parser.add_argument("--markdown", action="store_true", help="print Markdown tables")
    parser.add_argument("--repeat", type=int, default=1, help="take the quickest of this many runs")
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies the size of every job")
    parser.add_argument("--verbose", action="store_true", help="print each command, as for a profiler")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = (options.inputs or Path(temporary)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        program = Program(options.build.resolve(), folder)
        bench = Bench(options, program)
        every: list[Case | Race] = [*scene_cases.cases(program), *picture_cases.cases(program)]
        every += picture_cases.races(program)
        chosen = [entry for entry in every if re.search(options.filter, entry.name)]
        if not chosen:
            parser.error(f"no case matches; there are {' '.join(entry.name for entry in every)}")
        cases = bench.table(CASE_COLUMNS, [entry for entry in chosen if isinstance(entry, Case)])
        races = bench.table(RACE_COLUMNS, [entry for entry in chosen if isinstance(entry, Race)])
    return 0 if cases and races else 1


if __name__ == "__main__":
    sys.exit(main())
