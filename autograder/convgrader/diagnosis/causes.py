"""Sorting an exercise's failures by cause."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

from ..judging.agreement import NO_VARIANTS, TrialPart, Variants
from ..judging.naming import Diagnosis
from ..judging.scoring import Trial
from ..wording import Message
from .conditions import conditions_of, dividing, separating


@dataclass(eq=False)
class Cause:
    """A named mistake, or failures that have no name yet and look alike."""

    samples: list[TrialPart]  # the plainest first
    mistake: str = ""
    variants: Variants = NO_VARIANTS  # those forms of the mistake that reproduce the failures
    condition: Message | None = None  # that all its cases meet, and few of those that pass
    is_share: bool = False  # other failures look the same, and meet another condition
    has_lookalikes: bool = False  # so it is not known to happen only on its condition

    @property
    def part(self) -> int:
        return self.samples[0].part

    @property
    def raises(self) -> bool:
        return bool(self.samples[0].trial.outcome.errors)


def symptom(sample: TrialPart) -> tuple[Hashable, ...]:
    """Return a key that is equal for failures that look alike. It starts with their kind."""
    outcome, mismatch = sample.trial.outcome, sample.trial.mismatches[sample.part]
    if outcome.ending != "returned" or not mismatch:
        return outcome.ending, *outcome.traceback[-1:], bool(mismatch)
    if mismatch.kind == "parts":
        return (mismatch.kind,)
    # What `np.empty` leaves behind is finite in some calls, and not in others.
    return "values" if mismatch.kind == "finite" else mismatch.kind, sample.part


def causes_of(diagnosis: Diagnosis, trials: Sequence[Trial]) -> list[Cause]:
    """Return the causes of the failures, starting with the one that has the plainest case."""
    agreement = diagnosis.agreement
    order = [criterion.name for criterion in agreement.suite.criteria]
    position = {trial.case: number for number, trial in enumerate(trials)}

    def plainness(sample: TrialPart) -> tuple[int, ...]:
        case = sample.trial.case
        return case.example, order.index(case.criterion), position[case], sample.part

    causes = []
    for mistake, shown in diagnosis.shown_in.items():
        samples = sorted((each for each in agreement.samples if each in shown), key=plainness)
        variants = frozenset(v for v in diagnosis.made if agreement.suite.mistake_of[v] == mistake)
        causes.append(Cause(samples, mistake, variants))
    for samples in _alike(diagnosis.unexplained):
        causes += _by_condition(sorted(samples, key=plainness), diagnosis)
    for cause in causes:
        cause.has_lookalikes |= _has_a_drawn_lookalike(cause, trials)
    if not causes:  # only a case of random shape fails
        failed = [trial for trial in trials if trial.outcome.ending != "skipped"]
        every = [TrialPart(t, part) for t in failed for part in range(len(t.mismatches))]
        failures = [each for each in every if not agreement.agrees(NO_VARIANTS, each)]
        causes = [Cause(sorted(samples, key=plainness)) for samples in _alike(failures)]
    return sorted(causes, key=lambda cause: plainness(cause.samples[0]))


def _has_a_drawn_lookalike(cause: Cause, trials: Sequence[Trial]) -> bool:
    """Return True if a case of random shape fails in the same way, without the condition."""
    if not cause.condition:
        return False
    drawn = [TrialPart(trial, cause.part) for trial in trials if trial.case.drawn]
    alike = [each.trial for each in drawn if symptom(each) == symptom(cause.samples[0])]
    return any(cause.condition not in conditions_of(trial.suite, trial.case) for trial in alike)


def _alike(samples: Sequence[TrialPart]) -> list[list[TrialPart]]:
    groups = defaultdict(list)
    for sample in samples:
        groups[symptom(sample)].append(sample)
    return list(groups.values())


def _by_condition(samples: list[TrialPart], diagnosis: Diagnosis) -> Iterator[Cause]:
    """Yield one cause, or one for each of several conditions that together cover the failures."""
    agreement, first = diagnosis.agreement, samples[0]
    suite, kind = agreement.suite, symptom(first)[0]

    def gets_past_it(sample: TrialPart) -> bool:
        if agreement.agrees(diagnosis.made, sample):
            return True
        # Any result is past an error, and wrong values are past a wrong shape.
        is_returned = sample.trial.outcome.ending == "returned"
        has_its_shape = kind != "values" and symptom(sample)[0] == "values"
        return is_returned and (kind == "raised" or has_its_shape)

    failing = list(dict.fromkeys(each.trial.case for each in samples))
    own = [each for each in agreement.samples if each.part == first.part and each not in samples]
    passing = [each.trial.case for each in own if gets_past_it(each)]
    passing = [case for case in passing if case not in failing]  # it may fail in another part
    if condition := separating(suite, failing, passing, is_exact=bool(diagnosis.made)):
        failures = [each for each in own if each.trial.mismatches[each.part]]
        # An error or another failure may hide it on the cases that do not meet the condition.
        hidden = [each.trial.case for each in failures if not gets_past_it(each)]
        has_lookalikes = symptom(first) in map(symptom, failures) or any(
            condition not in conditions_of(suite, case) for case in hidden
        )
        yield Cause(samples, condition=condition, has_lookalikes=has_lookalikes)
    # Where even the baseline fails, almost any two conditions would cover the failures.
    elif first.trial.case.criterion != agreement.baseline and (
        conditions := dividing(suite, failing, passing)
    ):
        for condition in conditions:
            rivals = set(conditions) - {condition}
            met = {each: set(conditions_of(suite, each.trial.case)) for each in samples}
            if alone := [s for s in samples if condition in met[s] and not rivals & met[s]]:
                yield Cause(alone, condition=condition, is_share=True, has_lookalikes=True)
    else:
        yield Cause(samples)
