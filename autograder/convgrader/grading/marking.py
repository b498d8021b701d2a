"""Marking one submission's exercises, and charging a mistake once."""

import re
import tempfile
from collections.abc import Iterator, Mapping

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
        self.waits_for: dict[str, str] = {}
        self._weighed: dict[str, bool] = {}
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
        flags, shrunk = list(self._system_errors(task.name, attempt)), []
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
            if attempt.run.used_own:
                verdict.result.notes.append("Calls with settings of your own still went to yours.")
        elif not attempt.is_right and (blank := self._blank_callee(task.name)):
            self.waits_for[task.name] = blank
            verdict.result.notes.append(
                f"{task.name} calls your {blank}, which is no attempt yet. Start there."
            )
        return verdict

    def _system_errors(self, name: str, attempt: Attempt) -> Iterator[str]:
        """Flags. Raises OSError if the disk has no room for what an answer may write."""
        if not attempt.is_right and (error := attempt.errors.get("OSError")):
            with tempfile.TemporaryFile() as file:
                file.write(bytes(int(self.session.rules.scratch_mb * 2**20)))
            yield f"{name} lost points, and met an error that may be the sandbox's doing: {error}"

    def _blank_callee(self, name: str) -> str:
        """The first earlier exercise that it uses which is a skeleton or a placeholder."""
        used = [each for each in self.session.rules.may_call[name] if each in self._uses(name)]
        return next((each for each in used if not self._is_work(each)), "")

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

    def _is_work(self, name: str) -> bool:
        if name not in self._weighed:
            suite = self._tasks[name].sample
            self._weighed[name] = self._is_half_right(name) or is_attempt(self.session, suite)
        return self._weighed[name]

    def _is_half_right(self, name: str) -> bool:
        return 2 * (self.mark(name).score or 0) >= self.mark(name).max_score

    def _carries_forward(self, name: str) -> bool:
        """It is a real attempt, and so is each earlier exercise that it leaves the work to."""
        return self._is_half_right(name) or (self._is_work(name) and not self._blank_callee(name))

    def _callee(self, name: str) -> Callee:
        task, answer = self._tasks[name], self.session.program.answers[name]
        written = answer.obstacle or answer.plans[0].definition
        header = written and re.search(r"(?i:def) +\w+ *\((.*)\)", written.text[:500])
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
