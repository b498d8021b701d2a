"""Fetching the repositories on a roster. Nothing is checked out, so nothing in them can act."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from convgrader.classroom.folders import FolderNames
from convgrader.classroom.tables import STUDENT_HEADINGS, header_with, read_table
from convgrader.errors import UsageError
from convgrader.files import claim_folder, write_atomically
from convgrader.intake.checkouts import INDEX, Checkout, Checkouts

_REPOSITORY = ("repository", "repo", "repository url", "url")
_SECONDS = 120
_AT_ONCE = 4
_GIT_SETTINGS = {"GIT_TERMINAL_PROMPT": "0", "GIT_ALLOW_PROTOCOL": "file:git:http:https:ssh"}


def read_roster(path: Path) -> dict[str, str]:
    """Each student's repository. A relative path starts at the roster's folder."""
    table = read_table(
        path, header_with(STUDENT_HEADINGS, _REPOSITORY), "the columns student and repository"
    )
    columns = [table.column(*names) or 0 for names in (STUDENT_HEADINGS, _REPOSITORY)]
    roster: dict[str, str] = {}
    for record in table.records:
        student, address = (record.cells[column].strip() for column in columns)
        if not student:
            raise table.error("has a repository but no student", record)
        if address and ":" not in address:
            address = str(path.resolve().parent / address)
        if roster.setdefault(student, address) != address:
            raise table.error(f"{student!r} already has another repository", record)
    if not roster:
        raise UsageError(f"{path}: lists no student")
    return roster


def check_out(roster_file: Path, folder: Path, ref: str | None) -> Iterator[Checkout]:
    roster, names = read_roster(roster_file), FolderNames()
    if not (folder / INDEX).is_file():
        claim_folder(folder)
        folder.chmod(0o700)
    students = [
        Checkout(
            student=each, file=f"{names.new(each)}.zip", problem="the checkout was interrupted"
        )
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
        raise UsageError("no repository could be fetched; check the branch or tag, and the token")


class _NotFetched(Exception):
    pass


def _archive(address: str, ref: str | None, target: Path) -> str:
    """Write the files at `ref` to the zip `target`, and give the commit."""
    if not address:
        raise _NotFetched("the roster names no repository")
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
        raise _NotFetched(f"git took more than {_SECONDS} seconds") from None
    if done.returncode:
        causes = [line for line in done.stderr.splitlines() if line.startswith("fatal: ")]
        raise _NotFetched([*causes, done.stderr][0].removeprefix("fatal: ").strip()[:300])
    return done.stdout.strip()
