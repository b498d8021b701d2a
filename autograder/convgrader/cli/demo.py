"""`demo` and `samples`: the course's own samples, handed in as notebooks and as `.py` files."""

import io
import json
import shutil
from collections.abc import Mapping, Sequence
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.console import Console
from rich.table import Table

from convgrader.classroom.folder_names import QUIZ_FOLDER
from convgrader.classroom.student_folder import FEEDBACK, read_result
from convgrader.cli.grade import GradeRun
from convgrader.cli.quiz import run_quiz
from convgrader.course.assignment import Assignment
from convgrader.course.worksheet import QUESTION, WRITTEN_ANSWER
from convgrader.errors import UsageError
from convgrader.feedback import text
from convgrader.feedback.blocks import Folded
from convgrader.feedback.exercise import exercise_blocks
from convgrader.files import claim_folder
from convgrader.quiz.printing import SHEETS
from convgrader.release.build import build_release
from convgrader.release.notebook import filled_notebook
from convgrader.reports.terminal import open_console, show, show_lines, text_width
from convgrader.result import Result
from convgrader.sandbox.confinement import for_own_code
from convgrader.wording import say

_MARKER = ".convgrader-demo"
_MOST_NAMED = 2
_FIRST_STUDENT = 1001


def run_demo(assignments: Sequence[Assignment], out: Path) -> int:
    if not assignments:
        raise UsageError("no-assignment")
    if not (out / _MARKER).exists():
        claim_folder(out)
        (out / _MARKER).touch()
    console, first = open_console(), assignments[0]
    show(console, say("demo.samples"))
    table = Table(*(say(f"demo.{each}") for each in ("id", "scores", "named")), box=None)
    unconfined = for_own_code(first) == "none"
    for assignment in assignments:
        if code := _grade_samples(assignment, out, unconfined, console):
            return code
        results = _results(out / assignment.id)
        scores = " ".join(f"{each:.0f}" for each in sorted(r.raw_score or 0 for r in results))
        named = dict.fromkeys(n for r in results for each in r.exercises for n in each.mistakes)
        table.add_row(assignment.id, scores, ", ".join([*named][:_MOST_NAMED]))
    console.print(table, soft_wrap=False)
    grades, pages = out / first.id / "grades", {}
    if flawed := _flawed_samples(first):
        sample = flawed[0]
        _show_a_mistake(console, read_result(grades / sample.stem))
        pages["feedback"] = grades / sample.stem / FEEDBACK
    pages["class"] = grades / "index.html"
    if first.practised:
        run_quiz(first, grades, 0, unconfined, Console(quiet=True))
        pages["quiz"] = grades / QUIZ_FOLDER / SHEETS
    pages["notebook"] = out / "release" / first.id / f"{first.id}.ipynb"
    show(console, say("demo.pages"), "bold")
    for key, page in pages.items():
        shown = page.relative_to(Path.cwd()) if page.is_relative_to(Path.cwd()) else page
        show(console, f"  {say(f'demo.page.{key}'):25}{shown}")
    return 0


def write_sample_class(assignment: Assignment, folder: Path) -> None:
    """Write a file for each sample, named by a made-up id, and last the notebook as released."""
    claim_folder(folder)
    samples = _samples(assignment)
    answer = say("samples.answer") if assignment.question else ""
    with TemporaryDirectory() as scratch:
        released = build_release(assignment, Path(scratch)) / f"{assignment.id}.ipynb"
        names = {str(student): path for student, path in enumerate(samples, _FIRST_STUDENT)}
        _hand_in(names, released, folder, answer)
        shutil.copy(released, folder / f"{_FIRST_STUDENT + len(samples)}.ipynb")
    print(say("samples.made", len(samples) + 1, folder))


def _grade_samples(assignment: Assignment, out: Path, unconfined: bool, console: Console) -> int:
    """Grade the assignment's samples, and return the exit code.

    What `grade` printed is shown only if it failed.
    """
    folder = out / assignment.id
    _hand_in_samples(assignment, build_release(assignment, out), folder / "submissions")
    shutil.rmtree(folder / "grades", ignore_errors=True)
    run = GradeRun(assignment.id, [folder / "submissions"], folder / "grades", assignment.course)
    run.console = Console(file=(printed := io.StringIO()), markup=False, soft_wrap=True)
    if code := run.grade(unconfined=unconfined):
        show(console, printed.getvalue())
    return code


def _results(folder: Path) -> list[Result]:
    return [*filter(None, map(read_result, sorted((folder / "grades").iterdir())))]


def _flawed_samples(assignment: Assignment) -> list[Path]:
    return sorted(assignment.samples.glob("flawed/*.py"))


def _samples(assignment: Assignment) -> list[Path]:
    """Return the flawed samples, and then the correct ones."""
    correct = sorted(assignment.samples.glob("*.py"))
    if not correct and assignment.arrays == "numpy":
        correct = [assignment.hidden / "reference.py"]
    return [*_flawed_samples(assignment), *correct]


def _hand_in_samples(assignment: Assignment, release: Path, folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    released = release / f"{assignment.id}.ipynb"
    shutil.copy(released, folder / "untouched.ipynb")
    _hand_in({path.stem: path for path in _samples(assignment)}, released, folder)


def _hand_in(samples: Mapping[str, Path], released: Path, folder: Path, answer: str = "") -> None:
    """Save each sample under its student's id, by turns as a notebook and as a `.py` file."""
    for number, (student, path) in enumerate(samples.items()):
        source = path.read_text("utf-8-sig")
        if number % 2:
            written = f"\n\n{WRITTEN_ANSWER} = {answer!r}\n" if answer else ""
            (folder / f"{student}.py").write_text(source + written, "utf-8")
            continue
        notebook = filled_notebook(released, source)
        for cell in notebook["cells"]:
            if answer and cell["metadata"].get("nbgrader", {}).get("grade_id") == QUESTION:
                cell["source"] = answer
        (folder / f"{student}.ipynb").write_text(json.dumps(notebook, indent=1))


def _show_a_mistake(console: Console, result: Result | None) -> None:
    """Print the start of the feedback on the first exercise that lost points."""
    if result is None:
        return
    if exercise := next((each for each in result.exercises if each.lead), None):
        blocks = exercise_blocks(exercise, {})
        start = takewhile(lambda block: not isinstance(block, Folded), blocks)
        show_lines(console, text.lines(start, text_width(console)))
