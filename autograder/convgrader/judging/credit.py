"""One answer's points: its criteria, and the share that a function with a known slip keeps."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from ..explained import CriterionResult
from ..records import ARGUMENTS_UNCHANGED, Criterion, Suite
from .naming import Diagnosis, diagnose
from .scoring import Trial, loops_found, score_criterion, total, trials_with_points


class Judgement:
    """The points and the diagnosis of one answer. Each is computed when it is first needed."""

    def __init__(self, suite: Suite, trials: Sequence[Trial]) -> None:
        self.suite, self.trials = suite, trials
        self.has_named_share = False

    @cached_property
    def diagnosis(self) -> Diagnosis:
        return diagnose(self.suite, self.trials)

    def grant_named_share(self) -> None:
        """Let a real attempt keep the share for a named mistake, where it has earned less."""
        self.has_named_share = True
        vars(self).pop("_results", None)

    def judge(self, criterion: Criterion) -> CriterionResult:
        return self._results[criterion.name]

    @property
    def criteria(self) -> list[CriterionResult]:
        return list(self._results.values())

    @cached_property
    def by_criteria(self) -> list[CriterionResult]:
        """The results before any share."""
        return [score_criterion(self.suite, each, self.trials) for each in self.suite.criteria]

    @cached_property
    def slip_share(self) -> float:
        """The share of the points that is kept because known slips explain every failure, or 0."""
        suite, trials = self.suite, trials_with_points(self.suite, self.trials)
        if not (suite.shares and any(trial.failed for trial in trials)):
            return 0
        diagnosis = self.diagnosis if len(trials) == len(self.trials) else diagnose(suite, trials)
        slips = diagnosis.slips
        # Where changing an argument has a criterion, it is charged there.
        if slips and self._changes_an_argument and not self._has_criterion_for_that:
            slips += 1
        if not 0 < slips <= len(suite.shares) or not diagnosis.made.isdisjoint(suite.unshared):
            return 0
        return suite.shares[slips - 1]

    @property
    def _changes_an_argument(self) -> bool:
        return any(trial.outcome.changed for trial in trials_with_points(self.suite, self.trials))

    @property
    def _has_criterion_for_that(self) -> bool:
        return any(each.name == ARGUMENTS_UNCHANGED for each in self.suite.criteria)

    @cached_property
    def _results(self) -> dict[str, CriterionResult]:
        results = {each.name: each for each in self.by_criteria}
        share = max(self.slip_share, self.suite.named_share if self.has_named_share else 0)
        if not share:
            return results
        if self._has_criterion_for_that and not self._changes_an_argument:
            unchanged = results[ARGUMENTS_UNCHANGED]
            kept = replace(unchanged, score=unchanged.max_score, status="correct", summary="")
            results[ARGUMENTS_UNCHANGED] = kept
        with_loops = [each.name for each in self.suite.criteria if loops_found(each, self.trials)]
        own = [e for e in results.values() if e.name not in (ARGUMENTS_UNCHANGED, *with_loops)]
        return results | {each.name: each for each in _raised_to(share, own)}


def _raised_to(share: float, criteria: Sequence[CriterionResult]) -> list[CriterionResult]:
    """Return the criteria, each with the same fraction of its lost points given back."""
    maximum, earned = sum(each.max_score for each in criteria), total(criteria)
    owed, lost, raised = round(share * maximum - earned, 2), maximum - earned, []
    for each in criteria:
        own_loss = each.max_score - each.score
        # Rounding each from what is left keeps the total exact.
        credit = round(owed * own_loss / lost, 2) if owed > 0 and own_loss else 0
        owed, lost = owed - credit, lost - own_loss
        raised.append(replace(each, score=round(each.score + credit, 4), credit=credit))
    return raised
