"""The known mistakes, and two ways of cheating, against the cases of many seeds."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from convgrader.audit import Check, Finding
from convgrader.course.assignment import Assignment
from convgrader.course.task import Task
from convgrader.diagnosis.naming import diagnose
from convgrader.judging.scoring import score_criteria, total, trials_of
from convgrader.records import Outcome, Suite
from convgrader.wording import joined, say

_CHEATING_SHARE = 1 / 5


def check_mistakes(assignment: Assignment, seeds: Sequence[int]) -> list[Check]:
    tasks = assignment.tasks.values()
    count = sum(len(task.oracle.labels) for task in tasks)
    known = Check(say("variants-caught", count))
    cheats = Check(say("cheats-fail"))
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
        trials = trials_of(suite, suite.cases, outcomes)
        score = total(score_criteria(suite, trials))
        seeds_by_score[score].append(seed)
        if score == task.spec.points:
            yield Finding(say("variant-uncaught", task.name, label, seed), say("mend-uncaught"))
        elif (named := diagnose(suite, trials).mistakes) != [mistake]:
            errors = {outcome.errors[0] for outcome in outcomes if outcome.errors}
            broken = all(outcome.errors for outcome in outcomes)
            key = "variant-misnamed" if named else "variant-unnamed"
            remedy = say("mend-raising", min(errors)) if broken else say("mend-misnamed")
            yield Finding(say(key, task.name, label, seed, joined(named)), remedy)
    if len(seeds_by_score) > 1:
        scores = [say("score-on-seed", score, seeds[0]) for score, seeds in seeds_by_score.items()]
        yield Finding(say("score-varies", task.name, label, ", ".join(scores)), say("mend-varying"))


def _zeros(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return type(value)(map(_zeros, value))
    return np.zeros_like(value) if isinstance(value, np.ndarray) else type(value)()


def _cheat_findings(task: Task, suites: dict[int, Suite]) -> Iterator[Finding]:
    for seed, suite in suites.items():
        examples = [case.expected for case in suite.cases if case.example]
        zeros = [Outcome(value=_zeros(case.expected.value)) for case in suite.cases]
        cheats = {"cheat.zeros": zeros}
        if examples:
            copied = [case.expected if case.example else examples[0] for case in suite.cases]
            cheats["cheat.example"] = copied
        for key, outcomes in cheats.items():
            score = total(score_criteria(suite, trials_of(suite, suite.cases, outcomes)))
            if score > _CHEATING_SHARE * task.spec.points + 1e-9:
                yield Finding(say(key, task.name, score, task.spec.points, seed), say("mend-cheat"))
