"""Building `source/<id>/`, and from it `release/<id>/` with nbgrader itself."""

import logging
from pathlib import Path

from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from convgrader.course.assignment import Assignment
from convgrader.course.layout import STUDENTS_GUIDE, Course
from convgrader.errors import GraderError
from convgrader.files import write_atomically
from convgrader.release.source import stubs_in, write_source
from convgrader.translating.markdown import translated_markdown
from convgrader.wording import speaking


def build_release(assignment: Assignment, root: Path) -> Path:
    """Write `source/<id>/` and `release/<id>/` under `root`, and give the second."""
    write_source(assignment, root)
    return release_source(assignment, root)


def release_source(assignment: Assignment, root: Path) -> Path:
    """Write `release/<id>/` from a `source/<id>/` that has just been written, and give it."""
    config = Config(
        GenerateAssignment={"force": True, "no_database": True}, SaveCells={"enabled": False}
    )
    config.merge(stubs_in(assignment.course))
    course = CourseDirectory(root=str(root.resolve()), assignment_id=assignment.id)
    log = logging.getLogger(__name__)
    log.setLevel(logging.ERROR)
    try:
        GenerateAssignment(course, config=config, log=log).start()
    except NbGraderException as error:
        raise GraderError("nbgrader.not-released", assignment.id, error) from None
    return root / "release" / assignment.id


def write_students_guide(course: Course, root: Path) -> Path | None:
    """Write it into `release/` under `root`, in the course's language, if the course has one."""
    if not course.students_guide:
        return None
    with speaking(course.language):
        guide = translated_markdown(course.students_guide)
    write_atomically(path := root / "release" / STUDENTS_GUIDE, guide)
    return path
