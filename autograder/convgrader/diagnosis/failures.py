"""Explaining the failures of one exercise: each cause once, with a case that shows it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..judging.agreement import NO_VARIANTS, TrialPart
from ..judging.naming import Diagnosis
from ..judging.scoring import Trial, changed_arguments
from ..records import ARGUMENTS_UNCHANGED, CriterionResult, ExerciseResult
from ..wording import joined, say
from .behaviour import behaviour_of
from .causes import Cause, causes_of, easiest, shrink
from .evidence import brief, pictured
from .findings import names_from
from .observation import Observation
from .observations import describe_cause
from .read_back import Caller
from .traits import traits_of
from .wrong_entry import WrongEntry, wrong_entry, wrong_indices

_MOST_EXHIBITS = 4
_MOST_DESCRIBED = 4


@dataclass
class _Exhibit:
    """The case that is drawn for a cause."""

    original: TrialPart
    sample: TrialPart  # shrunk
    wrong: WrongEntry | None
    trait: Observation | None

    @property
    def criterion(self) -> str:
        return self.original.trial.case.criterion


@np.errstate(all="ignore")
def explain_failures(
    result: ExerciseResult, diagnosis: Diagnosis, call: Caller, source: str
) -> ExerciseResult:
    suite, causes = diagnosis.agreement.suite, causes_of(diagnosis)
    exhibits = _exhibits(causes, diagnosis, call)
    unnamed = [cause for cause in causes if not cause.mistake][:_MOST_DESCRIBED]
    descriptions = {cause: describe_cause(cause, diagnosis, source) for cause in unnamed}
    sentences = [" ".join(each.sentences) for each in descriptions.values() if each.sentences]
    findings = {
        cause: [*description.findings, *_differences(exhibits.get(cause), diagnosis, call)]
        for cause, description in descriptions.items()
    }
    names = names_from(findings, causes[0], diagnosis) if causes else {}
    if sentences and diagnosis.shown_in:
        titles = joined(say("quoted", suite.advice[name].title) for name in diagnosis.shown_in)
        sentences = [
            say("also-apart" if n else "apart-from", each, titles)
            for n, each in enumerate(sentences)
        ]
    leading = [causes[0].mistake, *filter(names.get, names)] if causes else diagnosis.mistakes
    first = [name for name in leading if name][:1]
    mistakes = tuple(dict.fromkeys([*first, *diagnosis.shown_in, *names, *diagnosis.mistakes]))
    shown = [each.wrong.computed for each in exhibits.values() if each.wrong]
    lost = [each.name for each in result.criteria if each.status != "correct"]
    return replace(
        result,
        criteria=tuple(_with_evidence(each, diagnosis, exhibits) for each in result.criteria),
        lead=next((each.criterion for each in exhibits.values()), lost[0]),
        mistakes=mistakes,
        advice=tuple(suite.advice[mistake] for mistake in mistakes),
        instruction="".join(suite.advice[name].instruction for name in first),
        observations=tuple(sentences),
        behaviour=behaviour_of(diagnosis, call) if any(shown) or not mistakes else "",
        computed=next(filter(None, shown), None),
    )


def _exhibits(causes: Sequence[Cause], diagnosis: Diagnosis, call: Caller) -> dict[Cause, _Exhibit]:
    """Each stands under a criterion of its own. Mistakes that show together share one."""
    exhibits: dict[Cause, _Exhibit] = {}

    def add(cause: Cause, samples: Sequence[TrialPart]) -> None:
        taken = {each.criterion for each in exhibits.values()}
        for sample in [s for s in samples if s.trial.case.criterion not in taken][:1]:
            shrunk = shrink(cause, sample, diagnosis, call)
            if wrong_indices(sample) and not wrong_indices(shrunk):
                shrunk = sample
            exhibits[cause] = _Exhibit(
                sample, shrunk, wrong_entry(shrunk, call), _trait(cause, shrunk)
            )

    for cause in causes:
        if shared := [each for c, each in exhibits.items() if _shows_too(c, each, cause)]:
            exhibits[cause] = shared[0]
        elif len({each.criterion for each in exhibits.values()}) < _MOST_EXHIBITS:
            add(cause, cause.samples)
    # The plainest failure may be a shape or an error, while others have a sum to read back.
    for cause in causes:
        if not any(each.wrong and each.wrong.expected for each in exhibits.values()):
            add(Cause(cause.samples, cause.mistake), [*filter(wrong_indices, cause.samples)])
    return exhibits


def _trait(cause: Cause, shown: TrialPart) -> Observation | None:
    """What a named mistake does to this result, if it also does so to one of real numbers."""
    real = [s for s in cause.samples if s.part == shown.part][:1]
    if not cause.mistake or not wrong_indices(shown):
        return None
    own = traits_of(shown, shown.trial.case.expected)
    others = [traits_of(each, each.trial.case.expected) for each in real if own]
    return next((each for each in own if all(each in other for other in others)), None)


def _shows_too(shown: Cause, exhibit: _Exhibit, other: Cause) -> bool:
    if shown.mistake or other.mistake:
        return bool(shown.mistake and other.mistake) and exhibit.original in other.samples
    # Two gradients that go wrong on the same cases mostly do so for one reason.
    is_other_part = not set(shown.parts) & set(other.parts)
    return is_other_part and set(other.criteria) == set(shown.criteria)


def _differences(exhibit: _Exhibit | None, diagnosis: Diagnosis, call: Caller) -> list[Observation]:
    """Those that also hold before shrinking, since on a tiny case a shift can pass for a flip."""
    comparison = exhibit and exhibit.wrong and exhibit.wrong.comparison
    if not (exhibit and comparison):
        return []
    if diagnosis.agreement.would_differ(NO_VARIANTS, diagnosis.made, exhibit.original):
        return []  # a mistake that is named already has a hand in them
    larger = (
        exhibit.wrong if exhibit.sample == exhibit.original else wrong_entry(exhibit.original, call)
    )
    if not (other := larger and larger.comparison):
        return comparison.differences
    kinds = {each.key.partition("-")[0] for each in other.differences}
    return [each for each in comparison.differences if each.key.partition("-")[0] in kinds]


def _with_evidence(
    criterion: CriterionResult, diagnosis: Diagnosis, exhibits: dict[Cause, _Exhibit]
) -> CriterionResult:
    samples, name = diagnosis.agreement.samples, criterion.name
    if name == ARGUMENTS_UNCHANGED and (changed := [s for s in samples if s.trial.outcome.changed]):
        trial: Trial = easiest(changed).trial
        mismatch = changed_arguments(trial.suite, trial.outcome)
        return replace(criterion, evidence=brief(TrialPart(trial, 0), mismatch))
    for each in exhibits.values():
        if each.criterion == name:
            return replace(criterion, evidence=pictured(each.sample, each.wrong, each.trait))
    failed = [s for s in samples if s.trial.case.criterion == name and s.trial.mismatches[s.part]]
    if not failed:
        return criterion
    same_as = next((each.criterion for c, each in exhibits.items() if name in c.criteria), "")
    raised = [sample for sample in failed if sample.trial.outcome.errors]
    return replace(criterion, evidence=brief(easiest(raised or failed)), same_as=same_as)
