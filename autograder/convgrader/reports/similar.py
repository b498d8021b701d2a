"""`similar.csv`, and the pairs that the class report sets side by side. Both are for staff."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

from convgrader.copying.pairs import ClassComparison, SimilarPair
from convgrader.course.assignment import Assignment
from convgrader.course.worksheet import worksheet
from convgrader.marks import QUESTION
from convgrader.reports.grades_csv import csv_text
from convgrader.reports.summary import Row
from convgrader.result import Result
from convgrader.wording import say

_COLUMNS = ("student_a", "student_b", "strength", "shared", "name_a", "name_b")
_FEWEST_PLACES = 20
_MOST_SHOWN = 10

Marked = list[tuple[str, bool]]


class SideBySide(NamedTuple):
    rows: tuple[Row, Row]
    strength: float
    shared: str
    items: list[tuple[str, Marked, Marked]]


class SimilarWork:
    def __init__(
        self, assignment: Assignment, works: Sequence[Row], groups: Mapping[str, str]
    ) -> None:
        cells = list(worksheet(assignment))
        code = "\n".join(cell.source for cell in cells if cell.is_code)
        prose = "\n".join(cell.source for cell in cells)
        self._rows = [row for row in works if row.profile.traces]
        self._comparison = ClassComparison([row.profile for row in self._rows], code, prose)
        owners = [
            (groups.get(r.student), r.student not in groups and r.student) for r in self._rows
        ]
        found = self._comparison.pairs(owners)
        self.pairs = found[: max(_FEWEST_PLACES, len(works) // 20)]
        self.left_out = len(found) - len(self.pairs)
        self.crowds = [[self._rows[each] for each in same] for same in self._comparison.crowds]

    def table(self) -> str:
        def values(pair: SimilarPair) -> list[str | float | None]:
            one, other = self._rows[pair.one], self._rows[pair.other]
            names = (say("group", row.group) if row.group else row.name for row in (one, other))
            return [one.student, other.student, round(pair.strength, 1), _shared(pair), *names]

        return csv_text(_COLUMNS, map(values, self.pairs))

    def side_by_side(self, result_of: Callable[[Row], Result]) -> Iterator[SideBySide]:
        for pair in self.pairs[:_MOST_SHOWN]:
            rows = self._rows[pair.one], self._rows[pair.other]
            left, right = (result_of(row).compared for row in rows)
            # The written answers are worth a look even where they differ.
            items = dict.fromkeys([*pair.shares, *(left if pair.is_verbatim else ()), QUESTION])
            marked = cache(partial(self._marked, pair))  # a copy often has the very same text
            sides = [
                (item, marked(item, left[item]), marked(item, right[item]))
                for item in items
                if item in left and item in right
            ]
            yield SideBySide(rows, pair.strength, _shared(pair), sides)

    def _marked(self, pair: SimilarPair, item: str, text: str) -> Marked:
        return list(self._comparison.marked(pair, item, text))


def _shared(pair: SimilarPair) -> str:
    shares = [
        f"{say('similar.answer') if item == QUESTION else item} {share:.0%}"
        for item, share in pair.shares.items()
        if item == QUESTION or not pair.is_verbatim
    ]
    return ", ".join([say("similar.verbatim")] * pair.is_verbatim + shares)
