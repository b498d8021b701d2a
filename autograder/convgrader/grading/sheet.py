"""One submission's mark sheet: pytest's items draw on it, and their points become its Result."""

import traceback
from dataclasses import dataclass
from pathlib import Path

from convgrader.course.assignment import Assignment
from convgrader.course.task import SEED_LIMIT
from convgrader.errors import GraderError, UsageError
from convgrader.grading.marking import Marker
from convgrader.intake.submission import Submission
from convgrader.intake.unpack import read_files
from convgrader.intake.watchdog import reading_limits
from convgrader.kit.assess import unscored
from convgrader.kit.document import printable
from convgrader.kit.findings import ExerciseResult
from convgrader.reading.documents import Unreadable
from convgrader.reading.program import ProgramReader
from convgrader.result import Confinement, Result
from convgrader.running.session import Session
from convgrader.sandbox.confinement import Sandbox


@dataclass(frozen=True)
class Settings:
    confinement: Confinement
    secrets: tuple[Path, ...] = ()  # the run's submissions and results
    seed: int | None = None

    def __post_init__(self) -> None:
        if self.seed is not None and not 0 <= self.seed < SEED_LIMIT:
            raise UsageError(f"--seed: must be from 0 to {SEED_LIMIT - 1}")


class Bench:
    """What is set up once, and serves every submission that one process grades."""

    def __init__(self, assignment: Assignment, settings: Settings) -> None:
        self.assignment, self.settings = assignment, settings
        self.sandbox = Sandbox(assignment, settings.confinement, settings.secrets)
        self.reader = ProgramReader(self.sandbox.rules)
        self._verified = False

    def verified_sandbox(self) -> Sandbox:
        if not self._verified:
            self.sandbox.verify()
            self._verified = True
        return self.sandbox

    def replace_sandbox(self) -> None:
        """After a fault of our own, so that it does not spread to the next submission."""
        self.sandbox.close()
        self.sandbox = Sandbox(self.assignment, self.settings.confinement, self.settings.secrets)

    def close(self) -> None:
        self.sandbox.close()


def fault_text(error: BaseException) -> str:
    place = traceback.extract_tb(error.__traceback__)[-1:]
    where = "".join(f" ({Path(each.filename).name}, line {each.lineno})" for each in place)
    known = isinstance(error, GraderError | UsageError)
    return printable(str(error) if known else f"{type(error).__name__}: {error}{where}")[:500]


def voided(result: Result, error: Exception) -> Result:
    """`result` as a fault of the grader's, with nothing left in it that came from student code."""
    exercises = [
        ExerciseResult(e.name, None, e.max_score, "grader-fault") for e in result.exercises
    ]
    cleared: dict[str, object] = {
        "score": None,
        "raw_score": None,
        "notes": [],
        "flags": [],
        "output": "",
    }
    return result.model_copy(update=cleared | {"fault": fault_text(error), "exercises": exercises})


class Sheet:
    def __init__(self, bench: Bench, submission: Submission) -> None:
        self._bench, self._submission, self._assignment = bench, submission, bench.assignment
        self._marker: Marker | None = None
        self._supervisor = bench.verified_sandbox().supervisor()
        self._seed = bench.settings.seed or 0
        self._exercises: dict[str, ExerciseResult] = {}
        self.problem: str | None = None
        self.fault: str | None = None
        self.points: dict[tuple[str, str], float] = {}
        try:
            with reading_limits():
                files = read_files(submission, bench.reader.rules)
                session = Session(self._supervisor, bench.reader, files)
            if bench.settings.seed is None:
                self._seed = session.program.seed
            self._marker = Marker(self._assignment, session, self._seed)
        except Unreadable as problem:
            self.problem = printable(str(problem))[:500]
        except Exception as error:
            self.record_fault(error)

    def record_fault(self, error: BaseException) -> None:
        self.fault = self.fault or fault_text(error)

    @property
    def is_complete(self) -> bool:
        criteria = sum(len(task.criteria) for task in self._assignment.tasks.values())
        return len(self.points) == criteria or self.fault is not None

    def exercise(self, name: str) -> ExerciseResult:
        if name not in self._exercises:
            self._exercises[name] = self._mark(name)
        return self._exercises[name]

    def _mark(self, name: str) -> ExerciseResult:
        task = self._assignment.tasks[name]
        if self.problem:
            return unscored(name, task.criteria, "not-attempted", "")
        if self._marker and not self.fault:
            try:
                return self._marker.mark(name)
            except Exception as error:
                self.record_fault(error)
        return unscored(name, task.criteria, "grader-fault", "")

    def finish(self) -> Result:
        """Points need positive evidence: only what an item awarded is counted."""
        exercises = [self.exercise(name) for name in self._assignment.tasks]
        self.close()
        score = None if self.fault else round(sum(self.points.values()), 2)
        result = Result(
            course=self._assignment.course.id,
            assignment=self._assignment.id,
            title=self._assignment.spec.title,
            student=self._submission.student,
            name=self._submission.name,
            seed=self._seed,
            score=score,
            raw_score=score,
            max_score=self._assignment.spec.total_points,
            problem=self.problem,
            fault=self.fault,
            flags=[printable(flag) for flag in self._submission.flags],
            commit=self._submission.commit,
            sandbox=self._bench.settings.confinement,
            exercises=exercises,
        )
        if self._marker:
            session = self._marker.session
            result.file = printable(session.program.document.name)
            result.notes = [printable(note)[:800] for note in self._marker.notes()]
            result.flags += [printable(flag)[:800] for flag in self._marker.flags()]
            result.output = str(session.output)
            result.waits_for = self._marker.waits_for
        for exercise in exercises:
            exercise.notes = [printable(note) for note in exercise.notes]
            if exercise.status in ("forbidden", "out-of-time"):
                result.flags.append(f"{exercise.name}: {exercise.status.replace('-', ' ')}.")
        return result

    def close(self) -> None:
        try:
            self._supervisor.close()
        except (GraderError, OSError) as error:
            self.record_fault(error)
        if self.fault:
            self._bench.replace_sandbox()
