"""What a student receives: the handout, with the rules and rubrics that the YAML gives."""

import ast
import textwrap
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from convgrader.course.assignment import Assignment
from convgrader.course.handout import HandoutCell
from convgrader.course.set_up import set_up_cell
from convgrader.course.spec import CriterionSpec, ExerciseSpec
from convgrader.course.subjects import read_scenarios
from convgrader.course.torch_words import code_for, in_words_of
from convgrader.records import AUTOGRAD, TORCH, Rules, worth_naming
from convgrader.translating.code import translated_cell
from convgrader.translating.markdown import translated_markdown
from convgrader.wording import ENGLISH, Language, joined, say, series, speaking, translated
from convgrader.wording.width import spaced

QUESTION = "written-question"
WRITTEN_ANSWER = "WRITTEN_ANSWER"  # the name that holds it in a .py file
_TORCH_IMPORTS = "import torch\nimport torch.nn.functional as F"


@dataclass(frozen=True)
class WorksheetCell:
    kind: Literal[
        "text",
        "code",
        "imports",
        "helpers",
        "given",
        "answer",
        "rubric",
        "check",
        "question",
        "written",
        "quiz",
    ]
    source: str
    exercise: str = ""

    @property
    def is_code(self) -> bool:
        return self.kind in ("code", "imports", "helpers", "given", "answer", "check")


def answer_id(exercise: str) -> str:
    """nbgrader's id of the cell that holds the answer."""
    return f"{exercise}-answer"


def worksheet(assignment: Assignment) -> Iterator[WorksheetCell]:
    """Yield the cells in the spoken language."""
    for cell in _translated_handout(assignment):
        if cell.skeleton:
            name = cell.skeleton.name
            if name in assignment.practised:
                yield WorksheetCell("text", say("practice.invitation", name))
                yield WorksheetCell("code", f'practice("{name}")')
            yield WorksheetCell("answer", cell.source, name)
            scenario = scenario_of(assignment, name)
            rubric = _rubric(name, assignment.spec.exercises[name], bool(scenario))
            if scenario:
                rubric += f"\n\n{say('rubric.scenario', name)}\n\n```python\n{scenario}\n```"
            yield WorksheetCell("rubric", rubric, name)
            yield WorksheetCell("check", f"check({name})", name)
        elif cell.role == "rules":
            yield WorksheetCell("text", "\n\n".join([cell.source, *_rules(assignment)]))
            yield WorksheetCell("code", set_up_cell(assignment))
            if assignment.arrays == "torch":
                yield WorksheetCell("imports", _TORCH_IMPORTS)
        elif cell.role == "figure" and cell.is_code:
            yield WorksheetCell("code", _figure(cell.source, assignment.tasks))
        elif cell.role == "question":
            yield WorksheetCell("question", cell.source)
            yield WorksheetCell("written", say("stub.text"))
        elif cell.role == "helpers":
            yield WorksheetCell("helpers", cell.source)
        elif cell.role == "given" and cell.is_code:
            yield WorksheetCell("given", cell.source)
        else:
            yield WorksheetCell("code" if cell.is_code else "text", cell.source)
    if points := assignment.spec.quiz_points:
        yield WorksheetCell("quiz", f"## {say('paper-quiz')}\n\n{say('handout.quiz', points)}")
    yield WorksheetCell("text", f"## {say('last-check.title')}\n\n{say('last-check')}")
    yield WorksheetCell("code", "check()")


def _translated_handout(assignment: Assignment) -> Iterator[HandoutCell]:
    for cell in assignment.handout:
        if cell.is_code:
            yield replace(cell, source=translated_cell(cell.source, assignment.tasks))
        else:
            yield replace(cell, source=translated_markdown(cell.source))


def languages_of(assignment: Assignment) -> list[Language]:
    """Return those in which a student may have it: as it is written, and the course's."""
    return list(dict.fromkeys([ENGLISH, assignment.course.language]))


def known_cells(assignment: Assignment) -> list[WorksheetCell]:
    """Return the cells in each language that a student may have."""
    cells: list[WorksheetCell] = []
    for language in languages_of(assignment):
        with speaking(language):
            cells += worksheet(assignment)
    return list(dict.fromkeys(cells))


def scenario_of(assignment: Assignment, exercise: str) -> str:
    """Return the source of the exercise's scenario for a student to read, or "" if it has none."""
    source, name = (
        read_scenarios(assignment.scenarios_file),
        assignment.tasks[exercise].driver.scenario,
    )
    nodes = [each for each in ast.parse(source).body if getattr(each, "name", None) == name]
    if not (nodes and isinstance(node := nodes[-1], ast.FunctionDef)):
        return ""
    # Without its annotations, a student can paste it and run it.
    for each in node.args.args:
        each.annotation = None
    lines = source.split("\n")[node.body[0].lineno - 1 : node.end_lineno]
    shown = "\n".join([f"def {name}({ast.unparse(node.args)}):", *lines])
    return translated_cell(code_for(assignment.arrays, shown), ())


def _figure(source: str, exercises: Collection[str]) -> str:
    """Inside a function its names are its own. The last expression is what is shown."""
    tree, lines = ast.parse(source), source.split("\n")
    names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    if tree.body and isinstance(last := tree.body[-1], ast.Expr):
        lines[last.lineno - 1] = "return " + lines[last.lineno - 1]
    needs = ", ".join(f'"{name}"' for name in exercises if name in names)
    return f"@show_figure({needs})\ndef _():\n" + textwrap.indent("\n".join(lines), "    ")


def _rules(assignment: Assignment) -> Iterator[str]:
    spec, folders = assignment.spec, [assignment.public, assignment.public.parent / "shared"]
    for path in [each / "rules.md" for each in folders if (each / "rules.md").exists()][:1]:
        rules = in_words_of(assignment.arrays, path.read_text(encoding="utf-8-sig"))
        yield translated_markdown(rules.strip())
    if spec.packages:
        listed = series(f"`{name}`" for name in spec.packages)
        yield say("rule.allowed", listed)
    yield from _forbidden(assignment)
    yield (say("rule.limits", spec.limits.cpu_seconds, spec.limits.memory_mb))
    if spec.charge_once and any(each.may_call for each in spec.exercises.values()):
        yield say("rule.once")
    shares = [say("rule.share", *each) for each in enumerate(spec.slip_shares, 1)]
    if spec.named_share:
        shares.append(say("rule.named-share", spec.named_share))
    if shares:
        yield spaced([say("rule.shares"), *shares, say("rule.no-share")])
    if assignment.question and not spec.question_points:
        yield say("rule.question")
    rows = [say("rubric.heading"), "|:--|--:|:--|"]
    for name, exercise in spec.exercises.items():
        earlier = series(f"`{each}`" for each in spec.builds_on(name))
        rows.append(f"| `{name}` | {exercise.points:g} | {earlier} |")
    if assignment.question_points:
        rows.append(say("rubric.question", spec.question_points))
    if spec.quiz_points:
        rows.append(say("rubric.quiz", spec.quiz_points))
    rows.append(say("rubric.total", assignment.max_score))
    yield "\n".join(rows)


def _forbidden(assignment: Assignment) -> Iterator[str]:
    names = worth_naming(assignment.forbidden)
    in_pytorch = [TORCH, AUTOGRAD] if TORCH in assignment.packages else []
    if functions := [f"`{name}`" for name in names if name not in in_pytorch]:
        yield say("rule.forbidden", series(functions))
    if TORCH in in_pytorch:
        yield say("rule.no-layers" if TORCH in names else "rule.layers")
    if AUTOGRAD in in_pytorch and AUTOGRAD in names:
        yield say("rule.no-autograd")


def _rubric(name: str, exercise: ExerciseSpec, has_scenario: bool) -> str:
    rows = [say("rubric.exercise", exercise.points, name), "|:--|--:|"]
    rows += [
        f"| {translated(each.title)} | {shown_points(each):g} |"
        for each in exercise.criteria.values()
    ]
    return "\n".join([*rows, "", shares(exercise, has_scenario)]).strip()


def shown_points(criterion: CriterionSpec) -> float:
    return round(criterion.points, 2) or criterion.points


def shares(exercise: ExerciseSpec, has_scenario: bool) -> str:
    if has_scenario and len(set(exercise.parts.values())) == 1 and len(exercise.parts) > 1:
        return say("rubric.returned")
    whole = sum(exercise.parts.values())
    listed = series(f"`{part}` {weight / whole:.0%}" for part, weight in exercise.parts.items())
    strict = joined(f'"{translated(e.title)}"' for e in exercise.criteria.values() if e.all_parts)
    if not strict or not listed:
        return listed and say("rubric.shares", listed)
    return f"{say('rubric.shares', listed)} {say('rubric.all-parts', strict)}"


def rules_of(assignment: Assignment) -> Rules:
    spec = assignment.spec
    cells = [c.source for c in known_cells(assignment) if c.is_code and c.kind != "answer"]
    # A notebook that was released before a cell became a figure has its statements unwrapped.
    cells += [cell.source for cell in assignment.handout if cell.role == "figure" and cell.is_code]
    return Rules(
        course=assignment.course.id,
        assignment=assignment.id,
        exercises=list(spec.exercises),
        may_call={n: spec.builds_on(n) if spec.charge_once else [] for n in spec.exercises},
        forbidden=assignment.forbidden,
        packages=assignment.packages,
        arrays=assignment.arrays,
        handout_modules=[path.stem for path in assignment.public_modules],
        handout_cells=cells,
        **spec.limits.model_dump(),
        given_cells=[c.source for c in assignment.handout if c.role == "given" and c.is_code],
        scenarios=read_scenarios(assignment.scenarios_file),
        drivers={name: task.driver for name, task in assignment.tasks.items() if any(task.driver)},
    )
