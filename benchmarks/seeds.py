"""`python -m benchmarks.seeds [ID...]`: does a slip of one token cost the same on every seed?"""

import sys
import warnings
from collections.abc import Callable, Iterator
from typing import Any

from convgrader.audit.mutants import mix_ups, mutants
from convgrader.course.assignment import Assignment
from convgrader.course.layout import shipped_course
from convgrader.course.worksheet import rules_of
from convgrader.judging.scoring import Trial
from convgrader.records import Suite
from convgrader.running.calling import call, copy_of
from convgrader.running.driving import driven
from convgrader.running.wire import plain

SEEDS = range(1, 21)
Lost = set[tuple[str, int]]  # criteria, each with a part of the result


def lost_on(function: Callable[..., Any], suite: Suite) -> Lost:
    """Return the criteria that the function fails."""
    lost: Lost = set()
    for case in suite.cases:
        if all((case.criterion, part) in lost for part in range(len(suite.parts))):
            continue
        outcome = call(function, copy_of(case.arguments))
        outcome.value = plain(outcome.value)
        mismatches = Trial(suite, case, outcome).mismatches
        lost |= {(case.criterion, part) for part, each in enumerate(mismatches) if each}
    return lost


def slips_of(assignment: Assignment, exercise: str) -> Iterator[tuple[str, Callable[..., Any]]]:
    """Yield a label and a function for each slip of one token in the sample with plain loops."""
    source, rules = (assignment.hidden / "samples" / "loops.py").read_text(), rules_of(assignment)
    driver = assignment.tasks[exercise].driver
    for mutant in [*mutants(source, exercise), *mix_ups(source, exercise)]:
        names: dict[str, Any] = {}
        exec("\n".join(["import numpy as np", *rules.given_cells, mutant.source]), names)
        label = f"line {mutant.line}, {mutant.change}"
        yield label, driven(exercise, driver, rules.scenarios, names)


def main() -> None:
    warnings.simplefilter("ignore")
    tried = varying = 0
    for name in sys.argv[1:] or shipped_course().assignment_ids():
        assignment = Assignment(shipped_course(), name)
        for exercise, task in assignment.tasks.items():
            if not any(case.size for case in task.sample_suite.cases):
                continue
            suites = [task.suite(seed) for seed in SEEDS]
            for label, function in slips_of(assignment, exercise):
                tried += 1
                first, *others = [lost_on(function, suite) for suite in suites]
                if criteria := {name for each in others for name, _ in each ^ first}:
                    varying += 1
                    print(f"{name} {exercise} {label}: {', '.join(sorted(criteria))}", flush=True)
    print(f"{varying} of {tried} slips lose a criterion on some of {len(SEEDS)} seeds only.")


if __name__ == "__main__":
    main()
