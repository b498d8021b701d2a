"""`python -m benchmarks [ID] [--scale]`: convgrader against stock nbgrader, in one run."""

import argparse
import os
import shutil
import tempfile
import time
from pathlib import Path
from typing import Any

from benchmarks.measuring import Cost, measure
from benchmarks.sample_class import sources, write_class
from benchmarks.stock_nbgrader import drop_last_check, make_course
from convgrader.course.assignment import Assignment
from convgrader.course.layout import shipped_course
from convgrader.course.worksheet import rules_of
from convgrader.platforms.nbgrader.gradebook import find_alembic
from convgrader.release.build import build_release
from convgrader.running.calling import call, copy_of
from convgrader.running.driving import driven

COMPARED, CLASS, HUGE_CLASS = 41, 500, 5000


class Benchmark:
    def __init__(self, assignment: Assignment, root: Path) -> None:
        self.assignment, self.root = assignment, root
        self.released = build_release(assignment, root) / f"{assignment.id}.ipynb"
        drop_last_check(self.released)

    def _class_of(self, count: int) -> Path:
        folder = self.root / f"class-{count}"
        if not folder.exists():
            write_class(self.released, sources(self.assignment, count), folder / "submitted")
        return folder

    def ours(self, count: int, cores: int) -> Cost:
        folder, course = self._class_of(count), str(self.assignment.course.root)
        shutil.rmtree(folder / "grades", ignore_errors=True)
        options = ["--out", "grades", "--course", course]
        return measure(
            [["convgrader", "grade", self.assignment.id, "submitted", *options]], folder, cores
        )

    def nbgrader(self, count: int) -> Cost:
        make_course(self.assignment, folder := self._class_of(count))
        steps = [
            ["nbgrader", step, self.assignment.id] for step in ("autograde", "generate_feedback")
        ]
        return measure(steps, folder, cores=1)

    def floor(self, count: int) -> list[float]:
        """Seconds in each student's own functions, one figure for each exercise."""
        seconds, rules = [], rules_of(self.assignment)
        for source in sources(self.assignment, count):
            functions: dict[str, Any] = {}
            exec("\n".join(["import numpy as np", *rules.given_cells, source]), functions)
            for name, task in self.assignment.tasks.items():
                inputs = [copy_of(case.arguments) for case in task.sample_suite.cases]
                function = driven(name, task.driver, rules.scenarios, functions)
                started = time.perf_counter()
                for arguments in inputs:
                    call(function, arguments)
                seconds.append(time.perf_counter() - started)
        return seconds


def compare(bench: Benchmark) -> None:
    bench.ours(1, 1)  # so that neither pays for compiling what both import
    cold, their_cold = bench.ours(1, 1).seconds, bench.nbgrader(1).seconds
    whole, their_whole = bench.ours(COMPARED, 1).seconds, bench.nbgrader(COMPARED).seconds
    each, theirs = (whole - cold) / (COMPARED - 1), (their_whole - their_cold) / (COMPARED - 1)
    print(f"{'One core':34}{'convgrader':>11}{'nbgrader':>11}{'ratio':>8}")
    for label, ours, stock in [
        ("each further submission", each, theirs),
        (f"{COMPARED} submissions, with start-up", whole, their_whole),
        ("one submission, cold", cold, their_cold),
    ]:
        print(f"{label:34}{ours:10.3f}s{stock:10.3f}s{stock / ours:8.1f}")
    floor = bench.floor(COMPARED)
    print(f"{'the floor: the functions alone':34}{sum(floor) / COMPARED:10.3f}s")
    print(f"{'the slowest single exercise':34}{max(floor):10.3f}s")


def scale(bench: Benchmark) -> None:
    one, two, huge = bench.ours(CLASS, 1), bench.ours(CLASS, 2), bench.ours(HUGE_CLASS, 2)
    for count, cores, cost in [(CLASS, 1, one), (CLASS, 2, two), (HUGE_CLASS, 2, huge)]:
        print(
            f"{count:5} submissions on {cores} of the cores: {cost.seconds:6.1f}s, "
            f"{1000 * cost.seconds / count:5.1f} ms each, peak {cost.peak_mb:.0f} MB"
        )
    print(f"Two cores give {one.seconds / two.seconds:.2f} times one.")
    print(f"Two cores grade {3600 * HUGE_CLASS / huge.seconds:,.0f} submissions an hour.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("id", nargs="?", default=shipped_course().assignment_ids()[0])
    parser.add_argument("--scale", action="store_true", help="also time 500 and 5,000 submissions")
    options = parser.parse_args()
    find_alembic()  # which also puts this environment's commands on PATH
    assignment = Assignment(shipped_course(), options.id)
    cases = sum(len(task.sample_suite.cases) for task in assignment.tasks.values())
    print(f"{assignment.id}: {cases} cases, {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory(prefix="convgrader-") as folder:
        bench = Benchmark(assignment, Path(folder))
        compare(bench)
        if options.scale:
            scale(bench)


main()
