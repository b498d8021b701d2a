"""What a submission costs in PyTorch, against NumPy: `python -m benchmarks.tensors [ID...]`."""

import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from benchmarks.measuring import measure
from benchmarks.sample_class import write_class
from convgrader.course.assignment import Assignment
from convgrader.course.layout import shipped_course
from convgrader.course.scaffold import copy_shipped_course
from convgrader.release.build import build_release

_CLASS, _RUNS = 101, 3


def _sources(assignment: Assignment, count: int) -> list[str]:
    """Return code without loops. In every second, one exercise's result has the wrong sign."""
    right = (assignment.samples / "vectorised.py").read_text()
    tasks = assignment.tasks.values()
    name = next(e.name for e in tasks if len(e.parts) == 1 and e.sample_suite.cases[0].size)
    slip = f"\ndef {name}(*arguments):\n    return -unsigned(*arguments)\n"
    wrong = right.replace(f"{name}(", "unsigned(") + slip
    return [f"{wrong if n % 2 else right}\nstudent_number = {n}\n" for n in range(count)]


def _seconds(assignment: Assignment, count: int) -> float:
    """Return how long `convgrader grade` takes for a class of that size, on one core."""
    root = assignment.course.root
    submitted = root / f"{assignment.id}-{count}"
    if not submitted.exists():
        released = build_release(assignment, root) / f"{assignment.id}.ipynb"
        write_class(released, _sources(assignment, count), submitted)
    shutil.rmtree(assignment.course.grades, ignore_errors=True)
    return measure([["convgrader", "grade", assignment.id, str(submitted)]], root, cores=1).seconds


def main() -> None:
    print("assignment          NumPy  PyTorch  ratio   first, in NumPy and in PyTorch")
    with tempfile.TemporaryDirectory() as folder:
        in_numpy = copy_shipped_course(Path(folder, "numpy"))
        in_torch = copy_shipped_course(Path(folder, "torch"), "torch")
        for name in sys.argv[1:] or shipped_course().assignment_ids():
            both = [Assignment(course, name) for course in (in_numpy, in_torch)]
            runs = [[(_seconds(e, 1), _seconds(e, _CLASS)) for e in both] for _ in range(_RUNS)]
            each = [[(whole - one) / (_CLASS - 1) for one, whole in run] for run in runs]
            ratio = statistics.median(torch / numpy for numpy, torch in each)
            numpy, torch = (1000 * statistics.median(times) for times in zip(*each))
            first = [statistics.median(run[at][0] for run in runs) for at in (0, 1)]
            costs = f"{numpy:4.0f} ms  {torch:4.0f} ms  {ratio:5.2f}"
            print(f"{name:18}{costs}   {first[0]:.1f} s, {first[1]:.1f} s", flush=True)


if __name__ == "__main__":
    main()
