"""Where the student's function did just what code with some known mistakes does."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..records import Case, Outcome, Suite
from .compare import as_array, judge_case, mismatches, split
from .scoring import Trial
from .shape_errors import is_about_shapes

Variants = frozenset[int]
NO_VARIANTS: Variants = frozenset()
_FEWEST_NUMBERS_BEYOND_CHANCE = 2


class TrialPart(NamedTuple):
    """One separately scored part of one trial's result."""

    trial: Trial
    part: int

    def array_in(self, outcome: Outcome | None) -> NDArray[Any] | None:
        """Return this part of what a call returned, or None if it is no array."""
        parts = outcome and split(outcome.value, len(self.trial.suite.parts))
        return as_array(parts[self.part]) if parts else None


class Agreement:
    def __init__(self, suite: Suite, trials: Sequence[Trial]) -> None:
        self.suite, self.trials = suite, trials
        self.samples = [
            TrialPart(trial, part) for trial in trials for part in range(len(suite.parts))
        ]
        self.baseline = next((t.case.criterion for t in trials if not t.case.example), "")
        self._known: dict[tuple[Variants, Trial], Sequence[bool | None]] = {}

    def agrees(self, made: Variants, sample: TrialPart) -> bool | None:
        """Did the student do what these variants do here? None where that is not known."""
        trial, part = sample
        if not made:
            return (mismatch := trial.mismatches[part]) is None or mismatch.kind == "changed"
        if (known := self._known.get((made, trial))) is None:
            known = self._known[made, trial] = self._agreeing_parts(made, trial)
        return known[part]

    def _agreeing_parts(self, made: Variants, trial: Trial) -> Sequence[bool | None]:
        if not (model := self.model(made, trial)):
            return [None] * len(self.suite.parts)
        return self._alike(trial.case, model, trial.outcome)

    def would_differ(self, one: Variants, other: Variants, sample: TrialPart) -> bool:
        first, second = self.model(one, sample.trial), self.model(other, sample.trial)
        case, part = sample.trial.case, sample.part
        return bool(first and second and not self._alike(case, first, second)[part])

    def reproduced(self, made: Variants) -> list[TrialPart]:
        return [sample for sample in reversed(self.samples) if self.agrees(made, sample)]

    def residue(self, made: Variants) -> list[TrialPart]:
        """Return the failures that these variants do not reproduce."""
        failures = [sample for sample in self.samples if not self.agrees(NO_VARIANTS, sample)]
        return [sample for sample in failures if self.agrees(made, sample) is False]

    def model(self, made: Variants, trial: Trial) -> Outcome | None:
        """Return what these variants do on the trial's case, or None if that is not known."""
        return self.suite.oracle.mistaken(made, trial.case) if made else trial.case.expected

    def _alike(self, case: Case, model: Outcome, outcome: Outcome) -> list[bool]:
        if case.criterion in self.suite.judges:
            pairs = zip(judge_case(self.suite, case, model), judge_case(self.suite, case, outcome))
            return [one == other for one, other in pairs]
        # Indexing and slicing report the same slip by different errors, and so do the libraries.
        is_alike = is_about_shapes(model) and is_about_shapes(outcome)
        if case.expected.ending == "returned" and is_alike:
            return [not (case.size and is_refusal(outcome))] * len(self.suite.parts)
        if _is_empty(model.value) and _is_empty(outcome.value):
            return [True] * len(self.suite.parts)
        same = [mismatch is None for mismatch in mismatches(self.suite, case, outcome, model)]
        # `compare` accepts 8 for an expected 8.0, but between sizes that is the very difference.
        if not case.size and _holds_floats(model.value) != _holds_floats(outcome.value):
            return [False] * len(same)
        return same


def is_unmistakable(sample: TrialPart) -> bool:
    """Return True if it holds several real numbers, which cannot match another's by chance."""
    case = sample.trial.case
    array = sample.array_in(sample.trial.outcome) if case.size and not case.simple else None
    return array is not None and int(np.count_nonzero(array)) >= _FEWEST_NUMBERS_BEYOND_CHANCE


def is_refusal(outcome: Outcome) -> bool:
    """Return True if the student's own `assert` or `raise` turned the case down."""
    line = outcome.traceback[-1].code if outcome.traceback else ""
    return "AssertionError" in outcome.errors or bool(re.search(r"(^|: *)raise\b", line))


def _holds_floats(value: Any) -> bool:
    if isinstance(value, np.ndarray):
        return bool(value.dtype.kind == "f")
    if isinstance(value, (list, tuple)):
        return any(_holds_floats(item) for item in value)
    return type(value) is float


def _is_empty(value: Any) -> bool:
    # Loops that never run give empty results, in shapes that depend on how they were written.
    return bool(value.size == 0 if isinstance(value, np.ndarray) else value == [])
