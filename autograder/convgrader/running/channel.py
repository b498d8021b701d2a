"""Talking to one child while holding it to its limits."""

import io
import json
import signal
import time
from dataclasses import dataclass
from typing import Any, Literal

from ..records import Rules
from ..wording import Message, message
from .processes import Process, cpu_seconds, state_and_threads
from .protocol import HEADER, request_packet
from .scratch import Scratch

_TICK = 0.02
_LONGEST_TICK = 0.1  # beyond it, the grader itself was suspended or kept waiting
_MOST_THREADS = 200
_LARGEST_MESSAGE = 3 << 20  # parsed JSON can take thirty times its size
_HELD_UP = ("R", "T", "t")  # waiting for a core, or stopped by a signal or a debugger
_ASLEEP = "S"
_OUTSIDE_SIGNALS = (1, 2, 3, 9, 15)  # HUP, INT, QUIT, KILL, TERM: confined code can raise none

_parsed = json.JSONDecoder().raw_decode


class Stopped(Exception):
    """The child is gone."""

    def __init__(
        self, ending: Literal["out-of-time", "crashed"], reason: Message, from_outside: bool = False
    ) -> None:
        super().__init__(reason)
        self.ending, self.reason, self.from_outside = ending, reason, from_outside


@dataclass
class Budget:
    """What is left of an allowance."""

    cpu: float
    wall: float
    result_bytes: float
    counts_sleep: bool = False  # as processor time

    @classmethod
    def of(cls, rules: Rules, share: float = 1, counts_sleep: bool = False) -> "Budget":
        cpu, wall = rules.cpu_seconds * share, rules.wall_seconds * share
        return cls(cpu, wall, rules.result_mb * 2**20, counts_sleep)

    @property
    def spent(self) -> bool:
        return min(self.cpu, self.wall, self.result_bytes) <= 0


class Channel:
    def __init__(self, process: Process, rules: Rules) -> None:
        self.process, self.rules, self._buffer = process, rules, bytearray()
        self.scratch, self.is_open = Scratch(process.scratch, rules.scratch_mb), True
        self._cpu, self._wall, self._held_up = cpu_seconds(process), time.monotonic(), 0.0
        self._next_inspection, self.has_run_student_code = self._wall + _TICK, False
        self.tail = io.BytesIO()  # what followed the JSON of the latest message

    def send(self, request: object, *budgets: Budget) -> None:
        # The time since the last message was the grader's own.
        self._wall = time.monotonic()
        self.reply(request, *budgets)

    def reply(self, request: object, *budgets: Budget) -> None:
        """Send a reply that the child asked for; the time that it took is the child's."""
        data = memoryview(request_packet(request))
        try:
            while data := data[self.process.write(data, _TICK) :]:
                self._charge(budgets)
        except OSError:
            raise self._died() from None

    def receive(self, *budgets: Budget) -> dict[str, Any]:
        while True:
            has_header = len(self._buffer) >= HEADER
            size = int.from_bytes(self._buffer[:HEADER], "big") if has_header else 0
            if size > _LARGEST_MESSAGE:
                raise self.stop("crashed", message("stop.too-much"))
            if has_header and len(self._buffer) >= HEADER + size:
                break
            chunk = self.process.read(_TICK)
            if chunk == b"":
                raise self._died()
            self._buffer += chunk or b""
            self._charge(budgets, len(chunk or b""))
        self.tail = io.BytesIO(self._buffer[HEADER : HEADER + size])
        del self._buffer[: HEADER + size]
        self._held_up = 0
        try:
            reply = _parsed(self.tail.readline().decode())[0]
        except (ValueError, RecursionError):
            reply = None
        if type(reply) is not dict:
            raise self.garbled()
        return reply

    def _charge(self, budgets: tuple[Budget, ...], received: int = 0) -> None:
        """Take the time in which the child computed or slept from the budgets. Raises Stopped."""
        cpu, wall = max(cpu_seconds(self.process), self._cpu), time.monotonic()
        computed, waited = cpu - self._cpu, min(wall - self._wall, _LONGEST_TICK)
        self._cpu, self._wall, slept = cpu, wall, 0.0
        if wall >= self._next_inspection:
            self._next_inspection = wall + _TICK
            if (state := self._inspect()) in _HELD_UP:
                self._held_up = 0 if computed else self._held_up + waited
                waited = min(waited, computed)
            elif state == _ASLEEP and not received:
                slept = max(waited - computed, 0)
        if self._held_up > self.rules.wall_seconds:
            self.close()
            raise Stopped("crashed", message("stop.held-up"), from_outside=True)
        for budget in budgets:
            budget.cpu -= computed + slept * budget.counts_sleep
            budget.wall -= waited
            budget.result_bytes -= received
        for budget in budgets:
            if budget.result_bytes <= 0:
                limit = self.rules.result_mb
                raise self.stop("crashed", message("stop.results", limit))
            if budget.spent:
                raise self.stop("out-of-time", message("stop.time"))

    def _inspect(self) -> str:
        """Apply the limits that the kernel has no switch for, and give the child's state."""
        state, threads = state_and_threads(self.process)
        if excess := self.scratch.excess(self.process.pid):
            raise self.stop("crashed", excess)
        if threads > _MOST_THREADS:
            raise self.stop("crashed", message("stop.threads", _MOST_THREADS))
        return state

    def garbled(self) -> Stopped:
        return self.stop("crashed", message("stop.garbled"))

    def stop(self, ending: Literal["out-of-time", "crashed"], reason: Message) -> Stopped:
        self.close()
        return Stopped(ending, reason)

    def _died(self) -> Stopped:
        # Closing kills it, so first see whether it is dead already.
        for _ in range(1000):
            if state_and_threads(self.process) in (("Z", 1), ("", 1)):
                break
            time.sleep(0.001)
        else:
            return self.stop("crashed", message("stop.pipe"))
        code = self.close()
        how = signal.strsignal(-code) if code < 0 else message("exit-code", code)
        if -code in _OUTSIDE_SIGNALS:
            return Stopped("crashed", message("stop.killed", how), True)
        return Stopped("crashed", message("stop.ended", how))

    def close(self) -> int:
        was_open, self.is_open = self.is_open, False
        return self.process.end() if was_open else 0
