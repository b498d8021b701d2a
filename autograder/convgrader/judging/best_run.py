"""Trying an answer in each way that it can be loaded, and keeping the best."""

from collections.abc import Mapping
from functools import cached_property

from ..explained import CriterionResult
from ..records import Criterion, Suite
from ..running import time_limits
from ..running.run import Callee, Run
from ..running.runner import Runner
from .compare import error_of
from .credit import Judgement
from .scoring import gives_a_result, total, trials_of

# Errors which suggest that a statement was left out that the answer needs after all.
_SIGNS_OF_A_GAP = {
    "NameError",
    "AttributeError",
    "KeyError",
    "ImportError",
    "OSError",
    "RecursionError",
    "RuntimeError",  # PyTorch's, for tensors of another type than a setting would have made
}


class JudgedRun:
    """One run of an answer on all the cases. A case is compared only when that is needed."""

    def __init__(self, suite: Suite, run: Run) -> None:
        self.suite, self.run, self.trials = suite, run, trials_of(suite, suite.cases, run.outcomes)
        self.is_undefined = all("NotDefined" in outcome.errors for outcome in run.outcomes)
        self.has_result = not (run.forbidden or self.is_undefined) and gives_a_result(self.trials)
        self.judgement = Judgement(suite, self.trials)

    def judge(self, criterion: Criterion) -> CriterionResult:
        if self.has_result or self.judgement.has_named_share:
            return self.judgement.judge(criterion)
        return CriterionResult.of(
            criterion, 0, "forbidden" if self.run.forbidden else "not-attempted"
        )

    @property
    def score(self) -> float:
        return total([self.judge(criterion) for criterion in self.suite.criteria])

    @property
    def score_without_share(self) -> float:
        return total(self.judgement.by_criteria) if self.has_result else 0

    @property
    def is_right(self) -> bool:
        return self.has_result and not any(t.failed or t.outcome.changed for t in self.trials)

    @property
    def errors(self) -> dict[str, str]:
        """An example of each class of error that was raised in loading or in a call, by class."""
        outcomes = [*self.run.outcomes, *self.run.failures.values()]
        return {error: error_of(outcome) for outcome in outcomes for error in outcome.errors}

    @property
    def may_lack_a_statement(self) -> bool:
        outcomes = [*self.run.outcomes, *self.run.failures.values()]
        # NotImplementedError is a kind of RuntimeError.
        raised = [each.errors for each in outcomes if "NotImplementedError" not in each.errors]
        return any(_SIGNS_OF_A_GAP.intersection(each) for each in raised)

    @cached_property
    def _merit(self) -> tuple[float, ...]:
        """What runs are ranked by: the score, then signs that it ran the code that was meant."""
        return (
            self.score,
            self.run.plan.is_last_definition,
            bool(self.run.forbidden),
            sum(not trial.failed for trial in self.trials),
            sum(outcome.ending == "returned" for outcome in self.run.outcomes),
        )

    def beats(self, other: "JudgedRun") -> bool:
        """Return True if this run should count in place of `other`."""
        if self.run.forbidden:
            return False  # a library's namesake is no ground for an accusation
        if self._merit != other._merit:
            return self._merit > other._merit
        # With more of the same state filled in, it is closer to what the student saw.
        own = {step.statement for step in self.run.plan.steps}
        may_fill_a_gap = self.run.plan.breadth != "needed" or "NameError" in other.errors
        return may_fill_a_gap and own.issuperset(other.run.plan.needed)


def best_run(
    runner: Runner, suite: Suite, callees: Mapping[str, Callee] | None = None
) -> JudgedRun:
    """Run the answer by each of its plans until one is right, and return the best run."""
    first, *others = runner.program.answers[suite.name].plans
    best = JudgedRun(suite, runner.run(suite.name, first, suite.cases, callees))
    tried = [best]
    for plan in others:
        if best.is_right or sum(each.run.time_used for each in tried) >= time_limits.ALL_PLANS:
            break
        if plan.breadth != "everything" or any(each.may_lack_a_statement for each in tried):
            runner.restart()
            tried.append(JudgedRun(suite, runner.run(suite.name, plan, suite.cases, callees)))
            runner.restart()
            if tried[-1].beats(best):
                best = tried[-1]
    return best
