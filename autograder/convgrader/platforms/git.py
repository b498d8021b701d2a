"""Git repositories on a roster. Each is fetched as a zip, so nothing in it can act."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from convgrader.classroom.folder_names import FolderNames
from convgrader.classroom.tables import STUDENT_HEADINGS, find_table, header_with
from convgrader.errors import UsageError, WordedError
from convgrader.files import claim_folder, write_atomically
from convgrader.intake.folders import Download, Found
from convgrader.intake.submission import Location, Submission
from convgrader.platforms.interface import Platform
from convgrader.wording import say

INDEX = ".convgrader-checkouts.json"
_REPOSITORY = ("repository", "repo", "repository url", "url")
_SECONDS = 120
_AT_ONCE = 4
_GIT_SETTINGS = {"GIT_TERMINAL_PROMPT": "0", "GIT_ALLOW_PROTOCOL": "file:git:http:https:ssh"}


class Checkout(BaseModel):
    student: str
    file: str = Field(pattern=r"^[^/\\]+\.zip$")
    commit: str = ""
    problem: str = ""  # why it could not be fetched


class Checkouts(BaseModel):
    format: Literal[1] = 1
    students: list[Checkout]


class Git(Platform):
    name = "git"

    def recognise(self, download: Download) -> Found | None:
        if not (index := download.path / INDEX).is_file():
            return None
        try:
            students = Checkouts.model_validate_json(index.read_bytes()).students
        except ValidationError:
            raise UsageError("checkouts-damaged", index) from None
        found = Found()
        for each in students:
            archive = (Location(download.path / each.file),)
            found.submissions += [
                Submission(each.student, archive, commit=each.commit, problem=each.problem)
            ]
        return found


PLATFORM = Git()


def read_roster(path: Path) -> dict[str, str]:
    """Each student's repository. A relative path starts at the roster's folder."""
    if not (table := find_table(path, header_with(STUDENT_HEADINGS, _REPOSITORY))):
        raise UsageError("roster.no-header", path)
    columns = [table.column(*names) or 0 for names in (STUDENT_HEADINGS, _REPOSITORY)]
    roster: dict[str, str] = {}
    for record in table.records:
        student, address = (record.cells[column].strip() for column in columns)
        if not student:
            raise table.error(say("roster.no-student"), record)
        if address and ":" not in address:
            address = str(path.resolve().parent / address)
        if roster.setdefault(student, address) != address:
            raise table.error(say("roster.twice", student), record)
    if not roster:
        raise UsageError("roster.empty", path)
    return roster


def check_out(roster_file: Path, folder: Path, ref: str | None) -> Iterator[Checkout]:
    roster, names = read_roster(roster_file), FolderNames()
    if not (folder / INDEX).is_file():
        claim_folder(folder)
        folder.chmod(0o700)
    students = [
        Checkout(student=each, file=f"{names.new(each)}.zip", problem=say("git.interrupted"))
        for each in roster
    ]

    def save() -> None:
        write_atomically(folder / INDEX, Checkouts(students=students).model_dump_json(indent=1))

    def fetch(each: Checkout) -> Checkout:
        try:
            each.commit = _archive(roster[each.student], ref, folder.resolve() / each.file)
            each.problem = ""
        except _NotFetched as error:
            each.problem = str(error)
        return each

    save()
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        yield from pool.map(fetch, students)
    save()
    if all(each.problem for each in students):
        raise UsageError("nothing-fetched")


class _NotFetched(WordedError):
    pass


def _archive(address: str, ref: str | None, target: Path) -> str:
    """Write the files at `ref` to the zip `target`, and give the commit."""
    if not address:
        raise _NotFetched("git.no-address")
    with tempfile.TemporaryDirectory(prefix="convgrader-") as store:
        _git(store, "init", "--bare")
        # A student's .gitattributes must not decide what is graded.
        Path(store, "info").mkdir(exist_ok=True)
        Path(store, "info", "attributes").write_text("* -export-ignore -export-subst -filter\n")
        _git(store, "fetch", "--depth=1", "--no-tags", "--", address, ref or "HEAD")
        commit = _git(store, "rev-parse", "FETCH_HEAD^{commit}")
        _git(store, "archive", "--format=zip", f"--output={target}", commit)
    return commit


def _git(store: str, *arguments: str) -> str:
    try:
        done = subprocess.run(
            ["git", f"--git-dir={store}", *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_SECONDS,
            env=os.environ | _GIT_SETTINGS,
        )
    except subprocess.TimeoutExpired:
        raise _NotFetched("git.slow", _SECONDS) from None
    if done.returncode:
        causes = [line for line in done.stderr.splitlines() if line.startswith("fatal: ")]
        raise _NotFetched(
            "about", "git", [*causes, done.stderr][0].removeprefix("fatal: ").strip()[:300]
        )
    return done.stdout.strip()
