"""One answer's points: its criteria, and the share that a function with a known slip keeps."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from ..records import ARGUMENTS_UNCHANGED, Criterion, CriterionResult, Suite
from .naming import Diagnosis, diagnose
from .scoring import Trial, has_loops, score_criterion, total, with_points


class Judgement:
    """Each part of it is worked out when it is first asked for."""

    def __init__(self, suite: Suite, trials: Sequence[Trial]) -> None:
        self.suite, self.trials = suite, trials

    @cached_property
    def diagnosis(self) -> Diagnosis:
        return diagnose(self.suite, self.trials)

    def judge(self, criterion: Criterion) -> CriterionResult:
        return self._results[criterion.name]

    @property
    def criteria(self) -> list[CriterionResult]:
        return list(self._results.values())

    @cached_property
    def by_criteria(self) -> list[CriterionResult]:
        """Before any share."""
        return [score_criterion(self.suite, each, self.trials) for each in self.suite.criteria]

    @cached_property
    def _results(self) -> dict[str, CriterionResult]:
        suite, trials = self.suite, with_points(self.suite, self.trials)
        results = {each.name: each for each in self.by_criteria}
        if not (suite.shares and any(trial.failed for trial in trials)):
            return results
        diagnosis = self.diagnosis if len(trials) == len(self.trials) else diagnose(suite, trials)
        unchanged = results.get(ARGUMENTS_UNCHANGED)
        is_changed = any(trial.outcome.changed for trial in trials)
        # Where changing an argument has a criterion, it is charged there.
        slips = diagnosis.slips and diagnosis.slips + (is_changed and not unchanged)
        if not 0 < slips <= len(suite.shares) or not diagnosis.made.isdisjoint(suite.unshared):
            return results
        if unchanged and not is_changed:
            kept = replace(unchanged, score=unchanged.max_score, status="correct", summary="")
            results[ARGUMENTS_UNCHANGED] = kept
        apart = [
            ARGUMENTS_UNCHANGED,
            *(c.name for c in suite.criteria if has_loops(c, self.trials)),
        ]
        own = [each for each in results.values() if each.name not in apart]
        return results | {each.name: each for each in _raised_to(suite.shares[slips - 1], own)}


def _raised_to(share: float, criteria: Sequence[CriterionResult]) -> list[CriterionResult]:
    """Every criterion gets back the same fraction of what it lost."""
    maximum, earned = sum(each.max_score for each in criteria), total(criteria)
    owed, lost, raised = round(share * maximum - earned, 2), maximum - earned, []
    for each in criteria:
        own_loss = each.max_score - each.score
        # Rounding each from what is left keeps the total exact.
        credit = round(owed * own_loss / lost, 2) if owed > 0 and own_loss else 0
        owed, lost = owed - credit, lost - own_loss
        raised.append(replace(each, score=round(each.score + credit, 4), credit=credit))
    return raised
