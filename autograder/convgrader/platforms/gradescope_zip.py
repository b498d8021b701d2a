"""The autograder zip for Gradescope."""

import shlex
from pathlib import Path

from convgrader.course.assignment import Assignment
from convgrader.errors import UsageError
from convgrader.files import write_atomically, zipped
from convgrader.platforms.engine_wheel import engine_wheel
from convgrader.reports.gradescope import without_a_grade

_TEMPLATES = Path(__file__).with_name("templates")


def write_autograder(assignment: Assignment, target: Path) -> None:
    if target.is_dir() or not target.parent.is_dir():
        raise UsageError(f"--out: {target} is not a file name in an existing folder")
    if target.exists() and b"not-graded.json" not in target.read_bytes():
        raise UsageError(f"--out: {target} exists, and is no autograder zip; name another file")
    root = assignment.course.root
    files = {
        f"course/{path.relative_to(root).as_posix()}": path.read_bytes()
        for path in assignment.files()
    }
    files["course/assignments/course.yaml"] = f'id: "{assignment.course.id}"\n'.encode()
    files.update([engine_wheel()])
    script = (_TEMPLATES / "run_autograder").read_text("utf-8")
    files["run_autograder"] = script.replace("@ASSIGNMENT@", shlex.quote(assignment.id)).encode()
    files["setup.sh"] = (_TEMPLATES / "setup.sh").read_text("utf-8").encode()
    reason = "The autograder was stopped before it finished, or could not start."
    files["not-graded.json"] = without_a_grade(reason).encode()
    write_atomically(target, zipped(files))
