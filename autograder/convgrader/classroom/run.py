"""Grading a class into an output folder."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from convgrader.classroom.deadlines import Deadlines
from convgrader.classroom.jobs import Done, Job
from convgrader.classroom.output import Moved, OutputFolder, read_result
from convgrader.classroom.workers import working_on
from convgrader.course.assignment import Assignment
from convgrader.errors import GraderError
from convgrader.grading.grader import Settings
from convgrader.intake.submission import Submission
from convgrader.reports.summary import Row
from convgrader.result import Result
from convgrader.wording import say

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
                raise GraderError("out.changed", folder / "result.json")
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
    folders = output.allot([each.student for each in submissions])
    jobs = [
        Job(submission, output.path / folder, deadlines.lateness(submission), force)
        for submission, folder in zip(submissions, folders)
    ]
    done: dict[str, Done] = {}
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    with working_on(jobs, assignment, settings, workers) as finished, bar:
        for count, each in enumerate(bar.track(finished, len(jobs), description=say("grading")), 1):
            done[each.row.folder] = each
            if bar.disable and len(jobs) >= _LONG_RUN and count % (len(jobs) // 10) == 0:
                console.print(say("progress", count, len(jobs)))
    in_order = [done[folder] for folder in folders]
    return ClassRun(output, in_order, output.finish([each.row for each in in_order]))


def _flag_shared_ids(submissions: Sequence[Submission]) -> list[Submission]:
    counts = Counter(each.student for each in submissions)
    flags = {student: (say("shared-id", count),) for student, count in counts.items() if count > 1}
    return [replace(each, flags=each.flags + flags.get(each.student, ())) for each in submissions]
