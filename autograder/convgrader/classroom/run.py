"""Grading a class into an output folder."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from convgrader.classroom.deadlines import Deadlines
from convgrader.classroom.jobs import Done, Job
from convgrader.classroom.moodle_feedback import MOODLE_FEEDBACK, feedback_zip
from convgrader.classroom.output import Moved, OutputFolder, read_result
from convgrader.classroom.workers import working_on
from convgrader.course.assignment import Assignment
from convgrader.errors import GraderError
from convgrader.grading.sheet import Settings
from convgrader.intake.submission import Submission
from convgrader.reports.summary import Row
from convgrader.result import Result

_LONG_RUN = 200


@dataclass(frozen=True)
class ClassRun:
    output: OutputFolder
    done: Sequence[Done]
    moved: Sequence[Moved]

    @property
    def rows(self) -> list[Row]:
        return [each.row for each in self.done]

    def graded(self) -> Iterator[tuple[Submission, Result]]:
        """One at a time, since a large class's results do not fit in memory."""
        for each in self.done:
            folder = self.output.path / each.row.folder
            if not (result := read_result(folder)) or result.student != each.submission.student:
                raise GraderError(
                    f"{folder / 'result.json'} changed during the run; run the command again"
                )
            yield each.submission, result

    def results(self) -> Iterator[Result]:
        return (result for _, result in self.graded())


def grade_class(
    assignment: Assignment,
    submissions: Sequence[Submission],
    output: OutputFolder,
    settings: Settings,
    deadlines: Deadlines,
    workers: int,
    console: Console,
    force: bool = False,
) -> ClassRun:
    submissions = _flag_shared_ids(submissions)
    if any(each.lms_prefix for each in submissions):
        output.files.require_free(MOODLE_FEEDBACK)
    folders = output.allot([each.student for each in submissions])
    jobs = [
        Job(submission, output.path / folder, deadlines.lateness(submission), force)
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
    in_order = [done[folder] for folder in folders]
    if any(each.lms_prefix for each in submissions):
        pages = [(job.submission.lms_prefix, job.folder / "feedback.html") for job in jobs]
        output.files.write(MOODLE_FEEDBACK, feedback_zip(pages))
    return ClassRun(output, in_order, output.finish([each.row for each in in_order]))


def _flag_shared_ids(submissions: Sequence[Submission]) -> list[Submission]:
    counts = Counter(each.student for each in submissions)
    return [
        replace(each, flags=(*each.flags, f"{count} submissions have this id; each was graded."))
        if (count := counts[each.student]) > 1
        else each
        for each in submissions
    ]
