"""What feedback says, as blocks. The HTML and the terminal only differ in how they draw them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from .findings import CriterionResult, Evidence, ExerciseResult, Frame, Grid, Status

_STATUS_WORDS: dict[Status, str] = {
    "correct": "correct",
    "wrong": "not right yet",
    "not-attempted": "not attempted",
    "crashed": "stopped with an error",
    "out-of-time": "out of time",
    "forbidden": "uses a forbidden function",
    "grader-fault": "not graded: the grader failed",
}


@dataclass
class Heading:
    title: str
    score: str
    remark: str
    good: bool


@dataclass
class Paragraph:
    text: str
    lead: str = ""
    tone: Literal["plain", "urgent", "advice", "quiet"] = "plain"  # only advice may hold `code`


@dataclass
class Code:
    text: str


@dataclass
class Grids:
    grids: Sequence[Grid]


@dataclass
class Checklist:
    rows: Sequence[tuple[bool, str, str, str]]  # passed, title, points, remark


@dataclass
class Folded:
    title: str
    blocks: Sequence[Block]


Block = Heading | Paragraph | Code | Grids | Checklist | Folded


def printable(text: str) -> str:
    """Spell out the characters that could steer a terminal, reorder text or break an encoder."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in "\n\t" else ascii(c)[1:-1] for c in text)


def points(score: float | None, maximum: float) -> str:
    return f"{'?' if score is None else f'{round(score, 2):g}'} / {round(maximum, 2):g}"


def headline(exercise: ExerciseResult) -> str:
    """The one thing to know about an exercise that lost points."""
    if exercise.advice:
        return f"{exercise.advice[0].title}."
    shown = next((each.evidence for each in exercise.criteria if each.name == exercise.lead), None)
    failure = [f"{shown.call}: {shown.message}"] if shown else []
    seen = [] if exercise.status == "crashed" else exercise.observations[:1]
    return [*seen, *failure, *exercise.notes, ""][0]


def summary_line(exercise: ExerciseResult) -> str:
    line = f"{exercise.name}: {points(exercise.score, exercise.max_score)} {headline(exercise)}"
    return printable(" ".join(line.split()))


def exercise_blocks(
    exercise: ExerciseResult, explained: dict[str, str], pictures: int = 2
) -> list[Block]:
    """`explained` maps mistakes already explained to where; this exercise's are added to it.

    `pictures` is 2 to draw every failing case, 1 for the leading one alone, and 0 for none.
    """
    score = points(exercise.score, exercise.max_score)
    good = exercise.status == "correct"
    blocks: list[Block] = [Heading(exercise.name, score, _STATUS_WORDS[exercise.status], good)]
    blocks += _verdict(exercise, explained)
    failing = sorted(
        [(each, each.evidence) for each in exercise.criteria if each.evidence],
        key=lambda pair: pair[0].name != exercise.lead,
    )
    if failing:
        blocks += _case(failing[0][1], "Smallest failing case:", pictures >= 1, ())
    if any(each.summary for each in exercise.criteria):
        blocks.append(Checklist([_row(each) for each in exercise.criteria]))
    for criterion, shown in failing[1:]:
        case = _case(shown, "", pictures >= 2, failing[0][1].traceback)
        blocks.append(Folded(f"Failing case: {criterion.title}", list(case)))
    if exercise.output and pictures:
        blocks.append(Folded(f"What {exercise.name} printed", [Code(exercise.output)]))
    return blocks


def criterion_blocks(
    exercise: ExerciseResult, criterion: CriterionResult, draw: bool = True
) -> list[Block]:
    """Why one criterion lost points, for outputs that list criteria one by one."""
    blocks = list(_verdict(exercise, {})) if exercise.lead in ("", criterion.name) else []
    if criterion.summary:
        blocks.append(Paragraph(f"{criterion.summary}.", f"{criterion.title}:"))
    return [*blocks, *(_case(criterion.evidence, "", draw, ()) if criterion.evidence else ())]


def _verdict(exercise: ExerciseResult, explained: dict[str, str]) -> Iterator[Block]:
    for advice in exercise.advice:
        first_at = explained.setdefault(advice.id, exercise.name)
        text = f"{advice.explanation} {advice.hint}"
        if first_at != exercise.name:
            text = f"The same cause as in `{first_at}`."
        yield Paragraph(text, f"{advice.title}.", "advice")
    if exercise.observations:
        lead = "Apart from that:" if exercise.advice else "What we saw:"
        yield Paragraph(" ".join(exercise.observations), lead)
    yield from map(Paragraph, exercise.notes)


def _row(criterion: CriterionResult) -> tuple[bool, str, str, str]:
    score = points(criterion.score, criterion.max_score)
    return criterion.status == "correct", criterion.title, score, criterion.summary


def _case(shown: Evidence, lead: str, draw: bool, seen: Sequence[Frame]) -> Iterator[Block]:
    yield Paragraph(f"{shown.call}: {shown.message}", lead)
    if shown.traceback and shown.traceback != seen:
        yield Code(
            "\n".join(
                f"{frame.place}, line {frame.line}, in {frame.function}\n    {frame.code}".rstrip()
                for frame in shown.traceback
            )
        )
    if draw:
        yield from (Grids(grids) for grids in (shown.inputs, shown.outputs) if grids)
    if shown.working:
        yield Code(shown.working)
