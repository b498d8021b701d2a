"""Gradescope: the autograder zip, and `results.json`, in which every output is plain text."""

import json
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from convgrader.classroom.exports import ClassRun
from convgrader.course.assignment import Assignment
from convgrader.course.languages import catalogue_file
from convgrader.errors import UsageError
from convgrader.feedback import text
from convgrader.files import write_atomically, zipped
from convgrader.intake.submission import Submission
from convgrader.platforms.common.engine_wheel import engine_wheel
from convgrader.platforms.interface import Destinations, Platform
from convgrader.records import Advice
from convgrader.reports.marks import marked_exercise_blocks, question_and_quiz_blocks
from convgrader.reports.student_language import in_the_students_language
from convgrader.reports.student_report import opening_blocks
from convgrader.result import Result
from convgrader.wording import ENGLISH, say, speaking

LONGEST_OUTPUT = 30_000  # characters in one field; Gradescope states no limit
_AS_TEXT = dict.fromkeys(["output_format", "test_output_format", "test_name_format"], "text")
_TEMPLATES = Path(__file__).with_name("templates")


class Gradescope(Platform):
    name = "Gradescope"

    def claim_feedback(self, submissions: Sequence[Submission], to: Destinations) -> None:
        if to.options.gradescope:
            if to.count != 1:
                raise UsageError("gradescope.one-only", to.count)
            to.claim("--gradescope", to.options.gradescope, is_ours)

    def return_feedback(self, run: ClassRun, to: Destinations) -> None:
        if to.options.gradescope:
            write_atomically(to.options.gradescope, results_json(next(run.results())))


PLATFORM = Gradescope()


def without_a_grade(reason: str) -> str:
    """Return a results.json which says that its score of 0 is no grade."""
    # Gradescope accepts no result without a score.
    output = say("gradescope.no-grade", reason)
    return _dump({"score": 0, "output": _cut(output), "extra_data": {"graded": False}, "tests": []})


@in_the_students_language
def results_json(result: Result) -> str:
    if result.score is None:
        return without_a_grade(say("fault", result.fault) + ".")
    explained: dict[Advice, str] = {}
    tests = [
        {
            "number": str(number),
            "name": exercise.name,
            "score": result.score_of(exercise),
            "max_score": exercise.max_score,
            "status": "passed" if exercise.status == "correct" else "failed",
            "output": _cut(text.render(marked_exercise_blocks(result, exercise, explained))),
            "output_format": "text",
            "tags": exercise.mistakes,
        }
        for number, exercise in enumerate(result.exercises, 1)
    ]
    with speaking(ENGLISH):  # these are for staff
        flags = [str(each) for each in result.flags]
    extra = {"graded": True, "seed": result.seed, "sandbox": result.sandbox, "flags": flags}
    output = _cut(text.render([*opening_blocks(result), *question_and_quiz_blocks(result)]))
    return _dump({"score": result.score, "output": output, "extra_data": extra, "tests": tests})


def is_ours(content: bytes) -> bool:
    return b'"extra_data": {\n  "graded": ' in content


def _cut(output: str) -> str:
    if len(output) > LONGEST_OUTPUT:
        return output[:LONGEST_OUTPUT] + "\n" + say("cut")
    return output


def _dump(fields: dict[str, Any]) -> str:
    shown = {"visibility": "visible", "stdout_visibility": "hidden"}
    return json.dumps(_AS_TEXT | shown | fields, indent=1) + "\n"


def write_autograder(assignment: Assignment, target: Path) -> None:
    if target.is_dir() or not target.parent.is_dir():
        raise UsageError("out.no-file-name", target)
    if target.exists() and b"not-graded.json" not in target.read_bytes():
        raise UsageError("out.other-zip", target)
    root, language = assignment.course.root, assignment.course.language
    paths = [*assignment.files(), catalogue_file(root, language.code)]
    files = {
        f"course/{path.relative_to(root).as_posix()}": path.read_bytes()
        for path in paths
        if path.exists()
    }
    settings = f'id: "{assignment.course.id}"\narrays: {assignment.arrays}\n'
    settings += f'language: "{language.code}"\n'
    files["course/assignments/course.yaml"] = settings.encode()
    files.update([engine_wheel(assignment.packages)])
    script = (_TEMPLATES / "run_autograder").read_text("utf-8")
    files["run_autograder"] = script.replace("@ASSIGNMENT@", shlex.quote(assignment.id)).encode()
    files["setup.sh"] = (_TEMPLATES / "setup.sh").read_text("utf-8").encode()
    with speaking(language):
        files["not-graded.json"] = without_a_grade(say("gradescope.stopped")).encode()
    write_atomically(target, zipped(files))
