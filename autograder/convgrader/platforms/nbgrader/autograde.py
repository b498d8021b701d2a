"""`nbgrader autograde`, and formgrader's button. No kernel is started."""

from collections.abc import Sequence
from logging import Logger
from pathlib import Path

from nbgrader.converters import Autograde

from convgrader.classroom.class_records import ClassRecords
from convgrader.classroom.earning import grade_works, to_grade
from convgrader.classroom.standings import Standing
from convgrader.classroom.workers import all_cores
from convgrader.course.assignment import Assignment
from convgrader.course.layout import Course
from convgrader.errors import GraderError, UsageError
from convgrader.grading.grader import Settings
from convgrader.platforms.interface import take_news
from convgrader.platforms.nbgrader.collected import collected_folders, is_selected
from convgrader.platforms.nbgrader.register import NbgraderRegister
from convgrader.result import Result
from convgrader.sandbox.confinement import available
from convgrader.wording import listed, points, printable, say


def autograde(converter: Autograde) -> None:
    folders = converter.coursedir
    course = Course(Path(folders.root))
    names = course.assignment_ids(folders.assignment_id) or [folders.assignment_id]
    if failed := [each for name in names for each in _grade(converter, Assignment(course, name))]:
        raise GraderError("nbgrader.failed", ", ".join(failed))


def store_work_and_marks(
    register: NbgraderRegister, records: ClassRecords, log: Logger
) -> list[Standing]:
    """Store the collected work and what was typed in formgrader. Return the selected students."""
    folders = register.folders
    take_news(register, records)
    standings = [each for each in records.standings() if is_selected(folders, each.student)]
    records.require_clear_deadlines(standings)
    records.store.commit()
    for note in records.notes:
        log.info(note)
    return standings


def tell_who_is_held(results: Sequence[Result], assignment_id: str, log: Logger) -> None:
    reasons: dict[str, list[str]] = {}
    for result in results:
        for hold in result.held:
            if hold.kind in ("unmarked", "mark-again"):
                remedy = "mark"
            elif hold.kind == "ungraded":
                remedy = "ungraded"
            else:
                remedy = "accept"
            reason = f"{hold.reason} {say(f'nbgrader.release.{remedy}')}"
            reasons.setdefault(reason, []).append(printable(result.student))
    for reason, students in reasons.items():
        log.warning(say("nbgrader.held", assignment_id, listed(students), reason))


def _grade(converter: Autograde, assignment: Assignment) -> list[str]:
    """Grade one assignment, and return the students who could not be graded."""
    folders, log = converter.coursedir, converter.log
    register = NbgraderRegister(folders, converter.config, assignment)
    submitted = Path(folders.root, folders.submitted_directory)
    if not (paths := collected_folders(folders, assignment.id)):
        raise UsageError("nbgrader.no-submission", submitted, assignment.id)
    settings, failed = Settings(available(), (submitted,)), {}
    if not converter.create_student:
        with register.book() as book:
            unknown = {path.parent.name for path in paths} - {each.id for each in book.students}
        failed = {name: say("nbgrader.unknown", name) for name in sorted(unknown)}
    with register.opened(log.info) as records:
        standings = [
            e for e in store_work_and_marks(register, records, log) if e.student not in failed
        ]
        renewed = {each.attempt.id for each in standings}
        pending = to_grade(records, standings, renewed, None if converter.force else settings)
        # Formgrader's button is for one student, so its server is never forked.
        grade_works(records, pending, settings, workers=min(all_cores(), len(standings)))
        students = {each.student for each in standings}
        standings = [each for each in records.standings() if each.student in students]
        failed |= register.record(records, standings)
        graded, held = {each.work for each in pending}, []
        for each in [each for each in standings if each.student not in failed]:
            result = records.result_of(each)
            _tell_score(result, each.work in graded, log)
            held.append(result.model_copy(update={"exercises": (), "code": {}}))
    tell_who_is_held(held, assignment.id, log)
    for student, reason in failed.items():
        log.error("%s: %s", printable(student), reason)
    return list(map(printable, failed))


def _tell_score(result: Result, is_new: bool, log: Logger) -> None:
    name, score = printable(result.student), points(result.score, result.max_score)
    log.info(f"{name}: {score}" if is_new else say("nbgrader.skipped", name, score))
    if is_new:
        for flag in filter(None, [result.problem, *result.flags]):
            log.warning("%s: %s", name, flag)
