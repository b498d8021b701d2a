"""The known mistakes, and two ways of cheating, against the cases of many seeds."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from convgrader.audit import Check, Finding
from convgrader.course.assignment import Assignment
from convgrader.course.task import Task
from convgrader.judging.compare import split
from convgrader.judging.credit import Judgement
from convgrader.judging.scoring import Trial, total, trials_of
from convgrader.records import ARGUMENTS_UNCHANGED, Case, Outcome, Suite
from convgrader.wording import joined, say

_CHEATING_SHARE = 1 / 5
_DEFAULT_CALL_SHARE = 1 / 10
_ROUNDING = 0.01


def check_mistakes(assignment: Assignment, seeds: Sequence[int]) -> list[Check]:
    tasks = assignment.tasks.values()
    count = sum(len(task.oracle.labels) for task in tasks)
    known = Check(say("variants-caught", count))
    cheats = Check(say("cheats-fail"))
    for task in tasks:
        scores = [dict[float, int]() for _ in task.oracle.labels]  # each with its first seed
        faults: dict[int, Finding] = {}  # the first of each variant
        cheating: list[Finding] = []
        # One seed at a time, since its cases keep what each variant does on them.
        for seed in seeds:
            suite = task.suite(seed)
            for variant, seen in enumerate(scores):
                judgement = Judgement(suite, trials_of_variant(task, variant, suite))
                seen.setdefault(total(judgement.criteria), seed)
                if fault := _fault_of(task, variant, judgement, seed):
                    faults.setdefault(variant, fault)
            cheating += _cheat_findings(task, suite, seed)
        for variant, seen in enumerate(scores):
            if fault := faults.get(variant) or _varying_score(task, variant, seen):
                known.findings.append(fault)
        cheats.findings += cheating[:1]
    if not assignment.spec.slip_shares:
        return [known, cheats]
    defaults = [finding for task in tasks for finding in _default_call_findings(task)]
    return [known, cheats, Check(say("defaults-cost"), defaults)]


def _judged(suite: Suite, outcomes: Sequence[Outcome]) -> Judgement:
    return Judgement(suite, trials_of(suite, suite.cases, outcomes))


def _least_share(task: Task) -> float:
    """Return the fewest points that an answer with one slip may keep."""
    # The criterion for unchanged arguments is left out, since a slip may lose it.
    points = [each.points for each in task.criteria if each.name != ARGUMENTS_UNCHANGED]
    return task.shares[0] * sum(points) if task.shares else 0


def _default_call_findings(task: Task) -> Iterator[Finding]:
    """Yield a finding if it costs too little to fail the calls that rely on a default."""
    # One part of the result is spoilt wherever a call leaves an argument to its default.
    suite, count = task.sample_suite, len(task.parts)
    if all(len(case.arguments) == len(suite.parameters) for case in suite.cases):
        return

    def outcome(case: Case, part: int) -> Outcome:
        if len(case.arguments) == len(suite.parameters):
            return case.expected
        parts = split(case.expected.value, count) or [None] * count
        spoilt = [None if number == part else each for number, each in enumerate(parts)]
        return Outcome(value=tuple(spoilt))

    judged = [
        _judged(suite, [outcome(case, part) for case in suite.cases]) for part in range(count)
    ]
    cost = task.spec.points - max(total(each.criteria) for each in judged)
    if cost < _DEFAULT_CALL_SHARE * task.spec.points - 1e-9:
        yield Finding(say("default-cheap", task.name, cost, task.spec.points), say("mend-default"))


def trials_of_variant(task: Task, variant: int, suite: Suite) -> list[Trial]:
    """Return what one known mistake does on each of the suite's cases."""
    with np.errstate(all="ignore"):
        outcomes = [task.oracle.mistaken(frozenset([variant]), case) for case in suite.cases]
    return trials_of(suite, suite.cases, outcomes)


def _fault_of(task: Task, variant: int, judgement: Judgement, seed: int) -> Finding | None:
    """Return a finding unless the variant is caught, gets its own name and keeps its share."""
    label, mistake = task.oracle.labels[variant], task.oracle.mistakes[variant]
    if all(each.status == "correct" for each in judgement.criteria):
        return Finding(say("variant-uncaught", task.name, label, seed), say("mend-uncaught"))
    if (named := judgement.diagnosis.mistakes) != [mistake]:
        errors = [trial.outcome.errors for trial in judgement.trials]
        key = "variant-misnamed" if named else "variant-unnamed"
        remedy = say("mend-raising", errors[0][0]) if all(errors) else say("mend-misnamed")
        return Finding(say(key, task.name, label, seed, joined(named)), remedy)
    score = total(judgement.criteria)
    if variant not in judgement.suite.unshared and score < _least_share(task) - _ROUNDING:
        return Finding(say("variant-unshared", task.name, label, score, seed), say("mend-misnamed"))
    return None


def _varying_score(task: Task, variant: int, first_seeds: dict[float, int]) -> Finding | None:
    if len(first_seeds) == 1:
        return None
    scores = ", ".join(say("score-on-seed", score, seed) for score, seed in first_seeds.items())
    label = task.oracle.labels[variant]
    return Finding(say("score-varies", task.name, label, scores), say("mend-varying"))


def _zeros(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _zeros(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map(_zeros, value))
    return np.zeros_like(value) if isinstance(value, np.ndarray) else type(value)()


def _cheat_findings(task: Task, suite: Suite, seed: int) -> Iterator[Finding]:
    examples = [case.expected for case in suite.cases if case.example]
    cheats = {"cheat.zeros": [Outcome(value=_zeros(case.expected.value)) for case in suite.cases]}
    if examples:
        copied = [case.expected if case.example else examples[0] for case in suite.cases]
        cheats["cheat.example"] = copied
    for key, outcomes in cheats.items():
        score = total(_judged(suite, outcomes).criteria)
        if score > _CHEATING_SHARE * task.spec.points + 1e-9:
            yield Finding(say(key, task.name, score, task.spec.points, seed), say("mend-cheat"))
