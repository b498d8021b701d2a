"""Marking one exercise of one submission."""

from collections.abc import Mapping

from convgrader.course.assignment import Assignment
from convgrader.course.task import Task
from convgrader.grading.answering import Answerer
from convgrader.grading.remarks import definition_of, why_not_run
from convgrader.intake.program import Program
from convgrader.kit.assess import assess, forbidden_result, unscored
from convgrader.kit.evidence import easiest
from convgrader.kit.findings import ExerciseResult
from convgrader.kit.scoring import Trial, attempted, judge_all, score_criteria, total
from convgrader.kit.suite import Suite
from convgrader.sandbox.session import Run, Session

_SHRINKING_TIME = 1 / 5


class Marker:
    def __init__(
        self, assignment: Assignment, program: Program, session: Session, seed: int
    ) -> None:
        self._assignment, self._program, self._session = assignment, program, session
        self._seed = seed

    def mark(self, name: str, earlier: Mapping[str, ExerciseResult]) -> ExerciseResult:
        task = self._assignment.tasks[name]
        suite = task.suite(self._seed)
        run = self._session.run(name, suite.cases)
        trials = judge_all(suite, suite.cases, run.outcomes)
        answered: list[str] = []
        if _points(suite, run, trials) < task.spec.points and attempted(trials):
            answered = self._wrong_callees(task, earlier)
        if answered:
            self._session.close()  # a fresh child has cached none of the wrong answers
            rerun = self._session.run(name, suite.cases, self._answerers(answered))
            retrials = judge_all(suite, suite.cases, rerun.outcomes)
            better = _points(suite, rerun, retrials) >= _points(suite, run, trials)
            answered = [callee for callee in answered if better and callee in rerun.answered]
            if answered:
                run, trials = rerun, retrials
        result = self._result(task, suite, run, trials, answered)
        if answered:
            names = " and ".join(answered)
            result.notes.append(
                f"{name} calls your {names}, which lost points already. A mistake is charged once, "
                f"so {name} was graded with a correct {names} in its place."
            )
        result.definition = definition_of(name, self._program)
        result.output = str(run.output)
        return result

    def _wrong_callees(self, task: Task, earlier: Mapping[str, ExerciseResult]) -> list[str]:
        if not self._assignment.spec.charge_once:
            return []
        used = self._program.names_used_by(task.name)
        return [
            callee
            for callee in task.spec.may_call
            if callee in earlier
            and callee in used
            # Two functions that pass the work to each other have not done it.
            and task.name not in self._program.names_used_by(callee)
            and earlier[callee].status not in ("correct", "not-attempted", "grader-fault")
        ]

    def _answerers(self, names: list[str]) -> dict[str, Answerer]:
        return {name: Answerer(self._assignment.tasks[name]) for name in names}

    def _result(
        self, task: Task, suite: Suite, run: Run, trials: list[Trial], answered: list[str]
    ) -> ExerciseResult:
        if run.forbidden:
            rule = self._assignment.spec.forbidden
            return forbidden_result(task.name, task.criteria, run.forbidden, rule)
        undefined = all("NotDefined" in outcome.errors for outcome in run.outcomes)
        if undefined or not attempted(trials):
            reason = why_not_run(task.name, self._program, self._session.failures, undefined)
            if reason:
                return unscored(task.name, task.criteria, *reason)
            return assess(suite, trials)
        return assess(suite, trials, self._shrink(task, suite, trials, answered))

    def _shrink(
        self, task: Task, suite: Suite, trials: list[Trial], answered: list[str]
    ) -> list[Trial]:
        """For each criterion that only fails on awkward numbers, try cases with simple ones."""
        failures: dict[str, list[Trial]] = {}
        for trial in trials:
            if trial.failed and trial.outcome.ending in ("returned", "raised") and trial.case.size:
                failures.setdefault(trial.case.criterion, []).append(trial)
        hardest = [case for group in failures.values() if not (case := easiest(group).case).simple]
        cases = [simpler for case in hardest for simpler in task.simpler_cases(case, self._seed)]
        run = self._session.run(task.name, cases, self._answerers(answered), _SHRINKING_TIME)
        return [t for t in judge_all(suite, cases, run.outcomes) if t.outcome.ending != "skipped"]


def _points(suite: Suite, run: Run, trials: list[Trial]) -> float:
    return -1 if run.forbidden else total(score_criteria(suite, trials))
