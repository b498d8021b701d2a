"""Charging a mistake once: an answer is run with a right version of what it calls."""

import re
from collections.abc import Iterator, Mapping

from convgrader.course.task import Task
from convgrader.diagnosis.explain import Verdict
from convgrader.explained import ExerciseResult
from convgrader.grading.reference_calls import ReferenceCalls
from convgrader.judging.best_run import JudgedRun, best_run
from convgrader.records import ARGUMENTS_UNCHANGED, Suite
from convgrader.running.run import Callee
from convgrader.running.runner import Runner
from convgrader.wording import Message, message


class ChargeOnce:
    """Runs each answer of one submission. A *callee* is an earlier exercise that it calls."""

    def __init__(
        self, tasks: Mapping[str, Task], runner: Runner, earlier: Mapping[str, Verdict]
    ) -> None:
        """`earlier` fills up as the exercises are graded, in order."""
        self._tasks, self._runner, self._earlier = tasks, runner, earlier
        self.waits_for: dict[str, str] = {}
        self._is_real: dict[str, bool] = {}
        self._owed: list[tuple[float, set[str]]] = []  # points, and to which references

    def run(self, suite: Suite) -> JudgedRun:
        """Return the run that counts: the answer's own, or one with references for its callees."""
        callees = self._callees(suite.name)
        if not callees:
            return best_run(self._runner, suite)
        self._runner.restart()  # the wrong function may have left something behind
        helped = best_run(self._runner, suite, callees)
        # Its own run could do no better, and is needed only to say what a doubtful callee is owed.
        if helped.is_right and not self._doubtful().intersection(helped.run.answered):
            return helped
        self._runner.restart()
        own = best_run(self._runner, suite)
        # A share in its own run would be for the callee's slip, which has had its share.
        if own.is_right or not helped.run.answered or helped.score < own.score_without_share:
            return own
        self._owed.append((helped.score - own.score_without_share, set(helped.run.answered)))
        return helped

    def notes(self, judged: JudgedRun) -> Iterator[Message]:
        """Yield the student's notes: which callees were replaced, or which one is still blank."""
        name, run = judged.suite.name, judged.run
        if names := [each for each in self._tasks if each in run.answered]:
            yield message("charged-once", name, len(names), names)
            if run.used_own:
                yield message("own-settings")
        elif not judged.is_right and (blank := self._blank_callee(name)):
            self.waits_for[name] = blank
            yield message("waits-for", name, blank)

    def doubts(self) -> Iterator[Message]:
        """Yield a doubt if over half of the score comes from replacing doubtful callees.

        Only a person can say whether a function that got nothing right is real work.
        """
        results = {name: verdict.result for name, verdict in self._earlier.items()}
        doubtful = self._doubtful()
        debts = [(points, names & doubtful) for points, names in self._owed]
        owed = sum(points for points, names in debts if names)
        score = sum(each.score or 0 for each in results.values())
        if 2 * owed > score:
            names = [name for name in results if any(name in each for _, each in debts)]
            yield message("flag.unearned", round(owed, 2), round(score, 2), names)

    def _doubtful(self) -> set[str]:
        """Return the exercises that got nothing right, and show no known mistake."""
        return {
            name
            for name, each in self._earlier.items()
            if not (_points_shown(each.result) or each.has_slips)
        }

    def _uses(self, name: str) -> set[str]:
        """Return every name that the exercise's answer reads."""
        plans = [p for p in self._runner.program.answers[name].plans if p.breadth == "needed"]
        return {used for plan in plans for used in plan.names_used}

    def _calls(self, name: str) -> list[str]:
        """Return the earlier exercises that this one may call, and does call."""
        return [each for each in self._runner.rules.may_call[name] if each in self._uses(name)]

    def _blank_callee(self, name: str) -> str:
        """Return the first callee that is a skeleton or a placeholder, or "" if none is."""
        return next((each for each in self._calls(name) if not self._is_real_attempt(each)), "")

    def _callees(self, name: str) -> dict[str, Callee]:
        """Return the wrong callees that the reference may replace, by name."""
        return {
            callee: self._callee(callee)
            for callee in self._calls(name)
            # Two functions that pass the work to each other have not done it.
            if name not in self._uses(callee)
            and not self._earlier[callee].is_right
            and self._carries_forward(callee)
        }

    def _is_real_attempt(self, name: str) -> bool:
        if name not in self._is_real:
            suite = self._tasks[name].sample_suite
            self._is_real[name] = self._is_half_right(name) or self._runner.is_attempt(suite)
        return self._is_real[name]

    def _is_half_right(self, name: str) -> bool:
        result = self._earlier[name].result
        return 2 * (result.score or 0) >= result.max_score

    def _carries_forward(self, name: str) -> bool:
        """Return True if the reference may replace this exercise where a later one calls it.

        It must be half right, or a real attempt that calls no blank exercise.
        """
        return self._is_half_right(name) or (
            self._is_real_attempt(name) and not self._blank_callee(name)
        )

    def _callee(self, name: str) -> Callee:
        """Return the reference that stands in for this exercise, with the student's parameters."""
        task, answer = self._tasks[name], self._runner.program.answers[name]
        written = answer.obstacle or answer.plans[0].definition
        header = written and re.search(r"(?i:def) +\w+ *\((.*)\)", written.text[:500])
        # Without its annotations, it is what a lambda takes.
        own = re.sub(r":[^,=]*", "", header[1]) if header else ""
        return Callee(ReferenceCalls(task), list(task.signature.parameters), own)


def _points_shown(result: ExerciseResult) -> float:
    """Return what it earned by right results, without any partial credit."""
    own = [each for each in result.criteria if each.name != ARGUMENTS_UNCHANGED]
    return round(sum(each.score - each.credit for each in own), 2)
