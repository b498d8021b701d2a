"""One exercise's trials become its score, its named mistakes and its evidence."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence

import numpy as np

from .calling import Outcome
from .diagnose import diagnose
from .evidence import easiest, evidence
from .findings import CriterionResult, Evidence, ExerciseResult, Status
from .observe import numpy_version_note, observe
from .scoring import Trial, changed_fault, score_criteria, status_of, total
from .suite import ARGUMENTS_UNCHANGED, Criterion, Suite


def unscored(name: str, criteria: Sequence[Criterion], status: Status, note: str) -> ExerciseResult:
    results = [CriterionResult(each.name, each.title, 0, each.points, status) for each in criteria]
    points = round(sum(each.points for each in criteria), 4)
    score = None if status == "grader-fault" else 0
    return ExerciseResult(
        name, score, points, status, notes=[note] if note else [], criteria=results
    )


def forbidden_result(
    name: str, criteria: Sequence[Criterion], called: str, forbidden: Sequence[str]
) -> ExerciseResult:
    note = (
        f"{name} calls {called}. The assignment's rule: an exercise that uses a forbidden "
        f"ready-made function scores 0. Forbidden are: {', '.join(worth_naming(forbidden))}."
    )
    return unscored(name, criteria, "forbidden", note)


def worth_naming(forbidden: Sequence[str]) -> list[str]:
    """The others are private routes to the same functions."""
    return [name for name in forbidden if "._" not in name]


def unfinished_result(
    suite: Suite, outcome: Outcome, is_begun: bool, has_return: bool = True
) -> ExerciseResult:
    """For a function that gives no value on any case."""
    name, frames = suite.name, outcome.traceback
    status: Status = "crashed" if outcome.ending == "raised" else "wrong"
    if outcome.ending != "raised":
        note = f"{name} returns None on every case." if has_return else f"{name} has no return."
        note += "" if has_return else " It gives None until it returns its result."
    elif len(frames) > 1 and frames[-1].function != name:
        note = f"{name} calls {frames[-1].function}, which still raises NotImplementedError."
    else:
        note = f"{name} still raises NotImplementedError."
        if is_begun and frames:
            note += f" Delete that statement, in {frames[-1].place}, line {frames[-1].line}."
    return unscored(name, suite.criteria, status if is_begun else "not-attempted", note)


def assess(
    suite: Suite, trials: Sequence[Trial], shrunk: Sequence[Trial], flags: list[str]
) -> ExerciseResult:
    """`shrunk` may serve as evidence but never count. What staff should know goes to `flags`."""
    criteria = score_criteria(suite, trials)
    points = round(sum(each.points for each in suite.criteria), 4)
    result = ExerciseResult(suite.name, total(criteria), points, "correct", criteria=criteria)
    if all(criterion.status == "correct" for criterion in criteria):
        return result
    result.status = status_of(trials) if any(trial.failed for trial in trials) else "wrong"
    try:
        _explain(result, suite, trials, shrunk)
    except Exception as error:
        cause = f"{type(error).__name__} in the grader"
        result.notes.append(f"This failure could not be explained ({cause}). The score stands.")
        flags.append(unexplained_flag(suite.name, error))
    if note := numpy_version_note(trials):
        result.notes.append(note)
        flags.append(f"{suite.name} raises an error that an older NumPy may not raise.")
    return result


def unexplained_flag(name: str, error: Exception) -> str:
    cause = f"{type(error).__name__}: {error}"
    return f"The grader could not explain why {name} failed ({cause}). The score stands."


def _explain(
    result: ExerciseResult, suite: Suite, trials: Sequence[Trial], shrunk: Sequence[Trial]
) -> None:
    lost = [criterion for criterion in result.criteria if criterion.status != "correct"]
    with np.errstate(all="ignore"):
        for criterion in lost:
            criterion.evidence = _evidence(suite, criterion.name, [*trials, *shrunk])
    diagnosis = diagnose(suite, trials)
    result.lead = _lead(diagnosis.telling) if diagnosis.telling else lost[0].name
    result.mistakes = diagnosis.mistakes
    result.advice = [suite.advice[mistake] for mistake in diagnosis.mistakes]
    if diagnosis.unexplained:
        result.observations = observe(suite, trials, diagnosis.unexplained)
        kinds = {
            (trial.case.criterion, part, fault.kind, *trial.outcome.errors[:1])
            for trial in diagnosis.unexplained
            for part, fault in enumerate(trial.faults)
            if fault and not trial.case.drawn and not trial.case.simple
        }
        traits = repr((sorted(kinds), result.observations))
        result.behaviour = hashlib.sha256(traits.encode()).hexdigest()[:10]


def _lead(telling: Sequence[Trial]) -> str:
    """Criteria are listed plainest first, so leave the first only for a much smaller case."""
    random = [trial for trial in telling if not trial.case.example] or telling
    plainest = easiest([t for t in random if t.case.criterion == random[0].case.criterion]).case
    smallest = easiest(random).case
    return (smallest if smallest.size < 0.6 * plainest.size else plainest).criterion


def _evidence(suite: Suite, criterion: str, trials: Sequence[Trial]) -> Evidence | None:
    if criterion == ARGUMENTS_UNCHANGED:
        changed = [trial for trial in trials if trial.outcome.changed]
        if not changed:
            return None
        trial = easiest(changed)
        return evidence(suite, trial, 0, changed_fault(suite, trial.outcome))
    trial = easiest([each for each in trials if each.case.criterion == criterion and each.failed])
    if trial.outcome.ending == "skipped":
        return None
    part, fault = next((part, fault) for part, fault in enumerate(trial.faults) if fault)
    return evidence(suite, trial, part, fault)
