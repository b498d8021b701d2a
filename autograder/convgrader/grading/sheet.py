"""One submission's mark sheet: pytest's items draw on it, and their points become its Result."""

import traceback
from dataclasses import dataclass
from pathlib import Path

from convgrader.course.assignment import Assignment
from convgrader.course.task import SEED_LIMIT
from convgrader.errors import GraderError, UsageError
from convgrader.grading.marking import Marker
from convgrader.grading.remarks import notes_on
from convgrader.intake.program import Program, ProgramReader
from convgrader.intake.submission import Submission
from convgrader.intake.unpack import Unreadable, read_files
from convgrader.kit.assess import unscored
from convgrader.kit.document import printable
from convgrader.kit.findings import ExerciseResult
from convgrader.result import Confinement, Result
from convgrader.sandbox.confinement import Sandbox
from convgrader.sandbox.session import Session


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
        self.reader = ProgramReader(assignment)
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


class Sheet:
    def __init__(self, bench: Bench, submission: Submission) -> None:
        self._bench, self._submission, self._assignment = bench, submission, bench.assignment
        self._program: Program | None = None
        self._session: Session | None = None
        self._seed = bench.settings.seed or 0
        self._exercises: dict[str, ExerciseResult] = {}
        self.problem: str | None = None
        self.fault: str | None = None
        self.points: dict[tuple[str, str], float] = {}
        try:
            files = read_files(submission, self._assignment.spec.limits.submission_mb)
            self._program = bench.reader.read(files)
        except Unreadable as problem:
            self.problem = printable(str(problem))[:500]
        except Exception as error:
            self.record_fault(error)
        if self._program:
            self._session = Session(bench.verified_sandbox(), self._program)
            if bench.settings.seed is None:
                self._seed = self._program.seed(self._assignment.id)

    def record_fault(self, error: BaseException) -> None:
        place = traceback.extract_tb(error.__traceback__)[-1:]
        where = "".join(f" ({Path(each.filename).name}, line {each.lineno})" for each in place)
        known = isinstance(error, GraderError | UsageError)
        text = str(error) if known else f"{type(error).__name__}: {error}{where}"
        self.fault = self.fault or printable(text)[:500]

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
        if self._program and self._session and not self.fault:
            earlier = {
                c: self.exercise(c) for c in task.spec.may_call if c in self._assignment.tasks
            }
            marker = Marker(self._assignment, self._program, self._session, self._seed)
            try:
                return marker.mark(name, earlier)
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
        if self._program and self._session:
            forbidden = self._assignment.spec.forbidden
            notes = [
                *self._program.notes,
                *notes_on(self._program, self._session.failures, forbidden),
            ]
            result.file = printable(self._program.document.name)
            result.notes = [printable(note)[:800] for note in notes]
            result.flags += [printable(flag)[:800] for flag in self._program.flags]
            result.output = str(self._session.output)
        for exercise in exercises:
            exercise.notes = [printable(note) for note in exercise.notes]
            if exercise.status in ("forbidden", "out-of-time"):
                result.flags.append(f"{exercise.name}: {exercise.status.replace('-', ' ')}.")
        return result

    def close(self) -> None:
        try:
            if self._session:
                self._session.close()
        except (GraderError, OSError) as error:
            self.record_fault(error)
        if self.fault:
            self._bench.replace_sandbox()
