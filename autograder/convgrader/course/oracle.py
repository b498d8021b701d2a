"""Computing tolerances, mistaken results and formulas from the solutions."""

import inspect
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from convgrader.authoring import Exercise, Mistakes
from convgrader.diagnosis.read_back import FormulaReader
from convgrader.judging.compare import split
from convgrader.records import Case, Formula, Index, Margins, Outcome
from convgrader.running.calling import call, copy_of
from convgrader.running.wire import plain


class LiveOracle:
    def __init__(
        self,
        name: str,
        exercise: Exercise,
        reference: Callable[..., Any],
        part_count: int,
        mistakes: Mistakes,
        signature: inspect.Signature,
        driving: Callable[[Any], Callable[..., Any]] | None,
    ) -> None:
        self._exercise, self._reference, self._part_count = exercise, reference, part_count
        self._model, self._wrappers = mistakes.models.get(name), mistakes.wrappers.get(name, [])
        self._slips = self._model.slips if self._model else ()
        self.labels = [*self._slips, *(wrapper.mistake for wrapper in self._wrappers)]
        self.mistakes = [label.partition("/")[0] for label in self.labels]
        self._defaults = [parameter.default for parameter in signature.parameters.values()]
        self._driving = driving
        self._magnitudes: WeakKeyDictionary[Case, Sequence[float]] = WeakKeyDictionary()
        self._mistaken = WeakKeyDictionary[Case, dict[frozenset[int], Outcome]]()
        self._formulas: dict[tuple[str, int, Index], Formula | None] = {}
        self._reader: tuple[str, FormulaReader | None] = "", None  # for the latest layout

    def variants_of(self, labels: Collection[str]) -> frozenset[int]:
        """Each label is a mistake's id, or one form of it."""
        named = enumerate(zip(self.labels, self.mistakes))
        return frozenset(number for number, names in named if not set(names).isdisjoint(labels))

    def function(self, variants: frozenset[int]) -> Callable[..., Any]:
        """Return the exercise's function, written with these mistakes."""
        slips = frozenset(self._slips[v] for v in variants if v < len(self._slips))
        wrong = partial(self._modelled, slips) if slips else self._reference
        for variant in sorted(variants):
            if variant >= len(self._slips):
                wrong = partial(self._wrappers[variant - len(self._slips)].function, wrong)
        return lambda *arguments: wrong(*arguments, *self._defaults[len(arguments) :])

    def _modelled(self, slips: frozenset[str], *arguments: Any) -> Any:
        assert self._model
        if self._driving:
            return self._driving(self._model.function(slips))(*arguments)
        return self._model.function(slips, *arguments)

    def mistaken(self, variants: frozenset[int], case: Case) -> Outcome:
        """Return what the exercise does on `case` if it is written with these mistakes."""
        known = self._mistaken.setdefault(case, {})
        if variants not in known:
            outcome = call(self.function(variants), copy_of(case.arguments))
            outcome.value = plain(outcome.value)
            known[variants] = outcome
        return known[variants]

    def magnitudes(self, case: Case) -> Sequence[float]:
        if case not in self._magnitudes:
            sizes = [0.0] * self._part_count
            if self._exercise.magnitude:
                sizes = [self._exercise.magnitude(*case.arguments)] * self._part_count
            elif self._exercise.sums and case.expected.ending == "returned":
                absolute = [np.abs(v) if isinstance(v, np.ndarray) else v for v in case.arguments]
                sizes = list(map(_largest, self._parts(absolute)))
            self._magnitudes[case] = sizes
        return self._magnitudes[case]

    def formula(self, case: Case, part: int, entry: Index) -> Formula | None:
        layout = repr([(v.shape,) if isinstance(v, np.ndarray) else v for v in case.arguments])
        if (key := (layout, part, entry)) not in self._formulas:
            if layout != self._reader[0]:
                self._reader = layout, FormulaReader(self._call, case.arguments, self._part_count)
            assert self._reader[1]
            self._formulas[key] = self._reader[1].formula(part, entry)
        return self._formulas[key]

    def conditions(self, case: Case) -> Sequence[str]:
        met = self.described(self._exercise.conditions, case)
        return [clause for clause, holds in met.items() if holds]

    def padding(self, case: Case) -> Mapping[str, Margins]:
        padded = self.described(self._exercise.padding, case).items()
        return {name: ((int(a), int(b)), (int(c), int(d))) for name, ((a, b), (c, d)) in padded}

    def described(self, describe: Callable[..., Any] | None, case: Case) -> Any:
        defaults = self._defaults[len(case.arguments) :]
        return describe(*case.arguments, *defaults) if describe else {}

    def _call(self, cases: Sequence[tuple[Any, ...]]) -> list[Outcome]:
        # Nobody asks whether the reference changed its arguments, so `call` is not shown them.
        return [call(partial(self._reference, *copy_of(arguments)), ()) for arguments in cases]

    def _parts(self, arguments: Sequence[Any]) -> list[Any]:
        return split(self._reference(*arguments), self._part_count) or []


def _largest(part: Any) -> float:
    if isinstance(part, dict | list | tuple):
        return max(map(_largest, part.values() if isinstance(part, dict) else part), default=0)
    return 0 if part is None or isinstance(part, str) else float(np.asarray(part).max(initial=0))
