"""Drawing an exercise's problems to work out by hand, for practice and for the quiz."""

import math
from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from convgrader.authoring import Array, ByHand, Rng, Values
from convgrader.by_hand.problem import DECIMALS, HandProblem, Numbers, WrongAnswer, are_equal
from convgrader.course.task import Task
from convgrader.diagnosis.axes import Axes
from convgrader.diagnosis.pictures import Picture
from convgrader.judging.compare import as_array, split
from convgrader.records import Case, Outcome
from convgrader.wording import say

_LARGEST = 4  # of the numbers in an array
_MOST_IN_AN_ANSWER = 16
_LONGEST_CALL = 12  # characters between its brackets
_MOST_DRAWS = 300
_DRAWS_FOR_A_CLEAR_ONE = 30  # after these, two mistakes may give the same answer
_TRIAL_DRAWS = 40


@dataclass(frozen=True)
class HandValues(Values):
    """Small whole numbers. Arrays of one size have nearly the same ones, in another order."""

    def reals(self, shape: Sequence[int]) -> Array:
        numbers = self.integers(shape, float)
        negatives = max(1, numbers.size // 4) if numbers.size > 1 else 0
        numbers.flat[self.rng.permutation(numbers.size)[:negatives]] *= -1
        return numbers

    def fractions(self, shape: Sequence[int]) -> Array:
        return self.reals(shape)

    def integers(self, shape: Sequence[int], dtype: DTypeLike = np.int64) -> Array:
        in_turn = np.resize(self.rng.permutation(_LARGEST) + 1, math.prod(shape))
        return self.rng.permutation(in_turn).reshape(tuple(shape)).astype(dtype)


class ProblemSource:
    """The problems of one `ByHand`. They differ only in their numbers."""

    def __init__(self, task: Task, kind: ByHand, text: str, sentences: Mapping[str, str]) -> None:
        """`text` says what to do, and `sentences` has the words for each mistake."""
        self.task, self.kind, self._text, self._sentences = task, kind, text, sentences

    @property
    def texts(self) -> list[str]:
        """All that a student may read with its problems."""
        mistakes = self.task.sample_suite.mistake_of
        return [self._text, *(self._sentences[each] for each in dict.fromkeys(mistakes))]

    def draw(self, rng: Rng, taken: Container[str] = ()) -> HandProblem:
        """Return a problem on which each common mistake gives a wrong answer.

        Where that can be had, no two of them give the same one, and its `fingerprint` is not
        among those `taken`. Raises UsageError if the course's `ByHand` makes no problem.
        """
        best: tuple[tuple[int, bool, int], Case, HandProblem] | None = None
        for count, (case, problem) in enumerate(self._candidates(rng), 1):
            common = list(self._wrong_answers(case, problem, self._common))
            hidden = len(self._common) - len(common)
            alike = [a for a, b in combinations(common, 2) if _are_confused(a, b)]
            flaws = hidden, fingerprint(problem) in taken, len(alike)
            if best is None or flaws < best[0]:
                best = flaws, case, problem
            if not any(best[0][:2]) and (not best[0][2] or count >= _DRAWS_FOR_A_CLEAR_ONE):
                break
        assert best
        _, case, problem = best
        every = range(len(self.task.oracle.labels))
        return replace(problem, wrong=list(self._wrong_answers(case, problem, every)))

    @cached_property
    def _common(self) -> list[int]:
        """The variants of the common mistakes that can give a wrong answer at these sizes."""
        oracle, listed = self.task.oracle, self.kind.mistakes
        variants = sorted(oracle.variants_of(listed or oracle.labels))
        shown = Counter[int]()
        trials = zip(range(_TRIAL_DRAWS), self._candidates(np.random.default_rng(0)))
        for _, (case, problem) in trials:
            shown.update(each for each in variants if self._wrong(each, case, problem) is not None)
        # One that the course does not list counts only if it needs no special numbers.
        least = 1 if listed else _TRIAL_DRAWS // 2
        return [each for each in variants if shown[each] >= least]

    def _candidates(self, rng: Rng) -> Iterator[tuple[Case, HandProblem]]:
        """Yield problems whose numbers suit pencil and paper. Raises UsageError if none does."""
        has_one = False
        try:
            for _ in range(_MOST_DRAWS):
                case = self._case(rng)
                if case.expected.ending == "returned" and _is_short(answer := self._right(case)):
                    has_one = True
                    yield case, self._problem(case, answer)
            if not has_one:
                raise ValueError(say("hand.no-short-answer", DECIMALS))
        except Exception as error:
            raise self.task.failure(error) from None

    def _case(self, rng: Rng) -> Case:
        shape = self.kind.shape(rng) if callable(self.kind.shape) else self.kind.shape
        return self.task.case_of(say("hand.criterion"), HandValues(rng, simple=True), shape)

    @cached_property
    def _part(self) -> int | None:
        parts = list(self.task.parts)
        if len(parts) == 1 and self.kind.part in ("", *parts):
            return None
        if self.kind.part not in parts:
            raise ValueError(say("hand.bad-part", ", ".join(parts) or say("case.no-parts")))
        return parts.index(self.kind.part)

    def _result(self, outcome: Outcome) -> Array | None:
        parts = split(outcome.value, len(self.task.parts))
        in_a_list = as_array([parts[self._part or 0]]) if parts else None  # so a number is one too
        return None if in_a_list is None else np.asarray(in_a_list[0])

    def _right(self, case: Case) -> Numbers:
        result, entry = self._result(case.expected), tuple(self.kind.entry)
        if result is None:
            raise ValueError(say("hand.no-numbers"))
        if not _has_entry(result, entry):
            raise ValueError(say("hand.bad-entry", str(entry), str(result.shape)))
        answer = np.array(result[entry], float)
        if not 0 < answer.size <= _MOST_IN_AN_ANSWER or answer.squeeze().ndim > 2:
            raise ValueError(say("hand.large-answer", str(answer.shape), _MOST_IN_AN_ANSWER))
        return answer

    def _problem(self, case: Case, answer: Numbers) -> HandProblem:
        suite, entry = self.task.sample_suite, tuple(self.kind.entry)
        arguments = dict(zip(suite.parameters, case.arguments))
        arrays = {name: each for name, each in arguments.items() if isinstance(each, np.ndarray)}
        axes = {name: Axes.of(suite, name, array.ndim) for name, array in arrays.items()}
        for name, array in arrays.items():
            grids = Picture(name, array, axes[name]).grids()
            if sum(len(row) for grid in grids for row in grid.rows) < array.size:
                raise ValueError(say("hand.large-argument", name, str(array.shape)))
        listed = ", ".join(arguments) if len(", ".join(arguments)) <= _LONGEST_CALL else "..."
        result = self.kind.part or f"{suite.scenario or suite.name}({listed})"
        return HandProblem(
            exercise=self.task.name,
            task=self._text,
            arguments=arguments,
            part=self._part,
            entry=entry,
            asked=f"{result}{list(entry)}" if entry else result,
            answer=answer,
            axes={name: list(each.names) for name, each in axes.items()},
            padding=self.task.oracle.padding(case),
        )

    def _wrong_answers(
        self, case: Case, problem: HandProblem, variants: Sequence[int]
    ) -> Iterator[WrongAnswer]:
        for variant in variants:
            if (numbers := self._wrong(variant, case, problem)) is not None:
                mistake = self.task.oracle.mistakes[variant]
                yield WrongAnswer(
                    mistake, self._sentences[mistake], numbers, is_common=variant in self._common
                )

    def _wrong(self, variant: int, case: Case, problem: HandProblem) -> Numbers | None:
        """Return what a mistake gives, if that is wrong and a person could write it down."""
        with np.errstate(all="ignore"):
            result = self._result(self.task.oracle.mistaken(frozenset([variant]), case))
        if result is None or not _has_entry(result, problem.entry):
            return None
        numbers = np.array(result[problem.entry], float)
        fits_a_page = 0 < numbers.size <= 2 * _MOST_IN_AN_ANSWER and numbers.squeeze().ndim <= 2
        if not fits_a_page or numbers.ndim != problem.answer.ndim:
            return None
        is_wrong = np.isfinite(numbers).all() and not are_equal(numbers, problem.answer)
        return numbers if is_wrong else None


def fingerprint(problem: HandProblem) -> str:
    """Return a text that is equal only for problems with the same numbers."""
    return repr((problem.asked, plain_arguments(problem)))


def plain_arguments(problem: HandProblem) -> dict[str, Any]:
    return {name: plain_numbers(value) for name, value in problem.arguments.items()}


def plain_numbers(value: Any) -> Any:
    """Return the value with lists for its arrays and tuples, and integers for whole numbers."""
    if isinstance(value, np.ndarray | np.generic):
        return plain_numbers(value.tolist())
    if isinstance(value, list | tuple):
        return [plain_numbers(each) for each in value]
    if isinstance(value, dict):
        return {key: plain_numbers(each) for key, each in value.items()}
    if isinstance(value, float):
        return int(rounded) if (rounded := round(value, 9)).is_integer() else rounded
    return value


def _has_entry(result: Array, entry: Sequence[int]) -> bool:
    return len(entry) <= result.ndim and all(0 <= at < n for at, n in zip(entry, result.shape))


def _is_short(answer: Numbers) -> bool:
    return bool(np.allclose(answer, answer.round(DECIMALS), rtol=0, atol=1e-9))


def _are_confused(one: WrongAnswer, other: WrongAnswer) -> bool:
    return one.mistake != other.mistake and are_equal(one.numbers, other.numbers)
