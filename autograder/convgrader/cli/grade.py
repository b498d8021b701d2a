"""One run of `convgrader grade`. Every input is checked before anything is stored."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path

from convgrader.classroom.class_records import ClassRecords
from convgrader.classroom.dates import parse_option
from convgrader.classroom.earning import grade_works, to_grade
from convgrader.classroom.exports import ClassRun, write_exports
from convgrader.classroom.groups.members import read_groups
from convgrader.classroom.handover import hand_over
from convgrader.classroom.migrations.results_folder import retire_old_files
from convgrader.classroom.output import OutputFolder
from convgrader.classroom.outside_work import store_outside_work
from convgrader.classroom.stamp import write_stamp
from convgrader.classroom.standings import Standing
from convgrader.classroom.workers import all_cores, tune_this_process
from convgrader.cli.checks import require_no_lookalikes, warnings_about
from convgrader.cli.comparing import paths_to_compare, read_outside_work
from convgrader.cli.gathering import Gathering
from convgrader.cli.next_step import command_to_grade, next_step
from convgrader.cli.opening import open_folder, results_folder
from convgrader.cli.run_report import report, report_uploads
from convgrader.course.assignment import Assignment
from convgrader.course.languages import language_of
from convgrader.course.layout import Course, find_course
from convgrader.errors import UsageError
from convgrader.files import digest_of
from convgrader.grading.grader import Settings
from convgrader.platforms.interface import CiOutputs, ClassList, Destinations, Gradebook, Register
from convgrader.platforms.registry import all_platforms, open_gradebook
from convgrader.reports.terminal import open_console, show
from convgrader.sandbox.confinement import available
from convgrader.wording import Language, listed, say

_UPLOADS_FROM = "uploads from"  # the setting with the revision and rubric behind upload/


class GradeRun:
    """One run. Give it the options through the `use_` methods, and then call `grade`."""

    def __init__(
        self,
        assignment_id: str,
        paths: Sequence[Path],
        out: Path | None,
        course: Course | Path | None,
    ) -> None:
        self.console = open_console()
        found = course if isinstance(course, Course) else find_course(course, paths)
        self.assignment = Assignment(found, assignment_id)
        self._command = command_to_grade(assignment_id, out, found.root if course else None)
        self._paths, self._out = paths, results_folder(self.assignment, out)
        self._inputs = [path.resolve() for path in paths]
        self._require_a_place_for_results()
        self._gathering = Gathering(paths, assignment_id)
        self._gradebook: Gradebook | None = None
        self._export: Path | None = None  # that gradebook's file, if it is an LMS's
        self._register: Register | None = None
        self._replace_grades = self._replace_marks = False
        self._tables: list[Path] = []  # inputs that are no secret
        self._groups: dict[str, str] | None = None
        self._marks: list[Path] = []
        self._deadlines: tuple[str | None, str | None, Path | None] = None, None, None
        self._submitted_at: datetime | None = None
        self._compared: list[Path] | None = None
        self._language: Language | None = None
        self._warnings: list[str] = []

    def _require_a_place_for_results(self) -> None:
        out = self._out
        if inside := [path for path in self._inputs if out.is_relative_to(path)]:
            raise UsageError("out.among-inputs", out, inside[0])
        for name in ("release", "source", "assignments", "solutions"):
            if out.is_relative_to(self.assignment.course.root / name):
                raise UsageError("out.in-course", out, name)
        if out.exists() and not out.is_dir():
            raise UsageError("out.no-folder", out)

    def use_gradebook(self, path: Path | None, column: str | None, replace: bool = False) -> None:
        if path is None and (column or replace):
            raise UsageError("needs-gradebook", "--column" if column else "--replace-grades")
        if path:
            self._inputs.append(path.resolve())
            self._gradebook = open_gradebook(path, self.assignment, column)
            self._export = path if self._gradebook.upload else None
        self._replace_grades = replace

    def use_groups(self, path: Path | None) -> None:
        if path:
            self._groups = read_groups(path)
            self._tables.append(path.resolve())

    def use_deadlines(self, due: str | None, penalty: str | None, extensions: Path | None) -> None:
        self._deadlines = due, penalty, extensions
        if extensions:
            self._tables.append(extensions.resolve())

    def use_time(self, submitted_at: str | None) -> None:
        if submitted_at is not None:
            self._submitted_at = parse_option("--submitted-at", submitted_at)

    def compare_with(self, paths: Sequence[Path]) -> None:
        if paths:
            self._compared = paths_to_compare(paths, [self._out, *self._paths])
            self._inputs += self._compared

    def use_language(self, code: str | None) -> None:
        course = self.assignment.course
        self._language = None if code is None else language_of(course.root, code)

    def use_marks(self, files: Sequence[Path], replace: bool = False) -> None:
        self._marks, self._replace_marks = list(files), replace

    def grade(
        self,
        seed: int | None = None,
        jobs: int | None = None,
        unconfined: bool = False,
        outputs: CiOutputs | None = None,
        fail_under: float | None = None,
        force: bool = False,
    ) -> int:
        """Take in what was given, grade, write and report, and return the exit code."""
        tune_this_process()
        with self._opened() as (output, records):
            if self._language:
                records.choose_language(self._language)
            run = self._take_inputs(output, records)
            in_this_run = self._in_this_run(run)
            destinations = self._claim_destinations(run, in_this_run, outputs or CiOutputs())
            settings, pending = self._plan_grading(run, in_this_run, seed, unconfined, force)
            self._take_outside_work(run, unconfined)
            removed = self._commit(run, is_regrading=bool(pending))
            workers = jobs or all_cores()
            if records.outside and sys.platform != "linux":
                workers = 1  # a policy from a configuration file reaches only a forked process
            try:
                grade_works(records, pending, settings, workers, self.console)
                if pending:
                    run.standings = output.assign_folders(records.standings())
                write_exports(run, in_this_run, workers, force)
            except KeyboardInterrupt:
                show(self.console, say("run.stopped"))
                return 130
            report(self.console, run, {each.work for each in pending})
            if records.terms.roster and not self._export and (absent := run.absent):
                show(self.console, say("run.absent", listed([each.label for each in absent])))
            uploads = self._hand_back(run, destinations)
            output.store.set(_UPLOADS_FROM, self._state_of(records), is_news=False)
            output.store.commit()
            write_stamp(self._out, self.assignment, [output.store, records.store])
        gone = [str(path) for path in removed if not path.exists()]
        if gone and not (self._gradebook and self._gradebook.upload):
            self._warnings.append(say("run.stale", listed(gone)))
        for warning in self._warnings:
            show(self.console, say("warning", warning), "yellow")
        report_uploads(self.console, uploads)
        if step := next_step(run, self._command, self._export, bool(self._register)):
            show(self.console, step, "bold")
        return self._exit_code(run, fail_under)

    @contextmanager
    def _opened(self) -> Iterator[tuple[OutputFolder, ClassRecords]]:
        """Open and lock the results folder, and yield it with the class's records."""
        tell = partial(show, self.console)
        with open_folder(self._out, self.assignment, tell, self._paths, self._gradebook) as opened:
            store, records, self._register = opened
            if self._register and store.facts.attempts:
                options = zip(("--due", "--late-penalty", "--extensions"), self._deadlines)
                hand_over(store, records, [name for name, value in options if value])
            yield OutputFolder(self._out, store), records

    def _take_inputs(self, output: OutputFolder, records: ClassRecords) -> ClassRun:
        """Add the given deadlines, work and marks to the facts. Nothing is committed yet."""
        gradebook, before = self._gradebook, records.terms
        class_list = gradebook if isinstance(gradebook, ClassList) else None
        if gradebook and gradebook.upload:
            output.files.require_free(gradebook.upload)
        if not (self._paths or records.store.facts.attempts):
            raise UsageError("nothing-stored", self._out)
        self._take_deadlines(records)
        if self._register:
            self._register.take_collected(records, self._paths)
        given = self._gathering.take(
            records, class_list, self._register, self._groups, self._submitted_at
        )
        if records.terms.groups:
            show(self.console, say("run.groups", len(set(records.terms.groups.values()))))
        standings = output.assign_folders(records.standings())
        entries = records.read_marks(self._marks, standings, self._replace_marks)
        if records.terms.ids_are_groups != before.ids_are_groups:
            records.require_unambiguous_ids(entries)
        if self._register:
            entries += self._register.entries(records, list(standings.values()))
        if entries:
            records.take_marks(entries)
            standings = output.assign_folders(records.standings())
        records.require_clear_deadlines(standings.values())
        run = ClassRun(output, records, standings, given)
        if class_list:
            require_no_lookalikes(list(standings.values()), class_list)
        self._warnings += self._gathering.warnings + list(warnings_about(run))
        return run

    def _take_deadlines(self, records: ClassRecords) -> None:
        """Update the deadline, penalty and extensions from the options, and say which apply."""
        due, penalty, _ = self._deadlines
        deadlines = records.terms.deadlines.updated(*self._deadlines)
        records.terms = replace(records.terms, deadlines=deadlines)
        in_course = records.terms.in_course
        if str(in_course):
            key = "run.course-terms" if str(in_course) == str(deadlines) else "run.other-terms"
            show(self.console, say(key, str(deadlines) or say("run.none"), in_course))
        elif str(deadlines) and not (due and penalty):
            show(self.console, say("run.terms", deadlines))
        elif due and not str(deadlines):
            show(self.console, say("run.no-terms"))

    def _in_this_run(self, run: ClassRun) -> set[str]:
        """Return the folders of those whose work was given. Without a path, that is everyone."""
        senders = {run.directory.of(each.student).student for each in run.given.values()}
        groups = {s.submission.group for s in run.standings.values() if s.student in senders} - {""}
        return {
            folder
            for folder, each in run.standings.items()
            if not self._paths
            or each.attempt.id in run.given
            or each.student in senders
            or each.submission.group in groups
        }

    def _claim_destinations(
        self, run: ClassRun, in_this_run: set[str], outputs: CiOutputs
    ) -> Destinations:
        """Return where feedback will go. Raises UsageError if it cannot be written there."""
        inputs = [*self._inputs, *self._tables]
        if clashes := [path for path in inputs if run.output.owns(path)]:
            raise UsageError("out.is-input", clashes[0])
        inputs += [*self.assignment.files(), *(path.resolve() for path in self._marks)]
        destinations = Destinations(outputs, run.output, inputs, len(in_this_run))
        submissions = [each.submission for each in run.standings.values()]
        for platform in all_platforms():
            platform.claim_feedback(submissions, destinations)
        return destinations

    def _plan_grading(
        self, run: ClassRun, in_this_run: set[str], seed: int | None, unconfined: bool, force: bool
    ) -> tuple[Settings, list[Standing]]:
        """Return the grader's settings, and the standings whose work must be graded.

        A run for marks or for an upload goes ahead even on a machine that has no sandbox.
        """
        records, course = run.records, self.assignment.course
        standings = list(run.standings.values())
        is_for_marks_or_upload = bool(self._marks or self._gradebook) and not force
        try:
            settings = self._settings(unconfined, seed)
        except UsageError:
            if force or not any(records.store.earned(each.work, "") for each in standings):
                raise
            if to_grade(records, standings) and not is_for_marks_or_upload:
                raise
            show(self.console, say("run.course", course.id, course.root, say("run.no-sandbox")))
            return Settings("none", seed=seed), []
        show(self.console, say("run.course", course.id, course.root, settings.confinement))
        attempts = [run.standings[folder].attempt for folder in in_this_run]
        # Another Python or seed is no reason to run code for the sake of a mark or an upload.
        if is_for_marks_or_upload and seed is None:
            renewed = {each.id for each in attempts if records.is_from_format_1(each)}
        else:
            renewed = {each.id for each in attempts}
        return settings, to_grade(records, standings, renewed, None if force else settings)

    def _settings(self, unconfined: bool, seed: int | None = None) -> Settings:
        """Return settings that hide the run's inputs and results from student code."""
        return Settings("none" if unconfined else available(), (*self._inputs, self._out), seed)

    def _take_outside_work(self, run: ClassRun, unconfined: bool) -> None:
        """Store the work from `--compare-with`, which is compared and never graded."""
        if self._compared is None:
            return
        works, empty = read_outside_work(run.records, self._settings(unconfined), self._compared)
        store_outside_work(run.output.store, works)
        if empty:
            self._warnings.append(say("run.not-compared", listed(empty)))

    def _commit(self, run: ClassRun, is_regrading: bool) -> list[Path]:
        """Commit the stores, and delete and return the files to upload that are out of date.

        This is the first point at which a run writes anything.
        """
        output, records = run.output, run.records
        records.store.commit()
        output.store.commit()
        retire_old_files(self._out, output.store)
        write_stamp(self._out, self.assignment, [output.store, records.store])
        is_current = output.store.setting(_UPLOADS_FROM, str) == self._state_of(records)
        removed = [] if is_current and not is_regrading else output.files.remove_uploads()
        for note in records.notes:
            show(self.console, note, "yellow")
        if withdrawn := output.withdraw_all_but(run.standings):
            show(self.console, say("run.withdrawn", listed(withdrawn)), "yellow")
        return removed

    def _state_of(self, records: ClassRecords) -> str:
        """Return a text that changes whenever the files to upload go out of date."""
        state = f"{records.store.revision} {self.assignment.version}"
        words = records.language.compiled
        return f"{state} {digest_of(words)}" if words else state

    def _hand_back(self, run: ClassRun, destinations: Destinations) -> list[str]:
        """Fill the gradebook, then return feedback. Return a line for each file to upload."""
        receipts = []
        if self._gradebook:
            receipts.append(self._gradebook.fill(run, self._replace_grades))
        receipts += filter(None, (p.return_feedback(run, destinations) for p in all_platforms()))
        self._warnings += [warning for each in receipts for warning in each.warnings]
        if self._gradebook and not self._gradebook.upload:
            show(self.console, receipts.pop(0).line)
        return [each.line for each in receipts if each.line]

    def _exit_code(self, run: ClassRun, fail_under: float | None) -> int:
        """Return 3 after a fault of the grader's, 1 for a score under `fail_under`, or else 0."""
        if faults := [row.label for row in run.class_rows if row.fault]:
            show(self.console, say("run.faults", listed(faults)), "red")
            return 3
        under = [r.label for r in run.rows if fail_under and (r.score or 0) < fail_under]
        if under:
            show(self.console, say("run.under", fail_under, listed(under)), "red")
        return 1 if under else 0
