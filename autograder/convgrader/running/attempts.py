"""Trying an answer in each way that it can be loaded, and keeping the best."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from ..kit.compare import how_it_ended
from ..kit.scoring import Trial, judge_all, score_criteria, total
from ..kit.suite import Suite
from .session import Callee, Run, Session

_MOST_TIME = 4  # times the exercise's limit, after which no further way is begun
# Errors which suggest that a statement was left out that the answer needs after all.
_SIGNS_OF_A_GAP = {
    *("NameError", "AttributeError", "KeyError"),
    *("ImportError", "OSError", "RecursionError"),
}


@dataclass
class Attempt:
    run: Run
    trials: list[Trial]
    score: float
    is_right: bool

    @property
    def errors(self) -> dict[str, str]:
        """What was raised in loading or in a call: an example for each class and base class."""
        outcomes = [*self.run.outcomes, *self.run.failures.values()]
        return {error: how_it_ended(outcome) for outcome in outcomes for error in outcome.errors}

    def _merit(self) -> tuple[float, ...]:
        """After the score, what makes feedback true of the code that the student meant."""
        return (
            *(self.score, self.run.plan.is_last_definition, bool(self.run.forbidden)),
            sum(not trial.failed for trial in self.trials),
            sum(outcome.ending == "returned" for outcome in self.run.outcomes),
        )

    def beats(self, other: Attempt) -> bool:
        if self.run.forbidden:
            return False  # a library's namesake is no ground for an accusation
        if self._merit() != other._merit():
            return self._merit() > other._merit()
        # With more of the same state filled in, it is closer to what the student saw.
        own = {step.statement for step in self.run.plan.steps}
        return self.run.plan.breadth != "needed" and own.issuperset(other.run.plan.needed)


def best_attempt(
    session: Session, suite: Suite, callees: Mapping[str, Callee] | None = None
) -> Attempt:
    first, *others = session.program.answers[suite.name].plans
    attempts = [best := _judged(suite, session.run(suite.name, first, suite.cases, callees))]
    for plan in others:
        if best.is_right or sum(each.run.time_used for each in attempts) >= _MOST_TIME:
            break
        if plan.breadth != "everything" or any(
            each.errors.keys() & _SIGNS_OF_A_GAP for each in attempts
        ):
            session.restart()
            run = session.run(suite.name, plan, suite.cases, callees)
            session.restart()
            attempts.append(_judged(suite, run))
            best = attempts[-1] if attempts[-1].beats(best) else best
    return best


def _judged(suite: Suite, run: Run) -> Attempt:
    trials = judge_all(suite, suite.cases, run.outcomes)
    criteria = [] if run.forbidden else score_criteria(suite, trials)
    is_right = bool(criteria) and all(each.status == "correct" for each in criteria)
    return Attempt(run, trials, total(criteria), is_right)
