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
    entries = []
    for record in table.records:
        held = record.cells[grade].strip()
        excused = plain(held) in ("ex", "exempt", "excused")
        protection = f"the gradebook says {held}" if excused else ""
        entries.append(
            Entry(record, cells_of(record, ids), " ".join(cells_of(record, names)), protection)
        )
    return Layout(table, grade, read_maximum(table, grade, heading["maximum"]), entries)
