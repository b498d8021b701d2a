"""The two kinds of repository: a student's, with no secret in it, and the staff's."""

import shutil
import tempfile
from pathlib import Path

from convgrader.audit.leaks import refuse_leaks
from convgrader.course.assignment import Assignment
from convgrader.course.layout import Course
from convgrader.errors import UsageError
from convgrader.files import claim_folder
from convgrader.platforms.engine_wheel import engine_wheel

_TEMPLATES = Path(__file__).with_name("templates")
_STARTER = {
    ".github/workflows/selfcheck.yml": "starter-github.yml",
    ".gitlab-ci.yml": "starter-gitlab.yml",
    ".gitignore": "starter-gitignore.txt",
    "README.md": "starter-readme.md",
}
_STAFF = {
    ".github/workflows/grade.yml": "staff-github.yml",
    ".gitlab-ci.yml": "staff-gitlab.yml",
}


def write_starter(assignment: Assignment, folder: Path) -> None:
    from convgrader.release.build import build_release  # slow: it imports nbgrader

    refuse_leaks(assignment)
    claim_folder(folder)
    with tempfile.TemporaryDirectory(prefix="convgrader-") as scratch:
        shutil.copytree(build_release(assignment, Path(scratch)), folder, dirs_exist_ok=True)
    for name, template in _STARTER.items():
        content = (_TEMPLATES / template).read_text("utf-8").replace("@ID@", assignment.id)
        _write(folder / name, content.replace("@TITLE@", assignment.spec.title).encode())


def write_staff_workflows(course: Course) -> list[Path]:
    """The workflows, and the grader that they install. Running it again updates the grader."""
    course.require_own()
    files = {course.root / name: (_TEMPLATES / file).read_bytes() for name, file in _STAFF.items()}
    files[course.root / "roster.csv"] = b"student,repository\n"
    files = {path: content for path, content in files.items() if not path.exists()}
    gitlab = course.root / ".gitlab-ci.yml"
    if gitlab not in files and b"convgrader" not in gitlab.read_bytes():
        raise UsageError(f"{gitlab} is there already and does something else; move it aside first")
    name, wheel = engine_wheel()
    for older in course.root.glob("grader/convgrader-*.whl"):
        older.unlink()
    files[course.root / "grader" / name] = wheel
    for path, content in files.items():
        _write(path, content)
    return list(files)


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
