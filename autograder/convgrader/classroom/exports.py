"""Writing everything in a results folder that follows from the store."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from convgrader.classroom.class_files import GRADES, REPORT, SIMILAR, WORKBOOK
from convgrader.classroom.class_records import ClassRecords, result_from_stored
from convgrader.classroom.grades import grade_of, nothing_earned
from convgrader.classroom.lateness import OutsidePolicy
from convgrader.classroom.marking.entries import student_labels
from convgrader.classroom.marking.sheet import free_name, marking_sheet
from convgrader.classroom.output import OutputFolder, ScoreChange
from convgrader.classroom.outside_work import course_solutions, stored_outside_work
from convgrader.classroom.people.directory import Directory, Identity
from convgrader.classroom.standings import Standing
from convgrader.classroom.store.database import PackedEarned
from convgrader.classroom.student_folder import folder_digest, write_student
from convgrader.classroom.workers import working_on
from convgrader.course.assignment import Assignment
from convgrader.errors import fault_text
from convgrader.files import move_aside
from convgrader.intake.submission import Submission
from convgrader.intake.work import Work
from convgrader.marks import SUBMISSION
from convgrader.reports.class_report import class_report
from convgrader.reports.grades_csv import grades_table
from convgrader.reports.similar import Likeness, SimilarWork
from convgrader.reports.spreadsheets import csv_text, workbook
from convgrader.reports.summary import Row, one_for_each_work, row_of
from convgrader.result import Result
from convgrader.wording import Language

_STUDENTS_FOR_A_WORKER = 50  # fewer are written in less time than it takes to start one
_STUDENTS_IN_A_BATCH = 10  # one alone is too small a job to hand to a worker


@dataclass
class ClassRun:
    """A results folder that is up to date, and what this run did to it."""

    output: OutputFolder
    records: ClassRecords
    standings: Mapping[str, Standing]  # by folder
    given: Mapping[int, Submission]  # what this run was given, by attempt
    class_rows: list[Row] = field(default_factory=list)
    score_changes: list[ScoreChange] = field(default_factory=list)
    likenesses: list[Likeness] = field(default_factory=list)
    weaker_likenesses: int = 0  # how many more were found, and are not listed
    compared_with: list[str] = field(default_factory=list)  # the names of other classes' work
    sheet: Path = Path()
    sheets_in_use: list[Path] = field(default_factory=list)

    @property
    def rows(self) -> list[Row]:
        """The rows of the students whom this run was about."""
        return [row for row in self.class_rows if row.is_in_this_run]

    @cached_property
    def directory(self) -> Directory:
        return self.records.directory()

    @property
    def absent(self) -> list[Identity]:
        """Those on the roster, or else in the gradebook, for whom no work was found."""
        return self.directory.without_work({each.student for each in self.standings.values()})

    def result_of(self, row: Row) -> Result:
        return self.records.result_of(self.standings[row.folder])

    def graded(self) -> Iterator[tuple[Submission, Result]]:
        """Yield the submission and result of each student whom this run was about."""
        # One at a time, since a large class's results do not fit in memory.
        for row in self.rows:
            standing = self.standings[row.folder]
            yield self.given.get(standing.attempt.id, standing.submission), self.result_of(row)

    def results(self) -> Iterator[Result]:
        return map(self.result_of, self.rows)


class _StudentJob(NamedTuple):
    folder: Path
    standing: Standing
    earned: PackedEarned | None
    writings: Work
    is_in_this_run: bool
    force: bool
    last_digest: str  # of the folder


class _WrittenStudent(NamedTuple):
    row: Row
    kept: list[Path]  # files that held edits, and were moved aside
    digest: str  # of the folder


def write_exports(run: ClassRun, in_this_run: Collection[str], workers: int, force: bool) -> None:
    """Write each student's folder and the class's files. `in_this_run` are folders."""
    records, output = run.records, run.output
    jobs = (
        _StudentJob(
            folder=output.path / folder,
            standing=standing,
            earned=records.store.earned(standing.work, records.assignment.version),
            writings=records.work_of(standing, only_writings=True),
            is_in_this_run=folder in in_this_run,
            force=force and folder in in_this_run,
            last_digest=output.last_digest(folder),
        )
        for folder, standing in run.standings.items()
    )
    worker = partial(_writer, records.assignment, records.outside, records.language)
    workers = min(workers, len(run.standings) // _STUDENTS_FOR_A_WORKER)
    batches = iter(lambda: list(islice(jobs, _STUDENTS_IN_A_BATCH)), [])
    digests = {}
    with working_on(batches, worker, workers) as finished:
        for row, kept, digest in chain.from_iterable(finished):
            run.class_rows.append(row)
            digests[row.folder] = digest
            output.kept += kept
            records.note_what_was_marked(run.standings[row.folder], row.marks)
    run.class_rows.sort(key=lambda row: (row.student, run.standings[row.folder].number))
    records.store.commit()
    _write_class_files(run)
    run.score_changes = output.note_written(run.class_rows, digests)


def _writer(
    assignment: Assignment, outside: OutsidePolicy | None, language: Language
) -> nullcontext[Callable[[list[_StudentJob]], list[_WrittenStudent]]]:
    """Return what a worker runs: a function that writes the folders of a batch of students."""
    write = partial(_write_student, assignment, outside, language)
    return nullcontext(lambda jobs: [write(job) for job in jobs])


def _write_student(
    assignment: Assignment, outside: OutsidePolicy | None, language: Language, job: _StudentJob
) -> _WrittenStudent:
    """Compute one student's result, and bring their folder up to date."""
    result = result_from_stored(assignment, job.standing, job.earned, outside, language)
    try:
        kept, digest = _bring_up_to_date(job, result)
    except OSError:
        raise
    except Exception as error:  # a fault for this student alone
        voided = nothing_earned(assignment).model_copy(update={"fault": fault_text(error)})
        result = grade_of(job.standing, voided, is_current=True, outside=outside)
        result = result.in_language(language)
        kept, digest = write_student(job.folder, result, Work("")), ""
    return _WrittenStudent(row_of(result, job.folder.name, job.is_in_this_run), kept, digest)


def _bring_up_to_date(job: _StudentJob, result: Result) -> tuple[list[Path], str]:
    """Make the student's pages, unless nothing has changed since they were last made."""
    digest_now = partial(folder_digest, job.folder, result, job.writings)
    if job.last_digest and not job.force and digest_now() == job.last_digest:
        return [], job.last_digest
    return write_student(job.folder, result, job.writings, job.force), digest_now()


def _write_class_files(run: ClassRun) -> None:
    """Write the grades, the list of similar work, the class report and the marking sheet."""
    rows, files, assignment = run.class_rows, run.output.files, run.records.assignment
    _write_grades(run)
    works = one_for_each_work(rows)
    solutions, outside = list(course_solutions(assignment)), stored_outside_work(run.output.store)
    similar = SimilarWork(assignment, works, run.records.terms.groups, solutions, outside)
    run.likenesses, run.weaker_likenesses = similar.likenesses, similar.left_out
    run.compared_with = [each.name for each in outside]
    files.write(SIMILAR, similar.table())
    shown = list(similar.side_by_side(run.result_of))
    absent = [each.label for each in run.absent]
    files.write(REPORT, class_report(rows, shown, similar.likenesses, similar.crowds, absent))
    name, run.sheets_in_use = free_name(files)
    run.sheet = files.folder / name
    labels = student_labels(run.standings)
    files.write(
        name, marking_sheet(assignment, rows, labels, partial(_shown_fact_id, run.standings))
    )


def _write_grades(run: ClassRun) -> None:
    files, table = run.output.files, grades_table(run.class_rows)
    files.write(GRADES, csv_text(*table))
    # Excel changes the file whenever it saves it, which must not stop the next run.
    if not files.is_free(WORKBOOK):
        run.output.kept.append(move_aside(files.folder / WORKBOOK))
    files.write(WORKBOOK, workbook("grades", *table))


def _shown_fact_id(standings: Mapping[str, Standing], folder: str, item: str) -> str:
    """Return the id of the attempt or mark that a row of the marking sheet shows, if any."""
    standing = standings[folder]
    fact = standing.attempt if item == SUBMISSION else standing.marks.get(item)
    return str(fact.id) if fact else ""
