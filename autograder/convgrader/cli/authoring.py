"""The commands for making and checking a course."""

from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from convgrader.cli.options import CourseFolder, Id, Ids, NewFolder, load_assignments


def release(ids: Ids = None, course: CourseFolder = None) -> None:
    """Build release/<id>/: the notebook, the .py skeleton and the self-check."""
    assignments = load_assignments(course, ids)

    from convgrader.audit.leaks import refuse_leaks
    from convgrader.release.build import build_release

    for assignment in assignments:
        refuse_leaks(assignment)
        root = Path.cwd() if assignment.course.is_shipped else assignment.course.root
        print(f"Built {build_release(assignment, root)} from the course {assignment.course.id}")


def audit(
    ids: Ids = None,
    course: CourseFolder = None,
    seeds: Annotated[int, Option(min=1, help="How many seeds to try.")] = 3,
) -> None:
    """Test the grader itself. Exits with 1 if there is something to mend."""
    assignments = load_assignments(course, ids)

    from convgrader.audit.run import audit_assignment
    from convgrader.reports.terminal import open_console

    passed = [audit_assignment(each, seeds, open_console()) for each in assignments]
    raise Exit(0 if all(passed) else 1)


def init(folder: NewFolder) -> None:
    """Copy the shipped course to a folder of your own."""
    from convgrader.scaffold.course import copy_shipped_course

    course = copy_shipped_course(folder)
    print(f"Made the course {course.id} in {course.root}. It holds the solutions: keep it private.")
    print("In that folder, `convgrader release` builds what students receive.")


def new(assignment: Id, course: CourseFolder = None) -> None:
    """Add a small, working assignment to your course."""
    from convgrader.course.layout import find_course
    from convgrader.scaffold.course import add_assignment

    for path in add_assignment(find_course(course), assignment):
        print(f"Wrote {path}")
    print(f"Edit them, then run `convgrader audit {assignment}`.")
