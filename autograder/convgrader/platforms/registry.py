"""Finding the platforms, and the one that a download or a gradebook comes from."""

import os
import pkgutil
import sys
import zipfile
from collections.abc import Container, Sequence
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path

from convgrader.classroom.people.person import Person
from convgrader.classroom.people.roster import read_participants
from convgrader.course.assignment import Assignment
from convgrader.errors import UsageError
from convgrader.files import digest_of_path
from convgrader.intake.folders import Download, Found, plain_files
from convgrader.platforms.interface import Gradebook, Platform, Register
from convgrader.wording import printable, say


@cache
def all_platforms() -> list[Platform]:
    """Return the `PLATFORM` of each module in this package that sets one."""
    names = [each.name for each in pkgutil.iter_modules(sys.modules[__package__].__path__)]
    modules = [import_module(f"{__package__}.{name}") for name in names]
    return [module.PLATFORM for module in modules if hasattr(module, "PLATFORM")]


def discover(paths: Sequence[Path], assignment_id: str, known_ids: Container[str] = ()) -> Found:
    """Return the submissions that the paths on the command line hold."""
    found, ranked = Found(), sorted(all_platforms(), key=lambda each: each.rank)
    for path in dict.fromkeys(Path(os.path.abspath(path)) for path in paths):
        if (path / "run.json").is_file() and (path / "grades.csv").is_file():
            raise UsageError("path-is-out", path)
        download = Download(path, assignment_id, known_ids)
        recognised = (platform.recognise(download) for platform in ranked)
        more = next(filter(None, recognised), None) or plain_files(download)
        found.passed_over += more.passed_over
        source, is_alone = source_of(path), len(paths) == 1 and len(more.submissions) == 1
        found.submissions += [
            replace(
                each,
                student=printable(each.student),
                name=printable(each.name),
                source=source,
                is_named_alone=is_alone and not each.platform and path.is_file(),
            )
            for each in more.submissions
        ]
    if paths and not found.submissions:
        raise UsageError("nothing-to-grade", paths[0])
    return found


def source_of(path: Path) -> str:
    return digest_of_path(path.resolve())


def open_gradebook(path: Path, assignment: Assignment, column: str | None) -> Gradebook:
    """Return the gradebook of the first platform that knows the file. Raises UsageError."""
    platforms = [each for each in all_platforms() if each.gradebook_name]
    platforms.sort(key=lambda each: each.gradebook_suffix != path.suffix.lower())
    for platform in platforms:
        if gradebook := platform.open_gradebook(path, assignment, column):
            return gradebook
    names = ", ".join(say("platforms-own", each.name, each.gradebook_name) for each in platforms)
    raise UsageError("gradebook.unknown", path, names)


def read_class_list(path: Path) -> list[Person]:
    """Return the students in a platform's gradebook, or in another table of them."""
    platforms = [] if zipfile.is_zipfile(path) else all_platforms()
    found = (platform.read_class_list(path) for platform in platforms)
    return next(filter(None, found), None) or read_participants(path)


def open_register(
    paths: Sequence[Path], assignment: Assignment, gradebook: Gradebook | None, place: str | None
) -> Register | None:
    offers = (each.open_register(paths, assignment, gradebook, place) for each in all_platforms())
    return next(filter(None, offers), None)
