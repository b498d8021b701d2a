"""Reading the marks in a filled sheet or a CSV file."""

import difflib
import re
import unicodedata
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from convgrader.classroom.marking.versions import Version, identity
from convgrader.classroom.tables import (
    STUDENT_HEADINGS,
    Record,
    Table,
    find_table,
    header_with,
    loose_id,
    plain,
)
from convgrader.classroom.workbooks import find_sheets
from convgrader.course.assignment import Assignment
from convgrader.errors import UsageError
from convgrader.marks import ADJUSTMENT, QUESTION, Mark
from convgrader.wording import printable, prose, say

REMOVE = "remove"
_HEADINGS = {
    "student": STUDENT_HEADINGS,
    "item": ("item",),
    "points": ("points", "mark"),
    "comment": ("comment", "comments"),
    "version": ("version",),
}
_POINTS = re.compile(
    r"'?([+-]?)\s*(\d{0,6}[.,]?\d{1,20}(?:[Ee][+-]\d\d)?)(?:\s*/\s*(\d{1,6}(?:[.,]\d+)?))?"
)
_LONGEST_COMMENT = 10_000
_MOST_PROBLEMS = 20


@dataclass(frozen=True)
class MarkEntry:
    """What one source says about one item of one submission."""

    folder: str
    item: str
    mark: Mark
    source: str  # the file's full path
    place: str  # for people
    started_from: str = ""  # the identity of the mark that its author had before them
    is_whole: bool = False  # what it leaves empty is taken away, and not left as it is
    overrules: bool = False  # it is meant to stand whatever is stored
    named: str = ""  # the folder that its row named, where `folder` holds a group's marks


def refuse(problems: Sequence[str]) -> None:
    if problems:
        error, more = UsageError("marks.refused"), len(problems) - _MOST_PROBLEMS
        for each in [*problems[:_MOST_PROBLEMS], *[say("more-rows", more)] * (more > 0)]:
            error.add_note(each)
        raise error


def student_labels(students: Mapping[str, str]) -> dict[str, str]:
    """What the sheet calls each folder's submission: the student's id, unless that is shared."""
    folders = defaultdict(list)
    for folder, student in students.items():
        folders[student].append(folder)
    return {
        folder: student if len(own) == 1 else f"{student}~{number}"
        for student, own in folders.items()
        for number, folder in enumerate(own, 1)
    }


class EntryReader:
    def __init__(
        self,
        assignment: Assignment,
        students: Mapping[str, str],
        aliases: Mapping[str, str] | None = None,
    ) -> None:
        """`students` gives each folder's student, and `aliases` a folder for other names."""
        self._assignment, self._labels = assignment, student_labels(students)
        self._exact, self._loose = defaultdict(list), defaultdict(list)
        for folder, label in self._labels.items():
            for name in {label, students[folder]}:
                self._exact[name].append(folder)
                self._loose[loose_id(name)].append(folder)
        for name, folder in (aliases or {}).items():
            self._loose.setdefault(loose_id(name), [folder])
        exercises = {name: each.points for name, each in assignment.spec.exercises.items()}
        self._most = exercises | {QUESTION: assignment.question_points}
        self._most[ADJUSTMENT] = assignment.max_score
        self._items = {plain(item): item for item in self._most} | {"written question": QUESTION}

    def read(self, paths: Sequence[Path]) -> list[MarkEntry]:
        """Raises one UsageError for all the rows that are wrong."""
        entries, problems = list[MarkEntry](), []
        for path in {path.resolve(): path for path in paths}.values():
            for table in _tables(path):
                columns = {key: table.column(*headings) for key, headings in _HEADINGS.items()}
                for record in table.records:
                    cells = {k: "" if i is None else record.cells[i] for k, i in columns.items()}
                    try:
                        entries += self._entry(path, table, record, cells)
                    except UsageError as error:
                        problems.append(str(table.error(printable(str(error)), record)))
        refuse(problems)
        return entries

    def _entry(
        self, path: Path, table: Table, record: Record, cells: Mapping[str, str]
    ) -> Iterator[MarkEntry]:
        typed, comment = cells["points"].strip(), cells["comment"].strip()
        if not (typed or comment):
            return
        version = Version.read(cells["version"])
        if version and version.assignment != self._version("", "").assignment:
            raise UsageError("marks.other-assignment", self._assignment.id)
        if table.separator == "," and typed.lstrip("+-").isdigit() and comment.isdigit():
            raise UsageError("marks.decimal-comma", typed, comment)
        if re.fullmatch(r"#[A-Z/0]+[!?]|Err:\d+", comment):
            raise UsageError("marks.formula-error", comment)
        if len(comment) > _LONGEST_COMMENT:
            raise UsageError("marks.long-comment", _LONGEST_COMMENT)
        is_removal = plain(typed) == REMOVE
        points, out_of = _points(typed) if typed and not is_removal else (None, None)
        mark = Mark(points=points, comment="" if is_removal else prose(comment))
        item = self._item(cells["item"])
        folder = self._folder(cells["student"].strip(), item, version)
        if version and version.row != self._version(folder, item).row:
            version = None  # the row was copied to make another
        if version and not is_removal and version.shown == identity(mark):
            return
        basis = version and version.basis
        most = basis.out_of if basis and item != ADJUSTMENT else self._most[item]
        least = -most if item == ADJUSTMENT else 0
        if points is not None and not (least <= points <= most and out_of in (None, most)):
            key = "marks.out-of-range" if most else "marks.no-points"
            raise UsageError(key, typed, item, self._labels[folder], least, most)
        mark, shown = mark.model_copy(update={"basis": basis}), version.shown if version else ""
        place = say("line-of", table.path, record.line)
        yield MarkEntry(
            folder, item, mark, str(path.resolve()), place, shown, is_removal, is_removal
        )

    def _version(self, folder: str, item: str) -> Version:
        return Version.of(self._assignment.id, folder, item, None, None)

    def _item(self, text: str) -> str:
        if item := text.strip() if text.strip() in self._most else self._items.get(plain(text)):
            return item
        raise UsageError("marks.unknown-item", text, ", ".join(self._most))

    def _folder(self, student: str, item: str, version: Version | None) -> str:
        folders = self._exact.get(student) or self._loose.get(loose_id(student.lstrip("'")), [])
        stamped = [f for f in folders if version and version.row == self._version(f, item).row]
        if len(stamped or folders) == 1:
            return (stamped or folders)[0]
        if folders:
            choices = ", ".join(self._labels[each] for each in folders)
            raise UsageError("marks.unclear-student", student, choices)
        close = difflib.get_close_matches(student[:100], self._exact, 1)
        raise UsageError(
            "marks.close-student" if close else "marks.unknown-student", student, *close
        )


def _tables(path: Path) -> list[Table]:
    is_header = header_with(*(_HEADINGS[key] for key in ("student", "item", "points")))
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise UsageError("workbook.damaged", path)
    if zipfile.is_zipfile(path) or (path.suffix.lower() == ".xlsx" and path.is_file()):
        tables = find_sheets(path, is_header)
    else:
        tables = list(filter(None, [find_table(path, is_header)]))
    if not tables:
        raise UsageError("marks.no-header", path)
    return tables


def _points(typed: str) -> tuple[float, float | None]:
    """With what they are out of, where that is written too."""
    text = re.sub("[\u2212\u2013]", "-", unicodedata.normalize("NFKC", typed))
    if not (found := _POINTS.fullmatch(text)):
        is_date = re.fullmatch(r"\d+([-./])\w+\1\d+.*|\d+[- ][A-Za-z]{3}", text)
        raise UsageError("marks.date" if is_date else "marks.no-number", typed[:40])
    points, out_of = (float(each.replace(",", ".")) if each else None for each in found.group(2, 3))
    assert points is not None
    return round(-points if found[1] == "-" else points, 6) + 0.0, out_of
