"""Blackboard's download for working offline."""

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

_ASSIGNMENT = re.compile(r"(?P<title>.+?)\s*\[[^\]:]+:\s*(?P<maximum>\d[\d.,]*)[^\]]*\]\s*\|\d+")


def is_blackboard(cells: Sequence[str]) -> bool:
    return any(_ASSIGNMENT.fullmatch(cell.strip()) for cell in cells)


def blackboard_layout(table: Table, titles: Sequence[str], column: str | None) -> Layout:
    grade = assignment_column(table, _ASSIGNMENT, titles, column)
    heading = _ASSIGNMENT.fullmatch(table.header[grade].strip())
    assert heading
    if table.column("Username") is None:
        raise table.error("has no Username column; download it again in English")
    ids = columns(table, "Username", "Student ID")
    names = columns(table, "First Name", "Last Name")
    entries = [
        Entry(
            record,
            cells_of(record, ids),
            " ".join(cells_of(record, names)),
            # Other words, such as Needs Grading, stand where a grade is awaited.
            "excused" if plain(record.cells[grade]) in ("ex", "exempt", "excused") else "",
        )
        for record in table.records
        if any(cells_of(record, ids))
    ]
    return Layout(table, grade, read_maximum(table, grade, heading["maximum"]), entries)
