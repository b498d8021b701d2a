"""The known mistakes, and two ways of cheating, against the cases of many seeds."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from convgrader.audit.findings import Check, Finding
from convgrader.course.assignment import Assignment
from convgrader.course.task import Task
from convgrader.kit.calling import Outcome
from convgrader.kit.diagnose import diagnose
from convgrader.kit.scoring import judge_all, score_criteria, total
from convgrader.kit.suite import Suite

_CHEATING_SHARE = 1 / 5


def check_mistakes(assignment: Assignment, seeds: Sequence[int]) -> list[Check]:
    tasks = assignment.tasks.values()
    count = sum(len(task.oracle.labels) for task in tasks)
    known = Check(
        f"Each wrong variant (of {count}) is caught and named, at one score on every seed"
    )
    cheats = Check("Zeros and a hard-coded example earn at most a fifth of an exercise")
    for task in tasks:
        suites = {seed: task.suite(seed) for seed in seeds}
        for variant in range(len(task.oracle.labels)):
            known.findings += list(_variant_findings(task, variant, suites))[:1]
        cheats.findings += list(_cheat_findings(task, suites))[:1]
    return [known, cheats]


def _variant_findings(task: Task, variant: int, suites: dict[int, Suite]) -> Iterator[Finding]:
    label, mistake = task.oracle.labels[variant], task.oracle.mistakes[variant]
    seeds_by_score = defaultdict(list)
    for seed, suite in suites.items():
        with np.errstate(all="ignore"):
            outcomes = [task.oracle.mistaken(frozenset([variant]), case) for case in suite.cases]
        trials = judge_all(suite, suite.cases, outcomes)
        score = total(score_criteria(suite, trials))
        seeds_by_score[score].append(seed)
        if score == task.spec.points:
            yield Finding(
                f"{task.name}: {label} gets full marks on seed {seed}",
                "Add a fixed shape on which it shows to cases.py, or drop it from mistakes.py.",
            )
        elif (named := diagnose(suite, trials).mistakes) != [mistake]:
            errors = {outcome.errors[0] for outcome in outcomes if outcome.errors}
            broken = all(outcome.errors for outcome in outcomes)
            yield Finding(
                f"{task.name}: {label} is named {' and '.join(named) or 'nothing'} on seed {seed}",
                f"It raises {min(errors)} on every case: mend it in mistakes.py."
                if broken
                else "Add a fixed shape to cases.py that tells it from the other mistakes.",
            )
    if len(seeds_by_score) > 1:
        scores = [f"{score:g} on seed {seeds[0]}" for score, seeds in seeds_by_score.items()]
        yield Finding(
            f"{task.name}: {label} scores {', '.join(scores)}",
            "Only a random shape exposes it in some criterion. Add that shape to the fixed ones.",
        )


def _zeros(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return type(value)(map(_zeros, value))
    return np.zeros_like(value) if isinstance(value, np.ndarray) else type(value)()


def _cheat_findings(task: Task, suites: dict[int, Suite]) -> Iterator[Finding]:
    for seed, suite in suites.items():
        examples = [case.expected for case in suite.cases if case.example]
        cheats = {
            "zeros of the right shape earn": [
                Outcome(value=_zeros(case.expected.value)) for case in suite.cases
            ]
        }
        if examples:
            cheats["the hard-coded worked example earns"] = [
                case.expected if case.example else examples[0] for case in suite.cases
            ]
        for cheat, outcomes in cheats.items():
            score = total(score_criteria(suite, judge_all(suite, suite.cases, outcomes)))
            if score > _CHEATING_SHARE * task.spec.points + 1e-9:
                yield Finding(
                    f"{task.name}: {cheat} {score:g} of {task.spec.points:g} on seed {seed}",
                    "In assignment.yaml, move points to the criteria with random cases.",
                )
