"""What feedback says, as blocks. The HTML and the terminal only differ in how they draw them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from ..records import CriterionResult, Evidence, ExerciseResult, Frame, Grid
from ..wording import points, printable, say, where


@dataclass
class Heading:
    title: str
    score: str
    detail: str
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
    rows: Sequence[tuple[bool, str, str, str]]  # passed, title, points, detail


@dataclass
class Folded:
    title: str
    blocks: Sequence["Block"]


Block = Heading | Paragraph | Code | Grids | Checklist | Folded


def headline(exercise: ExerciseResult) -> str:
    """The one thing to know about an exercise that lost points."""
    if exercise.advice:
        return f"{exercise.advice[0].title}."
    shown = next((each.evidence for each in exercise.criteria if each.name == exercise.lead), None)
    failure = [f"{shown.call}: {shown.message}"] if shown else []
    seen = [] if exercise.status == "crashed" else exercise.observations[:1]
    return next(iter([*seen, *failure, *exercise.notes]), "")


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
    blocks: list[Block] = [Heading(exercise.name, score, say(f"status.{exercise.status}"), good)]
    blocks += _diagnosis(exercise, explained)
    failing = [(each, each.evidence) for each in exercise.criteria if each.evidence]
    failing.sort(key=lambda pair: pair[0].name != exercise.lead)
    if failing:
        blocks += _case(failing[0][1], say("smallest-case"), pictures >= 1, ())
    if any(each.summary for each in exercise.criteria):
        blocks.append(Checklist([_row(each) for each in exercise.criteria]))
    for criterion, shown in failing[1:]:
        case = _case(shown, "", pictures >= 2, failing[0][1].traceback)
        blocks.append(Folded(say("failing-case", criterion.title), list(case)))
    if exercise.output and pictures:
        blocks.append(Folded(say("printed", exercise.name), [Code(exercise.output)]))
    return blocks


def criterion_blocks(
    exercise: ExerciseResult, criterion: CriterionResult, draw: bool = True
) -> list[Block]:
    """Why one criterion lost points, for outputs that list criteria one by one."""
    blocks = list(_diagnosis(exercise, {})) if exercise.lead in ("", criterion.name) else []
    if criterion.summary:
        blocks.append(Paragraph(f"{criterion.summary}.", f"{criterion.title}:"))
    return [*blocks, *(_case(criterion.evidence, "", draw, ()) if criterion.evidence else ())]


def _diagnosis(exercise: ExerciseResult, explained: dict[str, str]) -> Iterator[Block]:
    for advice in exercise.advice:
        first_at = explained.setdefault(advice.id, exercise.name)
        text = f"{advice.explanation} {advice.hint}"
        if first_at != exercise.name:
            text = say("same-cause", first_at)
        yield Paragraph(text, f"{advice.title}.", "advice")
    if exercise.observations:
        lead = say("also-seen") if exercise.advice else say("seen")
        yield Paragraph(" ".join(exercise.observations), lead)
    yield from map(Paragraph, exercise.notes)


def _row(criterion: CriterionResult) -> tuple[bool, str, str, str]:
    score = points(criterion.score, criterion.max_score)
    return criterion.status == "correct", criterion.title, score, criterion.summary


def _case(shown: Evidence, lead: str, draw: bool, seen: Sequence[Frame]) -> Iterator[Block]:
    yield Paragraph(f"{shown.call}: {shown.message}", lead)
    if shown.traceback and shown.traceback != seen:
        lines = [f"{say('frame', where(f), f.function)}\n    {f.code}" for f in shown.traceback]
        yield Code("\n".join(map(str.rstrip, lines)))
    if draw:
        yield from (Grids(grids) for grids in (shown.inputs, shown.outputs) if grids)
    if shown.working:
        yield Code(shown.working)
