"""Running answers as they are in this session, for where no child process can be had."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NoReturn

from ..loading.plans import Plan
from ..loading.program import Program
from ..reading import effort
from ..records import Case, Rules
from ..running.run import Callee, Output, Run, Tracing
from ..running.runner import Runner
from ..running.supervisor import Supervisor
from .live import LiveAnswers


class SessionRunner(Runner):
    """Reads the source as grading does, but runs none of it, and calls the session's functions.

    The source still decides whether an answer is a real attempt, and so earns a share.
    """

    def __init__(self, rules: Rules, program: Program, live: LiveAnswers) -> None:
        # The session has loaded each answer in one way, so further plans would only repeat it.
        answers = {n: replace(each, plans=each.plans[:1]) for n, each in program.answers.items()}
        super().__init__(_Childless(rules), replace(program, answers=answers))
        self._live = live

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
        outcomes, forbidden = self._live.run(name, cases)
        output = Output(self.output.limit)
        return Run(name, plan, {}, output, outcomes=outcomes, forbidden=forbidden)


class _Childless(Supervisor):
    """Answers by itself the one question that a runner asks: whether code is a real attempt."""

    def __init__(self, rules: Rules) -> None:
        super().__init__(_start_nothing, rules)

    def ask(self, request: Any, share: float) -> dict[str, Any]:
        question = {key: value for key, value in request.items() if key != "do"}
        return {"value": effort.is_attempt(**question)}


def _start_nothing() -> NoReturn:
    raise AssertionError("the session's runner needs no child")
