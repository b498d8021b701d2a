"""Marking one submission's exercises, and charging a mistake once."""

import re
from collections.abc import Mapping

from convgrader.course.assignment import Assignment
from convgrader.course.task import Task
from convgrader.grading.answering import Answerer
from convgrader.kit.assess import unexplained_flag
from convgrader.kit.evidence import easiest
from convgrader.kit.findings import ExerciseResult
from convgrader.kit.scoring import Trial, attempted, judge_all
from convgrader.kit.suite import Suite
from convgrader.running.attempts import Attempt, best_attempt
from convgrader.running.session import Callee, Session
from convgrader.running.verdict import Verdict, is_attempt, shared_notes, verdict_on

_SHRINKING_TIME = 1 / 5


class Marker:
    def __init__(self, assignment: Assignment, session: Session, seed: int) -> None:
        self._tasks, self.session, self._seed = assignment.tasks, session, seed
        self._verdicts: dict[str, Verdict] = {}
        self.refused: set[str] = set()  # the exercises that lost points and met a PermissionError
        self._is_work: dict[str, bool] = {}
        self._owed: dict[str, tuple[float, set[str]]] = {}  # points, and to which stand-ins

    def mark(self, name: str) -> ExerciseResult:
        if name not in self._verdicts:
            self._verdicts[name] = self._verdict(self._tasks[name])
        return self._verdicts[name].result

    def notes(self) -> list[str]:
        return [*self.session.program.notes, *shared_notes(list(self._verdicts.values()))]

    def flags(self) -> list[str]:
        own = [flag for verdict in self._verdicts.values() for flag in verdict.flags]
        return list(dict.fromkeys([*self.session.program.flags, *own, *self._unearned()]))

    def _verdict(self, task: Task) -> Verdict:
        suite, session = task.suite(self._seed), self.session
        attempt = best_attempt(session, suite)
        if not attempt.is_right and (callees := self._stand_ins(task.name)):
            session.restart()
            second = best_attempt(session, suite, callees)
            if second.run.answered and second.score >= attempt.score:
                self._owed[task.name] = second.score - attempt.score, second.run.answered
                attempt = second
        if not attempt.is_right and "PermissionError" in attempt.errors:
            self.refused.add(task.name)
        flags, shrunk = [], []
        try:
            shrunk = self._shrink(task, suite, attempt)
        except Exception as error:  # the score is known, so this must not void it
            flags.append(unexplained_flag(task.name, error))
            session.restart()
        verdict = verdict_on(session, suite, attempt, shrunk)
        verdict.flags += flags
        if names := " and ".join(each for each in self._tasks if each in attempt.run.answered):
            verdict.result.notes.append(
                f"{task.name} calls your {names}, which lost points already. A mistake is charged "
                f"once, so {task.name} was graded with a correct {names} in its place."
            )
        return verdict

    def _uses(self, name: str) -> set[str]:
        plans = [p for p in self.session.program.answers[name].plans if p.breadth == "needed"]
        return {used for plan in plans for used in plan.names_used if used in self._tasks} - {name}

    def _stand_ins(self, name: str) -> Mapping[str, Callee]:
        return {
            callee: self._callee(callee)
            for callee in self.session.rules.may_call[name]
            if callee in self._uses(name)
            # Two functions that pass the work to each other have not done it.
            and name not in self._uses(callee)
            and self.mark(callee).status != "correct"
            and self._carries_forward(callee)
        }

    def _carries_forward(self, name: str) -> bool:
        """It is a real attempt, and so is each earlier exercise that it leaves the work to."""
        result = self.mark(name)
        if 2 * (result.score or 0) >= result.max_score:
            return True
        if name not in self._is_work:
            self._is_work[name] = is_attempt(self.session, self._tasks[name].sample)
        earlier = self._uses(name).intersection(self.session.rules.may_call[name])
        return self._is_work[name] and all(map(self._carries_forward, earlier))

    def _callee(self, name: str) -> Callee:
        task, obstacle = self._tasks[name], self.session.program.answers[name].obstacle
        header = obstacle and re.search(rf"def +{name} *\(([^\n]*)\)", obstacle.text)
        # Without its annotations, it is what a lambda takes.
        own = re.sub(r":[^,=]*", "", header[1]) if header else ""
        return Callee(Answerer(task), list(task.signature.parameters), own)

    def _shrink(self, task: Task, suite: Suite, attempt: Attempt) -> list[Trial]:
        """For each criterion that only fails on awkward numbers, try cases with simple ones."""
        if (
            attempt.run.forbidden
            or not attempt.run.plan.definition
            or not attempted(attempt.trials)
        ):
            return []
        failures: dict[str, list[Trial]] = {}
        for trial in attempt.trials:
            if trial.failed and trial.outcome.ending in ("returned", "raised") and trial.case.size:
                failures.setdefault(trial.case.criterion, []).append(trial)
        hardest = [case for group in failures.values() if not (case := easiest(group).case).simple]
        cases = [simpler for case in hardest for simpler in task.simpler_cases(case, self._seed)]
        callees = {name: self._callee(name) for name in attempt.run.callees}
        run = self.session.run(task.name, attempt.run.plan, cases, callees, _SHRINKING_TIME)
        if cases and attempt.run.plan.breadth != "needed":
            self.session.restart()
        return [t for t in judge_all(suite, cases, run.outcomes) if t.outcome.ending != "skipped"]

    def _unearned(self) -> list[str]:
        """Whether such a function is real work is for a person to say."""
        results = {name: verdict.result for name, verdict in self._verdicts.items()}
        doubtful = {name for name, each in results.items() if not each.score and not each.mistakes}
        debts = [(points, names & doubtful) for points, names in self._owed.values()]
        owed = sum(points for points, names in debts if names)
        score = sum(each.score or 0 for each in results.values())
        if 2 * owed <= score:
            return []
        listed = " and ".join(n for n in results if any(n in names for _, names in debts))
        return [
            f"{round(owed, 2):g} of its {round(score, 2):g} points come from grading with a "
            f"correct {listed} in place of its own, which got nothing right "
            "and has no named mistake."
        ]
