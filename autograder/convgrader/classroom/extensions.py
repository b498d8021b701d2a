"""The file of per-student extensions: a new due date, or extra days."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from convgrader.classroom.dates import parse_time, show_time
from convgrader.classroom.tables import STUDENT_HEADINGS, header_with, loose_id, plain, read_table

_GRANT = ("due", "due date", "new due date", "new due", "until", "days", "extra days", "extension")
_DAYS = re.compile(r"\+?(\d{1,3}(?:[.,]\d{1,2})?)\s*(?:d|days?)?", re.IGNORECASE)


@dataclass(frozen=True)
class Extension:
    student: str
    due: datetime | None  # None for extra days when the class has no due date


def read_extensions(path: Path, class_due: datetime | None) -> dict[str, Extension]:
    """The extensions by `loose_id`."""
    table = read_table(
        path, header_with(STUDENT_HEADINGS, _GRANT), "the columns student and either due or days"
    )
    student_column = table.column(*STUDENT_HEADINGS)
    assert student_column is not None
    grant_columns = [i for i, heading in enumerate(table.header) if plain(heading) in _GRANT]
    extensions: dict[str, Extension] = {}
    for record in table.records:
        student = record.cells[student_column].strip()
        grants = [text for i in grant_columns if (text := record.cells[i].strip())]
        if not student or len(grants) != 1:
            raise table.error("needs a student, and either a new due date or extra days", record)
        try:
            extension = Extension(student, _new_due(grants[0], class_due))
        except ValueError as error:
            raise table.error(str(error), record) from None
        if extensions.setdefault(loose_id(student), extension).due != extension.due:
            raise table.error(f"{student!r} already has a different extension", record)
    return extensions


def _new_due(grant: str, class_due: datetime | None) -> datetime | None:
    if days := _DAYS.fullmatch(grant):
        return class_due and class_due + timedelta(days=float(days[1].replace(",", ".")))
    if not re.search(r"\d{4}|\d[-/.]\w+[-/.]\d", grant):
        raise ValueError(f"{grant!r} is neither a number of days nor a date such as 2026-03-31")
    due = parse_time(grant)
    if class_due is None:
        return due
    if due.tzinfo and not class_due.tzinfo:
        raise ValueError(f"{grant!r} has a time zone, so --due needs one too")
    due = due.replace(tzinfo=due.tzinfo or class_due.tzinfo)
    if due < class_due:
        raise ValueError(f"{grant!r} is before the class's due date, {show_time(class_due)}")
    return due
