"""Running answers as they are in this session, for where no child process can be had."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NoReturn

from ..loading.plans import Plan
from ..loading.program import Program
from ..reading import effort
from ..records import Case, Outcome, Rules
from ..running.run import Callee, Output, Run, Tracing
from ..running.runner import Runner
from ..running.supervisor import Supervisor

CallAnswer = Callable[[str, Sequence[Case]], list[Outcome]]
"""Calls the session's answer to the exercise of that name on each case."""


class SessionRunner(Runner):
    """Reads the source as grading does, but runs none of it, and calls the session's functions.

    The source still decides whether an answer is a real attempt, and so earns a share.
    """

    def __init__(self, rules: Rules, program: Program, call: CallAnswer) -> None:
        # The session has loaded each answer in one way, so further plans would only repeat it.
        answers = {n: replace(each, plans=each.plans[:1]) for n, each in program.answers.items()}
        super().__init__(_Childless(rules), replace(program, answers=answers))
        self._call = call

    def run(
        self,
        name: str,
        plan: Plan,
        cases: Sequence[Case],
        callees: Mapping[str, Callee] | None = None,
        share: float = 1,
        tracing: Tracing | None = None,
    ) -> Run:
        """Return the answer's outcomes on the cases. There is no time limit, and no trace."""
        return Run(name, plan, {}, Output(self.output.limit), outcomes=self._call(name, cases))


class _Childless(Supervisor):
    """Answers by itself the one question that a runner asks: whether code is a real attempt."""

    def __init__(self, rules: Rules) -> None:
        super().__init__(_start_nothing, rules)

    def ask(self, request: Any, share: float) -> dict[str, Any]:
        question = {key: value for key, value in request.items() if key != "do"}
        return {"value": effort.is_attempt(**question)}


def _start_nothing() -> NoReturn:
    raise AssertionError("the session's runner needs no child")
