"""Staff's marks as nbgrader holds them: manual scores, comments and extra credit."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from convgrader.classroom.marking.entries import ACCEPT, MarkEntry
from convgrader.classroom.marking.versions import mark_digest
from convgrader.classroom.standings import Standing
from convgrader.classroom.store.facts import GivenMark
from convgrader.course import worksheet
from convgrader.holds import ACCEPTABLE
from convgrader.marks import ADJUSTMENT, QUESTION, QUIZ, SUBMISSION, Basis, Mark
from convgrader.platforms.nbgrader.stored import Recorded
from convgrader.platforms.nbgrader.timestamps import naive_utc
from convgrader.result import Result
from convgrader.wording import prose, say


class Typed(NamedTuple):
    """What formgrader's fields hold for one item."""

    points: float | None
    comment: str


_NOTHING = Typed(None, "")
_NO_MARK = Mark(points=None)
_OTHER_WORK = Basis(files="0" * 12, work="0" * 12, out_of=0)


def typed_entries(
    entry: Any,
    record: Recorded | None,
    standing: Standing,
    last: Mapping[tuple[str, str], GivenMark],
    place: str,
) -> Iterator[MarkEntry]:
    """Yield what staff have typed in formgrader for one submission, and is not stored yet.

    `last` has the last stored mark by its source and item.
    """
    notebook, recorded = entry.notebooks[0], record.result if record else None
    source = f"nbgrader {entry.id} {record.revision if record else ''}"
    # Without a record, only the time of submission says whether a mark is about the present work.
    times = {entry.timestamp, naive_utc(standing.submission.submitted)} - {None}
    shown = recorded.marks if recorded else {}
    now = _marks_in(notebook, recorded, is_same_submission=len(times) < 2)
    for item in _typed_in(notebook, recorded):
        mark, taken = now.get(item, _NO_MARK), last.get((source, item))
        before = taken.mark if taken else shown.get(item, _NO_MARK)
        is_confirmed = not taken and mark.basis != before.basis
        if mark_digest(mark) != mark_digest(before) or is_confirmed:
            yield MarkEntry(
                standing,
                item,
                mark,
                source,
                place,
                started_from=mark_digest(before),
                replaces_all=True,
            )
    if recorded and not notebook.flagged and any(each.kind in ACCEPTABLE for each in recorded.held):
        decision = Mark(points=None, comment=ACCEPT, basis=recorded.basis(ADJUSTMENT))
        yield MarkEntry(standing, SUBMISSION, decision, source, place)


def typed_state(entry: Any, has_quiz: bool) -> object:
    """Return all that staff can change in formgrader for one submission."""
    notebook = entry.notebooks[0]
    grades = {
        each.name: (each.manual_score, each.extra_credit, each.needs_manual_grade)
        for each in notebook.grades
    }
    comments = {each.name: each.manual_comment for each in notebook.comments}
    # The quiz's cell comes and goes with its points, which is not staff's doing there.
    if has_quiz:
        grades.setdefault(QUIZ, (None, None, True))
        comments.setdefault(QUIZ, None)
    else:
        grades.pop(QUIZ, None)
        comments.pop(QUIZ, None)
    return grades, comments, notebook.flagged


def _marks_in(notebook: Any, recorded: Result | None, is_same_submission: bool) -> dict[str, Mark]:
    """Return the recorded marks, updated with what staff have typed since on that work."""
    marks = dict(recorded.marks) if recorded else {}
    grades = {_item(grade.name): grade for grade in notebook.grades}
    for item, typed in _typed_in(notebook, recorded).items():
        is_resolved = not (grades[item].needs_manual_grade if item in grades else notebook.flagged)
        is_confirmed = (
            recorded and recorded.doubt(item) and typed.points is not None and is_resolved
        )
        if (
            typed == (_shown_in_formgrader(recorded, item) if recorded else _NOTHING)
            and not is_confirmed
        ):
            continue
        earlier = marks.pop(item, None)
        # Extra credit has no comment, so an adjustment's own stays while it points the same way.
        is_akin = item == ADJUSTMENT and earlier and (earlier.points or 0) * (typed.points or 0) > 0
        comment = earlier.comment if earlier and is_akin else prose(typed.comment)
        if recorded:
            basis = recorded.basis(item)
        elif is_same_submission:
            basis = None
        else:
            basis = _OTHER_WORK
        if basis and item in grades:
            basis = basis.model_copy(update={"out_of": grades[item].max_score})
        if typed != _NOTHING:
            marks[item] = Mark(points=typed.points, comment=comment, basis=basis)
    return marks


def write_grades(notebook: Any, result: Result) -> None:
    automatic = {each.name: each.score for each in result.exercises}
    is_unread = (
        result.written_answer != "" and _shown_in_formgrader(result, QUESTION).points is None
    )
    automatic[QUESTION] = None if result.written_answer != "" and result.question_points else 0
    automatic[QUIZ] = None
    for grade in notebook.grades:
        item = _item(grade.name)
        grade.auto_score = automatic[item]
        grade.manual_score = _shown_in_formgrader(result, item).points
        waits = is_unread if item == QUESTION else item in result.unmarked
        grade.needs_manual_grade = waits or bool(result.doubt(item))
    for comment in notebook.comments:
        item = _item(comment.name)
        comment.manual_comment = _shown_in_formgrader(result, item).comment or None
        if item == QUESTION:
            comment.auto_comment = say("no-response") if result.written_answer == "" else None
    # nbgrader ignores the extra credit of a cell that has no score.
    scored = [g for g in notebook.grades if (g.auto_score, g.manual_score) != (None, None)]
    if _extra_credit(scored) != (adjustment := _shown_in_formgrader(result, ADJUSTMENT).points):
        for grade in notebook.grades:
            grade.extra_credit = None
        max(scored, key=lambda each: _item(each.name) == QUESTION).extra_credit = adjustment
    notebook.late_submission_penalty = result.grade.late_penalty if result.late else None


def _item(cell: str) -> str:
    return QUESTION if cell == worksheet.QUESTION else cell.removesuffix(worksheet.answer_id(""))


def _typed_in(notebook: Any, recorded: Result | None) -> dict[str, Typed]:
    comments = {_item(each.name): (each.manual_comment or "").strip() for each in notebook.comments}
    scores = {_item(each.name): each.manual_score for each in notebook.grades}
    typed = {item: Typed(score, comments.get(item, "")) for item, score in scores.items()}
    credits = [each.extra_credit for each in notebook.grades if each.extra_credit is not None]
    deduction = min(0, (_shown_in_formgrader(recorded, ADJUSTMENT).points if recorded else 0) or 0)
    # Whenever a cell is saved, formgrader turns its negative extra credit into 0.
    lost = deduction if min(credits, default=None) == 0 else 0
    return typed | {ADJUSTMENT: Typed(round(sum(credits) + lost, 2) or None, "")}


def _extra_credit(grades: Sequence[Any]) -> float | None:
    return round(sum(each.extra_credit or 0 for each in grades), 2) or None


def _shown_in_formgrader(result: Result, item: str) -> Typed:
    """Return what stands in formgrader's fields for one of the result's items."""
    if item not in result.marks or (item, result.doubt(item)) == (QUESTION, "changed"):
        return _NOTHING
    if item != ADJUSTMENT:
        return Typed(result.counted.get(item), result.marks[item].comment)
    # As much of it as counts, since nbgrader would let a grade fall below 0.
    grade = result.grade
    return Typed(round((grade.score or 0) - grade.work + grade.late_penalty, 2) or None, "")
