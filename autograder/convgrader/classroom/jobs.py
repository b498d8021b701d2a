"""One student's share of a class's run: grade what has changed, and write the result down."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from convgrader.classroom.student_folder import RESULT, StudentFolder, rendered
from convgrader.grading.grader import SubmissionGrader
from convgrader.grading.work import Work
from convgrader.intake.submission import Submission
from convgrader.marks import Mark
from convgrader.reports.summary import Row, row_of
from convgrader.result import Earned, Lateness, Result


@dataclass(frozen=True)
class Job:
    submission: Submission
    folder: Path
    late: Lateness | None = None
    force: bool = False  # grade it even if nothing has changed
    marks: Mapping[str, Mark] | None = None  # None to keep those in its stored result


@dataclass(frozen=True)
class Done:
    submission: Submission
    row: Row
    was_skipped: bool  # its code was not run again
    was_unreadable: bool  # the result that it had stored
    kept: Sequence[Path]  # its earlier files that someone had edited


def run_jobs(grader: SubmissionGrader, jobs: Sequence[Job]) -> list[Done]:
    """They are one student's, or those of one group's members, whose work is graded once."""
    work = grader.read(jobs[0].submission)
    grade = cache(lambda: grader.grade(jobs[0].submission, work))
    return [_run_job(grader, job, work, grade) for job in jobs]


def _run_job(grader: SubmissionGrader, job: Job, work: Work, grade: Callable[[], Earned]) -> Done:
    """Student code runs only if what it earned may have changed. Lateness and marks never do."""
    folder = StudentFolder(job.folder)
    earlier = folder.earlier
    is_current = earlier and earlier.fingerprint == work.fingerprint and not earlier.fault
    is_kept = is_current and not (job.force or folder.is_edited)
    stored = earlier.earned if earlier and is_kept else None
    marks = earlier.marks if earlier and job.marks is None else job.marks or {}
    submission = _with_address(job.submission, earlier)

    def result_of(earned: Earned) -> Result:
        return Result.of(earned, submission, job.late).with_marks(marks)

    result = result_of(stored or grade())
    try:
        files = rendered(result)
    except Exception as error:  # a fault for this student alone
        files = rendered(result := result_of(grader.voided(work, error)))
    was_unreadable = not earlier and (job.folder / RESULT).exists()
    if not (stored and folder.holds(files)):
        folder.save(files)
    row = row_of(result, job.folder.name)
    return Done(job.submission, row, bool(stored), was_unreadable, folder.kept)


def _with_address(submission: Submission, earlier: Result | None) -> Submission:
    """Work that came by email, say, is returned where the earlier work came from."""
    if not earlier or not (earlier.lms_prefix or earlier.lms_files):
        return submission
    # A teammate's upload leaves a student's own folder where it is.
    if submission.platform and (submission.lms_prefix or not earlier.lms_prefix):
        return submission
    return replace(
        submission,
        name=earlier.name or submission.name,
        platform=earlier.platform,
        lms_prefix=earlier.lms_prefix,
        lms_files=earlier.lms_files,
    )
