"""Finding a course, and knowing which of its files are which."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

from convgrader.course.spec import CourseSpec, load_yaml
from convgrader.errors import UsageError

PACKAGE = Path(__file__).resolve().parents[1]


@dataclass(frozen=True)
class Course:
    root: Path
    is_shipped: bool = False  # the user is in no course and named none, so it is not theirs

    @cached_property
    def id(self) -> str:
        path = self.root / "assignments" / "course.yaml"
        return load_yaml(path, CourseSpec).id if path.exists() else self.root.name

    def assignment_ids(self, pattern: str = "*") -> list[str]:
        folders = [path for path in (self.root / "assignments").glob("*") if any(path.glob("*"))]
        folders = [path for path in folders if fnmatchcase(path.name, pattern)]
        return sorted(f.name for f in folders if f.name != "shared" and f.name[0] not in "._")

    def require_own(self) -> None:
        if self.is_shipped:
            raise UsageError(
                "this is not a course's folder. Make one with `convgrader init DIR` and work in "
                "it, or name one with --course"
            )

    @property
    def secrets(self) -> list[Path]:
        """What student code must not read, apart from the submissions and results of a run."""
        names = ["solutions", "submitted", "autograded", "feedback", "gradebook.db"]
        return [self.root / name for name in names]


def _is_course(folder: Path) -> bool:
    return (folder / "assignments").is_dir() and (folder / "solutions").is_dir()


def shipped_course() -> Course:
    """The course inside the installed package; in a checkout, the checkout itself."""
    for folder in (PACKAGE / "shipped", PACKAGE.parents[1]):
        if _is_course(folder):
            return Course(folder, is_shipped=True)
    raise UsageError("no course here: name one with --course")


def find_course(given: Path | None = None, submissions: Sequence[Path] = ()) -> Course:
    """`given`, else the course that the working directory is in, else the shipped one.

    A course is code that runs unconfined, so one inside a submission is never taken.
    """
    handed_in = [path.resolve() for path in submissions]
    if given is not None:
        if not _is_course(given):
            raise UsageError(f"{given}: not a course: it needs assignments/ and solutions/")
        return Course(given.resolve())
    here = Path.cwd().resolve()
    for folder in (here, *here.parents):
        if _is_course(folder) and not any(folder.is_relative_to(path) for path in handed_in):
            return Course(folder)
    return shipped_course()
