"""From the paths on the command line to one Submission for each student."""

import os
import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

from convgrader.course.worksheet import SELF_CHECK
from convgrader.errors import UsageError
from convgrader.intake.checkouts import INDEX, read_checkouts
from convgrader.intake.lms import read_download
from convgrader.intake.submission import Part, Submission
from convgrader.kit.document import printable
from convgrader.reading.documents import CODE_SUFFIX, is_code_file
from convgrader.reading.files import is_clutter

_EXTENSION = re.compile(
    rf"({CODE_SUFFIX}|\.(zip|pdf|html?|docx?|rar|7z|tar|tgz|tar\.gz))$",
    re.IGNORECASE,
)

_NOBODYS = re.compile(r"\.git|\.DS_Store|\._.*|__MACOSX|\.ipynb_checkpoints|__pycache__|\..*_cache")
_NOT_ANSWERS = ("conftest.py", "test_selfcheck.py")
_DEEPEST = 50


@dataclass
class Found:
    submissions: list[Submission] = field(default_factory=list)
    passed_over: list[Path] = field(default_factory=list)


def discover(paths: Sequence[Path], assignment_id: str) -> Found:
    found = Found()
    for path in dict.fromkeys(Path(os.path.abspath(path)) for path in paths):
        if (path / INDEX).is_file():
            found.submissions += read_checkouts(path)
        elif (path / "run.json").is_file() and (path / "grades.csv").is_file():
            raise UsageError(
                f"{path} is the --out of an earlier run; move the submissions out of it"
            )
        elif download := read_download(path, _names_in(path)):
            found.submissions += download
        elif path.is_dir() and not (path.name == assignment_id and (path / SELF_CHECK).exists()):
            _add_folder(found, path.resolve(), assignment_id)
        else:
            found.submissions.append(one_submission(path))
    if not found.submissions:
        raise UsageError(f"{paths[0]}: holds no notebook, .py file, zip or folder to grade")
    found.submissions = [
        replace(each, student=printable(each.student), name=printable(each.name))
        for each in found.submissions
    ]
    return found


def one_submission(path: Path) -> Submission:
    """A file, or a folder that is one student's work as a whole."""
    if not path.exists():
        raise UsageError(f"{path}: no such file or folder")
    student = path.resolve().name if path.is_dir() else _stem(path)
    return Submission(printable(student), (Part(path.resolve(), path.name),))


def _stem(path: Path) -> str:
    return _EXTENSION.sub("", path.name) if _EXTENSION.search(path.name) else path.stem


def _names_in(path: Path) -> list[str]:
    """The files in a folder or zip, by which an LMS download is recognised."""
    if path.is_dir():
        return sorted(_walk(path))
    try:
        with zipfile.ZipFile(path) as archive:
            return [n for n in archive.namelist() if not n.endswith("/") and not is_clutter(n)]
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError):
        return []


def _walk(root: Path) -> Iterator[str]:
    for folder, folders, files in os.walk(root):
        folders[:] = [
            f for f in folders if not is_clutter(f) and not _holds_grades(Path(folder, f))
        ]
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


def _add_folder(found: Found, folder: Path, assignment_id: str) -> None:
    collected = folder.name == "submitted"
    for path in sorted(folder.iterdir()):
        is_folder = path.is_dir() and not path.is_symlink()
        if _NOBODYS.fullmatch(path.name):
            continue
        work, stamp = path / assignment_id, path / assignment_id / "timestamp.txt"
        if is_folder and work.is_dir() and (collected or stamp.is_file()):
            found.submissions.append(collected_submission(path.name, work))
        elif is_folder and _holds_grades(path):
            found.passed_over.append(path)
        elif is_folder and collected and any(path.glob("*/timestamp.txt")):
            found.passed_over.append(path)  # nbgrader collected other assignments only
        elif path.is_dir() and not (is_clutter(path.name) and (path / "pyvenv.cfg").exists()):
            found.submissions.append(Submission(path.name, (Part(path),)))
        elif _EXTENSION.search(path.name) and path.name not in _NOT_ANSWERS:
            found.submissions.append(Submission(_stem(path), (Part(path),)))
        else:
            found.passed_over.append(path)


def collected_submission(student: str, folder: Path) -> Submission:
    """A folder in nbgrader's `submitted/` tree, with the time that the exchange recorded."""
    stamp, parts = folder / "timestamp.txt", (Part(folder, is_collected=True),)
    if stamp.is_symlink() or not stamp.is_file():
        return Submission(student, parts)
    with stamp.open(errors="replace") as file:
        text = file.read(100).strip()
    try:
        time = datetime.fromisoformat(text.removesuffix("UTC").strip())
    except ValueError:
        return Submission(student, parts, flags=("Its timestamp.txt is unreadable.",))
    return Submission(student, parts, submitted=time.replace(tzinfo=time.tzinfo or UTC))
