"""The same assignment as a plain nbgrader course, with hidden tests on as many cases."""

import pickle
import subprocess
from pathlib import Path

import nbformat

from convgrader.course.assignment import Assignment
from convgrader.course.worksheet import scenario_of
from convgrader.release.notebook import source_notebook
from convgrader.release.source import write_source

# Reading ready-made cases, and stopping at the first failure, both favour nbgrader.
_HIDDEN_TESTS = """\
### BEGIN HIDDEN TESTS
import pickle
for arguments, expected in pickle.load(open("cases.pickle", "rb"))["{name}"]:
    try:
        actual = {call}
    except ValueError:
        assert expected is None
        continue
    if {compare}:
        actual = [actual.get(key) for key in {keys}] if isinstance(actual, dict) else actual
        pairs = zip(actual, expected) if isinstance(expected, tuple) else [(actual, expected)]
        for got, wanted in [pair for pair in pairs if pair[1] is not None]:
            np.testing.assert_allclose(got, wanted, rtol=1e-4, atol=1e-4)
### END HIDDEN TESTS"""


def drop_unfair_cells(released: Path, keeps_training: bool) -> None:
    """Remove the cells on which nbgrader would spend time that says nothing about grading."""
    notebook = nbformat.read(released, 4)
    # It would run our whole self-check, which a plain course does not have.
    notebook.cells = [cell for cell in notebook.cells if cell.source != "check()"]
    if not keeps_training:
        # Such a figure trains a network for as long as a clock allows, and we would skip it.
        notebook.cells = [cell for cell in notebook.cells if "perf_counter" not in cell.source]
    nbformat.write(notebook, released)


def make_course(assignment: Assignment, root: Path) -> None:
    write_source(assignment, root)
    folder, notebook = root / "source" / assignment.id, source_notebook(assignment)
    for cell in notebook.cells:
        if task := assignment.tasks.get(cell.metadata.get("nbgrader", {}).get("grade_id")):
            scenario, uses, keys, _ = task.driver
            call = f"{scenario or task.name}({', '.join([*uses, '*arguments'])})"
            compare, given = not task.sample_suite.judges, scenario_of(assignment, task.name)
            tests = _HIDDEN_TESTS.format(name=task.name, call=call, compare=compare, keys=keys)
            cell.source = f"{given}\n{tests}".lstrip()
    nbformat.write(notebook, folder / f"{assignment.id}.ipynb")
    cases = {
        name: [(case.arguments, case.expected.value) for case in task.sample_suite.cases]
        for name, task in assignment.tasks.items()
    }
    (folder / "cases.pickle").write_bytes(pickle.dumps(cases))
    command = ["nbgrader", "generate_assignment", assignment.id]
    subprocess.run(command, cwd=root, check=True, capture_output=True)
