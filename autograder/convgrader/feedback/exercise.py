"""What a student is told about one exercise, from top to bottom."""

from collections.abc import Iterator, Sequence

from ..explained import CriterionResult, Evidence, ExerciseResult, ListedLine, ShownCause
from ..places import where
from ..records import SCENARIOS, Advice, Frame, Status
from ..wording import Message, Text, message, points, printable, say, translated
from .blocks import Block, Checklist, Code, Folded, Grids, Heading, Listing, Paragraph, Terms


def leading_case(exercise: ExerciseResult) -> Evidence | None:
    return exercise.causes[0].evidence if exercise.causes else None


def marked_place(exercise: ExerciseResult) -> Frame | None:
    """Return the line to look at first, if one is known."""
    if exercise.trace:
        return Frame(exercise.trace.place, exercise.trace.line, code=exercise.trace.source)
    shown = leading_case(exercise)
    own = [each for each in shown.traceback if each.place != SCENARIOS] if shown else []
    return own[-1] if own else None


def headline(exercise: ExerciseResult) -> str:
    """Return the one thing to know about an exercise that lost points."""
    if exercise.advice:
        return say("title", exercise.advice[0].title)
    if shown := leading_case(exercise):
        return say("case.headline", shown.call, shown.message)
    return next(map(str, (*exercise.observations, *exercise.notes)), "")


def summary_line(exercise: ExerciseResult) -> str:
    line = f"{exercise.name}: {points(exercise.score, exercise.max_score)} {headline(exercise)}"
    return printable(" ".join(line.split()))


def exercise_blocks(
    exercise: ExerciseResult, explained: dict[Advice, str], pictures: int = 2
) -> list[Block]:
    """Return the heading, each cause with its case and code, and then the rest folded away.

    `explained` maps advice already given to its exercise; this exercise's is added to it.
    `pictures` is 2 to draw a case for every cause, 1 for the first alone, and 0 for none.
    """
    score, status = points(exercise.score, exercise.max_score), say(f"status.{_status(exercise)}")
    blocks: list[Block] = [Heading(exercise.name, score, status, exercise.status == "correct")]
    blocks += _notes(exercise)
    with_a_case = {each.mistake for each in exercise.causes}
    for advice in exercise.advice:
        if advice.id not in with_a_case:
            blocks.append(_advice(exercise, advice.id, explained))
    for number, cause in enumerate(exercise.causes):
        if cause.mistake:
            blocks.append(_advice(exercise, cause.mistake, explained))
        if number == 0:
            blocks += _case(cause, pictures >= 1, _plain_listing(exercise))
        else:
            title = message("case.for-this" if cause.mistake else "case.another")
            blocks.append(Folded(title, list(_case(cause, pictures >= 2))))
    if pictures and not exercise.causes:
        blocks += _plain_listing(exercise)
    if any(each.summary for each in exercise.criteria):
        blocks += _points(exercise.criteria)
    if exercise.output and pictures:
        blocks.append(Folded(message("printed", exercise.name), [Code(exercise.output)]))
    return blocks


def _status(exercise: ExerciseResult) -> Status:
    """Return "crashed" only if the case that is shown first is an error."""
    shown = leading_case(exercise)
    if exercise.status == "crashed" and exercise.trace and shown and not shown.traceback:
        return "wrong"
    return exercise.status


def criterion_blocks(exercise: ExerciseResult, criterion: CriterionResult) -> list[Block]:
    """Return why one criterion lost points, for outputs that list criteria one by one."""
    blocks = _notes(exercise) if exercise.lead in ("", criterion.name) else []
    if criterion.summary:
        blocks.append(Paragraph(criterion.summary, message("label", translated(criterion.title))))
    causes = [each for each in exercise.causes if each.criterion == criterion.name]
    for cause in causes:
        if cause.mistake:
            blocks.append(_advice(exercise, cause.mistake, {}))
        blocks += _case(cause, draw=True)
    if criterion.evidence and not causes:
        blocks += _case(ShownCause(criterion.name, criterion.evidence), draw=False)
    return blocks


def _notes(exercise: ExerciseResult) -> list[Block]:
    return [Paragraph(each) for each in (*exercise.notes, *exercise.observations)]


def _advice(exercise: ExerciseResult, mistake: str, explained: dict[Advice, str]) -> Paragraph:
    """Return the advice on a mistake, or a pointer to the exercise that already gave it."""
    advice = exercise.advice[exercise.mistakes.index(mistake)]
    title, first_at = message("title", advice.title), explained.setdefault(advice, exercise.name)
    if first_at != exercise.name:
        return Paragraph(message("same-cause", first_at), title, "advice")
    return Paragraph((translated(advice.explanation), translated(advice.hint)), title, "advice")


def _plain_listing(exercise: ExerciseResult) -> list[Block]:
    """Return the answer's own lines, for where no run of it can be shown."""
    if not (exercise.source and exercise.definition):
        return []
    place, at = exercise.definition.place, marked_place(exercise)
    marked = at.line if at and at.place == place else 0
    lines = [
        ListedLine(place, number, code, "marked" if number == marked else "plain")
        for number, code in exercise.source
    ]
    return [Listing(message("listing.plain"), lines)]


def _case(cause: ShownCause, draw: bool, listing: Sequence[Block] = ()) -> Iterator[Block]:
    """Yield the blocks for one failing case: the call, the results and the code.

    `listing` stands in for the run, where that could not be traced.
    """
    shown, run = cause.evidence, cause.run
    yield Paragraph((message("case.call", shown.call), translated(shown.message), *shown.remarks))
    if draw and shown.outputs:
        yield Grids(shown.outputs)
    if shown.working or shown.differences:
        yield Paragraph((shown.working, *shown.differences))
    marked = [each for each in run.lines if each.state == "marked"] if run else []
    if shown.traceback and not marked:
        lines = [f"{say('frame', where(f), f.function)}\n    {f.code}" for f in shown.traceback]
        yield Code("\n".join(map(str.rstrip, lines)))
    if run and run.remarks:
        yield Paragraph(run.remarks, tone="pointer")
    if draw and run:
        yield Listing(message("listing.traced"), run.lines)
    elif draw:
        yield from listing
    elif marked:
        yield Code("\n".join(each.code for each in marked))
    if shown.variables:
        yield Paragraph(shown.variables)
    # The run shows the arguments' shapes already.
    if draw and (shown.inputs or not run) and (details := list(_details(shown))):
        title = message("case.sums", shown.entry) if shown.terms else message("case.inputs")
        yield Folded(title, details)


def _details(shown: Evidence) -> Iterator[Block]:
    if shown.sizes:
        yield Paragraph(shown.sizes, tone="quiet")
    if shown.inputs:
        yield Grids(shown.inputs)
    if shown.terms:
        headings = message("sum.right"), message("sum.own")
        yield Terms(headings[: len(shown.terms[0])], shown.terms)


def _points(criteria: Sequence[CriterionResult]) -> Iterator[Block]:
    """Yield a row for each way of failing, and one for all that passed."""
    groups: dict[str, list[CriterionResult]] = {}
    for each in sorted(criteria, key=lambda each: (each.status == "correct", bool(each.same_as))):
        key = "" if each.status == "correct" else each.same_as or each.name
        groups.setdefault(key, []).append(each)
    blocks: list[Block] = [Checklist([_row(group) for group in groups.values()])]
    if credit := round(sum(each.credit for each in criteria), 2):
        blocks.append(Paragraph(message("credit", credit), tone="quiet"))
    if len(groups) < len(criteria):
        rows = Checklist([_row([each]) for each in criteria])
        blocks.append(Folded(message("every-criterion"), [rows], is_optional=True))
    yield Folded(message("your-points"), blocks)


def _row(group: Sequence[CriterionResult]) -> tuple[bool | None, Text, str, Text]:
    """Return a checklist's row: whether it passed (None if unproven), title, points and summary."""
    first, more = group[0], len(group) - 1
    score = points(sum(each.score for each in group), sum(each.max_score for each in group))
    if first.status == "correct":
        return (
            True,
            message("criteria-passed", len(group)) if more else translated(first.title),
            score,
            "",
        )
    if more:
        return False, message("criteria-alike", first.title, more), score, ""
    is_open = isinstance(first.summary, Message) and first.summary.id == "cases.unproven"
    return None if is_open else False, translated(first.title), score, first.summary
