"""Submissions that lie in a plain folder, each as a file, a zip or a folder of its own."""

import os
import re
import zipfile
from collections import defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import IO

from convgrader.course.set_up import SELF_CHECK_TEST
from convgrader.errors import UsageError
from convgrader.intake.self_checks import holds_a_self_check
from convgrader.intake.submission import Location, Submission
from convgrader.intake.unpack import ARCHIVES, OTHER_ARCHIVES, download_of, names_in
from convgrader.reading.documents import CODE_SUFFIX, is_code_file
from convgrader.reading.files import is_clutter
from convgrader.wording import printable

_OTHER_SUFFIXES = "|".join(map(re.escape, [*ARCHIVES, *OTHER_ARCHIVES]))
_EXTENSION = re.compile(rf"({CODE_SUFFIX}|{_OTHER_SUFFIXES}|\.(pdf|html?|docx?))$", re.IGNORECASE)

_NOBODYS = re.compile(r"\.git|\.DS_Store|\._.*|__MACOSX|\.ipynb_checkpoints|__pycache__|\..*_cache")
_NOT_ANSWERS = ("conftest.py", SELF_CHECK_TEST)
_DEEPEST = 50
_LONGEST_DESCRIPTION = 100_000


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
        """The names of the files in the download, if it is a folder or a zip."""
        return sorted(_walk(self.path)) if self.path.is_dir() else list(self._members)

    @cached_property
    def _members(self) -> dict[str, str]:
        """What Python calls each file of a zip, by its real name."""
        try:
            with zipfile.ZipFile(self.path) as archive:
                names = names_in(archive)
        except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError):
            return {}
        return {n: member for member, n in names.items() if not (n.endswith("/") or is_clutter(n))}

    def text_of(self, member: str) -> str:
        """Return the start of a small file that the LMS wrote."""
        location = self.locate(member, "")
        if location.member is None:
            return "" if location.path.is_symlink() else _start_of(location.path.open("rb"))
        return _start_of(download_of(self.path).open(location.member))

    def locate(self, member: str, name: str) -> Location:
        if self.path.is_dir():
            return Location(self.path / member, name)
        return Location(self.path, name, self._members.get(member, member))


def _start_of(file: IO[bytes]) -> str:
    with file:
        return file.read(_LONGEST_DESCRIPTION).decode(errors="replace")


def plain_files(download: Download) -> Found:
    path, found = download.path, Found()
    if not path.is_dir() or (path.name == download.assignment_id and holds_a_self_check(path)):
        return Found([one_submission(path)])
    for entry in sorted(path.resolve().iterdir()):
        add_entry(found, entry)
    return _with_loose_writings(found)


def _with_loose_writings(found: Found) -> Found:
    """Give a file such as 1001.txt or 1001-answer.pdf to the student whose code lies beside it."""
    with_code, loose = list[Submission](), [path for path in found.passed_over if path.is_file()]
    for each in found.submissions:
        path = each.locations[0].path
        if path.is_dir() or is_code_file(path.name) or _is_packed(path.name):
            with_code.append(each)
        else:
            loose.append(path)
    students, writings = {each.student for each in with_code}, defaultdict(list)
    for path in loose:
        starts = [path.name[: gap.start()] for gap in re.finditer(r"[\W_]", path.name)]
        if owners := [each for each in starts if each in students]:
            writings[owners[-1]].append(Location(path))
    taken = {location.path for own in writings.values() for location in own}
    return Found(
        [
            replace(each, locations=(*each.locations, *writings[each.student]))
            for each in found.submissions
            if each.locations[0].path not in taken
        ],
        [path for path in found.passed_over if path not in taken],
    )


def _is_packed(name: str) -> bool:
    return name.lower().endswith(ARCHIVES + OTHER_ARCHIVES)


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
    """Return a file, or a whole folder, as one student's submission."""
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
    """Return True if the folder is some run's --out, and holds nobody's work."""
    if not (folder / "run.json").is_file():
        return False
    files = [path.name for path in folder.rglob("*")]
    return "result.json" in files and not any(map(is_code_file, files))
