"""`nbgrader autograde`, and formgrader's button. No kernel is started."""

import glob
from contextlib import closing
from pathlib import Path

from nbgrader.converters import Autograde, NbGraderException

from convgrader.course.assignment import Assignment
from convgrader.course.layout import Course
from convgrader.errors import GraderError, UsageError
from convgrader.grading.grader import Settings, SubmissionGrader
from convgrader.platforms.nbgrader import collected_submission
from convgrader.platforms.nbgrader.recording import Recorder
from convgrader.result import Result
from convgrader.sandbox.confinement import available
from convgrader.wording import points, printable, say


def autograde(converter: Autograde) -> None:
    folders = converter.coursedir
    course = Course(Path(folders.root))
    try:
        names = course.assignment_ids(folders.assignment_id) or [folders.assignment_id]
        failed = [each for name in names for each in _grade(converter, Assignment(course, name))]
        if failed:
            raise GraderError("nbgrader.failed", ", ".join(failed))
    except (UsageError, GraderError) as error:
        converter.log.error("convgrader: %s", error)
        raise NbGraderException(str(error)) from None


def _grade(converter: Autograde, assignment: Assignment) -> list[str]:
    """Gives the students who could not be graded."""
    folders, log = converter.coursedir, converter.log
    submitted = Path(folders.root, folders.submitted_directory)
    student = "*" if folders.student_id == "*" else glob.escape(folders.student_id)
    paths = sorted(submitted.glob(f"{student}/{assignment.id}"))
    if not paths:
        raise UsageError("nbgrader.no-submission", submitted, assignment.id)
    recorder, failed = Recorder(folders, converter.config, assignment), []
    excluded = folders.student_id_exclude.split(",")
    with closing(SubmissionGrader(assignment, Settings(available(), (submitted,)))) as grader:
        for path in [each for each in paths if each.parent.name not in excluded]:
            submission = collected_submission(path.parent.name, path)
            name = printable(submission.student)
            work = grader.read(submission)
            if not converter.force and recorder.keep_if_current(submission, work.fingerprint):
                log.info(say("nbgrader.skipped", name))
                continue
            if not converter.create_student and not recorder.knows(submission.student):
                log.error(say("nbgrader.unknown", name))
                failed.append(name)
                continue
            result = Result.of(grader.grade(submission, work), submission)
            if reason := recorder.record(submission, result):
                log.error("%s: %s", name, reason)
                failed.append(name)
                continue
            log.info("%s: %s", name, points(result.score, result.max_score))
            for flag in filter(None, [result.problem, *result.flags]):
                log.warning("%s: %s", name, flag)
    return failed
