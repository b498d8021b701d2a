"""What one student is told, from top to bottom, and `feedback.html`."""

import html
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from convgrader.explained import ExerciseResult
from convgrader.feedback import markup
from convgrader.feedback.blocks import Block, Code, Folded, Paragraph
from convgrader.feedback.exercise import leading_case, marked_place
from convgrader.places import where
from convgrader.records import Advice
from convgrader.reports.marks import (
    adjustment_blocks,
    marked_exercise_blocks,
    question_and_quiz_blocks,
)
from convgrader.reports.student_language import in_the_students_language
from convgrader.result import Result
from convgrader.wording import Message, Text, message, points, printable, say, spoken, translated

PAGE_LIMIT = 100_000  # bytes

_SAY_WHAT_TO_DO = ("trace.return-in-loop", "trace.hides", "trace.nested")
_PAGE = """\
<!doctype html>
<html lang="{language}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
:root{{color-scheme:light dark}}
@media print{{:root{{color-scheme:light}}}}
body{{max-width:54rem;margin:auto;padding:1rem 1rem 3rem;font:15px/1.5 system-ui,sans-serif}}
header{{display:flex;flex-wrap:wrap;gap:0 2rem;justify-content:space-between;align-items:center;
overflow-wrap:anywhere}}
h1{{margin:0;font-size:1.5em}}header p{{margin:0}}header>p{{font-size:2em;font-weight:700}}
meter{{width:100%;margin:.4em 0}}{style}</style>
<header><div><h1>{heading}</h1><p>{student}</p></div><p>{score}</p></header>
{meter}
<main>{body}</main>
</html>
"""


@in_the_students_language
def feedback_page(result: Result) -> str:
    """Return the page. Pictures are dropped, the least important first, until it fits its limit."""
    title = say("page-title", points(result.score, result.max_score))
    for pictures in (2, 1, 0):
        page = _page_of(result, title, markup.render(feedback_blocks(result, pictures)))
        if len(page.encode()) < PAGE_LIMIT:
            break
    return page


def _page_of(result: Result, title: str, body: str) -> str:
    label = html.escape(say("score"))
    meter = f'<meter aria-label="{label}" max="{result.max_score}" value="{result.score}"></meter>'
    return _PAGE.format(
        language=spoken().code,
        title=html.escape(printable(title)),
        style=markup.STYLE,
        heading=markup.escape(translated(result.title)),
        student=markup.escape(identity_of(result)),
        score=points(result.score, result.max_score),
        meter="" if result.score is None else meter,
        body=body,
    )


def identity_of(result: Result) -> str:
    """Return whose page it is. A group's page names no member, since all get the same one."""
    owner = [say("group", result.group)] if result.group else [result.student, result.name]
    return " \N{MIDDLE DOT} ".join(filter(None, [*owner, result.file]))


def feedback_blocks(result: Result, pictures: int = 2) -> list[Block]:
    """Return all that the student is told. `pictures` is as in `exercise_blocks`."""
    blocks = list(opening_blocks(result))
    explained: dict[Advice, str] = {}
    for exercise in result.exercises:
        if not result.problem or exercise.name in result.marks:
            blocks += marked_exercise_blocks(result, exercise, explained, pictures)
    blocks += question_and_quiz_blocks(result)
    if result.output and pictures:
        blocks.append(Folded(say("rest-printed"), [Code(result.output)]))
    origin = say("origin", result.course, result.assignment, result.seed)
    return [*blocks, Paragraph(origin, tone="quiet")]


def opening_blocks(result: Result) -> Iterator[Block]:
    """Yield what concerns the submission as a whole."""
    lost = [each for each in result.exercises if each.status != "correct"]
    if result.fault:
        yield Paragraph(say("no-fault-of-yours", result.fault), say("fault-lead"))
    elif result.raw_score is None:
        yield Paragraph(say("not-graded-yet"))
    elif result.problem:
        yield Paragraph(result.problem, say("unreadable"))
    elif unmarked := [each for each in lost if each.name not in result.counted]:
        yield _first_fix(unmarked, result.waits_for)
    elif not lost:
        yield Paragraph(say("all-right"), say("well-done"), "urgent")
    if result.unmarked:
        yield Paragraph(say("not-final"), say("not-final-lead"))
    elif result.held and result.raw_score is not None:
        yield Paragraph(say("held-for-staff"), say("not-final-lead"))
    if result.late:
        before: Text = ""
        if result.late.penalty and not result.fault:
            before = message("before-penalty", points(result.grade.work, result.max_score))
        spared = message("late-spares-quiz") if before and result.quiz_points else ""
        yield Paragraph((result.late.reason, before, spared), say("late-lead"))
    for number, attempt in enumerate(result.attempts[:-1], 1):
        if attempt.counts and not result.held:
            yield Paragraph(message("best-attempt", number, len(result.attempts)), say("note"))
    yield from adjustment_blocks(result)
    yield from (Paragraph(note, say("note")) for note in result.notes)


def _first_fix(lost: Sequence[ExerciseResult], waits_for: Mapping[str, str]) -> Paragraph:
    """Return the paragraph on what to fix first: the cause that costs most points.

    Exercises that were begun come before those that were not.
    """
    free = [each for each in lost if each.name not in waits_for]
    begun = [e for e in free if e.status != "not-attempted" or e.name in waits_for.values()]
    causes: dict[str, list[ExerciseResult]] = defaultdict(list)
    for each in begun or lost[:1]:
        causes[each.mistakes[0] if each.mistakes else each.name].append(each)

    def cost(group: Sequence[ExerciseResult]) -> float:
        return sum(each.max_score - (each.score or 0) for each in group)

    worst = max(causes.values(), key=cost)
    sentences = _instruction(worst[0])
    if cost(worst):
        names = [each.name for each in worst]
        sentences.append(message("fix-first.gain", names, round(cost(worst), 2)))
    return Paragraph(tuple(sentences), say("fix-first"), "urgent", worst[0].name)


def _instruction(exercise: ExerciseResult) -> list[Text]:
    """Return the most specific sentences on how to mend the exercise."""
    remarks = [each for cause in exercise.causes[:1] if cause.run for each in cause.run.remarks]
    if plain := [e for e in remarks if isinstance(e, Message) and e.id in _SAY_WHAT_TO_DO]:
        return [plain[0]]
    if exercise.instruction:
        return [translated(exercise.instruction)]
    line, shown = marked_place(exercise), leading_case(exercise)
    if line and shown and shown.traceback:
        return [message("fix-first.error", exercise.name, where(line))]
    if line and shown and shown.entry:
        return [message("fix-first.entry", exercise.name, shown.entry, where(line))]
    if line:
        return [message("fix-first.line", exercise.name, where(line))]
    if exercise.causes:
        return [message("fix-first.case", exercise.name)]
    if exercise.status == "wrong":
        return [message("fix-first.docstring", exercise.name), *exercise.notes[:1]]
    keys = {"not-attempted": "fix-first.write", "forbidden": "fix-first.allowed"}
    key = keys.get(exercise.status, "fix-first.run")
    return [message(key, exercise.name), *exercise.notes[:1]]
