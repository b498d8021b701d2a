"""The commands for grading in CI and on Gradescope."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from convgrader.cli.options import CourseFolder, Id, NewFolder, load_assignments


def starter(assignment: Id, folder: NewFolder, course: CourseFolder = None) -> None:
    """Make a student's starter repository, whose CI runs the self-check. It holds no secret."""
    [loaded] = load_assignments(course, [assignment])

    from convgrader.platforms.starter import write_starter

    write_starter(loaded, folder)
    print(f"Made {folder}. Push it to GitHub or GitLab as a template repository.")


def workflows(course: CourseFolder = None) -> None:
    """Add the staff's grading workflows, for GitHub and GitLab, to your course."""
    from convgrader.course.layout import find_course
    from convgrader.platforms.staff import write_staff_workflows

    for path in write_staff_workflows(find_course(course)):
        print(f"Wrote {path}")


def checkout(
    roster: Annotated[Path, Argument(help="A CSV file with the columns student and repository.")],
    folder: Annotated[Path, Argument(metavar="DIR", help="Where the submissions go.")],
    ref: Annotated[str | None, Option(help="A branch or tag; by default, the main one.")] = None,
) -> None:
    """Fetch each student's repository, for `grade` to take as it is."""
    from convgrader.platforms.roster import check_out
    from convgrader.reports.terminal import open_console, say

    console = open_console()
    for each in check_out(roster, folder, ref):
        outcome = f"not fetched: {each.problem}" if each.problem else each.commit
        say(console, f"{each.student}: {outcome}")


def gradescope(
    assignment: Id,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="By default, ID-gradescope.zip")
    ] = None,
    course: CourseFolder = None,
) -> None:
    """Build the autograder zip for Gradescope. It holds the solutions."""
    [loaded] = load_assignments(course, [assignment])

    from convgrader.platforms.gradescope_zip import write_autograder

    target = out or Path(f"{loaded.id}-gradescope.zip")
    write_autograder(loaded, target)
    print(f"Built {target}. Give the autograder {loaded.spec.total_points:g} points.")
