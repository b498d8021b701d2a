"""`python -m benchmarks.waits [NAME...] [--runs N]`: the waits that people feel, in seconds."""

import argparse
import json
import shutil
import statistics
import tempfile
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import cache, partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

import nbformat
from nbclient import NotebookClient

from benchmarks.measuring import measure
from benchmarks.sample_class import sources, write_class
from convgrader.course.assignment import Assignment
from convgrader.course.layout import Course
from convgrader.course.scaffold import copy_shipped_course
from convgrader.platforms.nbgrader.gradebook import find_alembic
from convgrader.release.build import build_release
from convgrader.release.notebook import filled_notebook

_CORES = 2
_FIRST, _BACKPROP, _LAYERS = "01-sliding-window", "04-backprop", "05-real-layers"
_CLASSES, _NBGRADER_CLASSES = (30, 300), (10, 100)
_DIFFERENT_ANSWERS = 4  # in an assignment that is graded only so that `term` can read it
_WRONG_DX = """
def conv2d_backward(dy, x, w, stride=1, padding=0):
    padded = np.pad(x, ((0, 0), (0, 0), (padding, padding), (padding, padding)))
    dx, dw = np.zeros(padded.shape), np.zeros(w.shape)
    for n, f, i, j in np.ndindex(dy.shape):
        for c, u, v in np.ndindex(w.shape[1:]):
            pixel = n, c, i * stride + u, j * stride + v
            dx[pixel] = dy[n, f, i, j] * w[f, c, u, v]
            dw[f, c, u, v] += dy[n, f, i, j] * padded[pixel]
    height, width = x.shape[2:]
    dx = dx[:, :, padding : padding + height, padding : padding + width]
    return dx, dw, dy.sum(axis=(0, 2, 3))
"""


class Wait(NamedTuple):
    what: str
    input: str
    seconds: Callable[[], float]  # sets up what is missing, and then times one run


def _run(folder: Path, *command: str) -> float:
    return measure([command], folder, _CORES).seconds


def _remove(folder: Path, *names: str) -> None:
    for name in names:
        shutil.rmtree(folder / name, ignore_errors=True)


@cache
def _course(root: Path) -> Course:
    return copy_shipped_course(root / "course")


@cache
def _released(root: Path, assignment_id: str) -> Path:
    """Return the notebook that students receive."""
    assignment = Assignment(_course(root), assignment_id)
    return build_release(assignment, root / "released") / f"{assignment_id}.ipynb"


@cache
def _course_with_class(root: Path, students: int) -> Path:
    """Return a course whose students have handed in the first assignment."""
    folder = shutil.copytree(_course(root).root, root / f"class-{students}")
    rows = [f"s{number:05},Student {number}\n" for number in range(students)]
    (folder / "roster.csv").write_text("".join(["student,name\n", *rows]))
    codes = sources(Assignment(_course(root), _FIRST), students)
    write_class(_released(root, _FIRST), codes, folder / "submitted")
    return folder


@cache
def _graded_course(root: Path, students: int) -> Path:
    folder = _course_with_class(root, students)
    _run(folder, "convgrader", "grade", _FIRST, "submitted")
    return folder


@cache
def _course_after_a_term(root: Path, students: int) -> Path:
    folder = shutil.copytree(_graded_course(root, students), root / f"term-{students}")
    for name in _course(root).assignment_ids()[1:]:
        codes = sources(Assignment(_course(root), name), _DIFFERENT_ANSWERS)
        (handed_in := folder / f"handed-in-{name}").mkdir()
        for number in range(students):
            (handed_in / f"s{number:05}.py").write_text(codes[number % len(codes)])
        _run(folder, "convgrader", "grade", name, handed_in.name)
    return folder


def check(root: Path) -> Iterator[Wait]:
    def seconds(assignment_id: str, exercise: str, own_answer: str = "") -> float:
        """Time the first check in a new kernel, which has run the other cells above it."""
        released = _released(root, assignment_id)
        sample = Assignment(_course(root), assignment_id).samples / "loops.py"
        filled = filled_notebook(released, sample.read_text() + own_answer)
        notebook = nbformat.reads(json.dumps(filled), 4)
        end = [cell.source for cell in notebook.cells].index(f"check({exercise})")
        above, timed = notebook.cells[:end], notebook.cells[end]
        notebook.cells = [*(cell for cell in above if not cell.source.startswith("check(")), timed]
        NotebookClient(notebook).execute(cwd=str(released.parent))
        started, ended = (
            datetime.fromisoformat(timed.metadata.execution[each])
            for each in ("iopub.status.busy", "iopub.status.idle")
        )
        return (ended - started).total_seconds()

    what = "one `check` in a notebook"
    yield Wait(what, "`corr1d`, right", partial(seconds, _FIRST, "corr1d"))
    wrong = partial(seconds, _BACKPROP, "conv2d_backward", _WRONG_DX)
    yield Wait(what, "`conv2d_backward` with loops, wrong", wrong)


def release(root: Path) -> Iterator[Wait]:
    folder = shutil.copytree(_course(root).root, root / "to-release")

    def again(*ids: str) -> float:
        return _run(folder, "convgrader", "release", *ids)

    def fresh(*ids: str) -> float:
        _remove(folder, "release", "source")
        return again(*ids)

    for label, ids in {"assignment 01": [_FIRST], "all six assignments": []}.items():
        yield Wait("`release`", label, partial(fresh, *ids))
        yield Wait("`release`, when nothing has changed", label, partial(again, *ids))


def audit(root: Path) -> Iterator[Wait]:
    folder = shutil.copytree(_course(root).root, root / "to-audit")
    for name in (_FIRST, _LAYERS):
        command = "convgrader", "audit", name
        yield Wait("`audit`", f"assignment {name[:2]}", partial(_run, folder, *command))


def mark(root: Path) -> Iterator[Wait]:
    unmarked = count()

    def grade_all(students: int) -> float:
        _remove(folder := _course_with_class(root, students), "grades")
        return _run(folder, "convgrader", "grade", _FIRST, "submitted")

    def enter_one(students: int) -> float:
        folder, student = _graded_course(root, students), f"s{next(unmarked) % students:05}"
        (folder / "marks.csv").write_text(f"student,item,points\n{student},corr1d,5\n")
        return _run(folder, "convgrader", "grade", _FIRST, "--marks", "marks.csv")

    for students in _CLASSES:
        label = f"{students} students"
        yield Wait("`grade`, all of a class", label, partial(grade_all, students))
        yield Wait("`grade --marks`, one mark", label, partial(enter_one, students))


def quiz(root: Path) -> Iterator[Wait]:
    def seconds(students: int) -> float:
        _remove(folder := _graded_course(root, students), f"grades/{_FIRST}/quiz")
        return _run(folder, "convgrader", "quiz", _FIRST)

    for students in _CLASSES:
        yield Wait("`quiz`", f"{students} students", partial(seconds, students))


def term(root: Path) -> Iterator[Wait]:
    def seconds(course: Callable[[Path, int], Path], students: int) -> float:
        return _run(course(root, students), "convgrader", "term")

    few, many = _CLASSES
    yield Wait("`term`", f"{few} students, one assignment", partial(seconds, _graded_course, few))
    whole = partial(seconds, _course_after_a_term, many)
    yield Wait("`term`", f"{many} students, six assignments", whole)


def autograde(root: Path) -> Iterator[Wait]:
    def seconds(students: int) -> float:
        _remove(root, "to-autograde")  # it skips what it has graded
        folder = shutil.copytree(collected(students), root / "to-autograde")
        return _run(folder, "nbgrader", "autograde", _FIRST)

    @cache
    def collected(students: int) -> Path:
        folder = _course_with_class(root, students)
        _run(folder, "nbgrader", "generate_assignment", _FIRST)
        return folder

    for students in _NBGRADER_CLASSES:
        yield Wait("nbgrader's `autograde`", f"{students} students", partial(seconds, students))


_WAITS = {each.__name__: each for each in (check, release, audit, mark, quiz, term, autograde)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(_WAITS))
    parser.add_argument("--runs", type=int, default=3, help="of which the median is given")
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in _WAITS]:
        parser.error(f"{unknown[0]} is not among {', '.join(_WAITS)}")
    find_alembic()  # which also puts this environment's commands on PATH
    print("| Wait | Input | Seconds |\n|---|---|--:|")
    with tempfile.TemporaryDirectory(prefix="convgrader-") as folder:
        for name in options.names or _WAITS:
            for wait in _WAITS[name](Path(folder)):
                typical = statistics.median(wait.seconds() for _ in range(options.runs))
                print(f"| {wait.what} | {wait.input} | {typical:.1f} |", flush=True)


if __name__ == "__main__":
    main()
