"""`convgrader demo`."""

from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from convgrader.cli.options import CourseFolder, load_assignments


def demo(
    out: Annotated[Path, Option(metavar="DIR", help="Where its files go.")] = Path("demo-output"),
    course: CourseFolder = None,
) -> None:
    """Release each assignment, grade a sample class, and say which page to open."""
    assignments = load_assignments(course, None)

    from convgrader.cli.demo_run import run_demo

    raise Exit(run_demo(assignments, out.resolve()))
