"""Sorting an exercise's failures by cause, and shrinking a case for each."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from ..judging.agreement import TrialPart
from ..judging.naming import Diagnosis
from ..judging.scoring import Trial, trials_of
from ..records import Case
from .read_back import Caller


@dataclass(eq=False)
class Cause:
    """A named mistake, or failures that have no name yet and look alike."""

    samples: list[TrialPart]  # the plainest first
    mistake: str = ""
    shrunk: list[Trial] = field(default_factory=list)  # further trials, which never count

    @property
    def parts(self) -> list[int]:
        return sorted({sample.part for sample in self.samples})

    @property
    def trials(self) -> list[Trial]:
        return list(dict.fromkeys(sample.trial for sample in self.samples))

    @property
    def criteria(self) -> list[str]:
        return list(dict.fromkeys(trial.case.criterion for trial in self.trials))


def manner(sample: TrialPart) -> tuple[Hashable, ...]:
    """Equal for failures that look alike."""
    outcome, mismatch = sample.trial.outcome, sample.trial.mismatches[sample.part]
    if outcome.ending != "returned" or not mismatch:
        return outcome.ending, *outcome.errors[:1], *outcome.traceback[-1:], bool(mismatch)
    return mismatch.kind, sample.part


def causes_of(diagnosis: Diagnosis) -> list[Cause]:
    """In the order of the criteria and their cases, which are listed plainest first."""
    order = [criterion.name for criterion in diagnosis.agreement.suite.criteria]

    def plainness(sample: TrialPart) -> tuple[int, ...]:
        case = sample.trial.case
        return case.example, order.index(case.criterion), sample.part

    alike: dict[Hashable, list[TrialPart]] = defaultdict(list)
    for sample in diagnosis.unexplained:
        alike[manner(sample)].append(sample)
    every = diagnosis.agreement.samples
    named = [(name, [s for s in every if s in shown]) for name, shown in diagnosis.shown_in.items()]
    groups = [*named, *(("", samples) for samples in alike.values())]
    causes = [Cause(sorted(samples, key=plainness), name) for name, samples in groups]
    return sorted(causes, key=lambda cause: plainness(cause.samples[0]))


def _effort(case: Case) -> tuple[bool, int]:
    """Of following it by hand."""
    return not case.simple, case.size


def easiest(samples: Sequence[TrialPart]) -> TrialPart:
    return min(samples, key=lambda sample: _effort(sample.trial.case))


def shrink(cause: Cause, sample: TrialPart, diagnosis: Diagnosis, call: Caller) -> TrialPart:
    """The easiest case that still fails in this way, and for this cause."""
    suite, agreement, made = sample.trial.suite, diagnosis.agreement, diagnosis.made
    if sample.trial.outcome.ending not in ("returned", "raised") or not sample.trial.case.size:
        return sample
    without = frozenset(variant for variant in made if suite.mistake_of[variant] != cause.mistake)
    is_reproduced = bool(agreement.agrees(made, sample))

    def still_fails(other: TrialPart) -> bool:
        if manner(other) != manner(sample) or agreement.agrees(without, other):
            return False
        return not is_reproduced or agreement.agrees(made, other) is not False

    cases = suite.simpler(sample.trial.case)
    # A named mistake mostly shows on the easiest. An unnamed one is described from them all.
    ordered = sorted(cases, key=_effort)
    for batch in [ordered[:1], ordered[1:]] if cause.mistake else [cases]:
        trials = trials_of(suite, batch, call([case.arguments for case in batch]))
        cause.shrunk += trials
        smaller = filter(still_fails, (TrialPart(trial, sample.part) for trial in trials))
        if (shown := easiest([sample, *smaller])) is not sample:
            return shown
    return sample
