"""The cells that a student receives: the handout, with what is generated from the YAML."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from convgrader.course.assignment import Assignment
from convgrader.course.spec import ExerciseSpec
from convgrader.kit.assess import worth_naming

SELF_CHECK = "selfcheck.pyz"
QUESTION = "written-question"
NO_ANSWER = "YOUR ANSWER HERE"

_SETUP = """\
{stamp}
import os
import sys

import numpy as np

if "google.colab" in sys.modules and not os.path.exists("{archive}"):
    print("Choose the file {archive} that came with this notebook:")
    sys.modules["google.colab"].files.upload()
assert os.path.exists("{archive}"), "Put {archive} in this notebook's folder, then run this again."
sys.path.insert(0, os.path.abspath("{archive}"))

from selfcheck import check"""


@dataclass(frozen=True)
class SheetCell:
    kind: Literal["text", "code", "helpers", "answer", "rubric", "check", "question", "written"]
    source: str
    exercise: str = ""

    @property
    def is_code(self) -> bool:
        return self.kind in ("code", "helpers", "answer", "check")


def answer_id(exercise: str) -> str:
    """nbgrader's id of the cell that holds the answer."""
    return f"{exercise}-answer"


def stamp(assignment: Assignment) -> str:
    """A comment, because it has to survive editors and exports that drop metadata."""
    return f"# convgrader: course {assignment.course.id}, assignment {assignment.id}"


def worksheet(assignment: Assignment) -> Iterator[SheetCell]:
    for cell in assignment.handout:
        if cell.skeleton:
            name = cell.skeleton.name
            yield SheetCell("answer", cell.source, name)
            yield SheetCell("rubric", _rubric(name, assignment.spec.exercises[name]), name)
            yield SheetCell("check", f"check({name})", name)
        elif cell.role == "rules":
            yield SheetCell("text", "\n\n".join([cell.source, *_rules(assignment)]))
            yield SheetCell("code", _SETUP.format(stamp=stamp(assignment), archive=SELF_CHECK))
        elif cell.role == "question":
            yield SheetCell("question", cell.source)
            yield SheetCell("written", NO_ANSWER)
        elif cell.role == "helpers":
            yield SheetCell("helpers", cell.source)
        else:
            yield SheetCell("code" if cell.is_code else "text", cell.source)


def _rules(assignment: Assignment) -> Iterator[str]:
    spec, common = assignment.spec, assignment.public.parent / "shared" / "rules.md"
    if common.exists():
        yield common.read_text(encoding="utf-8-sig").strip()
    if spec.packages:
        listed = ", ".join(f"`{name}`" for name in spec.packages)
        yield f"**Also allowed.** In this assignment you may import {listed} as well."
    if names := worth_naming(spec.forbidden):
        listed = ", ".join(f"`{name}`" for name in names)
        yield f"**Not allowed.** An exercise scores 0 if it calls any of {listed}."
    yield (
        f"**Limits.** Each exercise has {spec.limits.cpu_seconds:g} seconds of processor time for "
        f"all its cases, and {spec.limits.memory_mb:g} MB of memory. The cases are tiny, so plain "
        "loops are fast enough. While it is graded, your code cannot use the network, start "
        "processes, ask for input, or use files outside its own folder."
    )
    if spec.charge_once and any(each.may_call for each in spec.exercises.values()):
        yield (
            "**A mistake is charged once.** Where the table says that an exercise may build on an "
            "earlier one, it keeps its points if the only fault is in your attempt at that one. "
            "A placeholder, such as `return 0`, is no attempt."
        )
    if not spec.question_points and any(cell.role == "question" for cell in assignment.handout):
        yield "**The written question** is read by a person, and carries no points."
    rows = ["| Exercise | Points | May build on |", "|:--|--:|:--|"]
    for name, exercise in spec.exercises.items():
        earlier = ", ".join(f"`{each}`" for each in exercise.may_call if each in spec.exercises)
        rows.append(f"| `{name}` | {exercise.points:g} | {earlier} |")
    if spec.question_points:
        rows.append(f"| Written question | {spec.question_points:g} | |")
    rows.append(f"| **Total** | **{spec.total_points + spec.question_points:g}** | |")
    yield "\n".join(rows)


def _rubric(name: str, exercise: ExerciseSpec) -> str:
    rows = [f"| What earns the {exercise.points:g} points of `{name}` | Points |", "|:--|--:|"]
    rows += [f"| {each.title} | {each.points:g} |" for each in exercise.criteria.values()]
    return "\n".join([*rows, "", shares(exercise)]).strip()


def shares(exercise: ExerciseSpec) -> str:
    whole = sum(exercise.parts.values())
    listed = ", ".join(f"`{part}` {weight / whole:.0%}" for part, weight in exercise.parts.items())
    return listed and f"Each result earns its own share of these points: {listed}."
