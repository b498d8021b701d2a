"""A results folder of format 1: `run.json`, `marks.json` and each `result.json`, as facts."""

import shutil
from collections import Counter, defaultdict
from dataclasses import replace
from datetime import datetime
from pathlib import Path, PureWindowsPath
from typing import Literal, TypeVar

from pydantic import BaseModel, ValidationError

from convgrader.classroom.class_files import GRADES, REPORT, WRITTEN
from convgrader.classroom.deadlines import Deadlines, parse_extension
from convgrader.classroom.groups.naming import GROUP_ID
from convgrader.classroom.marking.entries import digest_of_row
from convgrader.classroom.marking.versions import mark_digest
from convgrader.classroom.migrations.digests import REPLACED_RUN, earlier_versions
from convgrader.classroom.migrations.results import ResultImporter, submission_of
from convgrader.classroom.output import FOLDERS, Listed
from convgrader.classroom.stamp import STAMP, Stamp
from convgrader.classroom.store.database import Store, require_subject
from convgrader.classroom.store.facts import Attempt, ClassTerms
from convgrader.classroom.student_folder import read_result
from convgrader.classroom.uploaded import UPLOADED, Uploaded
from convgrader.course.assignment import Assignment
from convgrader.errors import UsageError
from convgrader.files import digest_of, move_aside, short_digest
from convgrader.intake.submission import Submission
from convgrader.marks import Mark
from convgrader.result import Lateness, Result, raw_total
from convgrader.wording import say

IN_NBGRADER_TOO = "nbgrader"
"""The source of a mark that was as in nbgrader's gradebook, which has the last word on it."""

_LEDGER, _MIGRATED = "marks.json", "format 1 files"
_SIGNS = {GRADES: b"student,score,max_score,name,raw_score,", REPORT: b"<title>Class report: "}

Old = TypeVar("Old", bound=BaseModel)


class _OldListed(BaseModel):
    student: str
    score: float | None = None
    version: str = ""
    group: str = ""
    sender: str = ""
    latest: datetime | None = None  # the last time of submission that any of its work had
    holder: str = ""  # under which marks.json has its group's marks
    came_apart: bool = False  # so the file calls it: the work is from no LMS's download
    superseded: list[tuple[str, str]] = []  # digests of the place and the content of earlier work


class _OldDeadlines(BaseModel):
    due: str | None = None
    penalty: str | None = None
    extensions: dict[str, str] = {}


class _OldRun(BaseModel):
    format: Literal[1]
    course: str
    assignment: str
    folders: dict[str, _OldListed] = {}
    written: dict[str, list[str]] | None = None
    entered: dict[str, dict[str, list[float]]] = {}
    exports: dict[str, str] = {}
    deadlines: _OldDeadlines | None = None
    groups: dict[str, str] = {}


class _OldSource(BaseModel):
    said: list[str] = []
    led_to: str = ""
    named: list[str] = []


class _OldItem(BaseModel):
    mark: Mark | None = None
    place: str = ""
    earlier: list[Mark] = []
    sources: dict[str, _OldSource] = {}


class _OldMarked(BaseModel):
    student: str
    items: dict[str, _OldItem] = {}


class _OldLedger(BaseModel):
    format: Literal[1] = 1
    folders: dict[str, _OldMarked] = {}


def migrate_folder(folder: Path, store: Store, assignment: Assignment) -> None:
    """Fill a new store from the folder's files of format 1, if it has those. No file changes."""
    stamp, ledger = folder / STAMP, folder / _LEDGER
    if store.is_new and stamp.exists() and not _is_a_stamp(stamp):
        run = _read(stamp, _OldRun, "out.damaged")
        require_subject({"course": run.course, "assignment": run.assignment}, stamp, assignment)
        marks = _read(ledger, _OldLedger, "marks.damaged") if ledger.exists() else _OldLedger()
        _FolderImporter(folder, store, assignment, run, marks).add_all()
    elif ledger.is_file():
        migrated = store.setting(_MIGRATED, dict[str, str]) or {}
        if migrated.get(_LEDGER) != digest_of(ledger.read_bytes()):
            raise UsageError("marks.from-earlier", ledger)


def retire_old_files(folder: Path, store: Store) -> None:
    """Rename the files of format 1 that the store was filled from. Commit the store first."""
    for name, digest in (store.setting(_MIGRATED, dict[str, str]) or {}).items():
        file = folder / name
        if file.is_file() and digest_of(file.read_bytes()) == digest:
            if name in (STAMP, _LEDGER):
                shutil.move(file, file.with_stem(f"{file.stem}-format-1"))
            else:
                move_aside(file)
                store.set(_MIGRATED, (store.setting(_MIGRATED, dict[str, str]) or {}) | {name: ""})


def _is_a_stamp(file: Path) -> bool:
    try:
        return bool(Stamp.model_validate_json(file.read_bytes()))
    except ValidationError:
        return False


def _read(file: Path, kind: type[Old], error: str) -> Old:
    try:
        return kind.model_validate_json(file.read_bytes())
    except (OSError, ValidationError):
        raise UsageError(error, file) from None


class _FolderImporter:
    def __init__(
        self, folder: Path, store: Store, assignment: Assignment, run: _OldRun, ledger: _OldLedger
    ) -> None:
        self._folder, self._store, self._run, self._ledger = folder, store, run, ledger.folders
        self._importer = ResultImporter(store, assignment, earlier_versions(assignment))
        self._names: dict[str, str] = {}
        self._charged: dict[str, Lateness] = {}
        self._unclaimed = set(self._ledger)

    def add_all(self) -> None:
        teams = defaultdict(list)
        for name, entry in self._run.folders.items():
            teams[entry.group, "" if entry.group else name].append(name)
        for folders in teams.values():
            self._add_work(folders)
        for holder in sorted(self._unclaimed):
            self._add_marks_that_were_set_aside(holder)
        self._add_what_files_said()
        self._add_terms()
        self._add_exports()

    def _add_work(self, folders: list[str]) -> None:
        """Add the attempt that counted for a student or a group, with its marks."""
        entries = {name: self._run.folders[name] for name in folders}
        results = {name: self._result(name) for name in folders}
        main = max(
            folders, key=lambda n: (bool(results[n]), entries[n].student == entries[n].sender)
        )
        entry, result = entries[main], results[main]
        holder = entry.holder or main
        items = self._items(holder, entry, result)
        if not (result or (entry.version and (self._folder / main).exists())):
            return  # its folder was deleted, which took the student off the list
        self._unclaimed.discard(holder)
        submission = (
            submission_of(result) if result else Submission(entry.sender or entry.student, ())
        )
        for name, own in results.items():
            if own and entry.group:
                self._names[own.student] = own.name
                if name != main and own.sender.isdigit() and (own.lms_prefix or own.lms_files):
                    self._add_unused(submission_of(own.model_copy(update={"sender": ""})))
        follows = []
        if entry.came_apart and submission.platform:
            # Its address was that of the LMS's work, which it replaced.
            follows.append(self._add_unused(replace(submission, submitted=entry.latest)).id)
            time = submission.submitted
            submission = Submission(submission.student, (), submitted=time, flags=submission.flags)
        for _, digest in entry.superseded:
            replaced = Submission(
                submission.student, (), submitted=entry.latest if follows else None
            )
            follows.append(
                self._add_unused(
                    replace(replaced, may_be_a_groups=submission.may_be_a_groups), digest
                ).id
            )
        is_typed = result is not None and result.raw_score not in (
            None,
            raw_total(result.exercises),
        )
        attempt = self._importer.add_attempt(
            submission, result, "" if is_typed else entry.version, tuple(follows)
        )
        self._add_marks(attempt, items, bool(entry.group))
        if result and result.late and result.late.penalty:
            self._charged[entry.student] = result.late

    def _result(self, folder: str) -> Result | None:
        result = read_result(self._folder / folder)
        return result if result and result.student == self._run.folders[folder].student else None

    def _items(self, holder: str, entry: _OldListed, result: Result | None) -> dict[str, _OldItem]:
        """Return the marked items from marks.json or, if that lacks the holder, from the result."""
        if own := self._ledger.get(holder):
            return own.items if entry.group or own.student == entry.student else {}
        return {
            item: _OldItem(mark=mark) for item, mark in (result.marks if result else {}).items()
        }

    def _add_unused(self, submission: Submission, digest: str = "") -> Attempt:
        """Add an attempt that does not count until its files come again, which `digest` tells."""
        return self._store.facts.add_attempt(
            run=REPLACED_RUN,
            submission=submission,
            work="",
            digest=digest,
            is_removed=True,
            earlier_digests={"": digest} if digest else None,
        )

    def _add_marks(self, attempt: Attempt, items: dict[str, _OldItem], is_a_groups: bool) -> None:
        for name, item in items.items():
            synced = [
                each.led_to for key, each in item.sources.items() if key.startswith("nbgrader ")
            ]
            files = [
                path for path in item.sources if item.sources[path].led_to == mark_digest(item.mark)
            ]
            if mark_digest(item.mark) in synced:
                source = IN_NBGRADER_TOO
            else:
                source = short_digest(files[-1] if files else "")
            replaces = synced[-1] if synced else ""
            place = item.place or say("marks.from-results")
            for mark in [*item.earlier, item.mark or Mark(points=None)]:
                origin = {"replaces": replaces, "source": source, "place": place}
                self._importer.add_mark(attempt, name, mark, is_a_groups, **origin)

    def _add_marks_that_were_set_aside(self, holder: str) -> None:
        """Add marks whose work is no longer listed, on an attempt that does not count."""
        # The marks count again if the work that they were given on does.
        marked = self._ledger[holder]
        bases = [each.mark.basis for each in marked.items.values() if each.mark and each.mark.basis]
        student = marked.student.removeprefix(GROUP_ID)
        attempt = self._add_unused(Submission(student, ()), bases[0].files if bases else "")
        self._add_marks(attempt, marked.items, is_a_groups=True)

    def _add_what_files_said(self) -> None:
        rows: dict[str, dict[tuple[str, str, str], None]] = defaultdict(dict)
        students = {folder: entry.student for folder, entry in self._run.folders.items()}
        for holder, marked in self._ledger.items():
            team = [e for e in self._run.folders.values() if e.group and e.holder == holder]
            everyone = {marked.student, *(e.student for e in team), *(e.group for e in team)}
            for name, item in marked.items.items():
                for mark in item.earlier:
                    said = digest_of_row(mark.model_copy(update={"basis": None}), "")
                    rows[""] |= dict.fromkeys((each, name, said) for each in sorted(everyone))
                for path, source in item.sources.items():
                    named = {students.get(each, each) for each in source.named} | everyone
                    rows[path] |= dict.fromkeys(
                        (n, name, s) for n in sorted(named) for s in source.said
                    )
        for path, said_there in rows.items():
            self._store.facts.add_mark_file(
                source=short_digest(path), name=PureWindowsPath(path).name, rows=tuple(said_there)
            )

    def _add_terms(self) -> None:
        if typed := self._run.deadlines:
            extensions = {
                student: parse_extension(text) for student, text in typed.extensions.items()
            }
            deadlines = Deadlines(extensions=extensions).updated(typed.due, typed.penalty, None)
        else:
            deadlines = Deadlines(charged=self._charged)  # the first release kept no deadline
        senders = [entry.sender for entry in self._run.folders.values()]
        self._store.facts.terms = ClassTerms(
            deadlines=deadlines,
            groups=self._run.groups,
            names=self._names,
            ids_are_groups=any(each.startswith(GROUP_ID) for each in senders),
        )

    def _add_exports(self) -> None:
        listed, counts = {}, Counter[str]()
        for folder, entry in self._run.folders.items():
            counts[entry.student] += 1
            listed[folder] = Listed(entry.student, counts[entry.student], entry.score)
        self._store.set(FOLDERS, listed)
        uploaded = {
            c: Uploaded(e, self._run.exports.get(c, "")) for c, e in self._run.entered.items()
        }
        self._store.set(UPLOADED, uploaded)
        # A hash after a question mark was of a file that may have been edited before it was listed.
        written = (
            self._run.written if self._run.written is not None else self._recognise_written_files()
        )
        self._store.set(
            WRITTEN, {name: [h.lstrip("?") for h in own] for name, own in written.items()}
        )
        retired = {
            name: own[-1][1:] for name, own in written.items() if own and own[-1].startswith("?")
        }
        for file in filter(Path.is_file, [self._folder / STAMP, self._folder / _LEDGER]):
            retired[file.name] = digest_of(file.read_bytes())
        self._store.set(_MIGRATED, retired)

    def _recognise_written_files(self) -> dict[str, list[str]]:
        """Return the hashes of the class's files that look like ours, by name."""
        # The first release kept no list of the files that it wrote.
        folder, found = self._folder, {}
        for path in filter(
            Path.is_file, [folder / GRADES, folder / REPORT, *folder.glob("upload/*")]
        ):
            name, content = path.relative_to(folder).as_posix(), path.read_bytes()
            if _SIGNS.get(name, b"") in content[:2000]:
                found[name] = [f"?{digest_of(content)}"]
        return found
