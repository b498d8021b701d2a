"""Running one submission's answers. A child that dies is replaced, and the work goes on."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from ..loading.plans import Plan
from ..loading.program import Program
from ..reading.statements import Statement
from ..records import Case, Outcome, Suite
from . import time_limits
from .channel import Stopped
from .patience import Patience
from .run import Callee, Output, Run, Tracing
from .stages import Execution, call_cases
from .supervisor import Allowance, Supervisor


class Runner:
    def __init__(self, supervisor: Supervisor, program: Program) -> None:
        self._supervisor, self.rules, self.program = supervisor, supervisor.rules, program
        self.output = Output(int(self.rules.output_kb * 1024))  # of the top-level statements
        self._execution = Execution(program, self.output)
        self._patience = Patience()

    def run(
        self,
        name: str,
        plan: Plan,
        cases: Sequence[Case],
        callees: Mapping[str, Callee] | None = None,
        share: float = 1,
        tracing: Tracing | None = None,
    ) -> Run:
        run = Run(name, plan, callees or {}, Output(self.output.limit), tracing)
        return self._completed(run, cases, share)

    def watch(
        self, name: str, plan: Plan, cases: Sequence[Case], statements: Collection[Statement]
    ) -> list[Outcome]:
        """Call an answer. Each outcome's value is what `watching.py` saw in these statements."""
        run = Run(name, plan, {}, Output(self.output.limit), watched=statements)
        return self._completed(run, cases, share=1).outcomes

    def _completed(self, run: Run, cases: Sequence[Case], share: float) -> Run:
        calling = Allowance(self._supervisor, share)
        executing = Allowance(self._supervisor, time_limits.ALL_STATEMENTS)
        while (pending := cases[len(run.outcomes) :]) and not (
            calling.is_spent or executing.is_spent
        ):
            channel = self._supervisor.channel()
            if self._execution.execute(channel, run, executing):
                call_cases(channel, self.program, pending, run, calling, self._patience)
        run.outcomes += [Outcome("skipped") for _ in pending]
        run.time_used = calling.used + executing.used
        return run

    def restart(self) -> None:
        """Close the child if it has run student code, so that the next run gets a new one."""
        self._supervisor.close_if_used()

    def is_attempt(self, suite: Suite) -> bool:
        """Did the student work on it, or is it a skeleton or a placeholder? See `effort.py`."""
        answer = self.program.answers[suite.name]
        plan, others = answer.plans[0], set(self.rules.exercises) - {suite.name}
        if not (own := answer.obstacle or plan.definition):
            return False
        fullest = max((case.arguments for case in suite.cases), key=len)
        question = {
            "name": suite.name,
            # Calling another exercise is an operation like any other, whatever that one does.
            "texts": [*(s.text for s in plan.needed if not s.outline.defines & others), own.text],
            "parameters": suite.parameters,
            "arrays": [i for i, value in enumerate(fullest) if isinstance(value, np.ndarray)],
        }
        self.restart()  # so that no student code has run in the child that is asked
        try:
            reply = self._supervisor.ask(
                {"do": "is_attempt", **question}, time_limits.PARSING_ONE_CELL
            )
            return reply.get("value") is True
        except Stopped:
            return True  # code too large to weigh is no mere placeholder
