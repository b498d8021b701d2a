"""Choosing the case that shows a cause: the smallest on which that very cause does harm."""

from dataclasses import dataclass

from ..judging.agreement import NO_VARIANTS, TrialPart
from ..judging.naming import Diagnosis
from ..judging.scoring import trials_of
from ..records import Case, Index
from .causes import Cause, symptom
from .conditions import conditions_of
from .read_back import Caller
from .wrong_entry import differing_entries


@dataclass
class Exhibit:
    sample: TrialPart
    witness: TrialPart | None  # a second, larger case, on which a pattern must hold too
    entries: list[Index]  # of its result, that this cause makes wrong


def effort(case: Case) -> tuple[bool, int]:
    """Return how hard the case is to follow by hand."""
    return not case.simple, case.size


def _dtypes(case: Case) -> list[object]:
    return [getattr(each, "dtype", None) for each in case.arguments]


def exhibit_for(cause: Cause, diagnosis: Diagnosis, call: Caller) -> Exhibit:
    """Return the easiest case that shows the cause, with a second case to check findings on."""
    chooser = _Chooser(cause, diagnosis)
    original = min(cause.samples, key=lambda each: not chooser.shows(each))
    sample = chooser.shrunk(original, call)
    clearest = min(cause.samples, key=chooser.rank)
    if chooser.rank(clearest) < chooser.rank(sample):
        original, sample = clearest, chooser.shrunk(clearest, call)
    criterion = original.trial.case.criterion
    alike = [s for s in cause.samples if symptom(s) == symptom(sample) and s != sample]
    alike = [s for s in alike if s.trial.case.criterion == criterion] or alike
    witness = max(alike, key=lambda each: each.trial.case.size, default=None)
    return Exhibit(sample, witness, chooser.entries(sample))


class _Chooser:
    def __init__(self, cause: Cause, diagnosis: Diagnosis) -> None:
        self._cause, self._agreement, self._made = cause, diagnosis.agreement, diagnosis.made
        self._others = diagnosis.made - cause.variants

    def rank(self, sample: TrialPart) -> tuple[bool, bool]:
        """Return what is lowest for a case that shows the cause, and no other mistake."""
        is_mixed = self._agreement.would_differ(NO_VARIANTS, self._others, sample)
        return not self.shows(sample), is_mixed

    def shows(self, sample: TrialPart) -> bool:
        """Return True if the cause does harm on this case, and just what the student's code did."""
        if self._agreement.agrees(self._others, sample) is not False:
            return False
        return not self._cause.variants or bool(self._agreement.agrees(self._made, sample))

    def shrunk(self, original: TrialPart, call: Caller) -> TrialPart:
        """Return the easiest case that fails in the same way, and for the same cause."""
        suite, condition = original.trial.suite, self._cause.condition
        if original.trial.outcome.ending not in ("returned", "raised"):
            return original
        cases = sorted(suite.simpler(original.trial.case), key=effort)
        if condition:
            cases = [each for each in cases if condition in conditions_of(suite, each)]
        if self._cause.mistake and not self._cause.variants:
            # It is named for the kind of case that fails, which the types of number are part of.
            cases = [each for each in cases if _dtypes(each) == _dtypes(original.trial.case)]
        # Mostly the easiest will do, and the rest need not be called.
        for batch in (cases[:1], cases[1:]):
            for trial in trials_of(suite, batch, call([case.arguments for case in batch])):
                sample = TrialPart(trial, original.part)
                is_alike = symptom(sample) == symptom(original) and self.shows(sample)
                if is_alike and self.rank(sample) <= self.rank(original):
                    return sample
        return original

    def entries(self, sample: TrialPart) -> list[Index]:
        """Return the wrong entries that the other mistakes do not account for."""
        trial, mismatch = sample.trial, sample.trial.mismatches[sample.part]
        rest = self._agreement.model(self._others, trial)
        if not (mismatch and rest):
            return []
        by_others = differing_entries(sample, trial.case.expected, rest)
        if mismatch.kind == "shape":
            # Entries can be compared only if another mistake gives that shape, and moves no value.
            own, theirs = sample.array_in(trial.outcome), sample.array_in(rest)
            if own is None or theirs is None or own.shape != theirs.shape or by_others:
                return []
        elif mismatch.kind not in ("values", "finite"):
            return []
        wrong = differing_entries(sample, trial.case.expected, trial.outcome)
        by_this = set(differing_entries(sample, rest, trial.outcome)) or set(wrong)
        entries = [each for each in wrong if each in by_this]
        return [each for each in entries if each not in by_others] or entries
