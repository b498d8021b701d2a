"""Moodle's grading worksheet, whose headings are in the teacher's language."""

import re
from collections import Counter
from collections.abc import Sequence

from convgrader.classroom.exports.layout import (
    Entry,
    Layout,
    cells_of,
    is_number,
    read_maximum,
    word_in_place_of_grade,
)
from convgrader.classroom.tables import Record, Table, plain

_TIME_COLUMN = re.compile(r".+[(\uff08]\D+[)\uff09]")
_PARTICIPANT = re.compile(r"\D+(\d+)")
_NO = ("no", "nein", "non", "nee", "não")


def is_moodle(cells: Sequence[str]) -> bool:
    in_english = {"identifier", "grade"} <= set(map(plain, cells))
    return in_english or (len(cells) >= 7 and len(_time_columns(cells)) == 2)


def moodle_layout(table: Table, column: str | None) -> Layout:
    identifier = table.column("Identifier") or 0
    numbers = {
        record: found[1]
        for record in table.records
        if (found := _PARTICIPANT.fullmatch(record.cells[identifier].strip()))
    }
    times = _time_columns(table.header)
    if not numbers or len(times) < 2:
        raise table.error(
            'is not a whole Moodle grading worksheet, with rows such as "Participant 123" and '
            'both "Last modified" columns in their places; download it again'
        )
    # Other languages have the same columns in the same order.
    submitted = _column_or(table, "Last modified (submission)", times[0])
    changeable = _column_or(table, "Grade can be changed", submitted - 1)
    name = _column_or(table, "Full name", identifier + 1)
    grade, maximum = _grade_and_maximum(table, list(numbers), changeable)
    if column is not None and plain(column) != plain(table.header[grade]):
        raise table.error(f"a Moodle worksheet is graded in {table.header[grade]!r}; drop --column")
    details = range(name + 1, grade)
    dates = {record: _dates_among(record.cells[name:grade]) for record in numbers}
    counts = Counter(dates.values())
    usual_dates = max(counts, key=lambda text: (counts[text], not text))
    entries = [
        Entry(
            record,
            (number, *cells_of(record, details)),
            record.cells[name].strip() if details else "",  # blind marking has no names
            "locked in Moodle"
            if plain(record.cells[changeable]) in _NO
            else word_in_place_of_grade(record.cells[grade]),
            record.cells[submitted],
            "" if dates[record] == usual_dates else dates[record],
        )
        for record, number in numbers.items()
    ]
    groups = {plain(record.cells[i]) for record in numbers for i in range(name, grade)}
    groups -= {"", *(plain(entry.name) for entry in entries)}
    return Layout(table, grade, maximum, entries, groups)


def _time_columns(cells: Sequence[str]) -> list[int]:
    """Last modified (submission) and Last modified (grade), known by their brackets."""
    return [i for i, cell in enumerate(cells) if _TIME_COLUMN.fullmatch(cell.strip())][-2:]


def _grade_and_maximum(
    table: Table, records: Sequence[Record], changeable: int
) -> tuple[int, float]:
    column = table.column("Maximum grade")
    if column is None:
        column = _maximum_by_position(table, records, changeable)
    grade = _column_or(table, "Grade", column - 1)
    texts = {record.cells[column].strip() for record in records} - {""} or {""}
    maxima = {read_maximum(table, grade, text) for text in sorted(texts)}
    if len(maxima) > 1:
        raise table.error(f"{table.header[column]!r} differs between rows; download it again")
    return grade, maxima.pop()


def _maximum_by_position(table: Table, records: Sequence[Record], changeable: int) -> int:
    # A marking workflow puts one more column between the maximum and "can be changed".
    for column in (changeable - 1, changeable - 2):
        maxima = {record.cells[column].strip() for record in records} - {""}
        grades = {record.cells[column - 1].strip() for record in records} - {"", "-"}
        if len(maxima) == 1 and all(map(is_number, maxima | grades)):
            return column
    raise table.error(
        "has no column of numeric grades with one maximum; in Moodle, the grade type must be Point"
    )


def _column_or(table: Table, heading: str, position: int) -> int:
    found = table.column(heading)
    return position if found is None else found


def _dates_among(cells: Sequence[str]) -> str:
    return "; ".join(cell for cell in cells if re.search(r"\d:\d\d", cell))
