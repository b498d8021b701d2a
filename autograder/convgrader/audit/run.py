"""Auditing one assignment."""

import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from rich.console import Console

from convgrader.audit.findings import Check
from convgrader.audit.leaks import check_for_leaks
from convgrader.audit.mistakes import check_mistakes
from convgrader.audit.mutation import check_mutants
from convgrader.audit.samples import check_files
from convgrader.course.assignment import Assignment
from convgrader.grading.sheet import Bench, Settings
from convgrader.release.build import build_release
from convgrader.sandbox.confinement import for_own_code


def run_checks(assignment: Assignment, seed_count: int) -> Iterator[Check]:
    seeds = range(1, seed_count + 1)
    bench = Bench(assignment, Settings(for_own_code(assignment)))
    with closing(bench), tempfile.TemporaryDirectory(prefix="convgrader-") as folder:
        release = build_release(assignment, Path(folder))
        published = assignment.course.root / "release" / assignment.id
        yield check_for_leaks(assignment, [release, published])
        yield from check_files(bench, release, seeds)
        yield from check_mistakes(assignment, seeds)
        yield check_mutants(bench, seeds)


def audit_assignment(assignment: Assignment, seed_count: int, console: Console) -> bool:
    cases = sum(len(task.sample.cases) for task in assignment.tasks.values())
    console.print(
        f"\n{assignment.id}: {cases} cases, {seed_count} seed{'s' * (seed_count > 1)}", style="bold"
    )
    passed = True
    for check in run_checks(assignment, seed_count):
        word, style = ("FAIL", "red") if check.binding else ("look", "yellow")
        word, style = (word, style) if check.findings else ("ok", "green")
        console.print(f"  {word:4}  {check.claim}", style=style)
        for number, finding in enumerate(check.findings, 1):
            console.print(f"        {finding.problem}")
            if all(later.remedy != finding.remedy for later in check.findings[number : number + 1]):
                console.print(f"          To mend: {finding.remedy}", style="dim")
        passed &= not (check.binding and check.findings)
    return passed
