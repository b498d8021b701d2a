"""Computing tolerances, mistaken results and written-out sums from the solutions."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from convgrader.authoring import Exercise, Mistakes
from convgrader.errors import UsageError
from convgrader.judging.compare import split
from convgrader.records import Case, Outcome, Term
from convgrader.running.calling import call, copy_of
from convgrader.running.wire import plain

_LARGEST_TABLE = 10**7  # of terms; it grows with the square of a case's size


class LiveOracle:
    def __init__(
        self,
        name: str,
        exercise: Exercise,
        reference: Callable[..., Any],
        parts: Sequence[str],
        mistakes: Mistakes,
        folder: Path,
    ) -> None:
        self._exercise, self._reference, self._part_count = exercise, reference, len(parts)
        self._model, self._wrappers = mistakes.models.get(name), mistakes.wrappers.get(name, [])
        self._slips = self._model.slips if self._model else ()
        self.labels = [*self._slips, *(wrapper.mistake for wrapper in self._wrappers)]
        self.mistakes = [label.partition("/")[0] for label in self.labels]
        signature = inspect.signature(reference).parameters
        self._defaults = [parameter.default for parameter in signature.values()]
        sums = exercise.sums if isinstance(exercise.sums, Mapping) else {"": exercise.sums}
        try:
            self._sums = [_parse_sum(sums.get(part, ""), list(signature)) for part in parts]
        except ValueError:
            raise UsageError("bad-sums", folder / "cases.py", name) from None
        self._magnitudes: WeakKeyDictionary[Case, Sequence[float]] = WeakKeyDictionary()
        self._terms: dict[str, Sequence[Term]] = {}

    def function(self, variants: frozenset[int]) -> Callable[..., Any]:
        """The exercise, written with these mistakes."""
        slips = frozenset(self._slips[v] for v in variants if v < len(self._slips))
        wrong = partial(self._model.function, slips) if self._model and slips else self._reference
        for variant in sorted(variants):
            if variant >= len(self._slips):
                wrong = partial(self._wrappers[variant - len(self._slips)].function, wrong)
        return lambda *arguments: wrong(*arguments, *self._defaults[len(arguments) :])

    def mistaken(self, variants: frozenset[int], case: Case) -> Outcome:
        outcome = call(self.function(variants), [copy_of(value) for value in case.arguments])
        outcome.value = plain(outcome.value)
        return outcome

    def magnitudes(self, case: Case) -> Sequence[float]:
        if case not in self._magnitudes:
            sizes = [0.0] * self._part_count
            if self._exercise.magnitude:
                sizes = [self._exercise.magnitude(*case.arguments)] * self._part_count
            elif self._exercise.sums and case.expected.ending == "returned":
                absolute = [np.abs(v) if isinstance(v, np.ndarray) else v for v in case.arguments]
                sizes = [float(np.max(part, initial=0)) for part in self._parts(absolute)]
            self._magnitudes[case] = sizes
        return self._magnitudes[case]

    def terms(self, case: Case, part: int) -> Sequence[Term]:
        result = (split(case.expected.value, self._part_count) or [0] * self._part_count)[part]
        if case.size * np.size(result) > _LARGEST_TABLE:
            return []
        layout = [(v.shape,) if isinstance(v, np.ndarray) else v for v in case.arguments]
        key = repr((part, layout))
        if key not in self._terms:
            self._terms[key] = [self._probe(case, part, *term) for term in self._sums[part]]
        return self._terms[key]

    def _probe(self, case: Case, part: int, first: int | None, last: int) -> Term:
        """Number the entries of one factor, and switch on those of the other one at a time."""
        probe = [np.zeros(v.shape) if isinstance(v, np.ndarray) else v for v in case.arguments]
        if first is not None:
            probe[first].flat[:] = np.arange(1, probe[first].size + 1)
        table = []
        for entry in range(probe[last].size):
            probe[last].flat[entry] = 1
            table.append(self._parts([copy_of(value) for value in probe])[part])
            probe[last].flat[entry] = 0
        limit = 1 if first is None else probe[first].size
        return Term(first, last, np.clip(np.rint(table), 0, limit).astype(np.int16))

    def _parts(self, arguments: Sequence[Any]) -> list[Any]:
        return split(self._reference(*arguments), self._part_count) or []


def _parse_sum(text: str, parameters: list[str]) -> list[tuple[int | None, int]]:
    products = [each.rpartition("*") for each in "".join(text.split()).split("+") if each]
    return [(parameters.index(a) if a else None, parameters.index(b)) for a, _, b in products]
