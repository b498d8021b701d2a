"""Submissions that lie in a plain folder, each as a file, a zip or a folder of its own."""

import os
import re
import zipfile
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from convgrader.course.worksheet import SELF_CHECK
from convgrader.errors import UsageError
from convgrader.intake.submission import Location, Submission
from convgrader.reading.documents import CODE_SUFFIX, is_code_file
from convgrader.reading.files import is_clutter
from convgrader.wording import printable

_OTHER_SUFFIXES = r"zip|pdf|html?|docx?|rar|7z|tar|tgz|tar\.gz"
_EXTENSION = re.compile(rf"({CODE_SUFFIX}|\.({_OTHER_SUFFIXES}))$", re.IGNORECASE)

_NOBODYS = re.compile(r"\.git|\.DS_Store|\._.*|__MACOSX|\.ipynb_checkpoints|__pycache__|\..*_cache")
_NOT_ANSWERS = ("conftest.py", "test_selfcheck.py")
_DEEPEST = 50


@dataclass
class Found:
    submissions: list[Submission] = field(default_factory=list)
    passed_over: list[Path] = field(default_factory=list)


@dataclass
class Download:
    """A path that `grade` was given."""

    path: Path
    assignment_id: str
    known_ids: Container[str] = ()  # of the class, for a file's name that has two readings

    @cached_property
    def names(self) -> list[str]:
        """The files in it, if it is a folder or a zip."""
        if self.path.is_dir():
            return sorted(_walk(self.path))
        try:
            with zipfile.ZipFile(self.path) as archive:
                return [n for n in archive.namelist() if not n.endswith("/") and not is_clutter(n)]
        except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError):
            return []

    def locate(self, member: str, name: str) -> Location:
        path = self.path
        return Location(path / member, name) if path.is_dir() else Location(path, name, member)


def plain_files(download: Download) -> Found:
    path, found = download.path, Found()
    if not path.is_dir() or (path.name == download.assignment_id and (path / SELF_CHECK).exists()):
        return Found([one_submission(path)])
    for entry in sorted(path.resolve().iterdir()):
        add_entry(found, entry)
    return found


def add_entry(found: Found, path: Path) -> None:
    if _NOBODYS.fullmatch(path.name):
        return
    if path.is_dir() and not path.is_symlink() and _holds_grades(path):
        found.passed_over.append(path)
    elif path.is_dir() and not (is_clutter(path.name) and (path / "pyvenv.cfg").exists()):
        found.submissions.append(Submission(path.name, (Location(path),)))
    elif _EXTENSION.search(path.name) and path.name not in _NOT_ANSWERS:
        found.submissions.append(Submission(_stem(path), (Location(path),)))
    else:
        found.passed_over.append(path)


def one_submission(path: Path) -> Submission:
    """A file, or a folder that is one student's work as a whole."""
    if not path.exists():
        raise UsageError("no-such-path", path)
    student = path.resolve().name if path.is_dir() else _stem(path)
    return Submission(printable(student), (Location(path.resolve(), path.name),))


def _stem(path: Path) -> str:
    return _EXTENSION.sub("", path.name) if _EXTENSION.search(path.name) else path.stem


def _walk(root: Path) -> Iterator[str]:
    for folder, folders, files in os.walk(root):
        folders[:] = [f for f in folders if not (is_clutter(f) or _holds_grades(Path(folder, f)))]
        inside = Path(folder).relative_to(root)
        if len(inside.parts) >= _DEEPEST:
            folders.clear()
        yield from ((inside / name).as_posix() for name in files if not is_clutter(name))


def _holds_grades(folder: Path) -> bool:
    """It is some run's --out, and holds nobody's work."""
    if not (folder / "run.json").is_file():
        return False
    files = [path.name for path in folder.rglob("*")]
    return "result.json" in files and not any(map(is_code_file, files))
