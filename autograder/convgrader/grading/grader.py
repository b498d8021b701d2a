"""The path of one submission: read, load, run, judge, explain. Every route takes it."""

import tempfile
import traceback
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from convgrader.copying.pairs import LONGEST_TEXT
from convgrader.copying.traces import without_docstrings
from convgrader.course.assignment import Assignment
from convgrader.course.task import SEED_LIMIT
from convgrader.course.worksheet import worksheet
from convgrader.diagnosis.explain import Verdict, explain, shared_notes, unscored
from convgrader.errors import GraderError, UsageError
from convgrader.files import short_digest
from convgrader.grading.charge_once import ChargeOnce
from convgrader.grading.pytest_items import judge_under_pytest
from convgrader.grading.work import Work
from convgrader.grading.written_answer import AnswerFinder
from convgrader.intake.submission import Submission
from convgrader.intake.watchdog import reading_limits
from convgrader.judging.best_run import JudgedRun
from convgrader.loading.program import Answer, Program, ProgramLoader
from convgrader.marks import ADJUSTMENT, QUESTION
from convgrader.reading.documents import Document, Unreadable
from convgrader.reading.files import Files
from convgrader.records import CriterionResult, ExerciseResult, Rules, Status
from convgrader.result import Confinement, Earned, raw_total
from convgrader.running.runner import Runner
from convgrader.running.stages import Parsing
from convgrader.running.supervisor import Supervisor
from convgrader.sandbox.confinement import Sandbox
from convgrader.wording import printable, say

_LONGEST_NOTE = 800
_LONGEST_CELL = 100_000


@dataclass(frozen=True)
class Settings:
    confinement: Confinement
    secrets: tuple[Path, ...] = ()  # the run's submissions and results
    seed: int | None = None

    def __post_init__(self) -> None:
        if self.seed is not None and not 0 <= self.seed < SEED_LIMIT:
            raise UsageError("bad-seed", SEED_LIMIT - 1)


class SubmissionGrader:
    """It is set up once, and serves every submission that one process grades."""

    def __init__(self, assignment: Assignment, settings: Settings) -> None:
        self.assignment, self.settings = assignment, settings
        self.sandbox = Sandbox(assignment, settings.confinement, settings.secrets)
        self.judge: Callable[[JudgedRun], list[CriterionResult]] = judge_under_pytest
        self._loader, self._finder = ProgramLoader(self.sandbox.rules), AnswerFinder(assignment)
        self._handout = {cell.source.strip() for cell in worksheet(assignment)}

    def grade(self, submission: Submission, work: Work | None = None) -> Earned:
        """Pass `work` where the submission has been read already, for its fingerprint."""
        work = work or self.read(submission)  # 1. read
        verdicts: dict[str, Verdict] = {}
        supervisor, seed = self.sandbox.supervisor(), self._seed(work)
        try:
            with closing(supervisor):
                runner = Runner(supervisor, self.load(work.files(), supervisor))  # 2. load
                charge_once = ChargeOnce(self.assignment.tasks, runner, verdicts)
                for name, task in self.assignment.tasks.items():
                    judged = charge_once.run(task.suite(seed))  # 3. run
                    criteria = self.judge(judged)  # 4. judge
                    verdicts[name] = explain(runner, judged, criteria)  # 5. explain
                    verdicts[name].note(*charge_once.notes(judged))
                    verdicts[name].flags += _flags_on_system_errors(judged, runner.rules)
                return self._earned(work, runner, verdicts.values(), charge_once)
        except Unreadable as problem:
            return self._unscored(work, "not-attempted", problem=printable(str(problem))[:500])
        except Exception as error:
            self.sandbox.restart()  # so that it does not spread to the next submission
            return self.voided(work, error)

    def read(self, submission: Submission) -> Work:
        conditions = self.assignment.version, self.settings.confinement, self.settings.seed
        return Work(submission, self.sandbox.rules, conditions)

    def load(self, files: Files, supervisor: Supervisor) -> Program:
        with reading_limits():
            return self._loader.load(files, Parsing(supervisor).outlines)

    def voided(self, work: Work, error: Exception) -> Earned:
        """A fault of the grader's: no score, and nothing that came from student code."""
        return self._unscored(work, "grader-fault", fault=fault_text(error))

    def close(self) -> None:
        self.sandbox.close()

    def _seed(self, work: Work) -> int:
        return work.seed if self.settings.seed is None else self.settings.seed

    def _earned(
        self, work: Work, runner: Runner, verdicts: Collection[Verdict], charge_once: ChargeOnce
    ) -> Earned:
        program, document = runner.program, runner.program.document
        exercises = [verdict.result for verdict in verdicts]
        flags = [*program.flags, *(flag for each in verdicts for flag in each.flags)]
        stopped = [each for each in exercises if each.status in ("forbidden", "out-of-time")]
        flags += [
            *charge_once.flags(),
            *(say(f"flag.{each.status}", each.name) for each in stopped),
        ]
        return self._record(
            work,
            exercises,
            program,
            notes=[printable(n)[:_LONGEST_NOTE] for n in [*program.notes, *shared_notes(verdicts)]],
            flags=[printable(flag)[:_LONGEST_NOTE] for flag in dict.fromkeys(flags)],
            waits_for=charge_once.waits_for,
            output=str(runner.output),
            file=printable(document.name),
            is_notebook=document.is_notebook,
            code=self._own_code(document),
            answer_code=self._answer_code(program),
        )

    def _own_code(self, document: Document) -> dict[str, str]:
        own = [c for c in document.cells if c.is_code and c.text.strip() not in self._handout]
        return {cell.place: printable(cell.text[:_LONGEST_CELL]) for cell in own}

    def _answer_code(self, program: Program) -> dict[str, str]:
        seen, code = set(self._handout), {}
        for name, answer in program.answers.items():
            others = program.answers.keys() - {name}
            own = [each for plan in answer.plans[:1] for each in plan.own_statements(others)]
            texts = [each.text for each in own] + (
                [answer.obstacle.text] if answer.obstacle else []
            )
            if new := [text for text in dict.fromkeys(texts) if text not in seen]:
                code[name] = printable(without_docstrings("\n\n".join(new)[:LONGEST_TEXT]))
            seen.update(new)
        return code

    def _unscored(self, work: Work, status: Status, **cause: str) -> Earned:
        tasks = self.assignment.tasks.values()
        exercises = [unscored(task.name, task.criteria, status) for task in tasks]
        return self._record(work, exercises, None, **cause)

    def _for_marking(self, work: Work, program: Program | None) -> dict[str, Any]:
        """The written answer, and a digest of the work behind each item that staff can mark."""
        answer, files = self._finder.find(work.readable, program.document if program else None)
        digests = dict.fromkeys(["", QUESTION, ADJUSTMENT, *self.assignment.tasks], work.digest)
        if answer:  # else a mark is on something that staff found elsewhere in the files
            digests[QUESTION] = short_digest(answer.split())
        for name, own in program.answers.items() if program else ():
            digests[name] = short_digest(_text_of(own))
        return {"written_answer": answer, "answer_files": files, "digests": digests}

    def _record(
        self,
        work: Work,
        exercises: Sequence[ExerciseResult],
        program: Program | None,
        **fields: Any,
    ) -> Earned:
        fields |= {} if "fault" in fields else self._for_marking(work, program)
        return Earned(
            course=self.assignment.course.id,
            assignment=self.assignment.id,
            title=self.assignment.spec.title,
            seed=self._seed(work),
            raw_score=None if "fault" in fields else raw_total(exercises),
            max_score=self.assignment.max_score,
            question_points=self.assignment.question_points,
            sandbox=self.settings.confinement,
            fingerprint=work.fingerprint,
            exercises=tuple(exercises),
            **fields,
        )


def _text_of(answer: Answer) -> object:
    """All that it needs to run, whatever the comments and spacing."""
    gists = [sorted(plan.gist()) for plan in answer.plans[:1]]
    return gists, answer.obstacle and answer.obstacle.text.split()


def _flags_on_system_errors(judged: JudgedRun, rules: Rules) -> Iterator[str]:
    """Raises OSError if the disk has no room for what an answer may write."""
    if not judged.is_right and (error := judged.errors.get("OSError")):
        with tempfile.TemporaryFile() as file:
            file.write(bytes(int(rules.scratch_mb * 2**20)))
        yield say("flag.system-error", judged.suite.name, error)


def fault_text(error: BaseException) -> str:
    place = traceback.extract_tb(error.__traceback__)[-1:]
    where = "".join(f" ({Path(each.filename).name}, line {each.lineno})" for each in place)
    known = isinstance(error, GraderError | UsageError)
    return printable(str(error) if known else f"{type(error).__name__}: {error}{where}")[:500]
