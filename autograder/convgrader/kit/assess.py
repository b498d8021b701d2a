"""One exercise's trials become its score, its named mistakes and its evidence."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence

import numpy as np

from .diagnose import diagnose
from .evidence import easiest, evidence
from .findings import CriterionResult, Evidence, ExerciseResult, Status
from .observe import numpy_version_note, observe
from .scoring import Trial, attempted, changed_fault, score_criteria, status_of, total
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


def assess(suite: Suite, trials: Sequence[Trial], shrunk: Sequence[Trial] = ()) -> ExerciseResult:
    """`shrunk` are further trials that may serve as evidence but never count."""
    if not attempted(trials):
        unfinished = trials[0].outcome.ending == "raised"
        why = "still raises NotImplementedError" if unfinished else "returns None: add a return"
        frames = trials[0].outcome.traceback
        if len(frames) > 1 and frames[-1].function != suite.name:
            why = f"calls {frames[-1].function}, which {why}"
        return unscored(suite.name, suite.criteria, "not-attempted", f"{suite.name} {why}.")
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
    return result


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
    if note := numpy_version_note(trials):
        result.notes.append(note)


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
