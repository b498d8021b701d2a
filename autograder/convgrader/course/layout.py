"""Finding a course, knowing which of its files are which, and importing them."""

import hashlib
import importlib
import sys
import traceback
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType

from convgrader.course.languages import language_of
from convgrader.course.spec import AssignmentSettings, CourseSpec, load_yaml
from convgrader.errors import UsageError
from convgrader.wording import Language, say

PACKAGE = Path(__file__).resolve().parents[1]
STUDENTS_GUIDE = "students-guide.md"
NBGRADER_RECORDS = "grades-nbgrader"  # beside gradebook.db; a course's .gitignore has /grades*/
UNFINISHED_UPGRADE = "solutions/.upgrade/unfinished.zip"  # there while files are being replaced


@dataclass(frozen=True)
class Course:
    root: Path
    is_shipped: bool = False  # the user is in no course and named none, so it is not theirs
    is_for_samples: bool = False  # it grades no real class, so no roster or deadline applies

    @property
    def file(self) -> Path:
        return self.root / "assignments" / "course.yaml"

    @property
    def roster(self) -> Path:
        return self.root / "roster.csv"

    @property
    def grades(self) -> Path:
        """The usual place of each assignment's results folder."""
        return self.root / "grades"

    @property
    def has_a_class(self) -> bool:
        return not (self.is_shipped or self.is_for_samples)

    @cached_property
    def spec(self) -> CourseSpec:
        return load_yaml(self.file, CourseSpec) if self.file.exists() else CourseSpec()

    @property
    def id(self) -> str:
        return self.spec.id or self.root.name

    @property
    def language(self) -> Language:
        """That of all that students read."""
        return language_of(self.root, self.spec.language)

    @property
    def students_guide(self) -> str:
        """Its Markdown, as it is written. A course need not have one."""
        path = self.root / "assignments" / STUDENTS_GUIDE
        return path.read_text("utf-8-sig") if path.exists() else ""

    def settings_for(self, assignment_id: str) -> AssignmentSettings:
        """Raises UsageError if some settings are for no assignment, since they may be for this."""
        if not self.has_a_class:
            return AssignmentSettings()
        known = self.assignment_ids()
        for name in [each for each in self.spec.assignments or () if each not in known]:
            raise UsageError("settings.unknown-assignment", self.file, name, ", ".join(known))
        return self.spec.settings_for(assignment_id)

    def assignment_ids(self, pattern: str = "*") -> list[str]:
        folders = [path for path in (self.root / "assignments").glob("*") if any(path.glob("*"))]
        folders = [path for path in folders if fnmatchcase(path.name, pattern)]
        return sorted(f.name for f in folders if f.name != "shared" and f.name[0] not in "._")

    def require_own(self) -> None:
        if self.is_shipped:
            raise UsageError("not-in-course")

    @property
    def has_unfinished_upgrade(self) -> bool:
        return (self.root / UNFINISHED_UPGRADE).exists()

    def require_whole(self) -> None:
        """Raise UsageError if an interrupted upgrade has left the files of two releases."""
        if self.has_unfinished_upgrade:
            raise UsageError("upgrade.unfinished", self.root)

    @property
    def secrets(self) -> list[Path]:
        """What student code must not read, apart from the submissions and results of a run."""
        names = [
            "solutions",
            "submitted",
            "autograded",
            "feedback",
            "gradebook.db",
            NBGRADER_RECORDS,
        ]
        return [*(self.root / name for name in names), self.roster]


def _is_course(folder: Path) -> bool:
    return (folder / "assignments").is_dir() and (folder / "solutions").is_dir()


def shipped_course() -> Course:
    """Return the course inside the installed package; in a checkout, the checkout itself."""
    for folder in (PACKAGE / "shipped", PACKAGE.parents[1]):
        if _is_course(folder):
            return Course(folder, is_shipped=True)
    raise UsageError("no-course")


def find_course(given: Path | None = None, submissions: Sequence[Path] = ()) -> Course:
    """Return the `given` course, else the one around the working directory, else the shipped.

    A course is code that runs unconfined, so one inside a submission is never taken.
    """
    handed_in = [path.resolve() for path in submissions]
    if given is not None:
        if not _is_course(given):
            raise UsageError("not-a-course", given)
        return Course(given.resolve())
    here = Path.cwd().resolve()
    for folder in (here, *here.parents):
        if _is_course(folder) and not any(folder.is_relative_to(path) for path in handed_in):
            return Course(folder)
    return shipped_course()


def import_course_file(root: Path, path: Path, version: str) -> ModuleType:
    """Import `path` within a package made of `root`, so that relative imports work in it."""
    if not path.is_file():
        raise UsageError("no-such-file", path)
    package = "_course_" + hashlib.sha256(f"{root}{version}".encode()).hexdigest()[:12]
    if package not in sys.modules:
        spec = ModuleSpec(package, None, is_package=True)
        spec.submodule_search_locations = [str(root)]
        sys.modules[package] = module_from_spec(spec)
        importlib.invalidate_caches()
    # Cached bytecode is trusted by size and second, so a quick edit could go unnoticed.
    setting, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        steps = path.relative_to(root).with_suffix("").parts
        return importlib.import_module(".".join([package, *steps]))
    except Exception as error:
        raise UsageError("about", *locate(error, root, path)) from None
    finally:
        sys.dont_write_bytecode = setting


def locate(error: Exception, root: Path, fallback: Path) -> tuple[str, str]:
    """Return the last place in the course that `error` passed through, and the error."""
    if isinstance(error, SyntaxError):
        return say("line-of", error.filename, error.lineno), error.msg
    folders = [root / "assignments", root / "solutions"]
    frames = traceback.extract_tb(error.__traceback__)
    own = [each for each in frames if any(map(Path(each.filename).is_relative_to, folders))]
    place = say("line-of", own[-1].filename, own[-1].lineno) if own else str(fallback)
    return place, f"{type(error).__name__}: {' '.join(str(error).split())}"
