"""Filling in the gradebook that an instructor exported, so that it can be uploaded again."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from pathlib import Path

from convgrader.classroom.exports.blackboard import blackboard_layout, is_blackboard
from convgrader.classroom.exports.canvas import canvas_layout, is_canvas
from convgrader.classroom.exports.layout import Entry, Layout, is_number, to_number
from convgrader.classroom.exports.moodle import is_moodle, moodle_layout
from convgrader.classroom.exports.moodle_dates import parse_moodle_time
from convgrader.classroom.tables import loose_id, plain, read_table
from convgrader.classroom.wording import listed
from convgrader.intake.submission import Submission
from convgrader.reports.summary import Row

_CENT = Decimal("0.01")
_FORMATTED_NUMBER = re.compile(r"\d([.,]\d+)?[Ee]\+\d+|\d{1,3}([.,\s]\d{3})+")


@dataclass
class Filled:
    """The file to upload, and every student for whom it is not simply the score."""

    column: str
    maximum: float
    content: bytes = b""
    written: int = 0
    not_in_gradebook: list[str] = field(default_factory=list)
    without_submission: list[str] = field(default_factory=list)
    left_alone: list[tuple[str, str]] = field(default_factory=list)  # (student, why)
    unreadable: list[str] = field(default_factory=list)  # these are given their 0
    replaced: list[str] = field(default_factory=list)  # these had a different grade

    def warnings(self) -> list[str]:
        students = defaultdict(
            list,
            {
                "Graded, but not in the gradebook": self.not_in_gradebook,
                "No submission, so no grade is entered": self.without_submission,
                "Could not be read, so 0 is entered": self.unreadable,
                "A different grade is replaced": self.replaced,
            },
        )
        for student, why in self.left_alone:
            students[f"No grade is entered ({why})"].append(student)
        return [f"{what}: {listed(names)}" for what, names in students.items() if names]


@dataclass(frozen=True)
class Gradebook:
    layout: Layout

    def with_times(self, submissions: Sequence[Submission]) -> list[Submission]:
        """The submissions, with the times that a Moodle worksheet gives for them."""
        return [
            _with_time(submission, entries[0]) if len(entries) == 1 else submission
            for submission, entries in zip(submissions, self._entries_for(submissions))
        ]

    def fill(self, rows: Sequence[Row]) -> Filled:
        layout, table = self.layout, self.layout.table
        filled = Filled(table.header[layout.grade_column], layout.maximum)
        claims = defaultdict(list)
        contested: set[Entry] = set()
        for row, entries in zip(rows, self._entries_for(rows)):
            for entry in entries:
                claims[entry].append(row)
            if len(entries) > 1:
                contested.update(entries)
            elif self._is_group(row):
                filled.left_alone.append((_label(row.student, row.name), "a group's submission"))
            elif not entries:
                filled.not_in_gradebook.append(_label(row.student, row.name))

        cells = {record: list(record.cells) for record in table.records}
        decimal_mark = self._decimal_mark()
        for entry in layout.entries:
            student = _label(entry.ids[0], entry.name)
            if why := _obstacle(entry, claims[entry], entry in contested):
                filled.left_alone.append((student, why))
            elif not claims[entry]:
                filled.without_submission.append(student)
            else:
                [row] = claims[entry]
                grade = _scaled(row, layout.maximum).replace(".", decimal_mark)
                held = entry.record.cells[layout.grade_column].strip()
                if is_number(held) and to_number(held) != to_number(grade):
                    filled.replaced.append(f"{student} from {held} to {grade}")
                if row.problem:
                    filled.unreadable.append(student)
                cells[entry.record][layout.grade_column] = grade
                filled.written += 1
        filled.content = table.written_with(cells[record] for record in table.records)
        return filled

    def _is_group(self, work: Submission | Row) -> bool:
        return plain(work.name) in self.layout.groups

    def _entries_for(self, works: Sequence[Submission | Row]) -> list[list[Entry]]:
        """The gradebook's rows for each of `works`.

        One column of ids serves the whole class, as one student's SIS id may be another's user id.
        """
        students = {loose_id(work.student) for work in works}
        entries = self.layout.entries
        column = max(
            range(len(entries[0].ids)),
            key=lambda i: len(students & {loose_id(entry.ids[i]) for entry in entries}),
        )
        exact, loose = defaultdict(list), defaultdict(list)
        for entry in entries:
            exact[entry.ids[column]].append(entry)
            loose[loose_id(entry.ids[column])].append(entry)
        return [
            [] if self._is_group(work) else exact[work.student] or loose[loose_id(work.student)]
            for work in works
        ]

    def _decimal_mark(self) -> str:
        marks = Counter(
            found[1]
            for record in self.layout.table.records
            for cell in record.cells[self.layout.grade_column :]
            if (found := re.fullmatch(r"[\d.,]*\d([.,])\d\d?", cell.strip()))
        )
        return "," if marks[","] > marks["."] else "."


def load_gradebook(path: Path, assignment_id: str, title: str, column: str | None) -> Gradebook:
    table = read_table(
        path,
        lambda cells: is_canvas(cells) or is_blackboard(cells) or is_moodle(cells),
        "a Canvas gradebook export, a Moodle grading worksheet or a Blackboard grade download",
    )
    if is_canvas(table.header):
        layout = canvas_layout(table, (assignment_id, title), column)
    elif is_blackboard(table.header):
        layout = blackboard_layout(table, (assignment_id, title), column)
    else:
        layout = moodle_layout(table, column)
    if not layout.entries:
        raise table.error("lists no students")
    for entry in layout.entries:
        if _FORMATTED_NUMBER.fullmatch(entry.ids[0]):
            cause = f"a spreadsheet has turned an id into {entry.ids[0]!r}; export the file again"
            raise table.error(cause, entry.record)
    return Gradebook(layout)


def _with_time(submission: Submission, entry: Entry) -> Submission:
    flags = list(submission.flags)
    submitted = submission.submitted
    if submitted is None and entry.submitted.strip(" -"):
        submitted = parse_moodle_time(entry.submitted)
        if submitted is None:
            flags.append(f"The worksheet's submission time cannot be read: {entry.submitted}")
    if entry.own_dates:
        flags.append(
            f"Moodle has a date for this student alone ({entry.own_dates}); "
            "it counts here only if --extensions lists it."
        )
    return replace(submission, submitted=submitted, flags=tuple(flags))


def _obstacle(entry: Entry, rows: Sequence[Row], contested: bool) -> str:
    """Why the entry's grade must stay as it is, if it must."""
    if entry.protection:
        return entry.protection
    if contested:
        return "several rows have this id"
    if len(rows) > 1:
        return "several submissions have this id"
    return "the grader failed" if rows and rows[0].score is None else ""


def _scaled(row: Row, maximum: float) -> str:
    ceiling = Decimal(str(maximum))
    grade = Decimal(str(row.score)) * ceiling / Decimal(str(row.max_score))
    # Moodle silently skips a grade that rounding has lifted above the maximum.
    return str(min(grade.quantize(_CENT, ROUND_HALF_UP), ceiling.quantize(_CENT, ROUND_DOWN)))


def _label(student: str, name: str) -> str:
    return f"{student} ({name})" if name else student
