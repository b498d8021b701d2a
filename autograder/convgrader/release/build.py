"""Building `source/<id>/`, and from it `release/<id>/` with nbgrader itself."""

import logging
import shutil
from pathlib import Path

import nbformat
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from convgrader.course.assignment import Assignment
from convgrader.course.worksheet import SELF_CHECK
from convgrader.errors import GraderError
from convgrader.release.notebook import source_notebook
from convgrader.release.script import script_skeleton
from convgrader.release.selfcheck import selfcheck_archive

_TESTS = Path(__file__).with_name("templates") / "test_selfcheck.py.txt"


def write_source(assignment: Assignment, root: Path) -> None:
    files = {path.name: path.read_bytes() for path in assignment.public_data} | {
        f"{assignment.id}.ipynb": nbformat.writes(source_notebook(assignment)).encode() + b"\n",
        f"{assignment.id}.py": script_skeleton(assignment).encode(),
        "test_selfcheck.py": _TESTS.read_bytes(),
        SELF_CHECK: selfcheck_archive(assignment),
    }
    folder = root / "source" / assignment.id
    # nbgrader would release anything that is left in it.
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)


def build_release(assignment: Assignment, root: Path) -> Path:
    """Write `source/<id>/` and `release/<id>/` under `root`, and give the second."""
    write_source(assignment, root)
    config = Config(
        GenerateAssignment={"force": True, "no_database": True}, SaveCells={"enabled": False}
    )
    course = CourseDirectory(root=str(root.resolve()), assignment_id=assignment.id)
    log = logging.getLogger(__name__)
    log.setLevel(logging.ERROR)
    try:
        GenerateAssignment(course, config=config, log=log).start()
    except NbGraderException as error:
        raise GraderError("nbgrader.not-released", assignment.id, error) from None
    return root / "release" / assignment.id
