"""The path of one submission: read, load, run, judge, explain. Every route takes it."""

import hashlib
import sys
import tempfile
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from convgrader.course.assignment import Assignment
from convgrader.course.layout import PACKAGE
from convgrader.course.task import SEED_LIMIT
from convgrader.course.worksheet import known_cells
from convgrader.diagnosis.explain import Inquiry, Verdict, shared_notes, unscored
from convgrader.errors import UsageError, fault_text
from convgrader.explained import CriterionResult, ExerciseResult
from convgrader.files import short_digest
from convgrader.grading.answer_code import answer_code
from convgrader.grading.answer_digest import digest_of_answer
from convgrader.grading.charge_once import ChargeOnce
from convgrader.grading.newer_versions import hold_if_newer
from convgrader.grading.own_code import own_code
from convgrader.grading.pytest_items import judge_under_pytest
from convgrader.grading.written_answer import AnswerFinder
from convgrader.intake.gather import gather
from convgrader.intake.submission import Submission
from convgrader.intake.watchdog import reading_limits
from convgrader.intake.work import Work
from convgrader.judging.best_run import JudgedRun
from convgrader.loading.program import Program, ProgramLoader
from convgrader.marks import ADJUSTMENT, QUESTION
from convgrader.reading.documents import Unreadable
from convgrader.reading.files import Files
from convgrader.records import Rules, Status
from convgrader.result import Confinement, Earned, compared_texts, raw_total
from convgrader.running.runner import Runner
from convgrader.running.stages import Parsing
from convgrader.running.supervisor import Supervisor
from convgrader.sandbox.confinement import Sandbox
from convgrader.wording import Text, message, printable


@dataclass(frozen=True)
class Settings:
    confinement: Confinement
    secrets: tuple[Path, ...] = ()  # the run's submissions and results
    seed: int | None = None

    def __post_init__(self) -> None:
        if self.seed is not None and not 0 <= self.seed < SEED_LIMIT:
            raise UsageError("bad-seed", SEED_LIMIT - 1)

    @property
    def fingerprint(self) -> str:
        """A digest of all that a result depends on, but for the work and the rubric."""
        return short_digest((grader_version(), self.confinement, self.seed), 32)


@cache
def grader_version() -> str:
    """Return a digest of the engine's code and messages, and of Python's and NumPy's versions."""
    digest = hashlib.sha256(f"{sys.version_info[:2]} {np.__version__}".encode())
    for path in sorted([*PACKAGE.rglob("*.py"), *PACKAGE.glob("wording/*.txt")]):
        digest.update(path.read_bytes())
    return digest.hexdigest()


class SubmissionGrader:
    """Grades the submissions of one assignment. Each process sets up one, and reuses it."""

    def __init__(self, assignment: Assignment, settings: Settings) -> None:
        self.assignment, self.settings = assignment, settings
        self.sandbox = Sandbox(assignment, settings.confinement, settings.secrets)
        self.judge: Callable[[JudgedRun], list[CriterionResult]] = judge_under_pytest
        self._loader, self._finder = ProgramLoader(self.sandbox.rules), AnswerFinder(assignment)
        self._handout = {cell.source.strip() for cell in known_cells(assignment)}

    def read(self, submission: Submission) -> Work:
        return gather(submission, self.sandbox.rules).work  # 1. read

    def grade(self, work: Work) -> Earned:
        """Return what the work earns. A fault of the grader's gives a result with no score."""
        if work.fault:
            return self.voided(work, work.fault)
        verdicts: dict[str, Verdict] = {}
        supervisor, seed = self.sandbox.supervisor(), self._seed(work)
        try:
            with closing(supervisor):
                runner = Runner(supervisor, self.load(work.readable, supervisor))  # 2. load
                charge_once = ChargeOnce(self.assignment.tasks, runner, verdicts)
                for name, task in self.assignment.tasks.items():
                    judged = charge_once.run(task.suite(seed))  # 3. run
                    right = [each for each in verdicts if verdicts[each].is_right]
                    inquiry = Inquiry(runner, judged, right)
                    inquiry.name_mistakes()
                    criteria = self.judge(judged)  # 4. judge
                    verdicts[name] = inquiry.explain(criteria)  # 5. explain
                    verdicts[name].note(*charge_once.notes(judged))
                    verdicts[name].doubts += _doubts_on_system_errors(judged, runner.rules)
                    hold_if_newer(verdicts[name], judged, runner.program, runner.rules)
                return self._earned(work, runner, verdicts.values(), charge_once)
        except Unreadable as problem:
            return self._unscored(work, "not-attempted", problem=problem.message)
        except Exception as error:
            self.sandbox.restart()  # so that it does not spread to the next submission
            return self.voided(work, fault_text(error))

    def load(self, files: Files, supervisor: Supervisor) -> Program:
        with reading_limits():
            return self._loader.load(files, Parsing(supervisor).outlines)

    def compared(self, work: Work) -> dict[str, str]:
        """Return its code and written answer by item, as a result has them. No code is run."""
        with closing(self.sandbox.supervisor()) as supervisor:
            try:
                program = self.load(work.readable, supervisor)
            except Unreadable:
                return {}
        if not (code := answer_code(program, self._handout)):
            return {}
        return compared_texts(code, self._finder.find(work, program.document).answer)

    def voided(self, work: Work, fault: str) -> Earned:
        """Return the result after a fault: no score, and nothing that came from student code."""
        return self._unscored(work, "grader-fault", fault=fault)

    def close(self) -> None:
        self.sandbox.close()

    def _seed(self, work: Work) -> int:
        seed = self.settings.seed
        return work.seed(self.assignment.id) if seed is None else seed

    def _earned(
        self, work: Work, runner: Runner, verdicts: Collection[Verdict], charge_once: ChargeOnce
    ) -> Earned:
        """Return the result of the whole work, from the verdict on each exercise."""
        program, document = runner.program, runner.program.document
        exercises = [verdict.result for verdict in verdicts]
        flags = [*program.flags, *(flag for each in verdicts for flag in each.flags)]
        stopped = [each for each in exercises if each.status in ("forbidden", "out-of-time")]
        flags += [message(f"flag.{each.status}", each.name) for each in stopped]
        doubts = [*(doubt for each in verdicts for doubt in each.doubts), *charge_once.doubts()]
        # No other file could have earned more than full marks.
        is_full = raw_total(exercises) == self.assignment.spec.total_points
        flags = [*program.doubts, *doubts, *flags]
        if not is_full:
            doubts = [*program.doubts, *doubts]
        return self._record(
            work,
            exercises,
            program,
            notes=[*program.notes, *shared_notes(verdicts)],
            flags=list(dict.fromkeys(flags)),
            doubts=list(dict.fromkeys(doubts)),
            waits_for=charge_once.waits_for,
            output=str(runner.output),
            file=printable(document.name),
            is_notebook=document.is_notebook,
            code=own_code(program, work.readable, self._handout),
            answer_code=answer_code(program, self._handout),
        )

    def _unscored(self, work: Work, status: Status, **cause: Text) -> Earned:
        """Return a result in which every exercise has that status and no points."""
        tasks = self.assignment.tasks.values()
        exercises = [unscored(task.name, task.criteria, status) for task in tasks]
        return self._record(work, exercises, None, **cause)

    def _for_marking(self, work: Work, program: Program | None) -> dict[str, Any]:
        """Return the written answer, and a digest of the work behind each item."""
        written = self._finder.find(work, program.document if program else None)
        digests = dict.fromkeys(["", ADJUSTMENT, *self.assignment.tasks], work.digest)
        digests[QUESTION] = written.digest or work.digest
        answers = program.answers if program else {}
        for name, own in answers.items():
            if own.plans[0].definition:  # else a mark is on something that staff found elsewhere
                digests[name] = digest_of_answer(own)
        return {
            "written_answer": written.answer,
            "answer_files": written.look_in,
            "other_prose": written.other_prose,
            "digests": digests,
        }

    def _record(
        self,
        work: Work,
        exercises: Sequence[ExerciseResult],
        program: Program | None,
        **fields: Any,
    ) -> Earned:
        """Return an Earned with these `fields`, and with those that every result has."""
        if "fault" not in fields:
            fields |= self._for_marking(work, program)
        return Earned(
            course=self.assignment.course.id,
            assignment=self.assignment.id,
            title=self.assignment.spec.title,
            seed=self._seed(work),
            raw_score=None if "fault" in fields else raw_total(exercises),
            max_score=self.assignment.max_score,
            question_points=self.assignment.question_points,
            quiz_points=self.assignment.spec.quiz_points,
            sandbox=self.settings.confinement,
            fingerprint=self.settings.fingerprint,
            exercises=tuple(exercises),
            **fields,
        )


def _doubts_on_system_errors(judged: JudgedRun, rules: Rules) -> Iterator[Text]:
    """Yield a doubt if a wrong answer met an OSError, which may be the machine's fault.

    Raises OSError if the disk has no room for what an answer may write.
    """
    if not judged.is_right and (error := judged.errors.get("OSError")):
        with tempfile.TemporaryFile() as file:
            file.write(bytes(int(rules.scratch_mb * 2**20)))
        yield message("flag.system-error", judged.suite.name, error)
