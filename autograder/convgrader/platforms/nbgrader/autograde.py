"""`nbgrader autograde`, and formgrader's button. No kernel is started."""

import glob
from contextlib import closing
from pathlib import Path

from nbgrader.converters import Autograde, NbGraderException

from convgrader.course.assignment import Assignment
from convgrader.course.layout import Course
from convgrader.errors import GraderError, UsageError
from convgrader.grading.batch import grade_all
from convgrader.grading.fingerprint import fingerprint_of
from convgrader.grading.sheet import Bench, Settings
from convgrader.intake.discover import collected_submission
from convgrader.kit.document import points, printable
from convgrader.platforms.nbgrader.recording import Recorder
from convgrader.sandbox.confinement import available


def autograde(converter: Autograde) -> None:
    folders = converter.coursedir
    course = Course(Path(folders.root))
    try:
        names = course.assignment_ids(folders.assignment_id) or [folders.assignment_id]
        failed = [each for name in names for each in _grade(converter, Assignment(course, name))]
        if failed:
            raise GraderError(f"no grade was recorded for {', '.join(failed)}")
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
        raise UsageError(f"{submitted} holds no submission of {assignment.id}")
    recorder, failed = Recorder(folders, converter.config, assignment), []
    excluded = folders.student_id_exclude.split(",")
    with closing(Bench(assignment, Settings(available(), (submitted,)))) as bench:
        for path in [each for each in paths if each.parent.name not in excluded]:
            submission = collected_submission(path.parent.name, path)
            name = printable(submission.student)
            fingerprint = fingerprint_of(bench, submission)
            if not converter.force and recorder.is_current(submission.student, fingerprint):
                log.info("Skipping %s: nothing has changed since it was graded", name)
                continue
            if not converter.create_student and not recorder.knows(submission.student):
                log.error("No student with ID '%s' exists in the database", name)
                failed.append(name)
                continue
            [result] = grade_all(bench, [submission])
            result.fingerprint = fingerprint
            if reason := recorder.record(submission, result):
                log.error("%s: %s", name, reason)
                failed.append(name)
                continue
            log.info("%s: %s", name, points(result.score, result.max_score))
            for flag in filter(None, [result.problem, *result.flags]):
                log.warning("%s: %s", name, flag)
    return failed
