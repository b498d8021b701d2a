"""The arguments that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

if TYPE_CHECKING:
    from convgrader.course.assignment import Assignment

Id = Annotated[str, Argument(metavar="ID", help="An assignment, such as 01-sliding-window.")]
Ids = Annotated[list[str] | None, Argument(metavar="[ID]...", help="By default, all of them.")]
CourseFolder = Annotated[
    Path | None,
    Option(
        "--course",
        metavar="DIR",
        help="By default, the course around the working directory, else the shipped one.",
    ),
]
NewFolder = Annotated[Path, Argument(metavar="DIR", help="A new or empty folder.")]
NoSandbox = Annotated[bool, Option("--no-sandbox", help="Run code that you trust unconfined.")]


def load_assignments(folder: Path | None, ids: list[str] | None) -> list["Assignment"]:
    from convgrader.course.assignment import Assignment
    from convgrader.course.layout import find_course

    course = find_course(folder)
    # A shell completes an id to its folder's path.
    return [Assignment(course, Path(each).name) for each in ids or course.assignment_ids()]
