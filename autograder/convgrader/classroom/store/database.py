"""`records.db`: the facts, the work itself, and what each piece of work earned."""

import sqlite3
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pydantic import TypeAdapter

from convgrader.classroom.migrations.store import upgrade_from_format_1
from convgrader.classroom.store.facts import Attempt, ClassTerms, Facts, GivenMark, MarkFile
from convgrader.classroom.store.lock import locked
from convgrader.course.assignment import Assignment
from convgrader.errors import UsageError
from convgrader.files import digest_of
from convgrader.intake.work import Work, WorkFile
from convgrader.reading.files import PassedOver
from convgrader.result import Earned

DATABASE, FORMAT = "records.db", 2
_SCHEMA = """
CREATE TABLE work (id TEXT PRIMARY KEY, digest TEXT NOT NULL, problems TEXT NOT NULL, fault TEXT);
CREATE TABLE file (
    work TEXT NOT NULL, number INTEGER, name BLOB, role TEXT, size INTEGER, content BLOB,
    PRIMARY KEY (work, number)
);
CREATE TABLE earned (
    work TEXT NOT NULL, rubric TEXT NOT NULL, grader TEXT, is_fault INTEGER, record BLOB,
    PRIMARY KEY (work, rubric)
);
CREATE TABLE attempt (id INTEGER PRIMARY KEY, record TEXT NOT NULL);
CREATE TABLE mark (id INTEGER PRIMARY KEY, record TEXT NOT NULL);
CREATE TABLE mark_file (id INTEGER PRIMARY KEY, record TEXT NOT NULL);
CREATE TABLE setting (name TEXT PRIMARY KEY, record TEXT NOT NULL);
CREATE TABLE revision (id TEXT PRIMARY KEY)
"""
_QUICKEST = 1  # level of compression

Stored = TypeVar("Stored")
_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


class PackedEarned(NamedTuple):
    """An Earned as it is stored. Workers pack and unpack it, so that the run need not."""

    rubric: str
    grader: str
    is_fault: bool
    record: bytes

    @classmethod
    def of(cls, earned: Earned, rubric: str) -> "PackedEarned":
        record = zlib.compress(earned.model_dump_json(exclude_defaults=True).encode(), _QUICKEST)
        return cls(rubric, earned.fingerprint, bool(earned.fault), record)

    def unpacked(self) -> Earned:
        return Earned.model_validate_json(zlib.decompress(self.record))


@contextmanager
def open_store(
    path: Path, assignment: Assignment, tell: Callable[[str], None]
) -> Iterator["Store"]:
    """Wait until no other run has it. Whatever is not committed is dropped at the end."""
    with locked(path, tell) as connection:
        yield Store(path, connection, assignment)


class Store:
    def __init__(self, path: Path, connection: sqlite3.Connection, assignment: Assignment) -> None:
        self.path, self._db = path, connection
        [[version]] = connection.execute("PRAGMA user_version")
        self.is_new = not version
        if self.is_new:
            for statement in _SCHEMA.split(";"):
                connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {FORMAT}")
        elif version > FORMAT:
            raise UsageError("store.newer", path)
        elif version == 1:
            upgrade_from_format_1(connection)
        self._news = list[str]()
        subject = {"course": assignment.course.id, "assignment": assignment.id}
        require_subject(self.setting("subject", dict[str, str]) or subject, path, assignment)
        self.set("subject", subject)
        self.facts = Facts(
            self._records("attempt", Attempt),
            self._records("mark", GivenMark),
            self._records("mark_file", MarkFile),
            self.setting("terms", ClassTerms) or ClassTerms(),
        )
        self._saved = self.facts.copy()

    def _records(self, table: str, kind: type[Stored]) -> dict[int, Stored]:
        rows = self._db.execute(f"SELECT id, record FROM {table} ORDER BY id")
        return {number: _adapter(kind).validate_json(record) for number, record in rows}

    def setting(self, name: str, kind: type[Stored]) -> Stored | None:
        row = self._db.execute("SELECT record FROM setting WHERE name = ?", [name]).fetchone()
        return _adapter(kind).validate_json(row[0]) if row else None

    def set(self, name: str, value: object, is_news: bool = True) -> None:
        """Store a setting. With `is_news=False` it makes no new revision.

        That is for a setting that only describes the exports.
        """
        record = _as_json(value)
        known = "SELECT 1 FROM setting WHERE name = ? AND record = ?"
        if not self._db.execute(known, [name, record]).fetchone():
            self._db.execute("REPLACE INTO setting VALUES (?, ?)", [name, record])
            if is_news:
                self._news.append(record)

    def commit(self) -> None:
        """Store all that has changed in `facts`, and all else that was added, or none of it."""
        facts, saved = self.facts, self._saved
        self._save("attempt", facts.attempts, saved.attempts)
        self._save("mark", facts.marks, saved.marks)
        self._save("mark_file", facts.mark_files, saved.mark_files)
        if facts.terms != saved.terms:
            self.set("terms", facts.terms)
        if self._news:
            revision = digest_of("\n".join([self.revision, *self._news]).encode())[:16]
            self._db.execute("INSERT INTO revision VALUES (?)", [revision])
        self._db.execute("COMMIT")
        self._db.execute("BEGIN")
        self._saved, self._news = facts.copy(), []

    def _save(self, table: str, now: Mapping[int, object], saved: Mapping[int, object]) -> None:
        for number, fact in now.items():
            if fact is not saved.get(number) and fact != saved.get(number):
                self._news.append(record := _as_json(fact))
                self._db.execute(f"REPLACE INTO {table} VALUES (?, ?)", [number, record])

    @property
    def revision(self) -> str:
        """Names the present state of the facts. Exports carry it, to show an older copy up."""
        row = self._db.execute("SELECT id FROM revision ORDER BY rowid DESC").fetchone()
        return row[0] if row else ""

    def has_been_at(self, revision: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM revision WHERE id = ?", [revision]).fetchone())

    def has_work(self, work_id: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM work WHERE id = ?", [work_id]).fetchone())

    def add_work(self, work: Work) -> None:
        if self.has_work(work.id):
            return
        problems = _adapter(tuple[PassedOver, ...]).dump_json(work.problems).decode()
        row = [work.id, work.digest, problems, work.fault]
        self._db.execute("INSERT INTO work VALUES (?, ?, ?, ?)", row)
        for number, file in enumerate(work.files):
            content = None if file.content is None else zlib.compress(file.content, _QUICKEST)
            name = file.name.encode(errors="surrogatepass")
            values = work.id, number, name, file.role, file.size, content
            self._db.execute("INSERT INTO file VALUES (?, ?, ?, ?, ?, ?)", values)

    def work(self, work_id: str, only_writings: bool = False) -> Work | None:
        """Return None for work that an earlier release graded, and did not keep."""
        query = "SELECT digest, problems, fault FROM work WHERE id = ?"
        if not (row := self._db.execute(query, [work_id]).fetchone()):
            return None
        query = "SELECT name, role, size, content FROM file WHERE work = ? AND role LIKE ?"
        rows = self._db.execute(
            f"{query} ORDER BY number", [work_id, "writing" if only_writings else "%"]
        )
        files = [
            WorkFile(
                name.decode(errors="surrogatepass"), role, size, data and zlib.decompress(data)
            )
            for name, role, size, data in rows
        ]
        problems = _adapter(tuple[PassedOver, ...]).validate_json(row[1])
        return Work(row[0], tuple(files), problems, row[2])

    def add_earned(self, work_id: str, earned: PackedEarned) -> None:
        self._db.execute("REPLACE INTO earned VALUES (?, ?, ?, ?, ?)", [work_id, *earned])

    def earned(self, work_id: str, rubric: str) -> PackedEarned | None:
        """Return what the work earned by this rubric, or else by the last one that graded it."""
        query = "SELECT rubric, grader, is_fault, record FROM earned WHERE work = ?"
        order = "ORDER BY rubric = ? DESC, rowid DESC"
        row = self._db.execute(f"{query} {order}", [work_id, rubric]).fetchone()
        return PackedEarned(*row) if row else None

    def forget_facts(self) -> None:
        """Empty it of the class, once another store has taken that over."""
        for table in ("work", "file", "earned", "attempt", "mark", "mark_file"):
            self._db.execute(f"DELETE FROM {table}")
        self._db.execute("DELETE FROM setting WHERE name = 'terms'")
        self.facts, self._saved = Facts(), Facts()


def require_subject(subject: Mapping[str, str], file: Path, assignment: Assignment) -> None:
    """Raise UsageError if the file is about another assignment's or another course's grades."""
    if subject["assignment"] != assignment.id:
        raise UsageError("out.other-assignment", file.parent, subject["assignment"])
    if subject["course"] != assignment.course.id:
        raise UsageError("out.other-course", file.parent, subject["course"], assignment.course.id)


def _as_json(value: object) -> str:
    return _adapter(type(value)).dump_json(value, exclude_defaults=True).decode()
