"""Auditing one assignment."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing
from itertools import groupby
from pathlib import Path

from rich.console import Console

from convgrader.audit import Check
from convgrader.audit.leaks import check_for_leaks
from convgrader.audit.mistakes import check_mistakes
from convgrader.audit.mutation import check_mutants
from convgrader.audit.quiz import check_keys
from convgrader.audit.rules import check_rules
from convgrader.audit.samples import check_samples, check_skeletons, check_torch_samples
from convgrader.audit.spare_cases import check_spare_cases
from convgrader.course.assignment import Assignment
from convgrader.grading.grader import Settings, SubmissionGrader
from convgrader.release.build import build_release
from convgrader.sandbox.confinement import for_own_code
from convgrader.wording import say


def run_checks(
    assignment: Assignment, seed_count: int, finds_spare_cases: bool = False
) -> Iterator[Check]:
    seeds = range(1, seed_count + 1)
    # The reference and its mutants are written for NumPy, whatever students work with.
    in_numpy = assignment
    if assignment.arrays != "numpy":
        in_numpy = Assignment(assignment.course, assignment.id, "numpy")
    settings = Settings(for_own_code(in_numpy))
    with ExitStack() as stack:
        graders = {
            each: stack.enter_context(closing(SubmissionGrader(each, settings)))
            for each in {assignment, in_numpy}
        }
        for each in graders.values():
            each.sandbox.verify(with_rules=False)  # a broken rule is a finding here
        grader, own = graders[in_numpy], graders[assignment]
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="convgrader-"))
        release = build_release(assignment, Path(folder))
        published = assignment.course.root / "release" / assignment.id
        yield check_for_leaks(assignment, [release, published])
        yield check_rules(own.sandbox, in_numpy)
        yield check_skeletons(own, release, seeds)
        yield from check_samples(grader, seeds)
        if own is not grader:
            yield from check_torch_samples(own, seeds)
        yield from check_mistakes(assignment, seeds)
        yield from check_keys(assignment, seeds)
        yield check_mutants(grader, seeds)
        if finds_spare_cases:
            yield from check_spare_cases(grader)


def audit_assignment(
    assignment: Assignment, seed_count: int, finds_spare_cases: bool, console: Console
) -> bool:
    """Print each check, and return True unless there is something to mend."""
    cases = sum(len(task.sample_suite.cases) for task in assignment.tasks.values())
    heading = say("audit-heading", assignment.id, cases, seed_count)
    console.print(f"\n{heading}", style="bold")
    passed = True
    for check in run_checks(assignment, seed_count, finds_spare_cases):
        if not check.findings:
            word, style = "ok", "green"
        elif check.binding:
            word, style = "not-ok", "red"
            passed = False
        else:
            word, style = "look", "yellow"
        console.print(f"  {say(word):4}  {check.claim}", style=style)
        for remedy, findings in groupby(check.findings, lambda each: each.remedy):
            for finding in findings:
                console.print(f"        {finding.problem}")
            console.print(" " * 10 + say("to-mend", remedy), style="dim")
    return passed
