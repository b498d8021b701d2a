"""One submission's life in child processes: read it, load an answer, call it on cases."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..kit.calling import Outcome
from ..kit.suite import Case
from ..kit.wire import WireError, encode
from ..reading.documents import Cell
from ..reading.files import Files
from ..reading.outline import Outline
from ..reading.plans import Plan, Step
from ..reading.program import ProgramReader
from ..reading.statements import Statement
from .channel import Budget, Channel, Stopped
from .replies import Reply, read_reply
from .supervisor import Allowance, Supervisor

# Shares of an exercise's time limit.
_ONE_CELL = _ONE_CALL = 1 / 5
_ONE_STATEMENT = 1 / 2
_ONE_OPTIONAL_STATEMENT = 1 / 10
_ALL_OPTIONAL_STATEMENTS = 1 / 2
_ALL_LOADING = 3  # an answer is loaded again after each crash


@dataclass(frozen=True)
class Callee:
    """An earlier exercise whose calls the grader answers."""

    answer: Callable[[Any, Any], dict[str, Any]]  # the reply to encoded arguments and options
    parameters: Sequence[str]
    header: str = ""  # the student's own parameters, as written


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
    plan: Plan
    callees: Mapping[str, Callee]
    output: Output
    outcomes: list[Outcome] = field(default_factory=list)
    failures: dict[Statement, Outcome] = field(default_factory=dict)  # while loading
    forbidden: str = ""
    aliases: set[str] = field(default_factory=set)
    answered: set[str] = field(default_factory=set)  # the callees that it called
    used_own: bool = False  # some calls of a callee still went to the student's
    time_used: float = 0  # as a share of the exercise's limit


class Session:
    def __init__(
        self,
        supervisor: Supervisor,
        reader: ProgramReader,
        files: Files,
        only_last_check: bool = False,
    ) -> None:
        """Raises Unreadable."""
        self._supervisor, self.rules = supervisor, reader.rules
        self._reading = Allowance(supervisor, self.rules)
        self._reading.budget.result_bytes = math.inf
        self._used: Channel | None = None  # the last in which student code ran
        self._fatal: dict[Step, Outcome] = {}
        self._printed: set[Statement] = set()
        self.output = self._new_output()
        self.program = reader.read(files, self._outlines, only_last_check)

    def _new_output(self) -> Output:
        return Output(int(self.rules.output_kb * 1024))

    def restart(self) -> None:
        """What runs next meets nothing that ran before."""
        if self._used:
            self._used.close()

    def _outlines(self, cells: Sequence[Cell]) -> list[list[Outline] | str]:
        """No student code has run yet, so these replies are true."""
        found: list[list[Outline] | str] = []
        allowance, reason = self._reading, "it passed the limit on time or memory for parsing"
        while (pending := cells[len(found) :]) and not allowance.budget.spent:
            channel = self._supervisor.channel()
            try:
                for cell in pending:
                    budgets = allowance.begin(cell, _ONE_CELL)
                    if cell is pending[0]:
                        texts = [(each.text, each.first_line) for each in pending]
                        channel.send({"do": "outline", "cells": texts}, *budgets)
                    found.append([*map(Outline.from_json, channel.receive(*budgets)["outlines"])])
            except Stopped as stop:
                found += [reason] * allowance.charges(stop)
        return found + [reason] * (len(cells) - len(found))

    def is_attempt(self, **question: Any) -> bool:
        """See `effort.is_attempt`. Code too large to weigh is no mere placeholder."""
        self.restart()  # so that no student code has run in the child that is asked
        try:
            return self._supervisor.ask({"do": "weigh", **question}, _ONE_CELL).get("value") is True
        except Stopped:
            return True

    def run(
        self,
        name: str,
        plan: Plan,
        cases: Sequence[Case],
        callees: Mapping[str, Callee] | None = None,
        share: float = 1,
    ) -> Run:
        """A child that dies is replaced, and the work goes on."""
        run = Run(plan, callees or {}, self._new_output())
        calling = Allowance(self._supervisor, self.rules, share)
        loading = Allowance(self._supervisor, self.rules, _ALL_LOADING)
        while len(run.outcomes) < len(cases) and not (calling.budget.spent or loading.budget.spent):
            if channel := self._load(run, loading):
                self._call(channel, name, cases[len(run.outcomes) :], run, calling)
        run.outcomes += [Outcome("skipped") for _ in cases[len(run.outcomes) :]]
        run.time_used = calling.used + loading.used
        return run

    def _call(
        self, channel: Channel, name: str, cases: Sequence[Case], run: Run, allowance: Allowance
    ) -> None:
        inputs = [encode(case.arguments, keep_layout=True) for case in cases]
        request = {"do": "call", "name": name, "cases": inputs, "output": run.output.room}
        for number, case in enumerate(cases):
            budgets = allowance.begin(case, _ONE_CALL)
            try:
                if not number:
                    channel.send(request, *budgets)
                reply = self._reply(channel, budgets, run, len(case.arguments))
            except Stopped as stop:
                if allowance.charges(stop):
                    # Its criterion is lost, so the rest of those cases would only use up the time.
                    rest = [
                        each for each in cases[number + 1 :] if each.criterion == case.criterion
                    ]
                    run.outcomes.append(Outcome(stop.ending, message=str(stop)))
                    run.outcomes += [Outcome("skipped") for _ in rest]
                return
            run.outcomes.append(reply.outcome)
            run.output.add(reply.output)
            run.used_own |= reply.used_own
            run.forbidden = run.forbidden or reply.forbidden
            run.aliases.update(reply.aliases)

    def _load(self, run: Run, allowance: Allowance) -> Channel | None:
        """A child that holds the answer; None if it died on the way."""
        channel = self._supervisor.channel()
        if channel is not self._used:
            channel.scratch.fill(self.program.data)
            self._used = channel
        is_hurried = allowance.used > _ALL_OPTIONAL_STATEMENTS
        steps = [s for s in run.plan.steps if s not in self._fatal]
        steps = [s for s in steps if not (s.is_optional and is_hurried)]
        fatal = [s for s in run.plan.steps if s in self._fatal and not s.is_optional]
        run.failures = {step.statement: self._fatal[step] for step in fatal}
        callees = {
            name: {"parameters": each.parameters, "header": each.header}
            for name, each in run.callees.items()
        }
        request = {"helpers": run.plan.helpers, "exercises": self.rules.exercises}
        begin = {"do": "begin", "callees": callees, **request}
        if not self._execute(channel, steps, run, allowance, begin):
            return None
        if run.plan.breadth != "needed":
            return channel  # a kernel does not go back to a statement that failed
        # In a reordered notebook a statement may come before the one that it needs.
        tried: list[Step] = []
        while (waiting := _lacking_a_name(steps, run.failures)) and waiting != tried:
            if not self._execute(channel, tried := waiting, run, allowance):
                return None
        return channel

    def _execute(
        self,
        channel: Channel,
        steps: Sequence[Step],
        run: Run,
        allowance: Allowance,
        *first: object,
    ) -> bool:
        """Send the requests `first`, then run `steps`. False if the child died."""
        step, budgets = None, allowance.begin(None, _ONE_STATEMENT)
        try:
            for request in [*first, _run_request(steps, self.output.room)]:
                channel.send(request, *budgets)
            for step in steps:
                share = _ONE_OPTIONAL_STATEMENT if step.is_optional else _ONE_STATEMENT
                reply = self._reply(channel, allowance.begin(step, share), run)
                if not step.is_optional:
                    self._record(step.statement, reply, run)
        except Stopped as stop:
            if allowance.charges(stop, confirm=not (step and step.is_optional)) and step:
                self._fatal[step] = Outcome(stop.ending, message=str(stop))
        return channel.is_open

    def _record(self, statement: Statement, reply: Reply, run: Run) -> None:
        run.aliases.update(reply.aliases)
        run.failures.pop(statement, None)
        if reply.outcome.ending == "raised":
            run.failures[statement] = reply.outcome
        if statement not in self._printed:
            self._printed.add(statement)
            self.output.add(reply.output)

    def _reply(
        self, channel: Channel, budgets: Sequence[Budget], run: Run, arguments: int = 0
    ) -> Reply:
        try:
            while "ask" in (message := channel.receive(*budgets)):
                if (name := str(message["ask"])) not in run.callees:
                    raise channel.garbled()
                run.answered.add(name)
                answer = run.callees[name].answer(message.get("arguments"), message.get("options"))
                channel.answer(answer, *budgets)
            reply = read_reply(message, arguments, self.program.quoted)
        except WireError:
            raise channel.garbled() from None
        if "MemoryError" in reply.outcome.errors:
            # What it holds on to would starve everything after it.
            limit = f"{self.rules.memory_mb:g} MB"
            raise channel.stop("crashed", f"it needed more than the limit of {limit} of memory")
        return reply


def _run_request(steps: Sequence[Step], room: int) -> dict[str, Any]:
    cells = {cell: i for i, cell in enumerate(dict.fromkeys(s.statement.cell for s in steps))}
    return {
        "do": "run",
        "cells": [(cell.place, cell.text, cell.first_line) for cell in cells],
        "steps": [
            (
                s.module,
                cells[s.statement.cell],
                s.statement.number,
                [*s.protected],
                [*(s.wanted or ())],
            )
            for s in steps
        ],
        "output": room,
    }


def _lacking_a_name(steps: Sequence[Step], failures: Mapping[Statement, Outcome]) -> list[Step]:
    """Those that may be run again, since no later step gives their names another value."""
    if not failures:
        return []
    last_binder = {(s.module, name): s for s in steps for name in s.statement.outline.binds}
    return [
        step
        for step in steps
        if "NameError" in failures.get(step.statement, Outcome()).errors
        and all(last_binder[step.module, name] is step for name in step.statement.outline.binds)
    ]
