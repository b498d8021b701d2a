"""A student's several attempts: what each scored, and which is the best."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from convgrader.classroom.marking.entries import MarkEntry
from convgrader.classroom.standings import Standing
from convgrader.holds import ABOUT_LATENESS, ACCEPTABLE
from convgrader.marks import ADJUSTMENTS, QUIZ
from convgrader.result import PastAttempt, Result

_NOT_FOR_THE_WORK = (*ADJUSTMENTS, QUIZ)  # the same whichever attempt counts
_MAY_EARN_ANYTHING = ("unreadable", "grading", "choice")


def with_history(
    latest: Standing, result_of: Callable[[Standing], Result], counts_best: bool
) -> Standing:
    """Return the standing of the attempt that counts, given that of the latest."""
    if not latest.others:
        return latest
    standings = [*reversed(latest.others), replace(latest, others=())]  # the first one first
    results = [result_of(each) for each in standings]
    counted = len(standings) - 1
    if counts_best:
        standings = [_with_shared_marks(*each, standings) for each in zip(standings, results)]
        results = [result_of(each) for each in standings]
        _, counted = max((_rank(each), number) for number, each in enumerate(results))
    history = tuple(_past_attempt(each, number == counted) for number, each in enumerate(results))
    others = (*standings[:counted], *standings[counted + 1 :])
    return replace(standings[counted], others=others, history=history)


def on_the_marked_attempt(entry: MarkEntry) -> MarkEntry:
    """Return the entry, moved to the attempt that its marking sheet showed if that is another."""
    basis, standing = entry.mark.basis, entry.standing
    if not basis or basis.files == standing.digest or entry.item in _NOT_FOR_THE_WORK:
        return entry
    shown = [each for each in standing.others if each.digest == basis.files]
    return replace(entry, standing=shown[-1]) if shown else entry


def _with_shared_marks(standing: Standing, result: Result, every: Sequence[Standing]) -> Standing:
    """Return the standing with the marks that the same answer got in another attempt."""
    marks = dict(standing.marks)
    for given in sorted((g for each in every for g in each.marks.values()), key=lambda g: g.id):
        then, now = given.mark.basis, result.basis(given.item)
        if given.item not in _NOT_FOR_THE_WORK and then and now and then.is_same_work(now):
            marks[given.item] = given
    return replace(standing, marks=marks)


def _rank(result: Result) -> tuple[bool, float, bool]:
    """Return what attempts are ranked by: mainly the most that this one may still score.

    So a held attempt is passed over only if it cannot turn out to be the best.
    """
    kinds = {each.kind for each in result.held}
    unmarked = _unmarked(result)
    points = {each.name: result.score_of(each) or 0 for each in result.exercises}
    points |= {item: result.counted.get(item, 0) for item in result.staff_points}
    points |= {item: basis.out_of for item in unmarked if (basis := result.basis(item))}
    most = sum(value for item, value in points.items() if item not in _NOT_FOR_THE_WORK)
    if kinds.intersection(_MAY_EARN_ANYTHING):
        most = result.max_score - result.quiz_points
    if result.late and kinds.isdisjoint(ABOUT_LATENESS):
        most *= 1 - result.late.penalty
    return "ungraded" in kinds, round(most, 2), _is_settled(result)


def _unmarked(result: Result) -> list[str]:
    return [item for item in result.unmarked if item not in _NOT_FOR_THE_WORK]


def _is_settled(result: Result) -> bool:
    return not _unmarked(result) and all(each.kind not in ACCEPTABLE for each in result.held)


def _past_attempt(result: Result, counts: bool) -> PastAttempt:
    grade, is_graded = result.grade, all(each.kind != "ungraded" for each in result.held)
    return PastAttempt(
        submitted=result.submitted,
        platform=result.platform,
        file=result.file,
        score=round(grade.without_quiz - grade.late_penalty, 2) if is_graded else None,
        late_penalty=grade.late_penalty,
        is_final=is_graded and _is_settled(result),
        counts=counts,
    )
