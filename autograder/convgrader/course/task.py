"""One exercise on the trusted side: it draws cases and knows their answers."""

import re
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from convgrader.authoring import (
    Behaviour,
    Examples,
    Exercise,
    Mistakes,
    Rng,
    Shape,
    Shapes,
    Values,
    Vectorised,
)
from convgrader.course.layout import locate
from convgrader.course.oracle import LiveOracle
from convgrader.course.spec import ExerciseSpec
from convgrader.course.subjects import Subject
from convgrader.errors import UsageError
from convgrader.judging.compare import split
from convgrader.records import ARGUMENTS_UNCHANGED, Advice, Case, Criterion, Outcome, Suite
from convgrader.running.calling import copy_of
from convgrader.running.wire import WireError, plain, require_sendable
from convgrader.wording import say

SEED_LIMIT = 2**64
PUBLIC_SEED = SEED_LIMIT  # the self-check's cases, which no grading run can draw

_SHRINK_DRAWS = 12
_SIGN_DRAWS = 20
_LEAST_LENGTHENING = 100


class Task:
    def __init__(
        self,
        name: str,
        spec: ExerciseSpec,
        criteria: Sequence[Criterion],
        exercise: Exercise,
        subject: Subject,
        mistakes: Mistakes,
        folder: Path,
    ) -> None:
        self.name, self.spec, self.criteria = name, spec, criteria
        self.exercise, self.reference, self._folder = exercise, subject.reference, folder
        self.signature, self.driver = subject.signature, subject.driver
        self.parts: Mapping[str, float] = spec.parts or {"": 1}
        self.oracle = LiveOracle(
            name,
            exercise,
            self.reference,
            len(self.parts),
            mistakes,
            self.signature,
            subject.driving,
        )
        self.patterns = mistakes.patterns.get(name, [])
        for pattern in self.patterns:
            for key in {*pattern.fails, *pattern.passes} - set(exercise.criteria):
                raise UsageError("unknown-criterion", folder / "mistakes.py", name, key)
        # Without all its controls a pattern proves nothing.
        self.patterns = [each for each in self.patterns if set(each.passes) <= set(spec.criteria)]
        self.advice: Mapping[str, Advice] = {}
        self.shares: Sequence[float] = ()
        self.named_share = 0.0
        self.rules = mistakes.rules.get(name, [])
        self.conditions: Mapping[str, str] = {}
        kinds = ((each.name, exercise.criteria.get(each.name)) for each in criteria)
        self._baseline = next((key for key, kind in kinds if isinstance(kind, Shapes)), "")
        self._has_been_sent: set[str] = set()  # the criteria whose fixed shapes were checked once
        self._literals: dict[str, list[Case]] = {}  # the same for every student
        self._simpler: dict[tuple[str, str], list[Case]] = {}  # and so are these
        self._axes = {
            key: re.findall(r"[\w-]+", str(names)) for key, names in exercise.axes.items()
        }

    @property
    def mistake_ids(self) -> list[str]:
        ids = [
            *self.oracle.mistakes,
            *(each.mistake for each in self.patterns),
            *(each.mistake for each in self.rules),
        ]
        return list(dict.fromkeys(ids))

    @cached_property
    def sample_suite(self) -> Suite:
        return self.suite(0)

    def suite(self, seed: int) -> Suite:
        rng = self._rng(seed, "cases")
        try:
            cases = [case for criterion in self.criteria for case in self._cases(criterion, rng)]
        except Exception as error:
            raise self.failure(error) from None
        parameters = self.signature.parameters
        return Suite(
            name=self.name,
            parameters=list(parameters),
            defaults={key: p.default for key, p in parameters.items() if p.default is not p.empty},
            parts=self.parts,
            criteria=self.criteria,
            cases=cases,
            oracle=self.oracle,
            mistake_of=self.oracle.mistakes,
            patterns=self.patterns,
            advice=self.advice,
            axes=self._axes,
            simpler=self.simpler_cases,
            rules=self.rules,
            conditions=self.conditions,
            shares=self.shares,
            named_share=self.named_share,
            unshared=self.oracle.variants_of(self.spec.no_share_for),
            unshared_names=[label.partition("/")[0] for label in self.spec.no_share_for],
            scenario=self.driver.scenario,
        )

    def simpler_cases(self, failing: Case) -> list[Case]:
        """Return cases of the same kind with simple values: the same shape, and smaller ones.

        They never count, so they can be the same on every seed, and so is all that they show.
        """
        if failing.drawn:
            return self._simpler_cases(failing)
        key = failing.criterion, repr(failing.shape)
        if key not in self._simpler:
            self._simpler[key] = self._simpler_cases(failing)
        return self._simpler[key]

    def _simpler_cases(self, failing: Case) -> list[Case]:
        kind = self.exercise.criteria[failing.criterion]
        if isinstance(kind, Vectorised):
            failing, kind = replace(failing, shape=kind.small), Shapes([kind.small])
        if not isinstance(kind, Shapes) or failing.shape is None or not failing.size:
            return []
        values = Values(self._rng(PUBLIC_SEED, failing.criterion), simple=True)
        try:
            shapes = self._smaller_shapes(kind, failing.shape, values.rng)
            cases = [
                self.case_of(failing.criterion, values, each) for each in [*shapes, failing.shape]
            ]
        except Exception as error:
            raise self.failure(error) from None
        return [case for case in cases if case.size <= failing.size]

    def _smaller_shapes(self, kind: Shapes, shape: Shape, rng: Rng) -> list[Shape]:
        if self.exercise.smaller:
            shapes = list(self.exercise.smaller(shape))
            if not all(isinstance(each, Mapping) for each in shapes):
                raise TypeError(say("case.bad-smaller"))
            return shapes + shapes[:1]  # small numbers can hide a mistake by chance
        drawn = [kind.draw(rng) for _ in range(_SHRINK_DRAWS)] if kind.draw else []
        return [shape, *kind.fixed, *drawn]

    def failure(self, error: Exception) -> UsageError:
        """Of the course's own code, with its file and line."""
        place = locate(error, self._folder.parents[1], self._folder / "cases.py")
        return UsageError("case.failed", *place, self.name)

    def reference_outcome(self, arguments: Sequence[Any]) -> Outcome:
        """An error that the exercise does not name propagates."""
        try:
            value = self.reference(*copy_of(arguments))
        except self.exercise.raises as error:
            return Outcome("raised", errors=[type(error).__name__], message=str(error))
        value = plain(value)
        if value is None or split(value, len(self.parts)) is None:
            if self.driver.scenario:
                named = ", ".join(self.spec.parts) or say("case.no-parts")
                raise ValueError(say("case.bad-scenario", self.driver.scenario, named))
            raise ValueError(say("case.must-return", len(self.parts), ", ".join(self.parts)))
        return Outcome(value=value)

    def _rng(self, seed: int, purpose: str) -> Rng:
        return np.random.default_rng([seed, zlib.crc32(f"{self.name}/{purpose}".encode())])

    def _cases(self, criterion: Criterion, rng: Rng) -> Iterator[Case]:
        if criterion.name == ARGUMENTS_UNCHANGED:
            return
        kind = self.exercise.criteria[criterion.name]
        if isinstance(kind, Vectorised):
            yield from self._growing(criterion.name, kind, Values(rng, simple=False))
            return
        if not (kind.fixed if isinstance(kind, Shapes) else kind.arguments):
            raise ValueError(say("case.none", criterion.name))
        if not isinstance(kind, Shapes):
            yield from self._literal_cases(criterion.name, kind)
            return
        real = Values(rng, simple=False)
        for number, shape in enumerate(kind.fixed, 1):
            repeats = criterion.name == self._baseline and number == len(kind.fixed)
            draw = self._signed_case if number == 1 and self.exercise.sums else self.case_of
            yield draw(criterion.name, replace(real, repeats=repeats), shape)
        self._has_been_sent.add(criterion.name)
        for _ in range(kind.count):
            if kind.draw:
                yield self.case_of(criterion.name, real, kind.draw(rng), drawn=True)

    def _signed_case(self, criterion: str, values: Values, shape: Shape) -> Case:
        """Return a case with a negative entry in its result, unless it has only integers."""
        # A few sums can all be positive by chance, and a stray `abs` would then pass on that seed.
        for _ in range(_SIGN_DRAWS):
            case = self.case_of(criterion, values, shape)
            has_reals = any(getattr(each, "dtype", None) == np.float64 for each in case.arguments)
            if not has_reals or _has_a_negative(case.expected.value):
                break
        return case

    def _literal_cases(self, criterion: str, kind: Examples | Behaviour) -> list[Case]:
        if criterion not in self._literals:
            is_example = isinstance(kind, Examples)
            self._literals[criterion] = [
                Case(criterion, each, self._expected(criterion, each), True, is_example)
                for each in kind.arguments
            ]
        return self._literals[criterion]

    def _growing(self, criterion: str, kind: Vectorised, values: Values) -> list[Case]:
        """The larger ones count as random, so that no mistake's results are stored for them."""
        small = self.case_of(criterion, values, kind.small)
        larger = [self.case_of(criterion, values, {**kind.small, **e}, True) for e in kind.larger]
        if not larger or any(_longest(e) - _longest(small) < _LEAST_LENGTHENING for e in larger):
            raise ValueError(say("case.hardly-larger", criterion, _LEAST_LENGTHENING))
        return [small, *larger]

    def case_of(self, criterion: str, values: Values, shape: Shape, drawn: bool = False) -> Case:
        """Return a case of this shape, with the reference's result."""
        assert self.exercise.make is not None
        arguments = self.exercise.make(values, **shape)
        if not isinstance(arguments, tuple):
            raise TypeError(say("case.no-tuple"))
        expected = self._expected(
            criterion, arguments, not drawn and criterion in self._has_been_sent
        )
        return Case(criterion, arguments, expected, values.simple, False, drawn, shape)

    def _expected(
        self, criterion: str, arguments: Sequence[Any], is_sendable: bool = False
    ) -> Outcome:
        """A case that could not be sent or compared would be marked at random, so it is refused."""
        key = "case.bad-arguments"
        try:
            if not is_sendable:
                require_sendable(arguments)
            key, outcome = "case.bad-result", self.reference_outcome(arguments)
            if not is_sendable:
                require_sendable(outcome.value)
            if not _is_finite([outcome.value]):
                raise WireError(say("case.not-finite"))
        except WireError as error:
            raise ValueError(f"{say(key, criterion, error)} {say('case.use')}") from None
        return outcome


def _longest(case: Case) -> int:
    return max((n for each in case.arguments for n in getattr(each, "shape", ())), default=0)


def _has_a_negative(value: Any) -> bool:
    if isinstance(value, tuple):
        return any(map(_has_a_negative, value))
    return isinstance(value, np.ndarray) and bool(value.min(initial=0) < 0)


def _is_finite(values: Iterable[Any]) -> bool:
    for value in values:
        if isinstance(value, (float, np.ndarray)):
            if b"\0" in np.isfinite(value).tobytes():  # `.all()` takes three times as long
                return False
        elif isinstance(value, (list, tuple, dict)) and not _is_finite(
            value.values() if isinstance(value, dict) else value
        ):
            return False
    return True
