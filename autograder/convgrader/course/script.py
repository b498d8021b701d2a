"""The worksheet as a `.py` skeleton, for students who work in an editor."""

import textwrap

from convgrader.course.assignment import Assignment
from convgrader.course.seals import sealed
from convgrader.course.set_up import FORGET_EARLIER, finder, literal, stamp
from convgrader.course.worksheet import (
    NO_ANSWER,
    WRITTEN_ANSWER,
    scenario_of,
    shares,
    shown_points,
    worksheet,
)
from convgrader.wording import say


def script_skeleton(assignment: Assignment) -> str:
    head = f"""\
{_comment(assignment.spec.title)}
#
# {say("script.handout", assignment.id)}
# {say("script.how")}
{stamp(assignment)}

import contextlib
import importlib
import os
import sys
import zipfile

import numpy as np


{finder(assignment)}


_SELFCHECK = _find_selfcheck(os.path.dirname(os.path.realpath(__file__)))
sys.path.insert(0, _SELFCHECK)"""
    parts = [head]
    if assignment.practised:
        parts.append(_sealed_comment(_practice_note(assignment.practised)))
    for cell in worksheet(assignment):
        if cell.kind == "helpers":
            parts.append(_sealed_comment(f"# {say('script.helpers')}"))
        elif cell.kind in ("imports", "given"):
            parts.append(cell.source)
        elif cell.kind == "answer":
            parts.append(f"{_sealed_comment(_rubric(assignment, cell.exercise))}\n{cell.source}")
        elif cell.kind == "question":
            question = _comment(sealed(cell.source, is_question=True))
            parts.append(f'{question}\n{WRITTEN_ANSWER} = r"""\n{NO_ANSWER}\n"""')
    checks = "".join(f"check({name})\n" for name in assignment.tasks)
    main = f"""\
assert _SELFCHECK, {literal("missing")}
{FORGET_EARLIER}
from selfcheck import check, practice

{checks}check()"""
    parts.append(f'if __name__ == "__main__":\n{textwrap.indent(main, "    ")}')
    return "\n\n\n".join(parts) + "\n"


def _comment(markdown: str) -> str:
    paragraphs = [textwrap.wrap(line.lstrip("# "), 92) or [""] for line in markdown.split("\n")]
    return "\n".join(f"# {line}".rstrip() for lines in paragraphs for line in lines)


def _practice_note(names: list[str]) -> str:
    calls = "".join(f'\n#     practice("{name}")' for name in names)
    return f"{_comment(say('script.practice'))}\n#{calls}"


def _sealed_comment(comment: str) -> str:
    """Return it with a seal, by which it is told from a student's words after any rewording."""
    return sealed(comment, is_question=False).replace("\n\n<!--", "\n# <!--")


def _rubric(assignment: Assignment, name: str) -> str:
    exercise = assignment.spec.exercises[name]
    rows = [
        f"# {shown_points(c):4g}  {' '.join(c.title.split())}" for c in exercise.criteria.values()
    ]
    heading = _comment(say("script.rubric", exercise.points, name))
    scenario = scenario_of(assignment, name)
    shared = _comment(shares(exercise, bool(scenario)))
    rubric = "\n".join([heading, *rows, shared]).removesuffix("\n#")
    if scenario:
        quoted = "\n".join(f"#     {line}".rstrip() for line in scenario.split("\n"))
        rubric += f"\n#\n{_comment(say('rubric.scenario', name))}\n#\n{quoted}"
    return rubric
