"""Reading the marks in a filled sheet or a CSV file."""

import difflib
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from convgrader.classroom.dates import parse_option
from convgrader.classroom.groups.naming import GROUP_ID
from convgrader.classroom.marking.versions import Version, mark_digest
from convgrader.classroom.people.directory import Directory, names_of
from convgrader.classroom.standings import Standing
from convgrader.classroom.tables import (
    STUDENT_HEADINGS,
    Record,
    Table,
    header_with,
    loose_id,
    plain,
)
from convgrader.classroom.workbooks import find_tables
from convgrader.course.assignment import Assignment
from convgrader.errors import UsageError
from convgrader.files import digest_of_path, short_digest
from convgrader.marks import ADJUSTMENT, GROUP_ADJUSTMENT, QUESTION, QUIZ, SUBMISSION, Mark
from convgrader.wording import printable, prose, say

ACCEPT, REMOVE = "accept", "remove"
EVERYONE = "*"  # as the student of a row that stands for all those with its `alike` number
_HEADINGS = {
    "student": STUDENT_HEADINGS,
    "item": ("item",),
    "points": ("points", "mark"),
    "comment": ("comment", "comments"),
    "version": ("version",),
    "alike": ("alike",),
}
_POINTS = re.compile(
    r"'?([+-]?)\s*(\d{0,6}[.,]?\d{1,20}(?:[Ee][+-]\d\d)?)(?:\s*/\s*(\d{1,6}(?:[.,]\d+)?))?"
)
_LONGEST_COMMENT = 10_000
_MOST_PROBLEMS = 20


Repeat = Literal["", "as before", "put back"]
"""How a row repeats one that an earlier run read. It is "" for a new row.

"as before" is a row of a file that is given again. "put back" is an old row in a file that did not
have it last time, so it may be an old copy or be meant anew.
"""


class RowKey(NamedTuple):
    """What a row is recognised by in a later run. `MarkFile.rows` stores these."""

    student: str
    item: str
    digest: str  # from `digest_of_row`


_NO_ROW = RowKey("", "", "")


@dataclass(frozen=True, eq=False)
class MarkEntry:
    """A mark on its way to the store: one row of a file, or one value typed in formgrader."""

    standing: Standing
    item: str
    mark: Mark  # for the item `submission`, its comment is the decision
    source: str  # for a file, a digest of its path
    place: str  # where it was typed, in words for staff
    key: RowKey = _NO_ROW
    started_from: str = ""  # the digest of the mark that its author had before them
    replaces_all: bool = False  # what it leaves empty is taken away, and not left as it is
    is_removal: bool = False
    overrules: bool = False  # it is meant to stand whatever is stored
    repeat: Repeat = ""
    corrects: bool = False  # its file is a corrected version of the last one at that path


def digest_of_row(mark: Mark, started_from: str) -> str:
    """Return a digest of a row's mark, of the mark that it replaces, and of the marked work."""
    given_on = mark.basis and (mark.basis.work, mark.basis.out_of)
    return short_digest((mark_digest(mark), started_from, given_on))


def refuse(problems: Sequence[str]) -> None:
    """Raise one UsageError that lists the problems, if there are any."""
    if problems:
        error, more = UsageError("marks.refused"), len(problems) - _MOST_PROBLEMS
        for each in problems[:_MOST_PROBLEMS]:
            error.add_note(each)
        if more > 0:
            error.add_note(say("more-rows", more))
        raise error


def group_label(group: str) -> str:
    """Return what the sheet calls a group. It is read back, so it is no message."""
    return f"Group: {group}"


def student_labels(standings: Mapping[str, Standing]) -> dict[str, str]:
    """Return what the sheet calls each folder's submission: the id, unless that is shared."""
    counts = Counter(each.student for each in standings.values())
    return {
        folder: f"{each.student}~{each.number}" if counts[each.student] > 1 else each.student
        for folder, each in standings.items()
    }


class EntryReader:
    """Reads files of marks, and finds the student and the item that each row is about."""

    def __init__(
        self,
        assignment: Assignment,
        standings: Mapping[str, Standing],
        directory: Directory,
        earlier_rows: Container[tuple[str, str]] = (),
    ) -> None:
        """`standings` are by folder. `earlier_rows` has the student and item of each old row."""
        self._assignment, self._standings, self._earlier_rows = assignment, standings, earlier_rows
        self._directory, self._labels = directory, student_labels(standings)
        self._exact, self._loose = defaultdict(list), defaultdict(list)
        self._groups: dict[str, dict[int, str]] = defaultdict(dict)  # a folder for each work
        for folder, each in standings.items():
            for name in {self._labels[folder], each.student}:
                self._exact[name].append(folder)
                self._loose[loose_id(name)].append(folder)
            if group := each.submission.group:
                sender = each.submission.sender.removeprefix(GROUP_ID)
                for name in (group, group_label(group), sender):
                    self._groups[loose_id(name)].setdefault(each.attempt.id, folder)
        items = [*assignment.tasks, QUESTION, QUIZ]
        self._most = {item: assignment.points_of(item) for item in items}
        self._most[ADJUSTMENT] = assignment.max_score
        self._items = {plain(item): item for item in [*self._most, SUBMISSION]}
        self._items |= {"written question": QUESTION, "paper quiz": QUIZ}

    def read(self, paths: Sequence[Path]) -> dict[Path, list[MarkEntry]]:
        """Return each file's entries. Raises one UsageError for all the rows that are wrong."""
        files, problems = dict[Path, list[MarkEntry]](), []
        for path in {path.resolve(): path for path in paths}.values():
            entries, source = files.setdefault(path, []), digest_of_path(path.resolve())
            for table in _tables(path):
                for record, cells in _rows_of(table):
                    try:
                        entries += self._entry(source, table, record, cells)
                    except UsageError as error:
                        problems.append(str(table.error(printable(str(error)), record)))
        refuse(problems)
        return files

    def _entry(
        self, source: str, table: Table, record: Record, cells: Mapping[str, str]
    ) -> Iterator[MarkEntry]:
        """Yield the row's entry, or nothing if the row is empty or as the sheet had it."""
        typed, comment = cells["points"].strip(), cells["comment"].strip()
        if not (typed or comment):
            return
        version = Version.read(cells["version"])
        if version and version.assignment != self._version("", "").assignment:
            raise UsageError("marks.other-assignment", self._assignment.id)
        _require_plain_cells(table, typed, comment)
        item, name = self._item(cells["item"]), cells["student"].strip()
        if (name, item) in self._earlier_rows and not self._is_known(name):
            return  # the row is old, and its work has since been taken off the list
        folder, is_for_the_group = self._folder(self._own_id(name, item, version), item, version)
        if item == QUIZ and is_for_the_group:
            raise UsageError("marks.quiz-for-a-group", name)
        standing = self._standings[folder]
        if version and version.row not in (
            self._version(each, item).row for each in (folder, name)
        ):
            version = None  # the row was copied to make another
        basis, shown = (version.basis, version.shown) if version else (None, "")
        turn = version.turn if version else ""
        is_removal = plain(typed) == REMOVE
        if item == SUBMISSION:
            mark = Mark(points=None, comment=_decision(typed), basis=basis)
        elif is_removal:
            mark = Mark(points=None, basis=basis)
        else:
            points, out_of = _points(typed) if typed else (None, None)
            mark = Mark(points=points, comment=prose(comment), basis=basis)
            if shown == mark_digest(mark):
                return
            self._require_in_range(mark, out_of, typed, item, folder)
        if name in self._exact:
            named = name
        else:
            named = standing.submission.group if is_for_the_group else self._labels[folder]
        yield MarkEntry(
            standing=standing,
            item=GROUP_ADJUSTMENT if item == ADJUSTMENT and is_for_the_group else item,
            mark=mark,
            source=source,
            place=say("line-of", table.path, record.line),
            key=RowKey(named, item, digest_of_row(mark, shown + turn)),
            started_from=shown,
            replaces_all=is_removal,
            is_removal=is_removal and item != SUBMISSION,
        )

    def _require_in_range(
        self, mark: Mark, out_of: float | None, typed: str, item: str, folder: str
    ) -> None:
        most = mark.basis.out_of if mark.basis and item != ADJUSTMENT else self._most[item]
        least = -most if item == ADJUSTMENT else 0
        if mark.points is not None and not (
            least <= mark.points <= most and out_of in (None, most)
        ):
            key = "marks.out-of-range" if most else "marks.no-points"
            raise UsageError(key, typed, item, self._labels[folder], least, most)

    def _version(self, folder: str, item: str) -> Version:
        """Return a `version` cell without a mark, to compare a row's own cell with."""
        return Version.of(self._assignment.id, folder, item, None, None)

    def _item(self, text: str) -> str:
        """Return the item that a cell names. Raises UsageError if there is none."""
        if text.strip() in self._most:
            return text.strip()
        if item := self._items.get(plain(text)):
            return item
        raise UsageError("marks.unknown-item", text, ", ".join([*self._most, SUBMISSION]))

    def _own_id(self, name: str, item: str, version: Version | None) -> str:
        """Return the id in these results of the student whom a row calls by any of their ids."""
        folders = self._loose.get(loose_id(name.lstrip("'")), [])
        is_our_row = version and any(version.row == self._version(f, item).row for f in folders)
        if is_our_row or loose_id(name) in self._groups:
            return name
        found = self._directory.called(name.lstrip("'"))
        if len(found) > 1:
            raise UsageError("id-of-several", name, names_of(found))
        if found and found[0].student in self._exact:
            return found[0].student
        if found and (found[0].person or found[0].entry):
            raise UsageError("marks.no-work", found[0].label)
        return name

    def _folder(self, name: str, item: str, version: Version | None) -> tuple[str, bool]:
        """Return the folder that a row is about, and whether it names that student's group."""
        key = loose_id(name.lstrip("'"))
        students = self._exact.get(name) or self._loose.get(key, [])
        groups = list(self._groups.get(key, {}).values())
        # A sheet from before the groups were known may have a group's id, which is a student's too.
        seen = version and version.basis and version.basis.files
        is_a_groups_work = seen not in self._digests(students) and seen in self._digests(groups)
        folders = groups if is_a_groups_work or not students else students
        stamped = [f for f in folders if version and version.row == self._version(f, item).row]
        if len(stamped or folders) == 1:
            return (stamped or folders)[0], folders is groups
        if folders:
            choices = ", ".join(self._labels[each] for each in folders)
            raise UsageError("marks.unclear-student", name, choices)
        close = difflib.get_close_matches(name[:100], self._exact, 1)
        raise UsageError("marks.close-student" if close else "marks.unknown-student", name, *close)

    def _is_known(self, name: str) -> bool:
        return loose_id(name) in self._loose or loose_id(name) in self._groups

    def _digests(self, folders: Sequence[str]) -> list[str]:
        return [self._standings[each].digest for each in folders]


def _rows_of(table: Table) -> Iterator[tuple[Record, dict[str, str]]]:
    """Yield each student's row. What it leaves empty comes from the row for all who are alike."""
    columns = {key: table.column(*headings) for key, headings in _HEADINGS.items()}
    rows = [
        (record, {key: "" if at is None else record.cells[at] for key, at in columns.items()})
        for record in table.records
    ]
    shared = [cells for _, cells in rows if cells["alike"] and cells["student"].strip() == EVERYONE]
    for_all = {(cells["item"], cells["alike"]): cells for cells in shared}
    for record, cells in rows:
        if cells in shared:
            continue
        common = for_all.get((cells["item"], cells["alike"]))
        if common and not cells["points"].strip():
            cells["points"] = common["points"]
            cells["comment"] = cells["comment"] or common["comment"]
        yield record, cells


def _require_plain_cells(table: Table, typed: str, comment: str) -> None:
    """Raise UsageError if a spreadsheet has damaged the cells, or the comment is too long."""
    if table.separator == "," and typed.lstrip("+-").isdigit() and comment.isdigit():
        raise UsageError("marks.decimal-comma", typed, comment)
    if re.fullmatch(r"#[A-Z/0]+[!?]|Err:\d+", comment):
        raise UsageError("marks.formula-error", comment)
    if len(comment) > _LONGEST_COMMENT:
        raise UsageError("marks.long-comment", _LONGEST_COMMENT)


def _decision(typed: str) -> str:
    """Return `accept`, `remove`, or the time of submission in ISO 8601."""
    if plain(typed) in (ACCEPT, REMOVE):
        return plain(typed)
    if not re.search(r"\d{4}", typed):
        raise UsageError("marks.no-decision", typed[:40])
    return parse_option(SUBMISSION, typed).isoformat()


def _tables(path: Path) -> list[Table]:
    is_header = header_with(*(_HEADINGS[key] for key in ("student", "item", "points")))
    if not (tables := find_tables(path, is_header)):
        raise UsageError("marks.no-header", path)
    return tables


def _points(typed: str) -> tuple[float, float | None]:
    """Return the points and what they are out of: (3, 5) for "3/5", and (3, None) for "3"."""
    text = re.sub("[\u2212\u2013]", "-", unicodedata.normalize("NFKC", typed))
    if not (found := _POINTS.fullmatch(text)):
        is_date = re.fullmatch(r"\d+([-./])\w+\1\d+.*|\d+[- ][A-Za-z]{3}", text)
        raise UsageError("marks.date" if is_date else "marks.no-number", typed[:40])
    points, out_of = (float(each.replace(",", ".")) if each else None for each in found.group(2, 3))
    assert points is not None
    return round(-points if found[1] == "-" else points, 6) + 0.0, out_of
