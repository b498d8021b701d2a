"""Canvas's gradebook export."""

import re
from collections.abc import Sequence
from itertools import takewhile

from convgrader.classroom.exports.layout import (
    Entry,
    Layout,
    assignment_column,
    cells_of,
    columns,
    is_number,
    read_maximum,
    word_in_place_of_grade,
)
from convgrader.classroom.tables import Table, plain

_ASSIGNMENT = re.compile(r"(?P<title>.+?)\s*\(\d+\)")


def is_canvas(cells: Sequence[str]) -> bool:
    headings = set(map(plain, cells))
    return {"id", "section"} <= headings and not headings.isdisjoint(("student", "lastname"))


def canvas_layout(table: Table, titles: Sequence[str], column: str | None) -> Layout:
    grade = assignment_column(table, _ASSIGNMENT, titles, column)
    ids = columns(table, "ID", "SIS User ID", "SIS Login ID")
    names = columns(table, "Student", "FirstName", "LastName")
    students = [record for record in table.records if any(cells_of(record, ids))]
    # Its label may be translated, but Points Possible is the one number above the students.
    top = takewhile(lambda record: not any(cells_of(record, ids)), table.records)
    labelled = [record for record in table.records if "points possible" in map(plain, record.cells)]
    points = labelled or [record for record in top if is_number(record.cells[grade])]
    if not points:
        raise table.error("has no Points Possible row to scale the grades to; export it again")
    entries = [
        Entry(
            record,
            cells_of(record, ids),
            " ".join(cells_of(record, names)),
            word_in_place_of_grade(record.cells[grade]),
        )
        for record in students
    ]
    return Layout(table, grade, read_maximum(table, grade, points[0].cells[grade]), entries)
