"""`convgrader grade`: its options. The work is in `grade_run.py`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from convgrader.cli.options import CourseFolder, Id, NoSandbox


def _file(help: str) -> object:
    return Option(metavar="FILE", help=help)


def grade(
    assignment: Id,
    paths: Annotated[
        list[Path], Argument(metavar="PATH...", help="Files, folders, zips or an LMS download.")
    ],
    out: Annotated[Path, Option(metavar="DIR", help="Where grades and feedback go.")],
    course: CourseFolder = None,
    seed: Annotated[int | None, Option(help="By default, a hash of each submission.")] = None,
    jobs: Annotated[int | None, Option(min=1, help="By default, one for each core.")] = None,
    force: Annotated[bool, Option("--force", help="Also grade what has not changed.")] = False,
    no_sandbox: NoSandbox = False,
    gradebook: Annotated[
        Path | None, _file("An LMS export to fill in, or nbgrader's gradebook.db.")
    ] = None,
    column: Annotated[str | None, Option(metavar="NAME", help="The export's column.")] = None,
    due: Annotated[str | None, Option(metavar="DATE", help='As in "2027-03-31 17:00".')] = None,
    late_penalty: Annotated[str | None, Option(metavar="POLICY", help="As in 10%/day.")] = None,
    extensions: Annotated[Path | None, _file("A CSV file of students' own due dates.")] = None,
    fail_under: Annotated[
        float | None, Option(metavar="POINTS", help="Exit with 1 if a score is lower.")
    ] = None,
    junit: Annotated[Path | None, _file("Write JUnit XML.")] = None,
    summary: Annotated[Path | None, _file("Append a Markdown job summary.")] = None,
    annotations: Annotated[bool, Option("--annotations", help="Print GitHub annotations.")] = False,
    gradescope: Annotated[Path | None, _file("Write Gradescope's results.json.")] = None,
) -> None:
    """Grade submissions, and write feedback, grades.csv and a class report."""
    from convgrader.cli.ci_outputs import CiOutputs
    from convgrader.cli.grade_run import GradeRun

    run = GradeRun(assignment, paths, out, course)
    run.use_gradebook(gradebook, column)
    run.use_deadlines(due, late_penalty, extensions)
    outputs = CiOutputs(junit, summary, annotations, gradescope)
    raise Exit(run.grade(seed, jobs, no_sandbox, outputs, fail_under, force))
