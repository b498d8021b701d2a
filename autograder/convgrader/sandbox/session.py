"""One submission's life in the sandbox. A child that dies is replaced, and the work goes on."""

import marshal
import math
from binascii import b2a_base64
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from convgrader.errors import GraderError
from convgrader.intake.program import Program
from convgrader.intake.statements import Statement
from convgrader.kit.calling import Outcome
from convgrader.kit.suite import Case
from convgrader.kit.wire import WireError, encode
from convgrader.sandbox.channel import Budget, Channel, Stopped
from convgrader.sandbox.confinement import Sandbox
from convgrader.sandbox.replies import Reply, read_reply

Answerer = Callable[[Any, Any], dict[str, Any]]
"""Gives the reply to a call of an earlier exercise, from its encoded arguments and options."""

# Shares of an exercise's time limit.
_ONE_CALL = 1 / 5
_ONE_STATEMENT = 1 / 10
_ONE_ESSENTIAL_STATEMENT = 1 / 2


@dataclass
class Output:
    """What was printed, up to a limit."""

    limit: int
    kept: str = ""

    def add(self, text: str) -> None:
        self.kept = (self.kept + text)[: self.limit + 1]

    @property
    def room(self) -> int:
        # In bytes, of which a character takes up to four.
        return 4 * (self.limit + 1 - len(self.kept))

    def __str__(self) -> str:
        cut = f"\n[output cut after {self.limit} characters]" * (len(self.kept) > self.limit)
        return self.kept[: self.limit].rstrip() + cut


@dataclass
class Run:
    output: Output
    outcomes: list[Outcome] = field(default_factory=list)
    forbidden: str = ""
    answered: set[str] = field(default_factory=set)  # the earlier exercises that it called


class Session:
    def __init__(self, sandbox: Sandbox, program: Program) -> None:
        self._sandbox, self._program, self._limits = sandbox, program, sandbox.limits
        self._channel: Channel | None = None
        self._modules = program.modules
        self._fatal: set[Statement] = set()
        self._loading, self._last_resort = Budget.of(self._limits), Budget.of(self._limits, 3)
        self.failures: dict[Statement, Outcome] = {}
        self.output = self._new_output()

    def _new_output(self) -> Output:
        return Output(int(self._limits.output_kb * 1024))

    def close(self) -> None:
        if self._channel:
            self._channel.close()

    def run(
        self,
        name: str,
        cases: Sequence[Case],
        answerers: Mapping[str, Answerer] | None = None,
        share: float = 1,
    ) -> Run:
        run, budget, answerers = (
            Run(self._new_output()),
            Budget.of(self._limits, share),
            answerers or {},
        )
        while len(run.outcomes) < len(cases) and not budget.spent and (channel := self._loaded()):
            pending = cases[len(run.outcomes) :]
            inputs = [encode(case.arguments, keep_layout=True) for case in pending]
            request = {"name": name, "cases": inputs, "answered": list(answerers)}
            try:
                channel.send({"do": "call", "output": run.output.room, **request}, budget)
                for case in pending:
                    budgets = budget, Budget.of(self._limits, _ONE_CALL)
                    reply = self._reply(channel, budgets, len(case.arguments), run, answerers)
                    run.outcomes.append(reply.outcome)
                    run.output.add(reply.output)
                    run.forbidden = run.forbidden or reply.forbidden
            except Stopped as stop:
                # Its criterion is lost, so the rest of those cases would only use up the time.
                lost = cases[len(run.outcomes)].criterion
                run.outcomes.append(Outcome(stop.ending, message=str(stop)))
                while len(run.outcomes) < len(cases) and cases[len(run.outcomes)].criterion == lost:
                    run.outcomes.append(Outcome("skipped"))
        run.outcomes += [Outcome("skipped") for _ in cases[len(run.outcomes) :]]
        return run

    def _reply(
        self,
        channel: Channel,
        budgets: Sequence[Budget],
        arguments: int = 0,
        run: Run | None = None,
        answerers: Mapping[str, Answerer] | None = None,
    ) -> Reply:
        try:
            while "ask" in (message := channel.receive(*budgets)):
                callee = str(message["ask"])
                if run is None or not answerers or callee not in answerers:
                    raise channel.garbled()
                run.answered.add(callee)
                answer = answerers[callee](message.get("arguments"), message.get("options"))
                channel.answer(answer, *budgets)
            reply = read_reply(message, arguments, self._program.quoted)
        except WireError:
            raise channel.garbled() from None
        if "MemoryError" in reply.outcome.errors:
            # What it holds on to would starve everything after it.
            limit = self._limits.memory_mb
            raise channel.stop(
                "crashed", f"it needed more than the limit of {limit:g} MB of memory"
            )
        return reply

    def _loaded(self) -> Channel | None:
        """A child that has run the program; None once loading has used up all its time."""
        while not (self._channel and self._channel.is_open):
            if self._last_resort.spent:
                return None
            self._channel = self._start()
            self.output = self._new_output()
            try:
                self._load(self._channel)
            except Stopped:
                continue
        return self._channel

    def _start(self) -> Channel:
        channel = self._sandbox.start()
        try:
            for name, data in self._program.data.items():
                (channel.process.scratch / name).write_bytes(data)
            modules = {name: _packed(each) for name, each in self._modules.items()}
            request = {"do": "prepare", "modules": modules, "places": list(self._program.texts)}
            channel.send(request, budget := Budget(60, 120, math.inf))
            channel.receive(budget)
        except (Stopped, OSError) as error:
            channel.close()
            # No student code has run yet, so this is ours.
            raise GraderError(f"the sandbox failed to start: {error}") from None
        return channel

    def _load(self, channel: Channel) -> None:
        statements = [each for each in self._program.statements if each not in self._fatal]
        if self._loading.spent:
            statements = [each for each in statements if each in self._program.essential]
        self._execute(channel, statements)
        # In a reordered notebook a statement may come before the one that it needs.
        last_binder = {name: statement for statement in statements for name in statement.binds}
        early = [
            each
            for each in statements
            if each in self._program.essential and all(last_binder[n] is each for n in each.binds)
        ]
        tried: list[Statement] = []
        while (waiting := [each for each in early if self._lacks_a_name(each)]) != tried:
            self._execute(channel, tried := waiting)

    def _lacks_a_name(self, statement: Statement) -> bool:
        return "NameError" in self.failures.get(statement, Outcome()).errors

    def _execute(self, channel: Channel, statements: Sequence[Statement]) -> None:
        request = {"do": "run", "statements": _packed(statements), "output": self.output.room}
        for statement in statements:
            essential = statement in self._program.essential
            own = Budget.of(self._limits, _ONE_ESSENTIAL_STATEMENT if essential else _ONE_STATEMENT)
            budgets = [own, self._last_resort, *([] if essential else [self._loading])]
            try:
                if statement is statements[0]:
                    channel.send(request, *budgets)
                reply = self._reply(channel, budgets)
            except Stopped as stop:
                if statement.imports and self._modules is self._program.modules:
                    self._modules = self._program.bare_modules()  # a helper's top level may hang
                else:
                    self._fatal.add(statement)
                self._last_resort.wall -= 0.1  # so that instant deaths cannot go on for ever
                self.failures[statement] = Outcome(stop.ending, message=str(stop))
                raise
            self.output.add(reply.output)
            self.failures.pop(statement, None)
            if reply.outcome.ending == "raised":
                self.failures[statement] = reply.outcome


def _packed(statements: Sequence[Statement]) -> list[str]:
    return [b2a_base64(marshal.dumps(statement.code)).decode() for statement in statements]
