"""Keeping one child at work for a submission, and deciding whose doing it is when that stops."""

import math
from collections.abc import Callable, Hashable
from typing import Any

from ..errors import GraderError
from ..records import Rules
from . import time_limits
from .channel import Budget, Channel, Stopped
from .processes import Process

_MOST_INTERRUPTIONS = 10  # for one submission
_MOST_FALSE_ALARMS = 3  # for one run
_MOST_STOPS = 300  # for each exercise's time limit, since an instant death uses up no time


class Supervisor:
    def __init__(self, start: Callable[[], Process], rules: Rules) -> None:
        self._start, self.rules, self._interruptions = start, rules, 0
        self._channel: Channel | None = None

    def channel(self) -> Channel:
        """Return the channel to the running child. Start a new child if none is running."""
        has_failed = False
        while not (self._channel and self._channel.is_open):
            self._channel = Channel(self._start(), self.rules)
            try:
                cpu, wall = time_limits.START_CPU_SECONDS, time_limits.START_WALL_SECONDS
                self._channel.receive(Budget(cpu, wall, math.inf))
            except Stopped as stop:
                if stop.from_outside:
                    self.count_interruption(stop)
                elif has_failed:  # no student code has run yet, so this is ours
                    raise GraderError("child-failed", stop) from None
                else:
                    has_failed = True  # like any other stop, it counts only if it happens again
        return self._channel

    def ask(self, request: object, share: float) -> dict[str, Any]:
        """Send `request`, and return its one reply. Raises Stopped if none is going to come."""
        allowance = Allowance(self, share)
        while True:
            channel, budgets = self.channel(), allowance.begin(None, share)
            try:
                channel.send(request, *budgets)
                return channel.receive(*budgets)
            except Stopped as stop:
                if allowance.charge_or_refund(stop):
                    raise

    def count_interruption(self, stop: Stopped) -> None:
        self._interruptions += 1
        if self._interruptions > _MOST_INTERRUPTIONS:
            raise GraderError("child-killed", stop)

    def close_if_used(self) -> None:
        if self._channel and self._channel.has_run_student_code:
            self.close()

    def close(self) -> None:
        if self._channel:
            self._channel.close()


class Allowance:
    """One run's budget. A stop is charged to it only when the same request stops a second time."""

    def __init__(self, supervisor: Supervisor, share: float = 1) -> None:
        self._supervisor, self.rules, self._share = supervisor, supervisor.rules, share
        self.budget, self._doubted = Budget.of(self.rules, share), set[Hashable]()
        self._request: Hashable = None
        self._before = self.budget.cpu, self.budget.wall
        self._has_timed_out, self._stops = False, 0

    @property
    def used(self) -> float:
        """As a share of an exercise's limits."""
        cpu, wall = self.rules.cpu_seconds, self.rules.wall_seconds
        time = self._share - min(self.budget.cpu / cpu, self.budget.wall / wall)
        return max(time, self._stops / _MOST_STOPS)

    @property
    def is_spent(self) -> bool:
        return self.budget.spent or self._stops >= self._share * _MOST_STOPS

    def begin(self, request: Hashable, share: float) -> tuple[Budget, Budget]:
        """Return the budgets for one request, which may take `share` of an exercise's time."""
        self._request, self._before = request, (self.budget.cpu, self.budget.wall)
        return self.budget, Budget.of(self.rules, share, counts_sleep=True)

    def charge_or_refund(self, stop: Stopped, confirm: bool = True) -> bool:
        """Return True if the stop counts against the student.

        Otherwise give its time back. The caller then tries the request again in a new child.
        """
        is_time_out = stop.ending == "out-of-time"
        if stop.from_outside:
            self._supervisor.count_interruption(stop)
        elif (
            not confirm
            or self._request in self._doubted
            or (is_time_out and self._has_timed_out)
            or len(self._doubted) >= _MOST_FALSE_ALARMS
            or self.budget.result_bytes <= 0
        ):
            self._doubted.discard(self._request)
            self._has_timed_out |= is_time_out and confirm
            self._stops += 1
            return True
        else:
            self._doubted.add(self._request)
        self.budget.cpu, self.budget.wall = self._before
        return False
