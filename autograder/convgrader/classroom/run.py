"""Grading a class into an output folder."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from convgrader.classroom.deadlines import LatenessOf
from convgrader.classroom.jobs import Done, Job
from convgrader.classroom.output import Moved, OutputFolder
from convgrader.classroom.student_folder import StudentFolder, read_result
from convgrader.classroom.workers import working_on
from convgrader.course.assignment import Assignment
from convgrader.errors import GraderError
from convgrader.grading.grader import Settings
from convgrader.intake.submission import Submission
from convgrader.reports.summary import Row, row_of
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

    @property
    def class_rows(self) -> list[Row]:
        """With those of earlier runs, but for the students who have handed in since."""
        students = {row.student for row in self.rows}
        return [r for r in self.output.everyone if r.run == "this" or r.student not in students]

    def result_of(self, row: Row) -> Result:
        folder = self.output.path / row.folder
        if not (result := read_result(folder)) or result.student != row.student:
            raise GraderError("out.changed", folder / "result.json")
        return result

    def graded(self) -> Iterator[tuple[Submission, Result]]:
        """One at a time, since a large class's results do not fit in memory."""
        return ((each.submission, self.result_of(each.row)) for each in self.done)

    def results(self) -> Iterator[Result]:
        return (result for _, result in self.graded())


def grade_class(
    assignment: Assignment,
    submissions: Sequence[Submission],
    output: OutputFolder,
    settings: Settings,
    lateness: LatenessOf,
    workers: int,
    console: Console,
    force: bool = False,
) -> ClassRun:
    submissions = _flag_shared_ids(submissions)
    folders = output.allot([each.student for each in submissions])
    jobs = []
    for submission, folder in zip(submissions, folders):
        late = lateness(submission, assignment.max_score)
        jobs.append(Job(submission, output.path / folder, late, force, output.marks_of(folder)))
    output.begin()
    done: dict[str, Done] = {}
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    with working_on(jobs, assignment, settings, workers) as finished, bar:
        for count, each in enumerate(bar.track(finished, len(jobs), description=say("grading")), 1):
            done[each.row.folder] = each
            if bar.disable and len(jobs) >= _LONG_RUN and count % (len(jobs) // 10) == 0:
                console.print(say("progress", count, len(jobs)))
    in_order = [_with_final_lateness(done[folder], output, lateness) for folder in folders]
    return ClassRun(output, in_order, output.finish(in_order, lateness))


def _with_final_lateness(done: Done, output: OutputFolder, lateness: LatenessOf) -> Done:
    row = done.row
    if not row.late or (late := lateness(done.submission, row.grade.work)) == row.late:
        return done
    stored = StudentFolder(output.path / row.folder)
    if not stored.earlier:
        raise GraderError("out.changed", stored.path)
    stored.restate(result := stored.earlier.model_copy(update={"late": late}))
    return replace(done, row=row_of(result, row.folder))


def _flag_shared_ids(submissions: Sequence[Submission]) -> list[Submission]:
    counts = Counter(each.student for each in submissions)
    flags = {student: (say("shared-id", count),) for student, count in counts.items() if count > 1}
    return [replace(each, flags=each.flags + flags.get(each.student, ())) for each in submissions]
