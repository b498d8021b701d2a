"""What a child is asked to do, in order: parse cells, execute a plan, call an answer on cases."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from ..loading.plans import Step
from ..loading.program import Program
from ..reading.documents import Cell
from ..reading.outline import Outline
from ..reading.statements import Statement
from ..records import Case, Outcome
from ..wording import Message, message
from . import time_limits
from .channel import Channel, Stopped
from .patience import Patience
from .protocol import Reply
from .run import Output, Run
from .supervisor import Allowance, Supervisor
from .wire import pack


class Parsing:
    """Has a child parse cells. No student code has run yet, so its replies can be trusted."""

    def __init__(self, supervisor: Supervisor) -> None:
        self._supervisor, self._allowance = supervisor, Allowance(supervisor)
        self._allowance.budget.result_bytes = math.inf

    def outlines(self, cells: Sequence[Cell]) -> list[list[Outline] | Message]:
        """Return the outlines of each cell's statements, or why the cell could not be parsed."""
        found: list[list[Outline] | Message] = []
        allowance, reason = self._allowance, message("limit.parsing")
        while (pending := cells[len(found) :]) and not allowance.is_spent:
            channel = self._supervisor.channel()
            try:
                for cell in pending:
                    budgets = allowance.begin(cell, time_limits.PARSING_ONE_CELL)
                    if cell is pending[0]:
                        texts = [(each.text, each.first_line) for each in pending]
                        channel.send({"do": "outline", "cells": texts}, *budgets)
                    found.append([*map(Outline.from_json, channel.receive(*budgets)["outlines"])])
            except Stopped as stop:
                if allowance.charge_or_refund(stop):
                    found.append(reason)
        return found + [reason] * (len(cells) - len(found))


class Execution:
    """Running a plan's statements. One that has killed a child is not run again."""

    def __init__(self, program: Program, output: Output) -> None:
        self._program, self._output = program, output
        self._fatal: dict[Step, Outcome] = {}
        self._printed: set[Statement] = set()

    def execute(self, channel: Channel, run: Run, allowance: Allowance) -> bool:
        """Have the child execute the run's plan. Return False if it died on the way."""
        if not channel.has_run_student_code:
            channel.scratch.fill(self._program.data)
            channel.has_run_student_code = True
        is_hurried = allowance.used > time_limits.ALL_OPTIONAL_STATEMENTS
        steps = [s for s in run.plan.steps if s not in self._fatal]
        steps = [s for s in steps if not (s.is_optional and is_hurried)]
        fatal = [s for s in run.plan.steps if s in self._fatal and not s.is_optional]
        run.failures = {step.statement: self._fatal[step] for step in fatal}
        callees = {name: (each.parameters, each.header) for name, each in run.callees.items()}
        begin = {"do": "begin", "helpers": run.plan.helpers, "exercises": channel.rules.exercises}
        self._run_steps(channel, steps, run, allowance, begin | {"callees": callees})
        # In a reordered notebook a statement may come before the one that it needs.
        # A kernel does not go back to a statement that failed, so nor do the plans that copy one.
        tried: list[Step] = []
        while channel.is_open and run.plan.breadth == "needed":
            waiting = _lacking_a_name(steps, run.failures)
            if not waiting or waiting == tried:
                break
            self._run_steps(channel, waiting, run, allowance)
            tried = waiting
        return channel.is_open

    def _run_steps(
        self,
        channel: Channel,
        steps: Sequence[Step],
        run: Run,
        allowance: Allowance,
        *first: object,
    ) -> None:
        """Send the requests `first`, then run `steps`."""
        step, budgets = None, allowance.begin(None, time_limits.ONE_STATEMENT)
        try:
            for request in [*first, _run_request(steps, run, self._output.room)]:
                channel.send(request, *budgets)
            for step in steps:
                share = (
                    time_limits.ONE_OPTIONAL_STATEMENT
                    if step.is_optional
                    else time_limits.ONE_STATEMENT
                )
                reply = run.receive(channel, allowance.begin(step, share), self._program)
                if not step.is_optional:
                    self._record(step.statement, reply, run)
        except Stopped as stop:
            if allowance.charge_or_refund(stop, confirm=not (step and step.is_optional)) and step:
                self._fatal[step] = Outcome(stop.ending, message=stop.reason)

    def _record(self, statement: Statement, reply: Reply, run: Run) -> None:
        run.aliases.update(reply.aliases)
        run.failures.pop(statement, None)
        if reply.outcome.ending == "raised":
            run.failures[statement] = reply.outcome
        if statement not in self._printed:
            self._printed.add(statement)
            self._output.add(reply.output)


def call_cases(
    channel: Channel,
    program: Program,
    cases: Sequence[Case],
    run: Run,
    allowance: Allowance,
    patience: Patience,
) -> None:
    """Have the child call the answer on each case, and add the outcomes to `run`.

    If the child dies, the later criteria are left without outcomes.
    """
    inputs = [[*map(pack, case.arguments)] for case in cases]
    request = {"do": "call", "name": run.exercise, "cases": inputs, "output": run.output.room}
    request["counts"] = bool(cases[0].criterion)  # further calls belong to no criterion
    driver = channel.rules.driver(run.exercise)
    counted = [number for number, case in enumerate(cases) if case.criterion in driver.counted]
    request |= {"driver": [*driver], "scenarios": channel.rules.scenarios, "counted": counted}
    request["focus"] = [*run.tracing.focus] if run.tracing else None
    request["is_watched"] = bool(run.watched)
    for number, case in enumerate(cases):
        share = patience.share(run)
        budgets = allowance.begin(case, share)
        try:
            if number == 0:
                channel.send(request, *budgets)
            reply = run.receive(channel, budgets, program, len(case.arguments))
        except Stopped as stop:
            is_time_out = stop.ending == "out-of-time"
            is_expected = is_time_out and patience.has_stalled(run)
            if allowance.charge_or_refund(stop, confirm=not is_expected):
                if is_time_out and case.criterion:
                    patience.note_stall(run)
                # Its criterion is lost, so the rest of those cases would only use up the time.
                rest = [each for each in cases[number + 1 :] if each.criterion == case.criterion]
                run.outcomes.append(Outcome(stop.ending, message=stop.reason))
                run.outcomes += [Outcome("skipped") for _ in rest]
            return
        patience.note_end(run, share - budgets[1].cpu / channel.rules.cpu_seconds)
        if number in counted and reply.outcome.line_counts is None:
            reply.outcome.line_counts = {}
        run.outcomes.append(reply.outcome)
        run.output.add(reply.output)
        run.report = reply.report
        run.used_own |= reply.used_own
        run.forbidden = run.forbidden or reply.forbidden
        run.aliases.update(reply.aliases)


def _run_request(steps: Sequence[Step], run: Run, room: int) -> dict[str, Any]:
    cells = {cell: i for i, cell in enumerate(dict.fromkeys(s.statement.cell for s in steps))}
    traced = run.tracing.statements if run.tracing else ()

    def described(step: Step) -> tuple[Any, ...]:
        statement = step.statement
        place = step.module, cells[statement.cell], statement.number
        rewriting = "watched" if statement in run.watched else ""
        if statement in traced:
            rewriting = "traced"
        return *place, [*step.protected], [*(step.wanted or ())], rewriting

    return {
        "do": "run",
        "cells": [(cell.place, cell.text, cell.first_line) for cell in cells],
        "steps": [described(each) for each in steps],
        "output": room,
    }


def _lacking_a_name(steps: Sequence[Step], failures: Mapping[Statement, Outcome]) -> list[Step]:
    """Return the steps that raised NameError and are safe to run again.

    One is safe if no later step gives its names another value.
    """
    if not failures:
        return []
    last = {(s.module, name): s for s in steps for name in s.statement.outline.binds}
    lacking = [s for s in steps if "NameError" in failures.get(s.statement, Outcome()).errors]
    return [s for s in lacking if all(last[s.module, n] is s for n in s.statement.outline.binds)]
