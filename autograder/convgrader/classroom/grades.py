"""The one function that gives a student's grade, or the reasons why it is held."""

from collections.abc import Iterator
from dataclasses import replace

from convgrader.classroom.lateness import OutsidePolicy
from convgrader.classroom.standings import Standing
from convgrader.course.assignment import Assignment
from convgrader.holds import ABOUT_LATENESS, Hold
from convgrader.marks import ADJUSTMENT, QUIZ
from convgrader.result import Earned, Result
from convgrader.wording import message


def grade_of(
    standing: Standing, earned: Earned, is_current: bool, outside: OutsidePolicy | None = None
) -> Result:
    """Return the student's result: what the code earned, with marks, lateness and holds.

    `is_current` is False if the course has changed since the code was graded. `outside` is a late
    policy from a platform's own configuration.
    """
    work = standing.submission
    marks = {item: given.mark for item, given in standing.marks.items() if given.mark}
    digests = {**earned.digests, "": standing.digest, ADJUSTMENT: standing.digest}
    doubts = [each for each in work.doubts if each.kind not in ABOUT_LATENESS]
    doubts += standing.deadline.doubts(work, outside)
    lacks_a_policy = standing.deadline.has_lost_policy and not outside
    is_new = standing.attempt.earlier_digests is None
    if lacks_a_policy and is_new and standing.deadline.may_be_missed_by(work):
        doubts.append(Hold("grading", message("hold.lost-policy")))
    # A doubt about the time is worth telling only where it could change the penalty, until it
    # is settled.
    settled = set(ABOUT_LATENESS).intersection(standing.attempt.accepted)
    worth_telling = [each for each in work.doubts if each in doubts and each.kind not in settled]
    told = replace(work, doubts=tuple(worth_telling))
    result = Result.of(earned, told, digests=digests).with_marks(marks)
    late = standing.deadline.lateness(work, result.grade.without_quiz, outside)
    doubts += _doubts_about_the_score(result)
    held = [each for each in doubts if each.kind not in standing.attempt.accepted]
    held += _unfinished(result, is_current)
    name, person = standing.identity.name or work.name, standing.identity.person
    return result.model_copy(
        update={
            "late": late,
            "held": tuple(dict.fromkeys(held)),
            "name": name,
            "lms_name": None if name == work.name else work.name,
            "roster_id": person.id if person else "",
            "attempts": standing.history,
        }
    )


def _doubts_about_the_score(result: Result) -> Iterator[Hold]:
    """Yield a hold for each reason why the automatic score may be wrong."""
    if result.fault or all(each.name in result.counted for each in result.exercises):
        return  # none of the grader's points count
    if result.problem:
        yield Hold("unreadable", message("hold.unreadable", result.problem))
    yield from (Hold("grading", doubt) for doubt in result.doubts)


def _unfinished(result: Result, is_current: bool) -> Iterator[Hold]:
    """Yield a hold if the work has not been graded, or for each item that needs a mark."""
    if result.fault:
        yield Hold("ungraded", message("fault", result.fault))
    elif result.raw_score is None:
        yield Hold("ungraded", message("hold.not-graded"))
    elif not is_current:
        yield Hold("ungraded", message("hold.outdated"))
    else:
        for item in result.unmarked:
            if result.doubt(item):
                yield Hold("mark-again", result.doubt_in_words(item))
            else:
                yield Hold("unmarked", message("hold.no-quiz" if item == QUIZ else "hold.unmarked"))


def nothing_earned(assignment: Assignment) -> Earned:
    """Return what stands in for work that has not been graded yet."""
    return Earned(
        course=assignment.course.id,
        assignment=assignment.id,
        title=assignment.spec.title,
        seed=0,
        raw_score=None,
        max_score=assignment.max_score,
        question_points=assignment.question_points,
        quiz_points=assignment.spec.quiz_points,
        sandbox="none",
        exercises=(),
    )
