"""Keeping one child at work for a submission, and deciding whose doing it is when that stops."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable
from typing import Any

from ..errors import GraderError
from ..kit.rules import Rules
from .channel import Budget, Channel, Stopped
from .processes import Process

_MOST_INTERRUPTIONS = 10  # for one submission
_MOST_FALSE_ALARMS = 3  # for one run
_PRICE_OF_A_STOP = 0.1  # seconds, so that instant deaths cannot go on for ever


class Supervisor:
    def __init__(self, start: Callable[[], Process], rules: Rules) -> None:
        self._start, self._rules, self._interruptions = start, rules, 0
        self._channel: Channel | None = None

    def channel(self) -> Channel:
        """The present child's, or a new one's."""
        while not (self._channel and self._channel.is_open):
            self._channel = Channel(self._start(), self._rules)
            try:
                self._channel.receive(Budget(60, 120, math.inf))
            except Stopped as stop:
                if not stop.from_outside:  # no student code has run yet, so this is ours
                    raise GraderError(f"the child process failed to start: {stop}") from None
                self.count_interruption(stop)
        return self._channel

    def ask(self, request: object, share: float) -> dict[str, Any]:
        """The one reply to `request`. Raises Stopped once it is sure that none comes."""
        allowance = Allowance(self, self._rules, share)
        while True:
            channel, budgets = self.channel(), allowance.begin(None, share)
            try:
                channel.send(request, *budgets)
                return channel.receive(*budgets)
            except Stopped as stop:
                if allowance.charges(stop):
                    raise

    def count_interruption(self, stop: Stopped) -> None:
        self._interruptions += 1
        if self._interruptions > _MOST_INTERRUPTIONS:
            raise GraderError(f"student code was stopped again and again: {stop}")

    def close(self) -> None:
        if self._channel:
            self._channel.close()


class Allowance:
    """One run's budget. A stop is charged to it only when the same task stops a second time."""

    def __init__(self, supervisor: Supervisor, rules: Rules, share: float = 1) -> None:
        self._supervisor, self._rules, self._share = supervisor, rules, share
        self.budget, self._doubted = Budget.of(rules, share), set[Hashable]()
        self._task: Hashable = None
        self._before = self.budget.cpu, self.budget.wall
        self._has_timed_out = False

    @property
    def used(self) -> float:
        """As a share of an exercise's time limit."""
        cpu, wall = self._rules.cpu_seconds, self._rules.wall_seconds
        return self._share - min(self.budget.cpu / cpu, self.budget.wall / wall)

    def begin(self, task: Hashable, share: float) -> tuple[Budget, Budget]:
        """The budgets for one task, which may take `share` of an exercise's time limit."""
        self._task, self._before = task, (self.budget.cpu, self.budget.wall)
        return self.budget, Budget.of(self._rules, share)

    def charges(self, stop: Stopped, confirm: bool = True) -> bool:
        """If not, the task's time is given back, and it is to be tried again in a new child."""
        is_time_out = stop.ending == "out-of-time"
        if stop.from_outside:
            self._supervisor.count_interruption(stop)
        elif (
            not confirm
            or self._task in self._doubted
            or (is_time_out and self._has_timed_out)
            or len(self._doubted) >= _MOST_FALSE_ALARMS
            or self.budget.result_bytes <= 0
        ):
            self._doubted.discard(self._task)
            self._has_timed_out |= is_time_out and confirm
            self.budget.wall -= _PRICE_OF_A_STOP
            return True
        else:
            self._doubted.add(self._task)
        self.budget.cpu, self.budget.wall = self._before
        return False
