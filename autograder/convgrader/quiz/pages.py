"""Drawing each student's questions. They follow from a secret, the student and their work."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial

import numpy as np

from convgrader.authoring import Rng
from convgrader.by_hand.problem import HandProblem
from convgrader.classroom.class_records import ClassRecords
from convgrader.classroom.standings import ClassView, Standing
from convgrader.classroom.store.database import PackedEarned
from convgrader.classroom.workers import working_on
from convgrader.course.assignment import Assignment
from convgrader.course.hand_problems import ProblemSource, fingerprint
from convgrader.errors import UsageError
from convgrader.files import digest_of
from convgrader.grading.grader import Settings, SubmissionGrader
from convgrader.intake.work import Work
from convgrader.quiz.code_questions import CodeQuestion
from convgrader.quiz.own_code import CodeQuestioner
from convgrader.wording import Language, speaking

_FEWEST_BY_HAND = 2
_STUDENTS_FOR_A_WORKER = 20  # fewer take less time than it takes to start one

Question = HandProblem | CodeQuestion
_Job = tuple[str, Work, PackedEarned | None]


@dataclass(frozen=True)
class QuizPage:
    student: str
    name: str
    questions: Sequence[Question]


@dataclass(frozen=True)
class Draw:
    """All that decides the numbers of one sitting."""

    secret: str
    resit: int = 0

    def rng(self, student: str, question: int | str) -> Rng:
        key = ascii((self.secret, self.resit, student, question))
        return np.random.default_rng(int(digest_of(key.encode()), 16))


def sources_on_a_page(assignment: Assignment) -> list[ProblemSource]:
    """Return the source of each problem by hand. The last is for a page that has no code."""
    offered = assignment.by_hand
    if not offered:
        raise UsageError("quiz.no-problems", assignment.hidden / "cases.py")
    names = [name for name in assignment.spec.quiz.by_hand if name in offered]
    count = max(_FEWEST_BY_HAND, len(names)) + 1
    names += [name for name in offered if name not in names]
    sources, uses = [], Counter[str]()
    for name in (names * count)[:count]:
        sources.append(offered[name][uses[name] % len(offered[name])])
        uses[name] += 1
    return sources


def draw_pages(
    records: ClassRecords, draw: Draw, settings: Settings, workers: int
) -> list[QuizPage]:
    """Return a page for each student who has work."""
    *sources, spare = sources_on_a_page(records.assignment)
    standings = _in_order_of_arrival(records)
    about_code = _code_questions(records, standings, draw, settings, workers)
    pages, taken = [], set[str]()
    for each in standings:
        code = about_code[each.student]
        questions: list[Question] = []
        for number, source in enumerate(sources if code else [*sources, spare]):
            questions.append(problem := source.draw(draw.rng(each.student, number), taken))
            taken.add(fingerprint(problem))
        if code:
            questions.append(code)
        name = each.identity.name or each.submission.name
        pages.append(QuizPage(each.student, name, questions))
    return pages


def _in_order_of_arrival(records: ClassRecords) -> list[Standing]:
    """Return the students by id, but with latecomers last, so that no printed page changes."""
    view = ClassView(records.store.facts)

    def first_run(standing: Standing) -> int:
        return min(
            each.run for each in view.attempts_of(view.owner_of(standing.attempt.submission))
        )

    return sorted((each for each in records.standings() if each.number == 1), key=first_run)


def _code_questions(
    records: ClassRecords,
    standings: Sequence[Standing],
    draw: Draw,
    settings: Settings,
    workers: int,
) -> dict[str, CodeQuestion | None]:
    rubric = records.assignment.version
    jobs = (
        (e.student, records.work_of(e), records.store.earned(e.work, rubric)) for e in standings
    )
    worker = partial(_questioning, records.assignment, settings, draw, records.language)
    workers = min(workers, len(standings) // _STUDENTS_FOR_A_WORKER)
    with working_on(jobs, worker, workers) as finished:
        return dict(finished)


@contextmanager
def _questioning(
    assignment: Assignment, settings: Settings, draw: Draw, language: Language
) -> Iterator[Callable[[_Job], tuple[str, CodeQuestion | None]]]:
    with closing(SubmissionGrader(assignment, settings)) as grader, speaking(language):
        questioner = CodeQuestioner(grader)

        def ask(job: _Job) -> tuple[str, CodeQuestion | None]:
            student, work, earned = job
            results = earned.unpacked().exercises if earned else ()
            return student, questioner.question(work, results, draw.rng(student, "code"))

        yield ask
