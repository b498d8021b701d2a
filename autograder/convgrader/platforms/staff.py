"""The grading workflows of the staff's private repository."""

from pathlib import Path

from convgrader.course.layout import Course
from convgrader.errors import UsageError
from convgrader.platforms.engine_wheel import engine_wheel

_TEMPLATES = Path(__file__).with_name("templates")
_STAFF = {
    ".github/workflows/grade.yml": "staff-github.yml",
    ".gitlab-ci.yml": "staff-gitlab.yml",
}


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
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return list(files)
