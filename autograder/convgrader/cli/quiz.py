"""One run of `convgrader quiz`. It changes no grade."""

import secrets
from functools import partial
from pathlib import Path

from rich.console import Console

from convgrader.by_hand.problem import HandProblem
from convgrader.classroom.class_files import ClassFiles
from convgrader.classroom.store.database import DATABASE, Store
from convgrader.classroom.workers import all_cores, tune_this_process
from convgrader.cli.opening import open_folder, results_folder
from convgrader.course.assignment import Assignment
from convgrader.course.hand_problems import fingerprint
from convgrader.errors import UsageError
from convgrader.grading.grader import Settings
from convgrader.quiz.code_questions import CodeQuestion
from convgrader.quiz.folder import WrittenQuiz, write_quiz
from convgrader.quiz.pages import Draw, QuizPage, draw_pages
from convgrader.quiz.printing import KEY, SHEETS
from convgrader.reports.terminal import show
from convgrader.sandbox.confinement import available
from convgrader.wording import listed, say

_SECRET = "quiz secret"  # the setting from which every page's numbers follow


def run_quiz(
    assignment: Assignment, given: Path | None, resit: int, unconfined: bool, console: Console
) -> None:
    out = results_folder(assignment, given)
    if not (out / DATABASE).is_file():
        raise UsageError("quiz.not-graded", out, assignment.id)
    settings = Settings("none" if unconfined else available(), (out,))
    tune_this_process()
    with open_folder(out, assignment, partial(show, console)) as (store, records, _):
        pages = draw_pages(records, Draw(_secret_of(store), resit), settings, all_cores())
        if not pages:
            raise UsageError("quiz.not-graded", out, assignment.id)
        written = write_quiz(ClassFiles(out, store), assignment, resit, pages, records.language)
    _report(console, pages, written)
    show(console, say("quiz.next" if assignment.spec.quiz_points else "quiz.no-points"))


def _secret_of(store: Store) -> str:
    secret = store.setting(_SECRET, str) or secrets.token_hex(16)
    store.set(_SECRET, secret, is_news=False)
    return secret


def _report(console: Console, pages: list[QuizPage], written: WrittenQuiz) -> None:
    def with_their_pages(students: list[str]) -> str:
        numbers = {page.student: number for number, page in enumerate(pages, 1)}
        return listed([say("quiz.whose", e, numbers[e]) if e in numbers else e for e in students])

    show(console, say("quiz.sheets", len(pages), written.folder / SHEETS))
    show(console, say("quiz.key", written.folder / KEY))
    by_hand = [e.student for e in pages if not isinstance(e.questions[-1], CodeQuestion)]
    if by_hand:
        show(console, say("quiz.no-code", listed(by_hand)))
    problems = [e for page in pages for e in page.questions if isinstance(e, HandProblem)]
    if repeats := len(problems) - len(set(map(fingerprint, problems))):
        show(console, say("quiz.repeats", repeats), "yellow")
    if written.added:
        show(console, say("quiz.added", with_their_pages(written.added)), "yellow")
    if written.changed:
        show(console, say("quiz.changed", with_their_pages(written.changed)), "yellow")
    if written.kept_in:
        show(console, say("quiz.kept", written.kept_in), "yellow")
