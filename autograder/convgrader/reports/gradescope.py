"""Gradescope's `results.json`. Every output is declared as text, so none is read as HTML."""

import json
from typing import Any

from convgrader.kit import text
from convgrader.kit.document import exercise_blocks
from convgrader.reports.feedback import opening_blocks
from convgrader.result import Result

LONGEST_OUTPUT = 30_000  # characters in one field; Gradescope states no limit
_AS_TEXT = dict.fromkeys(["output_format", "test_output_format", "test_name_format"], "text")


def without_a_grade(reason: str) -> str:
    """Gradescope accepts no result without a score, so this one says that its 0 is no grade."""
    output = f"NOT GRADED. {reason} The 0 is a placeholder, not your grade. Tell your instructor."
    return _dump({"score": 0, "output": _cut(output), "extra_data": {"graded": False}, "tests": []})


def results_json(result: Result) -> str:
    if result.score is None:
        return without_a_grade(f"The grader failed: {result.fault}.")
    explained: dict[str, str] = {}
    tests = [
        {
            "number": str(number),
            "name": exercise.name,
            "score": exercise.score,
            "max_score": exercise.max_score,
            "status": "passed" if exercise.status == "correct" else "failed",
            "output": _cut(text.render(exercise_blocks(exercise, explained))),
            "output_format": "text",
            "tags": exercise.mistakes,
        }
        for number, exercise in enumerate(result.exercises, 1)
    ]
    extra = {"graded": True, "seed": result.seed, "sandbox": result.sandbox, "flags": result.flags}
    output = _cut(text.render(opening_blocks(result)))
    return _dump({"score": result.score, "output": output, "extra_data": extra, "tests": tests})


def is_ours(content: bytes) -> bool:
    return b'"extra_data": {\n  "graded": ' in content


def _cut(output: str) -> str:
    return output[:LONGEST_OUTPUT] + "\n[cut]" * (len(output) > LONGEST_OUTPUT)


def _dump(fields: dict[str, Any]) -> str:
    shown = {"visibility": "visible", "stdout_visibility": "hidden"}
    return json.dumps(_AS_TEXT | shown | fields, indent=1) + "\n"
