"""Blackboard: the names in its download, and its grade download for working offline."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from convgrader.classroom.tables import Table
from convgrader.platforms.common.gradebooks import (
    GradebookLayout,
    assignment_column,
    entries_in,
    read_maximum,
)
from convgrader.platforms.common.lms import DownloadedFile, Lms
from convgrader.wording import say

_NAME = re.compile(
    r"(?P<owner>[^/]+?_[^/]+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>[^/]+)|\.txt)"
)
_DESCRIPTION = "attempt description.txt"
# Other words, such as Needs Grading, stand where a grade is awaited.
_EXCUSED = re.compile(r"^\W*(ex|exempt|excused)\W*$", re.IGNORECASE)
_ASSIGNMENT = re.compile(r"(?P<title>.+?)\s*\[[^\]:]+:\s*(?P<maximum>\d[\d.,]*)[^\]]*\]\s*\|\d+")


class Blackboard(Lms):
    name, gradebook_name = "Blackboard", say("blackboard.gradebook")

    def read_names(self, members: Sequence[str], place: str) -> list[DownloadedFile]:
        matches = [found for member in members if (found := _NAME.fullmatch(member))]
        assignment = _assignment_prefix({found["owner"] for found in matches}, place)
        uploads = []
        for found in matches:
            try:
                attempt = datetime.strptime(found["time"], "%Y-%m-%d-%H-%M-%S")
            except ValueError:
                continue
            if found["owner"].startswith(assignment):
                student = found["owner"].removeprefix(assignment)
                file = found["file"] or _DESCRIPTION
                upload = DownloadedFile(found.string, student, file, attempt=attempt)
                uploads.append(replace(upload, is_description=not found["file"]))
        return uploads

    def is_header(self, cells: Sequence[str]) -> bool:
        return any(_ASSIGNMENT.fullmatch(cell.strip()) for cell in cells)

    def layout(self, table: Table, titles: Sequence[str], column: str | None) -> GradebookLayout:
        grade = assignment_column(table, _ASSIGNMENT, titles, column)
        heading = _ASSIGNMENT.fullmatch(table.header[grade].strip())
        assert heading
        if table.column("Username") is None:
            raise table.error(say("blackboard.no-username"))
        entries = list(entries_in(table, ["Username", "Student ID"], ["First Name", "Last Name"]))
        maximum = read_maximum(table, grade, heading["maximum"])
        return GradebookLayout(table, grade, maximum, entries, protected=_EXCUSED)


PLATFORM = Blackboard()


def _assignment_prefix(owners: set[str], place: str) -> str:
    """Where `{assignment}_{username}` divides, given that both may hold underscores."""
    shared = Counter(
        owner[: gap.end()] for owner in sorted(owners) for gap in re.finditer("_(?=.)", owner)
    )
    return max(
        shared, key=lambda prefix: (f"_{prefix}" in place, shared[prefix], len(prefix)), default=""
    )
