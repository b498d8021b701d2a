"""Grading a class into an output folder."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from convgrader.classroom.deadlines import Deadlines
from convgrader.classroom.jobs import Done, Job
from convgrader.classroom.moodle_feedback import write_feedback_zip
from convgrader.classroom.output import Moved, OutputFolder
from convgrader.classroom.workers import working_on
from convgrader.course.assignment import Assignment
from convgrader.grading.sheet import Settings
from convgrader.intake.submission import Submission
from convgrader.reports.summary import Row

_LONG_RUN = 200


@dataclass(frozen=True)
class ClassRun:
    output: OutputFolder
    submissions: Sequence[Submission]
    rows: Sequence[Row]  # one for each submission
    skipped: int
    moved: Sequence[Moved]


def grade_class(
    assignment: Assignment,
    submissions: Sequence[Submission],
    output: OutputFolder,
    settings: Settings,
    deadlines: Deadlines,
    workers: int,
    console: Console,
) -> ClassRun:
    submissions = _flag_shared_ids(submissions)
    folders = output.allot([each.student for each in submissions])
    jobs = [
        Job(submission, output.path / folder, deadlines.lateness(submission))
        for submission, folder in zip(submissions, folders)
    ]
    done: dict[str, Done] = {}
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    with working_on(jobs, assignment, settings, workers) as batches, bar:
        task = bar.add_task("Grading", total=len(jobs))
        for batch in batches:
            tenths = 10 * len(done) // len(jobs)
            done.update((each.row.folder, each) for each in batch)
            bar.advance(task, len(batch))
            if bar.disable and len(jobs) >= _LONG_RUN and 10 * len(done) // len(jobs) > tenths:
                console.print(f"Graded {len(done)} of {len(jobs)}")
    rows = [done[folder].row for folder in folders]
    if any(each.lms_prefix for each in submissions):
        pages = [(job.submission.lms_prefix, job.folder / "feedback.html") for job in jobs]
        write_feedback_zip(output.path / "upload" / "moodle-feedback.zip", pages)
    skipped = sum(each.was_skipped for each in done.values())
    return ClassRun(output, submissions, rows, skipped, output.finish(rows))


def _flag_shared_ids(submissions: Sequence[Submission]) -> list[Submission]:
    counts = Counter(each.student for each in submissions)
    return [
        replace(each, flags=(*each.flags, f"{count} submissions have this id; each was graded."))
        if (count := counts[each.student]) > 1
        else each
        for each in submissions
    ]
