"""Filling in the gradebook that an instructor exported, so that it can be uploaded again."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal

from convgrader.classroom.exports import ClassRun
from convgrader.classroom.groups.members import Member, match_spelling
from convgrader.classroom.people.person import Person
from convgrader.classroom.tables import Record, loose_id
from convgrader.classroom.uploaded import UPLOADED, Entered, Uploaded
from convgrader.files import digest_of
from convgrader.intake.submission import Submission
from convgrader.platforms.common.layouts import (
    EXCUSED,
    GradebookEntry,
    GradebookLayout,
    is_number,
    to_number,
)
from convgrader.platforms.interface import Receipt
from convgrader.reports.feedback_forms import feedback_paragraphs
from convgrader.reports.summary import Row
from convgrader.wording import listed, say, student_label

_LONGEST_COUNTER = 2  # characters that number a copy, and are no id
_CENT = Decimal("0.01")


@dataclass
class Filled:
    """The file to upload, and the students whom staff must be warned about."""

    column: str
    maximum: float
    content: bytes = b""
    written: int = 0
    warned: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))  # by message
    left_alone: list[tuple[str, str]] = field(default_factory=list)  # (student, why)

    def warnings(self) -> list[str]:
        by_reason = defaultdict(list)
        for student, why in self.left_alone:
            by_reason[why].append(student)
        warned = [say(key, listed(names)) for key, names in self.warned.items()]
        return warned + [
            say("gradebook.left-alone", why, listed(s)) for why, s in by_reason.items()
        ]


@dataclass(frozen=True)
class _Change:
    """A grade that is to be entered in one row of the gradebook."""

    entry: GradebookEntry
    row: Row
    cell: str  # what the export has in place of the grade
    grade: str

    @property
    def student(self) -> str:
        return student_label(self.entry.id, self.entry.name)

    @property
    def replaced(self) -> float | None:
        """The grade that the cell holds, if it differs from the new one."""
        old = to_number(self.cell) if is_number(self.cell) else None
        return None if old == to_number(self.grade) else old


class ExportedGradebook:
    """A gradebook that was exported from an LMS as a table."""

    def __init__(self, layout: GradebookLayout, form: str, people: Sequence[Person]) -> None:
        """Check the export's rows. `form` is where the platform takes the filled file."""
        self.layout, self._form, self.upload = layout, form, f"upload/{layout.table.path.name}"
        self.people = people
        if not layout.entries:
            raise layout.table.error(say("gradebook.empty"))
        for entry in layout.entries:
            layout.table.require_intact_id(entry.id, entry.record)

    def ids(self) -> set[str]:
        return {entry.id for entry in self.layout.entries}

    def groups(self, submissions: Sequence[Submission], earlier: Collection[str]) -> dict[str, str]:
        return self.layout.groups([*earlier, *(s.name for s in submissions if s.may_be_a_groups)])

    def names_groups(self, submissions: Sequence[Submission]) -> bool:
        return any(each.platform and self.layout.is_a_groups(each) for each in submissions)

    def identify(
        self, students: Sequence[str], submissions: Sequence[Submission], are_ours: bool
    ) -> list[Member]:
        layout, ids = self.layout, [each.student for each in submissions]
        pairs = zip(submissions, layout.entries_for(submissions))
        entries = {work.student: found[0] for work, found in pairs if len(found) == 1}
        senders = {entry: student for student, entry in entries.items()}
        column = layout.id_column([s for s, entry in entries.items() if s in entry.ids])
        spelt, present = match_spelling(students, ids, are_ours), set(ids)
        rows = layout.entries_by_id(students)
        # The download's ids may be in no column, and equal to another student's that is.
        are_ours |= sum(each in present for each in spelt) > sum(map(bool, rows))
        members = []
        for student, found in zip(spelt, rows):
            if are_ours and student in present:
                found = [entries[student]] if student in entries else []
            if len(found) == 1 and (entry := found[0]):
                known = senders.get(entry) or layout.id_sign + (entry.ids[column] or entry.id)
                members.append(Member(known, entry.name))
            else:
                members.append(Member(student))
        return members

    def lookalikes(self, submissions: Sequence[Submission]) -> dict[str, str]:
        pairs, found = list(zip(submissions, self.layout.entries_for(submissions))), {}
        owners = {
            loose_id(each): work.student
            for work, entries in pairs
            for entry in entries
            for each in filter(None, entry.ids)
        }
        for work, entries in pairs:
            if entries or work.platform or work.group:
                continue
            name = work.student  # such as a login, `1001 (1)` or `hw_1001`
            starts = [name[: gap.start()] for gap in re.finditer(r"[\W_]", name)]
            words = [word for word in re.split(r"[\W_]", name) if len(word) > _LONGEST_COUNTER]
            if known := [each for each in map(loose_id, [name, *starts, *words]) if each in owners]:
                found[name] = owners[known[0]]
        return found

    def listed_as(self, submissions: Sequence[Submission]) -> dict[str, str]:
        pairs = zip(submissions, self.layout.entries_for(submissions))
        return {work.student: found[0].id for work, found in pairs if len(found) == 1}

    def excused(self) -> list[str]:
        column = self.layout.grade_column
        return [e.id for e in self.layout.entries if EXCUSED.search(e.record.cells[column])]

    def handed_in(self) -> list[str]:
        return [each.id for each in self.layout.entries if each.shows_a_submission]

    def with_times(self, submissions: Sequence[Submission]) -> list[Submission]:
        timed = []
        for work, found in zip(submissions, self.layout.entries_for(submissions)):
            entries = self.layout.members_of(work)
            if not entries and len(found) == 1:
                entries = found
            timed.append(_with_time(work, entries))
        return timed

    def fill(self, run: ClassRun, replace_grades: bool) -> Receipt:
        """Write the gradebook with our grades to `upload/`, and return what to tell staff.

        The store keeps the grades that we entered, to tell them from those that a person typed.
        """
        column = self.layout.table.header[self.layout.grade_column]
        uploads = run.output.store.setting(UPLOADED, dict[str, Uploaded]) or {}
        uploaded = uploads.setdefault(column, Uploaded())
        export = digest_of(ascii([each.cells for each in self.layout.table.records]).encode())
        if uploaded.export != export and self._follows_an_upload(uploaded.entered):
            for ours in uploaded.entered.values():
                del ours[:-1]
        uploaded.export = export
        filled = self.filled(
            run.class_rows,
            uploaded.entered,
            replace_grades,
            lambda r: feedback_paragraphs(run.result_of(r)),
            {folder: e.identity.entry for folder, e in run.standings.items()},
        )
        run.output.store.set(UPLOADED, uploads)
        run.output.files.write(self.upload, filled.content)
        path = run.output.path / self.upload
        line = say("upload.grades", path, self._form, filled.written, filled.maximum, filled.column)
        warnings = filled.warnings() + self.layout.warnings()
        if not filled.written:
            return Receipt("", [*warnings, say("upload.none", path)])
        return Receipt(line, warnings)

    def _follows_an_upload(self, entered: Entered) -> bool:
        """Return True if this export seems to have been made after our last file was uploaded."""
        # It was, unless several cells that the last file changed are all as before.
        changed = [each for each in self.layout.entries if len(entered.get(each.id, ())) > 1]
        cells = [(each.record.cells[self.layout.grade_column], each.id) for each in changed]
        arrived = [is_number(cell) and to_number(cell) == entered[key][-1] for cell, key in cells]
        return any(arrived) or len(changed) < 2

    def filled(
        self,
        rows: Sequence[Row],
        entered: Entered | None = None,
        replace_grades: bool = False,
        feedback_on: Callable[[Row], Sequence[str]] | None = None,
        known_as: Mapping[str, Person | None] | None = None,
    ) -> Filled:
        """Return the gradebook with the grades of `rows` in it, and add those to `entered`.

        `known_as` has, by folder, who in the gradebook a student was found to be by other ids.
        """
        layout, entered = self.layout, {} if entered is None else entered
        filled = Filled(layout.table.header[layout.grade_column], layout.maximum)
        together: dict[str | GradebookEntry, list[_Change]] = defaultdict(list)
        for each in self._changes(rows, known_as or {}, filled):
            if layout.gives_a_grade_to_the_group and each.row.group:
                together[each.row.group].append(each)
            else:
                together[each.entry].append(each)
        changed, held_groups = {}, {row.group for row in rows if row.held}
        for key, changes in together.items():
            if key in held_groups:  # the held member would get a teammate's grade
                filled.left_alone += [(each.student, say("held.teammates")) for each in changes]
                continue
            if len({each.grade for each in changes}) > 1:
                filled.warned["gradebook.members-differ"].append(changes[0].row.group)
            for each in _allowed_changes(changes, entered, replace_grades, filled):
                self._warn_of(each, filled)
                changed[each.entry.record] = cells = list(each.entry.record.cells)
                cells[layout.grade_column] = each.grade
                if feedback_on and layout.feedback_column is not None:
                    layout.add_feedback(cells, feedback_on(each.row))
        filled.written, filled.content = len(changed), self._content(changed)
        return filled

    def _changes(
        self, rows: Sequence[Row], known_as: Mapping[str, Person | None], filled: Filled
    ) -> list[_Change]:
        """Return a grade for each row of the gradebook that has one submission and no obstacle."""
        layout, claims, contested = self.layout, defaultdict(list), set()
        works, by_id = [row.submission for row in rows], defaultdict(list)
        for entry in layout.entries:
            by_id[entry.id].append(entry)
        for row, work, found in zip(rows, works, layout.entries_for(works)):
            person = None if work.platform and not work.group else known_as.get(row.folder)
            entries = found or (by_id[person.id] if person else [])
            for entry in entries:
                claims[entry].append(row)
            if len(entries) > 1:
                contested.update(entries)
            elif layout.members_of(work):
                filled.left_alone.append((row.label, say("held.group")))
            elif not entries:
                filled.warned["gradebook.not-in-it"].append(row.label)
        changes, decimal_mark = [], self._decimal_mark()
        for entry in layout.entries:
            student = student_label(entry.id, entry.name)
            cell = entry.record.cells[layout.grade_column].strip()
            if why := self._obstacle(entry, cell, claims[entry], entry in contested):
                filled.left_alone.append((student, why))
            elif not claims[entry]:
                key = "gradebook.no-work" if entry.shows_a_submission else "gradebook.no-submission"
                filled.warned[key].append(student)
            else:
                [row] = claims[entry]
                changes.append(_Change(entry, row, cell, _scaled(row, layout, decimal_mark)))
        return changes

    def _obstacle(self, entry: GradebookEntry, cell: str, rows: list[Row], contested: bool) -> str:
        """Return why the entry's grade must stay as it is, or "" if it may change."""
        if entry.is_locked:
            return say("held.locked")
        if self.layout.protected.search(cell):
            return say("held.word", cell)
        if contested or len(rows) > 1:
            if all(self.layout.is_matched_by_name(row.submission) for row in rows):
                return say("held.namesakes", listed([row.student for row in rows]))
            return say("held.rows" if contested else "held.submissions")
        if rows and rows[0].score is None:
            return say("grader-failed" if rows[0].fault else "held.grade")
        return say("held.grade") if rows and rows[0].held else ""

    def _warn_of(self, change: _Change, filled: Filled) -> None:
        row, layout = change.row, self.layout
        if change.replaced is not None:
            moved = say("grade-change", change.student, change.cell, change.grade)
            filled.warned["gradebook.replaced"].append(moved)
        if (row.score or 0) > row.max_score and not layout.takes_more_than_the_maximum:
            filled.warned["gradebook.capped"].append(change.student)
        if layout.is_matched_by_name(row.submission):
            filled.warned["gradebook.by-name"].append(change.student)

    def _content(self, changed: Mapping[Record, Sequence[str]]) -> bytes:
        """Return the file to upload, in an encoding and with a separator that the LMS takes."""
        layout, table = self.layout, self.layout.table
        records = [each for each in table.records if each in changed or layout.uploaded is None]
        rows = [table.header, *(changed.get(each) or layout.unchanged(each) for each in records)]
        columns = layout.uploaded or range(len(table.header))
        if table.separator not in layout.separators:
            table = replace(table, separator=layout.separators[0])
        if not (table.encoding.startswith("utf-8") or layout.takes_utf_16):
            table = replace(table, encoding="utf-8-sig")
        return table.written_with(
            ([layout.escaped(row[i]) for i in columns] for row in rows), layout.is_quoted
        )

    def _decimal_mark(self) -> str:
        """Return the comma or the point, whichever the export's own grades use more."""
        marks = Counter(
            found[1]
            for record in self.layout.table.records
            for cell in record.cells[self.layout.grade_column :]
            if (found := re.fullmatch(r"[\d.,]*\d([.,])\d\d?", cell.strip()))
        )
        return "," if marks[","] > marks["."] else "."


def _allowed_changes(
    changes: list[_Change], entered: Entered, whoever_entered_it: bool, filled: Filled
) -> list[_Change]:
    """Return all the changes, or none if one would replace someone else's grade.

    The grades that are returned are added to `entered`.
    """
    histories = [entered.setdefault(each.entry.id, []) for each in changes]
    for each, ours in zip(changes, histories):
        if is_number(each.cell) and (old := to_number(each.cell)) in ours:
            del ours[: ours.index(old)]  # if one of those comes back, a person put it there
    replaceable = {None, *(grade for ours in histories for grade in ours)}
    if not whoever_entered_it and any(each.replaced not in replaceable for each in changes):
        for each in changes:
            if each.replaced in replaceable:
                filled.left_alone.append((each.student, say("held.teammate")))
            else:
                kept = say("grade-kept", each.student, each.cell, each.grade)
                filled.warned["gradebook.theirs"].append(kept)
        return []
    for each, ours in zip(changes, histories):
        grade = to_number(each.grade)
        if not ours or ours[-1] != grade:
            ours.append(grade)
    return changes


def _with_time(work: Submission, entries: Sequence[GradebookEntry]) -> Submission:
    doubts = dict.fromkeys([*work.doubts, *(doubt for each in entries for doubt in each.doubts)])
    work = replace(work, doubts=tuple(doubts))
    if times := [
        (each.submitted, each.latest or each.submitted) for each in entries if each.submitted
    ]:
        submitted, latest = max(times)
        return replace(work, submitted=submitted, latest=None if latest == submitted else latest)
    return work


def _scaled(row: Row, layout: GradebookLayout, decimal_mark: str) -> str:
    """Return the score as the gradebook's cell takes it: out of that column's maximum."""
    ceiling = Decimal(str(layout.maximum))
    exact = Decimal(str(row.score)) * ceiling / Decimal(str(row.max_score))
    grade = exact.quantize(_CENT, ROUND_HALF_UP)
    if (row.score or 0) <= row.max_score or not layout.takes_more_than_the_maximum:
        # Moodle silently skips a grade that rounding has lifted above the maximum.
        grade = min(grade, ceiling.quantize(_CENT, ROUND_DOWN))
    return str(grade).replace(".", decimal_mark)
