"""Canvas's gradebook export."""

import re
from collections.abc import Sequence

from convgrader.classroom.exports.layout import (
    Entry,
    Layout,
    assignment_column,
    cells_of,
    columns,
    read_maximum,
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
    points = [
        record.cells[grade]
        for record in table.records
        if any(plain(cell) == "points possible" for cell in record.cells)
    ]
    if not points:
        raise table.error("has no Points Possible row to scale the grades to; export it again")
    entries = []
    for record in table.records:
        if any(record.cells[i].strip() for i in ids):
            # EX is excused and N/A is not assigned; no other word is ours to replace either.
            held = record.cells[grade].strip()
            protection = f"the gradebook says {held}" if re.search(r"[^\W\d]", held) else ""
            entries.append(
                Entry(record, cells_of(record, ids), " ".join(cells_of(record, names)), protection)
            )
    return Layout(table, grade, read_maximum(table, grade, points[0]), entries)
