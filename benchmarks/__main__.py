"""`python -m benchmarks [ID...]`: the time for each submission, against nbgrader's."""

import argparse
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.measuring import Cost, measure
from benchmarks.sample_class import sources, write_class
from benchmarks.stock_nbgrader import drop_unfair_cells, make_course
from convgrader.course.assignment import Assignment
from convgrader.course.layout import shipped_course
from convgrader.course.worksheet import rules_of
from convgrader.platforms.nbgrader.gradebook import find_alembic
from convgrader.release.build import build_release
from convgrader.running.calling import call, copy_of
from convgrader.running.driving import driven

COMPARED, CLASS, HUGE_CLASS = 41, 500, 5000
SMALL_CLASS = 10
ENDLESS = {"sleeps": "import time; time.sleep(10**6)", "spins": "while True: pass"}


class Benchmark:
    def __init__(self, assignment: Assignment, root: Path, keeps_training: bool) -> None:
        self.assignment, self.root = assignment, root
        self.released = build_release(assignment, root) / f"{assignment.id}.ipynb"
        drop_unfair_cells(self.released, keeps_training)

    def _class_of(self, count: int, habit: str = "") -> Path:
        """Return the folder of a class of `count` students, and make it if it is missing.

        With a habit from `ENDLESS`, the first student's first function has it.
        """
        folder = self.root / f"class-{count}{habit}"
        if not folder.exists():
            codes, name = sources(self.assignment, count), next(iter(self.assignment.tasks))
            if habit:
                codes[0] += f"def {name}(*arguments):\n    {ENDLESS[habit]}\n"
            write_class(self.released, codes, folder / "submitted")
        return folder

    def ours(self, count: int, cores: int, habit: str = "") -> Cost:
        folder, course = self._class_of(count, habit), str(self.assignment.course.root)
        shutil.rmtree(folder / "grades", ignore_errors=True)
        options = ["--out", "grades", "--course", course]
        return measure(
            [["convgrader", "grade", self.assignment.id, "submitted", *options]], folder, cores
        )

    def nbgrader(self, count: int) -> Cost:
        folder = self.root / f"nbgrader-{count}"
        shutil.rmtree(folder, ignore_errors=True)  # it skips what it has graded
        shutil.copytree(self._class_of(count) / "submitted", folder / "submitted")
        make_course(self.assignment, folder)
        steps = [
            ["nbgrader", step, self.assignment.id] for step in ("autograde", "generate_feedback")
        ]
        return measure(steps, folder, cores=1)

    def floor(self, count: int) -> float:
        """Return the mean seconds that one student's own functions take."""
        seconds, rules = 0.0, rules_of(self.assignment)
        for source in sources(self.assignment, count):
            functions: dict[str, Any] = {}
            exec("\n".join(["import numpy as np", *rules.given_cells, source]), functions)
            for name, task in self.assignment.tasks.items():
                inputs = [copy_of(case.arguments) for case in task.sample_suite.cases]
                function = driven(name, task.driver, rules.scenarios, functions)
                started = time.perf_counter()
                for arguments in inputs:
                    call(function, arguments)
                seconds += time.perf_counter() - started
        return seconds / count


class Comparison(NamedTuple):
    """Seconds for each further submission, and for the first."""

    ours: float
    theirs: float
    floor: float
    our_first: float
    their_first: float


def compare(bench: Benchmark, count: int) -> Comparison:
    their_first, first = bench.nbgrader(1).seconds, bench.ours(1, 1).seconds
    ours = (bench.ours(count, 1).seconds - first) / (count - 1)
    theirs = (bench.nbgrader(count).seconds - their_first) / (count - 1)
    return Comparison(
        ours=ours,
        theirs=theirs,
        floor=bench.floor(count),
        our_first=first,
        their_first=their_first,
    )


def report(runs: list[Comparison]) -> None:
    ratios = [each.theirs / each.ours for each in runs]
    typical = Comparison(*map(statistics.median, zip(*runs)))
    print(f"  ratio {statistics.median(ratios):.1f}, from {min(ratios):.1f} to {max(ratios):.1f}")
    print(f"  each further submission: ours {typical.ours:.3f}s, nbgrader's {typical.theirs:.2f}s")
    print(f"  the first: ours {typical.our_first:.1f}s, nbgrader's {typical.their_first:.1f}s")
    print(f"  the floor: {typical.floor:.3f}s", flush=True)


def median_of(runs: int, measured: Callable[[], Cost]) -> Cost:
    costs = [measured() for _ in range(runs)]
    seconds = statistics.median(each.seconds for each in costs)
    return Cost(seconds, statistics.median(each.peak_mb for each in costs))


def scale(bench: Benchmark, runs: int) -> None:
    for count, cores in [(CLASS, 1), (CLASS, 2), (HUGE_CLASS, 2)]:
        cost = median_of(runs, partial(bench.ours, count, cores))
        print(
            f"  {count:5} submissions on {cores} of the cores: {cost.seconds:6.1f}s, "
            f"{1000 * cost.seconds / count:5.1f} ms each, peak {cost.peak_mb:.0f} MB"
        )


def endless(bench: Benchmark, runs: int) -> None:
    for habit in ["", *ENDLESS]:
        cost = median_of(runs, partial(bench.ours, SMALL_CLASS, 2, habit))
        remark = f", if one function {habit}" if habit else ""
        print(f"  {SMALL_CLASS} submissions on 2 cores{remark}: {cost.seconds:.1f}s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ids", nargs="*", default=shipped_course().assignment_ids())
    parser.add_argument("--runs", type=int, default=3, help="of which the median is given")
    parser.add_argument("--students", type=int, default=COMPARED, help="in the compared class")
    parser.add_argument("--training", action="store_true", help="keep the cell that trains")
    parser.add_argument("--scale", action="store_true", help="time large classes instead")
    parser.add_argument("--endless", action="store_true", help="time endless code instead")
    options = parser.parse_args()
    find_alembic()  # which also puts this environment's commands on PATH
    for name in options.ids:
        assignment = Assignment(shipped_course(), name)
        cases = sum(len(task.sample_suite.cases) for task in assignment.tasks.values())
        print(f"{assignment.id}: {cases} cases")
        with tempfile.TemporaryDirectory(prefix="convgrader-") as folder:
            bench = Benchmark(assignment, Path(folder), options.training)
            bench.ours(1, 1)  # so that neither pays for compiling what both import
            if options.endless:
                endless(bench, options.runs)
            if options.scale:
                scale(bench, options.runs)
            if not (options.endless or options.scale):
                report([compare(bench, options.students) for _ in range(options.runs)])


main()
