"""Work that the class is compared with and that is never graded, such as last year's."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from convgrader.classroom.store.database import Store
from convgrader.classroom.student_folder import RESULT, read_result
from convgrader.copying.pairs import LONGEST_TEXT
from convgrader.course.assignment import Assignment
from convgrader.course.worksheet import rules_of
from convgrader.grading.answer_code import answer_code
from convgrader.grading.grader import Settings, SubmissionGrader
from convgrader.intake.folders import one_submission
from convgrader.intake.gather import gather
from convgrader.intake.submission import Submission
from convgrader.loading.program import ProgramLoader, trusted_outlines
from convgrader.marks import QUESTION
from convgrader.reading.documents import Unreadable
from convgrader.reports.similar import OutsideWork
from convgrader.wording import printable

_STORED = "outside work"  # the setting with what --compare-with was last given


def course_solutions(assignment: Assignment) -> Iterator[OutsideWork]:
    """Yield the reference, the correct samples and the model answer."""
    rules, root = rules_of(assignment), assignment.course.root
    loader, hidden = ProgramLoader(rules), assignment.hidden
    for path in [hidden / "reference.py", *sorted(assignment.samples.glob("*.py"))]:
        work = gather(one_submission(path), rules).work
        try:
            code = answer_code(loader.load(work.readable, trusted_outlines), rules.handout_cells)
        except Unreadable:
            continue  # `audit` reports it
        yield OutsideWork(path.relative_to(root).as_posix(), code, work.digest)
    if (guide := assignment.marking_guide).is_file():
        answer = guide.read_text("utf-8-sig", "replace")[:LONGEST_TEXT]
        yield OutsideWork(guide.relative_to(root).as_posix(), {QUESTION: answer})


def read_submissions(
    assignment: Assignment, settings: Settings, place: str, submissions: Sequence[Submission]
) -> list[OutsideWork]:
    """Return each submission's code and written answer. They are parsed, and never run."""
    with closing(SubmissionGrader(assignment, settings)) as grader:
        return [
            OutsideWork(_label(place, each.student), grader.compared(grader.read(each)))
            for each in submissions
        ]


def read_results(assignment: Assignment, place: str, folder: Path) -> list[OutsideWork]:
    """Return the same from the results that an earlier `grade` wrote."""
    works = []
    for path in sorted(folder.glob(f"*/{RESULT}")):
        if result := read_result(path.parent):
            is_relevant = result.answer_code.keys() & assignment.tasks.keys()
            texts = result.compared if is_relevant else {}
            works.append(OutsideWork(_label(place, result.student), texts))
    return works


def _label(place: str, student: str) -> str:
    """Return a name that also says where it is from, since ids repeat from year to year."""
    return printable(f"{place}/{student}")


def stored_outside_work(store: Store) -> list[OutsideWork]:
    return store.setting(_STORED, list[OutsideWork]) or []


def store_outside_work(store: Store, works: list[OutsideWork]) -> None:
    store.set(_STORED, works, is_news=False)
