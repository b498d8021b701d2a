"""A student's starter repository, which holds no secret, and the staff's workflows."""

import shutil
import tempfile
from pathlib import Path

from convgrader.audit.leaks import refuse_leaks
from convgrader.course.assignment import Assignment
from convgrader.course.layout import Course
from convgrader.errors import UsageError
from convgrader.files import claim_folder, write_atomically
from convgrader.platforms.common.engine_wheel import engine_wheel, requirements_for
from convgrader.platforms.registry import all_platforms
from convgrader.release.build import build_release

_TEMPLATES = Path(__file__).parents[1] / "templates"


def _workflows(kind: str) -> dict[str, str]:
    """Return the name of the template for each workflow's path."""
    paths = {each.name.lower(): getattr(each, f"{kind}_workflow") for each in all_platforms()}
    return {path: f"{kind}-{name}.yml" for name, path in paths.items() if path}


def write_starter(assignment: Assignment, folder: Path) -> None:
    refuse_leaks(assignment)
    packages = [each.partition("==")[0] for each in requirements_for(assignment.packages)]
    claim_folder(folder)
    with tempfile.TemporaryDirectory(prefix="convgrader-") as scratch:
        shutil.copytree(build_release(assignment, Path(scratch)), folder, dirs_exist_ok=True)
    others = {".gitignore": "starter-gitignore.txt", "README.md": "starter-readme.md"}
    for name, template in (_workflows("starter") | others).items():
        content = (_TEMPLATES / template).read_text("utf-8").replace("@ID@", assignment.id)
        content = content.replace(" @PACKAGES@", "".join(f" {each}" for each in packages))
        write_atomically(folder / name, content.replace("@TITLE@", assignment.spec.title))


def write_staff_workflows(course: Course) -> list[Path]:
    """Write the workflows and the grader that they install, and return the paths.

    Running it again updates the grader.
    """
    course.require_own()
    files = {
        course.root / name: (_TEMPLATES / file).read_bytes()
        for name, file in _workflows("staff").items()
    }
    for path in files:
        if path.exists() and b"convgrader" not in path.read_bytes():
            raise UsageError("other-workflow", path)
    files[course.root / "roster.csv"] = b"student,repository\n"
    files = {path: content for path, content in files.items() if not path.exists()}
    assignments = [Assignment(course, each) for each in course.assignment_ids()]
    name, wheel = engine_wheel(name for each in assignments for name in each.packages)
    for older in course.root.glob("grader/convgrader-*.whl"):
        older.unlink()
    files[course.root / "grader" / name] = wheel
    for path, content in files.items():
        write_atomically(path, content)
    return list(files)
