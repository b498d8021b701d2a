"""What shows only over several assignments: who is falling behind, and which mistakes stay."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from convgrader.term.parts import Part
from convgrader.term.totals import TermCell, TermRow
from convgrader.wording import say

LOW_TOTAL = 50  # per cent
STEEP_FALL = 25  # points in a hundred, beyond what the class fell


class Behind(NamedTuple):
    row: TermRow
    reasons: list[str]


class LastingMistake(NamedTuple):
    id: str
    title: str
    counts: Mapping[str, int]  # how many made it, by assignment
    again: list[tuple[TermRow, list[str]]]  # those who made it in several, and in which


def final_percents(part: Part, rows: Sequence[TermRow]) -> list[float]:
    """Return the final grades of the work that was handed in and is due."""
    cells = (row.cells.get(part.id) for row in rows)
    return [each.percent or 0 for each in cells if each and each.state == "graded"]


def medians_of(parts: Sequence[Part], rows: Sequence[TermRow]) -> dict[str, float]:
    grades = {part.id: final_percents(part, rows) for part in parts}
    return {name: statistics.median(own) for name, own in grades.items() if own}


def falling_behind(parts: Sequence[Part], rows: Sequence[TermRow]) -> list[Behind]:
    """Return the students to ask after, the lowest total first."""
    medians = medians_of(parts, rows)
    found = [Behind(row, list(_reasons(row, medians))) for row in rows if row.is_listed]
    return sorted((each for each in found if each.reasons), key=lambda each: each.row.so_far or 0)


def _reasons(row: TermRow, medians: Mapping[str, float]) -> Iterator[str]:
    counted = [each for each in row.cells.values() if each.counts]
    if not counted:
        return
    missing = [each.part.id for each in counted if each.state == "missing"]
    if counted[-1].state == "missing" or len(missing) > 1:
        yield say("behind.missing", missing)
    if row.so_far is not None and row.so_far < LOW_TOTAL:
        yield say("behind.low", LOW_TOTAL)
    graded = [each for each in counted if each.state == "graded"]
    if len(graded) > 1 and counted[-1].state != "missing":
        *earlier, last = graded
        usual = statistics.fmean(each.percent or 0 for each in earlier)
        lead = statistics.fmean(_lead(each, medians) for each in earlier)
        if min(usual - (last.percent or 0), lead - _lead(last, medians)) >= STEEP_FALL:
            yield say("behind.fell", last.percent, last.part.id, usual)


def _lead(cell: TermCell, medians: Mapping[str, float]) -> float:
    """Return how far a grade is above the class's median."""
    return (cell.percent or 0) - medians[cell.part.id]


def lasting_mistakes(rows: Sequence[TermRow]) -> list[LastingMistake]:
    """Return the mistakes that someone made in several assignments, the most repeated first."""
    titles: dict[str, str] = {}
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    again = defaultdict(list)
    for row in rows:
        places = defaultdict(list)
        for name, cell in row.cells.items():
            if not cell.grade:
                continue
            for mistake, title in cell.grade.mistakes.items():
                titles.setdefault(mistake, title)
                counts[mistake][name] += 1
                places[mistake].append(name)
        for mistake, names in places.items():
            if len(names) > 1:
                again[mistake].append((row, names))
    found = [LastingMistake(each, titles[each], counts[each], own) for each, own in again.items()]
    return sorted(found, key=lambda each: (-len(each.again), each.title))
