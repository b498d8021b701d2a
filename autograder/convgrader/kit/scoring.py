"""From outcomes to points. A criterion is all or nothing, for each part of the result."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .calling import Outcome
from .compare import Fault, Faults, judge
from .findings import CriterionResult, Status
from .suite import ARGUMENTS_UNCHANGED, Case, Criterion, Suite


@dataclass(eq=False)
class Trial:
    case: Case
    outcome: Outcome
    faults: Faults

    @property
    def failed(self) -> bool:
        return any(self.faults)


def judge_all(suite: Suite, cases: Sequence[Case], outcomes: Sequence[Outcome]) -> list[Trial]:
    charged_apart = any(criterion.name == ARGUMENTS_UNCHANGED for criterion in suite.criteria)
    trials = []
    with np.errstate(all="ignore"):
        for case, outcome in zip(cases, outcomes, strict=True):
            found = judge(suite, case, outcome)
            if outcome.changed and not charged_apart:
                found = tuple(fault or changed_fault(suite, outcome) for fault in found)
            trials.append(Trial(case, outcome, found))
    return trials


def changed_fault(suite: Suite, outcome: Outcome) -> Fault:
    names = " and ".join(suite.parameters[position] for position in outcome.changed)
    return Fault("changed", f"the call changed its argument {names}")


def attempted(trials: Sequence[Trial]) -> bool:
    """False for a skeleton, whether it still raises or does nothing at all."""
    return not all(
        "NotImplementedError" in trial.outcome.errors
        or (trial.outcome.ending == "returned" and trial.outcome.value is None)
        for trial in trials
    )


def score_criteria(suite: Suite, trials: Sequence[Trial]) -> list[CriterionResult]:
    groups: dict[str, list[Trial]] = {}
    for trial in trials:
        groups.setdefault(trial.case.criterion, []).append(trial)
    return [
        _arguments_unchanged(criterion, groups)
        if criterion.name == ARGUMENTS_UNCHANGED
        else _score(suite, criterion, groups[criterion.name])
        for criterion in suite.criteria
    ]


def total(criteria: Sequence[CriterionResult]) -> float:
    return round(sum(criterion.score for criterion in criteria), 4)


def status_of(trials: Sequence[Trial]) -> Status:
    endings = {trial.outcome.ending for trial in trials if trial.failed}
    if not endings:
        return "correct"
    if endings & {"raised", "crashed"}:
        return "crashed"
    return "wrong" if "returned" in endings else "out-of-time"


def _score(suite: Suite, criterion: Criterion, trials: Sequence[Trial]) -> CriterionResult:
    failed = [trial for trial in trials if trial.failed]
    right = {
        name: weight
        for part, (name, weight) in enumerate(suite.parts.items())
        if not any(trial.faults[part] for trial in failed)
    }
    points = round(criterion.points * sum(right.values()) / sum(suite.parts.values()), 4)
    result = CriterionResult(
        criterion.name, criterion.title, points, criterion.points, status_of(trials)
    )
    if failed:
        ran = sum(trial.outcome.ending != "skipped" for trial in failed)
        result.summary = (
            f"{ran} of {len(trials)} cases failed" if ran else "not run: its limits were used up"
        )
        if right:
            result.summary += f", in {', '.join(name for name in suite.parts if name not in right)}"
    return result


def _some_part_is_right(trials: Sequence[Trial]) -> bool:
    return not all(map(any, zip(*(trial.faults for trial in trials))))


def _arguments_unchanged(criterion: Criterion, groups: dict[str, list[Trial]]) -> CriterionResult:
    if any(trial.outcome.changed for group in groups.values() for trial in group):
        summary = "an argument was changed"
    elif not any(
        _some_part_is_right(group) for group in groups.values() if not group[0].case.example
    ):
        # Points need positive evidence: doing nothing also changes nothing.
        summary = "nothing was changed, but this counts only once a result is right"
    else:
        points = criterion.points
        return CriterionResult(criterion.name, criterion.title, points, points, "correct")
    return CriterionResult(criterion.name, criterion.title, 0, criterion.points, "wrong", summary)
