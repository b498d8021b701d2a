"""The student's own folder, read and run as grading would."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from ..reading.documents import Document, is_notebook_file
from ..reading.files import Entry, Files, Problem, collect, entry_on_disk, walk_folder, words_in
from ..reading.program import ProgramReader
from ..running.attempts import best_attempt
from ..running.processes import Spawned, child_settings, python_folders
from ..running.session import Session
from ..running.supervisor import Supervisor
from ..running.verdict import Verdict, verdict_on
from .frozen import public_suite, rules


@cache
def _reader() -> ProgramReader:
    # Elsewhere a child's processor time cannot be asked for, so the clock stands in for it.
    wall = rules().wall_seconds if sys.platform == "linux" else rules().cpu_seconds
    return ProgramReader(replace(rules(), wall_seconds=wall))


def _walk(
    folder: Path, wants: Callable[[str], bool], enters: Callable[[str], bool]
) -> Iterator[Entry | Problem]:
    for found in walk_folder(folder, enters):
        if not isinstance(found, Problem) and wants(found[0]):
            yield entry_on_disk(*found)


def files_in(folder: Path) -> Files:
    """What grading would take if the whole folder were handed in."""
    return collect(partial(_walk, folder, lambda name: True, lambda name: True), rules())


def files_with(document: Document, folder: Path) -> Files:
    """`document`, and what it names in `folder`, which may be a whole home folder or drive."""
    words = words_in(document.code)

    def wants(name: str) -> bool:
        if is_notebook_file(name):
            return words_in(Path(name).stem) <= words and "%run" in document.code
        return name != document.name

    walk = partial(_walk, folder, wants, lambda name: words_in(name) <= words)
    return collect(walk, rules(), document)


@contextmanager
def session_on(files: Files, only_last_check: bool = False) -> Iterator[Session]:
    """Raises Unreadable, or GraderError where no child process can be had."""
    reader = _reader()
    settings = child_settings(reader.rules, python_folders()) | {"imitate_sandbox": True}
    with closing(Supervisor(partial(Spawned, settings), reader.rules)) as supervisor:
        yield Session(supervisor, reader, files, only_last_check)


def try_exercise(session: Session, name: str) -> Verdict:
    suite = public_suite(name)
    attempt = best_attempt(session, suite)
    verdict = verdict_on(session, suite, attempt)
    used = attempt.run.plan.names_used
    earlier = " and ".join(each for each in session.rules.may_call[name] if each in used)
    if earlier and verdict.result.status in ("wrong", "crashed", "out-of-time"):
        verdict.result.notes.append(
            f"{name} calls your {earlier}, so check that first. If the only fault lies in your "
            f"attempt at that, grading charges it once and {name} keeps its points."
        )
    return verdict
