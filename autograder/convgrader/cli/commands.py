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

Id = Annotated[str, Argument(metavar="ID", help="The assignment, such as 01-sliding-window.")]
Ids = Annotated[
    list[str] | None, Argument(metavar="ID", help="The assignments. By default, all of them.")
]
_COURSE_HELP = (
    "The course's folder. By default, the course that you are in, or else the one that comes "
    "with convgrader."
)
CourseFolder = Annotated[Path | None, Option("--course", metavar="DIR", help=_COURSE_HELP)]
_OUT_HELP = (
    "The results folder, with the grades and feedback. By default, grades/ID in your course."
)
ResultsFolder = Annotated[Path | None, Option("--out", metavar="DIR", help=_OUT_HELP)]
NewFolder = Annotated[Path, Argument(metavar="DIR", help="A new or empty folder.")]
_NO_SANDBOX_HELP = "Run the submitted code without the sandbox. Only for code that you trust."
NoSandbox = Annotated[bool, Option("--no-sandbox", help=_NO_SANDBOX_HELP)]
_SEEDS_HELP = "How many sets of random test cases the audit tries."
Seeds = Annotated[int, Option(min=1, metavar="N", help=_SEEDS_HELP)]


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


def _value(name: str, help: str) -> object:
    return Option(metavar=name, help=help)


def _flag(name: str, help: str) -> object:
    return Option(name, help=help)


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
    out: Annotated[Path, Option(metavar="DIR", help="The folder for its files.")] = Path(
        "demo-output"
    ),
    course: CourseFolder = None,
) -> None:
    """Grade a sample class, and say which pages to open.

    It releases and grades every assignment. The submissions are model-written samples.
    """
    from convgrader.cli.demo import run_demo

    assignments = load_assignments(course, None, for_samples=True)
    raise Exit(run_demo(assignments, out.resolve()))


@app.command()
def init(
    folder: NewFolder,
    arrays: Annotated[
        Literal["numpy", "torch"],
        Option(case_sensitive=False, help="Whether students work with NumPy or PyTorch."),
    ] = "numpy",
    language: Annotated[
        str, Option(metavar="CODE", help="The language that students read: en, pt-BR or zh-CN.")
    ] = "en",
) -> None:
    """Make a course of your own, with the six assignments."""
    from convgrader.course.scaffold import copy_shipped_course
    from convgrader.upgrade.releases import record_base

    course = copy_shipped_course(folder, arrays, language)
    record_base(course)
    print(say("init.made", course.id, course.root))
    if arrays == "torch":
        print(say("init.torch"))
    print(say("init.next"))


@app.command()
def doctor(course: CourseFolder = None) -> None:
    """Check that the sandbox works on this machine.

    It shows how student code is confined, and tests that such code cannot read the solutions.
    """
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
def release(ids: Ids = None, course: CourseFolder = None) -> None:
    """Build the files that students receive.

    For each assignment, release/ID gets the notebook, the same exercises as a .py file, and the
    self-check. The students' guide goes into release/ too.
    """
    from convgrader.cli.release import run_release

    run_release(load_assignments(course, ids))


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
def grade(
    assignment: Id,
    paths: Annotated[
        list[Path] | None,
        Argument(
            metavar="PATH",
            help="The submissions: files, folders, archives or an LMS download. Leave this out to "
            "use the work that the results folder already has.",
        ),
    ] = None,
    out: ResultsFolder = None,
    course: CourseFolder = None,
    marks: Annotated[
        list[Path] | None,
        _file("A filled marking.xlsx, or a CSV file of marks. You can repeat this option."),
    ] = None,
    replace_marks: Annotated[
        bool,
        _flag("--replace-marks", "Let these marks replace different ones that were given before."),
    ] = False,
    gradebook: Annotated[
        Path | None,
        _file("The gradebook to fill in: an export from your LMS, or nbgrader's gradebook.db."),
    ] = None,
    column: Annotated[
        str | None, _value("NAME", "The heading of this assignment's column in the export.")
    ] = None,
    replace_grades: Annotated[
        bool,
        _flag(
            "--replace-grades", "Also replace grades that someone else entered in the gradebook."
        ),
    ] = False,
    groups: Annotated[
        Path | None, _file("Who worked together: a CSV file with the columns student and group.")
    ] = None,
    due: Annotated[
        str | None,
        _value(
            "DATE", 'The due date, such as "2027-03-31 17:00". The word none removes the deadline.'
        ),
    ] = None,
    late_penalty: Annotated[
        str | None, _value("POLICY", "What late work loses, such as 10%/day, 2%/hour or 50%.")
    ] = None,
    extensions: Annotated[
        Path | None,
        _file("Who has more time: a CSV file with the column student, and due or days."),
    ] = None,
    submitted_at: Annotated[
        str | None,
        _value("DATE", "When these files were handed in, if they have no time of their own."),
    ] = None,
    compare_with: Annotated[
        list[Path] | None,
        _value(
            "PATH",
            "Also look for copies of this work, such as last year's. You can repeat this option.",
        ),
    ] = None,
    language: Annotated[
        str | None, _value("CODE", "Write the feedback in this language, such as pt-BR or zh-CN.")
    ] = None,
    force: Annotated[
        bool, _flag("--force", "Grade the work again even if nothing has changed.")
    ] = False,
    seed: Annotated[
        int | None,
        _value(
            "N",
            "Draw everyone's test cases from this seed. By default, each submission has its "
            "own, so that values copied from feedback do not fit a resubmission.",
        ),
    ] = None,
    jobs: Annotated[
        int | None,
        Option(
            min=1,
            metavar="N",
            help="How many submissions to grade at once. By default, one for each core. Grades do "
            "not depend on it.",
        ),
    ] = None,
    no_sandbox: NoSandbox = False,
    fail_under: Annotated[
        float | None, _value("POINTS", "Exit with code 1 if any score is below this.")
    ] = None,
    junit: Annotated[Path | None, _file("Also write the results as JUnit XML.")] = None,
    summary: Annotated[
        Path | None, _file("Add a summary in Markdown to the end of this file, for a CI job.")
    ] = None,
    annotations: Annotated[
        bool, _flag("--annotations", "Print the mistakes as annotations for GitHub Actions.")
    ] = False,
    gradescope: Annotated[
        Path | None, _file("Also write Gradescope's results.json, for one submission.")
    ] = None,
) -> None:
    """Grade submissions, enter marks, and make the files to upload.

    It writes each student's feedback, a class report, grades.csv and a marking sheet into the
    results folder. That folder keeps the work, the marks, the deadline and the groups, so you give
    each of them only once.
    """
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
        int,
        Option(
            min=0,
            metavar="N",
            help="Make a quiz with new numbers: 1 for the first resit, 2 for the next.",
        ),
    ] = 0,
    no_sandbox: NoSandbox = False,
) -> None:
    """Make a paper quiz for each student, and the answer key.

    Grade the assignment first, since a student's page asks about their own code.
    """
    from convgrader.cli.quiz import run_quiz
    from convgrader.reports.terminal import open_console

    [loaded] = load_assignments(course, [assignment])
    run_quiz(loaded, out, resit, no_sandbox, open_console())


@app.command()
def roster(
    export: Annotated[
        Path, Argument(metavar="FILE", help="A gradebook or list of participants from your LMS.")
    ],
    course: CourseFolder = None,
) -> None:
    """Make the class list, roster.csv, from an LMS export.

    Run it again when students join. It adds them, removes nobody, and keeps your edits.
    """
    from convgrader.cli.roster import run_roster
    from convgrader.course.layout import find_course
    from convgrader.reports.terminal import open_console

    run_roster(find_course(course), export, open_console())


@app.command()
def term(
    folders: Annotated[
        list[Path] | None,
        Argument(metavar="DIR", help="Further results folders, if some are not in grades/."),
    ] = None,
    course: CourseFolder = None,
) -> None:
    """Add up every student's grades for the term.

    It writes term.html, term.csv and term.xlsx into grades/.
    """
    from convgrader.cli.term import run_term
    from convgrader.course.layout import find_course
    from convgrader.reports.terminal import open_console

    run_term(find_course(course), folders or [], open_console())


@app.command()
def audit(
    ids: Ids = None,
    course: CourseFolder = None,
    seeds: Seeds = 3,
    cases: Annotated[
        bool,
        Option(
            "--cases", help="Also list the test cases that catch nothing more than smaller ones do."
        ),
    ] = False,
) -> None:
    """Check that an assignment is graded correctly.

    Correct solutions must earn full marks, and wrong ones must lose points. Run it after you change
    an assignment. It exits with code 1 if it finds a problem.
    """
    from convgrader.audit.run import audit_assignment
    from convgrader.reports.terminal import open_console

    assignments = load_assignments(course, ids)
    passed = [audit_assignment(each, seeds, cases, open_console()) for each in assignments]
    raise Exit(0 if all(passed) else 1)


@app.command()
def new(
    assignment: Annotated[str, Argument(metavar="ID", help="Its name, such as 07-pooling.")],
    course: CourseFolder = None,
) -> None:
    """Add a small assignment to your course, for you to edit."""
    from convgrader.course.layout import find_course
    from convgrader.course.scaffold import add_assignment

    for path in add_assignment(find_course(course), assignment):
        print(say("wrote", path))
    print(say("new.next", assignment))


@app.command()
def translate(
    language: Annotated[
        str, Argument(metavar="LANGUAGE", help="The language's code, such as pt-BR or es.")
    ],
    messages: Annotated[
        bool,
        Option(
            "--messages", help="Also list convgrader's own messages, so that you can reword them."
        ),
    ] = False,
    course: CourseFolder = None,
) -> None:
    """Translate your course, or correct a translation.

    It writes or updates a .po file, in which you type the translation of each sentence.
    """
    from convgrader.cli.languages import run_translate
    from convgrader.course.layout import find_course

    run_translate(find_course(course), language, messages)


@app.command()
def upgrade(
    course: CourseFolder = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Show and audit the upgrade, but change nothing.")
    ] = False,
    keep_mine: Annotated[
        list[str] | None,
        _value(
            "NAME",
            "Where this file has a conflict, keep your version. With an assignment's id, "
            "keep that whole assignment. You can repeat this option.",
        ),
    ] = None,
    take_new: Annotated[
        list[str] | None,
        _value("NAME", "Like --keep-mine, but take the new version."),
    ] = None,
    seeds: Seeds = 3,
) -> None:
    """Update your course to this version of convgrader.

    Your edits are kept. If they conflict with the new version, or the result fails its audit, it
    changes nothing and exits with code 1.
    """
    from convgrader.cli.upgrade import run_upgrade

    raise Exit(run_upgrade(course, keep_mine or [], take_new or [], seeds, dry_run))


@app.command()
def starter(assignment: Id, folder: NewFolder, course: CourseFolder = None) -> None:
    """Make a starter repository for students.

    It holds the assignment, and workflows for GitHub and GitLab that run the self-check. It holds
    no solutions.
    """
    from convgrader.platforms.common.repositories import write_starter

    [loaded] = load_assignments(course, [assignment])
    write_starter(loaded, folder)
    print(say("starter.made", folder))


@app.command()
def workflows(course: CourseFolder = None) -> None:
    """Add grading workflows for GitHub and GitLab to your course."""
    from convgrader.course.layout import find_course
    from convgrader.platforms.common.repositories import write_staff_workflows

    for path in write_staff_workflows(find_course(course)):
        print(say("wrote", path))


@app.command()
def checkout(
    roster: Annotated[
        Path, Argument(metavar="ROSTER", help="A CSV file with the columns student and repository.")
    ],
    folder: Annotated[Path, Argument(metavar="DIR", help="Where the submissions go.")],
    ref: Annotated[
        str | None,
        _value("NAME", "The branch or tag to fetch. By default, each repository's main branch."),
    ] = None,
    before: Annotated[
        str | None,
        _value("DATE", 'Take the last commit up to this time, such as "2027-03-31 17:00 UTC".'),
    ] = None,
) -> None:
    """Fetch each student's git repository, ready for grading."""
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
    out: Annotated[Path | None, _file("The zip to write. By default, ID-gradescope.zip.")] = None,
    course: CourseFolder = None,
) -> None:
    """Build the autograder zip for Gradescope.

    It holds the solutions, so keep it private.
    """
    from convgrader.platforms.gradescope import write_autograder

    [loaded] = load_assignments(course, [assignment])
    target = out or Path(f"{loaded.id}-gradescope.zip")
    write_autograder(loaded, target)
    print(say("gradescope.built", target, loaded.spec.total_points))
