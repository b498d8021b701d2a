"""The API for `solutions/<id>/cases.py` and `mistakes.py`. See `docs/course-files.md`."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from convgrader.records import Margins as Margins
from convgrader.records import NamingRule, Pattern
from convgrader.records import Wanted as Wanted
from convgrader.running.wire import strided_view as strided_view

Array = NDArray[Any]
Rng = np.random.Generator
Shape = Mapping[str, Any]
"""Keyword arguments for an exercise's `make`: all that defines a case but its values."""

Function = TypeVar("Function", bound=Callable[..., Any])

_SMALL_INTEGERS = np.array([-3.0, -2.0, -1.0, 1.0, 2.0, 3.0, 4.0])


@dataclass(frozen=True)
class Values:
    """Random arrays. In a `simple` case they hold numbers that a person can work with by hand."""

    rng: Rng
    simple: bool
    repeats: bool = False  # a value stands twice, which code that looks values up gets wrong

    def reals(self, shape: Sequence[int]) -> Array:
        """Standard normal `float64`; small non-zero integers in a simple case."""
        if self.simple:
            picks = self.rng.random(tuple(shape)) * len(_SMALL_INTEGERS)
            return _SMALL_INTEGERS[picks.astype(np.intp)]
        array = self.rng.standard_normal(tuple(shape))
        if self.repeats and array.size > 2:
            array.flat[1] = array.flat[0]
        return array

    def fractions(self, shape: Sequence[int]) -> Array:
        """Like `reals`, but odd halves in a simple case, so that truncation shows."""
        return self.reals(shape) - 0.5 if self.simple else self.reals(shape)

    def integers(self, shape: Sequence[int], dtype: DTypeLike = np.int64) -> Array:
        """Pixel values up to 255, so that `uint8` arithmetic wraps; 1 to 5 in a simple case."""
        return self.rng.integers(1, 6 if self.simple else 256, tuple(shape)).astype(dtype)


@dataclass(frozen=True)
class Shapes:
    """A criterion that compares with the reference: `fixed` shapes, then `count` from `draw`.

    List the plainest fixed shapes first.
    """

    fixed: Sequence[Shape]
    draw: Callable[[Rng], Shape] | None = None
    count: int = 2


@dataclass(frozen=True)
class Examples:
    """A criterion of literal argument tuples: the handout's worked examples."""

    arguments: Sequence[tuple[Any, ...]]


@dataclass(frozen=True)
class Behaviour:
    """A criterion with many right answers.

    `judge` names a function in the public `assignments/<id>/behaviour.py`. It is called as
    `judge(returned, *arguments)` and gives None, or `(message, {label: array to draw})`. A third
    item may give the message an id, by which a rule can name it.
    """

    judge: str
    arguments: Sequence[tuple[Any, ...]]


@dataclass(frozen=True)
class Vectorised:
    """A criterion that needs right results, and no line that runs more often on a larger input.

    Each of `larger` changes `small`, and lengthens an axis by 100 or more.
    """

    small: Shape
    larger: Sequence[Shape]


@dataclass(frozen=True)
class ByHand:
    """A problem to work out with pencil and paper, for practice and for the quiz."""

    shape: Shape | Callable[[Rng], Shape]
    """For the exercise's `make`. A function draws one, for an exercise that has no arrays."""
    task: str = ""
    """What to do, for a student who has nothing else to read. By default, from the docstring."""
    part: str = ""
    """Which result to ask for, where there are several."""
    entry: Sequence[int] = ()
    """An index into that result. By default, all of it is asked for."""
    mistakes: Sequence[str] = ()
    """The common ones, which the numbers must expose and the key lists. By default, all."""
    working: str = ""
    """The answer as a Python expression in the parameters, where it is no sum over arrays."""


@dataclass(frozen=True)
class Exercise:
    """The cases of one exercise. Points and titles are in `assignment.yaml`."""

    criteria: Mapping[str, Shapes | Examples | Behaviour | Vectorised]
    make: Callable[..., tuple[Any, ...]] | None = None
    """`make(values, **shape)` gives the arguments of one case."""
    sums: object = False
    """True if an entry of the result adds up terms that may cancel. See `magnitude`."""
    raises: tuple[type[Exception], ...] = ()
    """Errors that are the right answer wherever the reference raises them."""
    magnitude: Callable[..., float] | None = None
    """The size of the terms behind a result, given the arguments; the tolerance scales with it.

    By default: the reference's result on absolute values where `sums` is set, else the result.
    """
    axes: Mapping[str, str] = field(default_factory=dict)
    """For arguments, parts and "result": their axes, as in "image channel row column"."""
    padding: Callable[..., Mapping[str, Margins]] | None = None
    """Given the arguments: for each that is padded, ((above, below), (left, right))."""
    conditions: Callable[..., Mapping[str, bool]] | None = None
    """Given the arguments: whether each condition holds, by its id in `conditions.yaml`."""
    smaller: Callable[[Shape], Iterable[Shape]] | None = None
    """Valid shapes to show a failure on, in place of the one that failed."""
    scenario: str = ""
    """A function in the public `assignments/<id>/scenarios.py`, which is called for each case.

    Its first parameters are named after exercises, and get the student's classes or functions.
    The rest are the case's arguments. It returns the result, or a dict of some of its parts.
    """
    by_hand: ByHand | Sequence[ByHand] = ()
    """What `practice` and the quiz ask about it."""


def found(finding: str, /, **values: object) -> Wanted:
    """Return what a rule asks for: a finding's id, and for some of its values what they may be.

    For example, `found("terms.reversed", name="k", axis=["row", "column"])`.
    """
    return finding, {key: each if type(each) is list else [each] for key, each in values.items()}


@dataclass(frozen=True)
class _Wrapper:
    mistake: str
    function: Callable[..., Any]


@dataclass(frozen=True)
class _Model:
    slips: tuple[str, ...]
    function: Callable[..., Any]


@dataclass
class Mistakes:
    """The known mistakes of one assignment. Their wording is in `solutions/mistakes.yaml`."""

    wrappers: dict[str, list[_Wrapper]] = field(default_factory=dict)
    models: dict[str, _Model] = field(default_factory=dict)
    patterns: dict[str, list[Pattern]] = field(default_factory=dict)
    rules: dict[str, list[NamingRule]] = field(default_factory=dict)
    by_value: set[str] = field(default_factory=set)  # a course of format 1 fills it; it is unused

    def variant(self, mistake: str, *exercises: str) -> Callable[[Function], Function]:
        """Register `wrong(right, *arguments)`, which makes a mistake around a call of `right`.

        Call `right`, not the reference: that is how two mistakes are combined.
        """

        def register(function: Function) -> Function:
            for exercise in exercises:
                self.wrappers.setdefault(exercise, []).append(_Wrapper(mistake, function))
            return function

        return register

    def model(self, exercise: str, *slips: str) -> Callable[[Function], Function]:
        """Register `wrong(made, *arguments)`, which makes whichever `slips` are in the set `made`.

        Use it for mistakes in the middle of a computation. A slip is a mistake's id, or
        "id/form" where a mistake has several forms. With no slip made it must be right.
        For an exercise with a scenario, `wrong(made)` gives the wrong class or function itself.
        """

        def register(function: Function) -> Function:
            self.models[exercise] = _Model(slips, function)
            return function

        return register

    def error(self, mistake: str, *exercises: str, message: str) -> None:
        """Name a mistake wherever an error's text matches the regular expression `message`."""
        for exercise in exercises:
            self.patterns.setdefault(exercise, []).append(Pattern(mistake, error=message))

    def finding(
        self,
        mistake: str,
        *exercises: str,
        when: Sequence[Wanted] = (),
        unless: Sequence[str] = (),
        like: str = "",
    ) -> None:
        """Name a mistake where all of `when` is `found` about failures that no variant reproduces.

        Of the rules that fit, the first is taken. It is never named beside a mistake in `unless`.
        A course of format 1 gives `like`, a regular expression, in place of `when`.
        """
        re.compile(like)
        for exercise in exercises:
            rule = NamingRule(mistake, tuple(when), tuple(unless), like)
            self.rules.setdefault(exercise, []).append(rule)

    def pattern(
        self,
        mistake: str,
        *exercises: str,
        fails: Sequence[str],
        passes: Sequence[str],
        spoils: Sequence[str] = (),
        unless: Sequence[str] = (),
        whole_numbers: bool = False,
    ) -> None:
        """Name a mistake that has too many forms to list, by where the failures fall.

        It is named when a criterion in `fails` has failures that no variant explains, and none
        in `passes` has. It then also accounts for failures in `spoils`, such as mixed cases.
        It is never named beside a mistake in `unless`, which can cause the same failures.
        With `whole_numbers`, a case must also raise, or give a result that has lost its fractions.
        """
        kinds = tuple(fails), tuple(passes), tuple(spoils), tuple(unless)
        found = Pattern(mistake, *kinds, loses_fractions=whole_numbers)
        for exercise in exercises:
            self.patterns.setdefault(exercise, []).append(found)
