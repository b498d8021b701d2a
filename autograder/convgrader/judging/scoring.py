"""From outcomes to points. A criterion is all or nothing, for each part of the result."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np

from ..explained import CriterionResult
from ..records import ARGUMENTS_UNCHANGED, Case, Criterion, Outcome, Status, Suite
from ..wording import Text, message
from .compare import Mismatch, Mismatches, judge_case, parts_asked_for
from .growth import Growth, growth_of


@dataclass(eq=False)
class Trial:
    """One case, and what the answer did on it."""

    suite: Suite
    case: Case
    outcome: Outcome

    @cached_property
    def mismatches(self) -> Mismatches:
        with np.errstate(all="ignore"):
            found = judge_case(self.suite, self.case, self.outcome)
        if self.outcome.changed and all(c.name != ARGUMENTS_UNCHANGED for c in self.suite.criteria):
            return tuple(each or changed_arguments(self.suite, self.outcome) for each in found)
        return found

    @property
    def failed(self) -> bool:
        return any(self.mismatches)


def trials_of(suite: Suite, cases: Sequence[Case], outcomes: Sequence[Outcome]) -> list[Trial]:
    return [Trial(suite, case, outcome) for case, outcome in zip(cases, outcomes, strict=True)]


def changed_arguments(suite: Suite, outcome: Outcome) -> Mismatch:
    names = [suite.parameters[position] for position in outcome.changed]
    return Mismatch("changed", message("wrong.changed", len(names), names))


def gives_a_result(trials: Sequence[Trial]) -> bool:
    """Return False for a skeleton: it only raises NotImplementedError or returns None."""
    outcomes = [each.outcome for each in trials if "NotImplementedError" not in each.outcome.errors]
    return any(each.ending != "returned" or each.value is not None for each in outcomes)


def trials_with_points(suite: Suite, trials: Sequence[Trial]) -> Sequence[Trial]:
    """Return the trials of the criteria that have points. The others only give feedback."""
    free = {criterion.name for criterion in suite.criteria if not criterion.points}
    return [each for each in trials if each.case.criterion not in free] if free else trials


def total(criteria: Sequence[CriterionResult]) -> float:
    return round(sum(criterion.score for criterion in criteria), 4)


def status_of(trials: Sequence[Trial]) -> Status:
    endings = {trial.outcome.ending for trial in trials if trial.failed}
    if not endings:
        return "correct"
    if endings & {"raised", "crashed"}:
        return "crashed"
    return "wrong" if "returned" in endings else "out-of-time"


def score_criterion(suite: Suite, criterion: Criterion, trials: Sequence[Trial]) -> CriterionResult:
    """Return the criterion's points before any share. A part must be right in every case."""
    if criterion.name == ARGUMENTS_UNCHANGED:
        return _arguments_unchanged(criterion, trials_with_points(suite, trials) or trials)
    own = [trial for trial in trials if trial.case.criterion == criterion.name]
    if growth := loops_found(criterion, trials):
        return CriterionResult.of(
            criterion, 0, "wrong", message("cases.loops" if growth.line else "cases.uncounted")
        )
    asked = _parts_of(own)
    right = _right_parts(own, asked)
    share = sum(suite.parts[name] for name in right) / sum(suite.parts[name] for name in asked)
    if criterion.all_parts and len(right) < len(asked):
        share = 0
    summary = _summary(own, [name for name in asked if name not in right], bool(right))
    return CriterionResult.of(
        criterion, round(criterion.points * share, 4), status_of(own), summary
    )


def _summary(trials: Sequence[Trial], wrong_parts: Sequence[str], is_partly_right: bool) -> Text:
    skipped = sum(trial.outcome.ending == "skipped" for trial in trials)
    failed = sum(trial.failed for trial in trials) - skipped
    if not wrong_parts:
        return ""
    if not failed:
        return message("cases.not-run")
    if skipped:
        return message("cases.cut-short", failed, len(trials), skipped)
    if is_partly_right:
        return message("cases.failed-in", failed, len(trials), wrong_parts)
    return message("cases.failed", failed, len(trials))


def loops_found(criterion: Criterion, trials: Sequence[Trial]) -> Growth | None:
    """Return how the count of executed lines grows, if that fails this criterion, or else None."""
    if not criterion.counts_lines:
        return None
    own = [trial.outcome for trial in trials if trial.case.criterion == criterion.name]
    if all(each.ending == "returned" for each in own):
        return growth_of(own)
    # Loops that ran before an error count too, unless the smallest case stopped sooner.
    smallest = own[0]
    if smallest.ending == "returned" or all(e.traceback == smallest.traceback for e in own):
        growth = growth_of(own)
        return growth if growth and growth.line else None
    return None


def _parts_of(trials: Sequence[Trial]) -> list[str]:
    suite = trials[0].suite
    if all(parts_asked_for(suite, trials[0].case)):
        return list(suite.parts)
    columns = zip(suite.parts, *(parts_asked_for(suite, trial.case) for trial in trials))
    return [name for name, *is_asked in columns if any(is_asked)]


def _right_parts(trials: Sequence[Trial], asked: Sequence[str]) -> list[str]:
    columns = zip(trials[0].suite.parts, *(trial.mismatches for trial in trials))
    return [name for name, *mismatches in columns if name in asked and not any(mismatches)]


def _arguments_unchanged(criterion: Criterion, trials: Sequence[Trial]) -> CriterionResult:
    if any(trial.outcome.changed for trial in trials):
        return CriterionResult.of(criterion, 0, "wrong", message("cases.changed"))
    groups = groupby([t for t in trials if not t.case.example], lambda trial: trial.case.criterion)
    if any(_right_parts(own := list(group), _parts_of(own)) for _, group in groups):
        return CriterionResult.of(criterion, criterion.points, "correct")
    # Points need positive evidence: doing nothing also changes nothing.
    return CriterionResult.of(criterion, 0, "wrong", message("cases.unproven"))
