"""Every command and its options. Each imports what it needs only when it runs."""

import platform
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Exit, Option, Typer

from convgrader import __version__
from convgrader.wording import say, show_time

if TYPE_CHECKING:
    from convgrader.course.assignment import Assignment

Id = Annotated[str, Argument(metavar="ID", help="An assignment, such as 01-sliding-window.")]
Ids = Annotated[list[str] | None, Argument(metavar="[ID]...", help="By default, all of them.")]
_COURSE_HELP = "By default, the course around the working directory, else the shipped one."
_PATHS_HELP = "Files, folders, zips or an LMS download. By default, the work stored in --out."
_COMPARE_HELP = "Other work to check for copying, such as last year's. Repeatable."
CourseFolder = Annotated[Path | None, Option("--course", metavar="DIR", help=_COURSE_HELP)]
_OUT_HELP = "The folder of grades and feedback. By default, grades/ID in your course."
ResultsFolder = Annotated[Path | None, Option("--out", metavar="DIR", help=_OUT_HELP)]
NewFolder = Annotated[Path, Argument(metavar="DIR", help="A new or empty folder.")]
NoSandbox = Annotated[bool, Option("--no-sandbox", help="Run code that you trust unconfined.")]


app = Typer(
    help="Release convolution assignments, grade them, and give feedback that names the mistake.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def load_assignments(
    folder: Path | None, ids: list[str] | None, for_samples: bool = False
) -> list["Assignment"]:
    from convgrader.course.assignment import Assignment
    from convgrader.course.layout import find_course

    course = replace(find_course(folder), is_for_samples=for_samples)
    # A shell completes an id to its folder's path.
    return [Assignment(course, Path(each).name) for each in ids or course.assignment_ids()]


def _file(help: str) -> object:
    return Option(metavar="FILE", help=help)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"convgrader {__version__}")
        raise Exit


@app.callback()
def _common_options(
    version: Annotated[
        bool, Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


@app.command()
def demo(
    out: Annotated[Path, Option(metavar="DIR", help="Where its files go.")] = Path("demo-output"),
    course: CourseFolder = None,
) -> None:
    """Release each assignment, grade a sample class, and say which page to open."""
    from convgrader.cli.demo import run_demo

    assignments = load_assignments(course, None, for_samples=True)
    raise Exit(run_demo(assignments, out.resolve()))


@app.command()
def samples(assignment: Id, folder: NewFolder, course: CourseFolder = None) -> None:
    """Write sample submissions, to try grading without students.

    They are the assignment's sample solutions, some right and some wrong, and one notebook with
    no answers. The files are named 1001, 1002 and so on. They hold solutions, so keep them private.
    """
    from convgrader.cli.demo import write_sample_class

    [loaded] = load_assignments(course, [assignment], for_samples=True)
    write_sample_class(loaded, folder)


@app.command()
def release(ids: Ids = None, course: CourseFolder = None) -> None:
    """Build release/<id>/: the notebook, the .py skeleton and the self-check."""
    from convgrader.audit.leaks import refuse_leaks
    from convgrader.cli.languages import untranslated
    from convgrader.release.build import build_release, write_students_guide

    assignments = load_assignments(course, ids)
    for assignment in assignments:
        refuse_leaks(assignment)
        root = Path.cwd() if assignment.course.is_shipped else assignment.course.root
        print(say("released", build_release(assignment, root), assignment.course.id))
        for warning in untranslated(assignment):
            print(warning)
    if assignments and (guide := write_students_guide(assignments[0].course, root)):
        print(say("release.guide", guide))


@app.command()
def translate(
    language: Annotated[str, Argument(metavar="LANGUAGE", help="A code such as pt-BR or es.")],
    messages: Annotated[
        bool, Option("--messages", help="List convgrader's own messages too, to reword them.")
    ] = False,
    course: CourseFolder = None,
) -> None:
    """Write or update the file in which you translate your course, or correct a sentence."""
    from convgrader.cli.languages import run_translate
    from convgrader.course.layout import find_course

    run_translate(find_course(course), language, messages)


@app.command()
def grade(
    assignment: Id,
    paths: Annotated[list[Path] | None, Argument(metavar="[PATH]...", help=_PATHS_HELP)] = None,
    out: ResultsFolder = None,
    course: CourseFolder = None,
    seed: Annotated[int | None, Option(help="By default, a hash of each submission.")] = None,
    jobs: Annotated[int | None, Option(min=1, help="By default, one for each core.")] = None,
    force: Annotated[bool, Option("--force", help="Also grade what has not changed.")] = False,
    no_sandbox: NoSandbox = False,
    gradebook: Annotated[Path | None, _file("An LMS export, or nbgrader's gradebook.db.")] = None,
    column: Annotated[str | None, Option(metavar="NAME", help="The export's column.")] = None,
    replace_grades: Annotated[
        bool, Option("--replace-grades", help="Also those that someone else entered there.")
    ] = False,
    groups: Annotated[Path | None, _file("A CSV file with the columns student and group.")] = None,
    marks: Annotated[list[Path] | None, _file("A filled marking.xlsx or CSV. Repeatable.")] = None,
    replace_marks: Annotated[
        bool, Option("--replace-marks", help="Let these marks replace another marker's.")
    ] = False,
    due: Annotated[str | None, Option(metavar="DATE", help='"2027-03-31 17:00", or none.')] = None,
    late_penalty: Annotated[str | None, Option(metavar="POLICY", help="As in 10%/day.")] = None,
    extensions: Annotated[Path | None, _file("A CSV file of students' own due dates.")] = None,
    language: Annotated[
        str | None, Option(metavar="CODE", help="The feedback's language. No code is run again.")
    ] = None,
    submitted_at: Annotated[
        str | None, Option(metavar="DATE", help="When these files were handed in, as by email.")
    ] = None,
    compare_with: Annotated[list[Path] | None, Option(metavar="PATH", help=_COMPARE_HELP)] = None,
    fail_under: Annotated[
        float | None, Option(metavar="POINTS", help="Exit with 1 if a score is lower.")
    ] = None,
    junit: Annotated[Path | None, _file("Write JUnit XML.")] = None,
    summary: Annotated[Path | None, _file("Append a Markdown job summary.")] = None,
    annotations: Annotated[bool, Option("--annotations", help="Print GitHub annotations.")] = False,
    gradescope: Annotated[Path | None, _file("Write Gradescope's results.json.")] = None,
) -> None:
    """Grade submissions, and write feedback, grades.csv, a class report and a marking sheet."""
    from convgrader.cli.grade import GradeRun
    from convgrader.platforms.interface import CiOutputs

    run = GradeRun(assignment, paths or [], out, course)
    run.use_gradebook(gradebook, column, replace_grades)
    run.use_groups(groups)
    run.use_marks(marks or [], replace_marks)
    run.use_deadlines(due, late_penalty, extensions)
    run.use_language(language)
    run.use_time(submitted_at)
    run.compare_with(compare_with or [])
    outputs = CiOutputs(
        junit=junit, summary=summary, annotations=annotations, gradescope=gradescope
    )
    code = run.grade(
        seed=seed,
        jobs=jobs,
        unconfined=no_sandbox,
        outputs=outputs,
        fail_under=fail_under,
        force=force,
    )
    raise Exit(code)


@app.command()
def quiz(
    assignment: Id,
    out: ResultsFolder = None,
    course: CourseFolder = None,
    resit: Annotated[
        int, Option(min=0, metavar="N", help="Draw new numbers for resit 1, 2 and so on.")
    ] = 0,
    no_sandbox: NoSandbox = False,
) -> None:
    """Write a page to print for each graded student, and a key for staff."""
    from convgrader.cli.quiz import run_quiz
    from convgrader.reports.terminal import open_console

    [loaded] = load_assignments(course, [assignment])
    run_quiz(loaded, out, resit, no_sandbox, open_console())


@app.command()
def roster(
    export: Annotated[Path, Argument(help="Your LMS's gradebook or list of participants.")],
    course: CourseFolder = None,
) -> None:
    """Make roster.csv from an export, or add new students and ids to it."""
    from convgrader.cli.roster import run_roster
    from convgrader.course.layout import find_course
    from convgrader.reports.terminal import open_console

    run_roster(find_course(course), export, open_console())


@app.command()
def term(
    folders: Annotated[
        list[Path] | None, Argument(metavar="[DIR]...", help="Results that are outside grades/.")
    ] = None,
    course: CourseFolder = None,
) -> None:
    """Write every student's grades and weighted total, as a table and a page in grades/."""
    from convgrader.cli.term import run_term
    from convgrader.course.layout import find_course
    from convgrader.reports.terminal import open_console

    run_term(find_course(course), folders or [], open_console())


@app.command()
def audit(
    ids: Ids = None,
    course: CourseFolder = None,
    seeds: Annotated[int, Option(min=1, help="How many seeds to try.")] = 3,
) -> None:
    """Test the grader itself. Exits with 1 if there is something to mend."""
    from convgrader.audit.run import audit_assignment
    from convgrader.reports.terminal import open_console

    assignments = load_assignments(course, ids)
    passed = [audit_assignment(each, seeds, open_console()) for each in assignments]
    raise Exit(0 if all(passed) else 1)


@app.command()
def doctor(course: CourseFolder = None) -> None:
    """Show how student code is confined here, and prove it with the probe that grading runs."""
    from convgrader.sandbox.confinement import Sandbox, available, landlock_version

    assignments = load_assignments(course, None)
    print(say("doctor.python", platform.python_version(), platform.system(), platform.release()))
    if assignments:
        found = assignments[0].course
        print(say("doctor.course", found.id, found.root))
    kind = available()
    print(say(f"doctor.{kind}", landlock_version()))
    print(say("doctor.calls"))
    for assignment in assignments:
        with closing(Sandbox(assignment, kind, ())) as sandbox:
            sandbox.verify()
        limits = ", ".join(f"{key} {value:g}" for key, value in assignment.spec.limits)
        print(say("doctor.probed", assignment.id))
        print(f"  {limits}")
    print(say("doctor.confined"))


@app.command()
def init(
    folder: NewFolder,
    arrays: Annotated[
        Literal["numpy", "torch"],
        Option(case_sensitive=False, help="What the exercises take and return: arrays or tensors."),
    ] = "numpy",
    language: Annotated[
        str, Option(metavar="CODE", help="Of all that students read: en, pt-BR or zh-CN.")
    ] = "en",
) -> None:
    """Copy the shipped course to a folder of your own."""
    from convgrader.course.scaffold import copy_shipped_course
    from convgrader.upgrade.releases import record_base

    course = copy_shipped_course(folder, arrays, language)
    record_base(course)
    print(say("init.made", course.id, course.root))
    if arrays == "torch":
        print(say("init.torch"))
    print(say("init.next"))


@app.command()
def new(assignment: Id, course: CourseFolder = None) -> None:
    """Add a small, working assignment to your course."""
    from convgrader.course.layout import find_course
    from convgrader.course.scaffold import add_assignment

    for path in add_assignment(find_course(course), assignment):
        print(say("wrote", path))
    print(say("new.next", assignment))


@app.command()
def upgrade(
    course: CourseFolder = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Show and audit the result, but write nothing.")
    ] = False,
    keep_mine: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A file or an assignment in which your side wins. Repeatable."),
    ] = None,
    take_new: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="One in which the new release wins. Repeatable."),
    ] = None,
    seeds: Annotated[int, Option(min=1, help="How many seeds the audit tries.")] = 3,
) -> None:
    """Bring your course up to this release, with your edits. Exits with 1 if it cannot."""
    from convgrader.cli.upgrade import run_upgrade

    raise Exit(run_upgrade(course, keep_mine or [], take_new or [], seeds, dry_run))


@app.command()
def starter(assignment: Id, folder: NewFolder, course: CourseFolder = None) -> None:
    """Make a student's starter repository, whose CI runs the self-check. It holds no secret."""
    from convgrader.platforms.common.repositories import write_starter

    [loaded] = load_assignments(course, [assignment])
    write_starter(loaded, folder)
    print(say("starter.made", folder))


@app.command()
def workflows(course: CourseFolder = None) -> None:
    """Add the staff's grading workflows, for GitHub and GitLab, to your course."""
    from convgrader.course.layout import find_course
    from convgrader.platforms.common.repositories import write_staff_workflows

    for path in write_staff_workflows(find_course(course)):
        print(say("wrote", path))


@app.command()
def checkout(
    roster: Annotated[Path, Argument(help="A CSV file with the columns student and repository.")],
    folder: Annotated[Path, Argument(metavar="DIR", help="Where the submissions go.")],
    ref: Annotated[str | None, Option(help="A branch or tag; by default, the main one.")] = None,
    before: Annotated[
        str | None,
        Option(metavar="DATE", help='Take the last commit up to "2027-03-31 17:00 UTC".'),
    ] = None,
) -> None:
    """Fetch each student's repository, for `grade` to take as it is."""
    from convgrader.platforms.git import check_out
    from convgrader.reports.terminal import open_console, show

    console = open_console()
    for each in check_out(roster, folder, ref, before):
        outcome = (
            f"{each.commit} {show_time(each.time)}"
            if each.time
            else say("not-fetched", each.problem)
        )
        show(console, f"{each.student}: {outcome}")


@app.command()
def gradescope(
    assignment: Id,
    out: Annotated[Path | None, _file("By default, ID-gradescope.zip")] = None,
    course: CourseFolder = None,
) -> None:
    """Build the autograder zip for Gradescope. It holds the solutions."""
    from convgrader.platforms.gradescope import write_autograder

    [loaded] = load_assignments(course, [assignment])
    target = out or Path(f"{loaded.id}-gradescope.zip")
    write_autograder(loaded, target)
    print(say("gradescope.built", target, loaded.spec.total_points))
