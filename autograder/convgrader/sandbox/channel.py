"""Talking to one child while holding it to its limits."""

import json
import os
import signal
import time
from dataclasses import dataclass
from typing import Any, Literal

from convgrader.course.spec import Limits
from convgrader.sandbox.frames import HEADER, frame
from convgrader.sandbox.launch import Process

_TICK = 0.02
_MOST_THREADS = 64
_MOST_SCRATCH_FILES = 500
_LARGEST_MESSAGE = 2 << 20  # parsed JSON can take thirty times its size


class Stopped(Exception):
    """The child is gone, by its own doing."""

    def __init__(self, ending: Literal["out-of-time", "crashed"], message: str) -> None:
        super().__init__(message)
        self.ending = ending


@dataclass
class Budget:
    """What is left of an allowance."""

    cpu: float
    wall: float
    result_bytes: float

    @classmethod
    def of(cls, limits: Limits, share: float = 1) -> "Budget":
        return cls(
            limits.cpu_seconds * share, limits.wall_seconds * share, limits.result_mb * 2**20
        )

    @property
    def spent(self) -> bool:
        return min(self.cpu, self.wall, self.result_bytes) <= 0


class Channel:
    def __init__(self, process: Process, limits: Limits) -> None:
        self.process, self._limits, self._buffer = process, limits, bytearray()
        self.is_open = True
        self._cpu, self._wall = process.cpu_seconds(), time.monotonic()
        self._next_inspection = self._wall + _TICK

    def send(self, message: object, *budgets: Budget) -> None:
        # The time since the last message was the grader's own.
        self._wall = time.monotonic()
        self.answer(message, *budgets)

    def answer(self, message: object, *budgets: Budget) -> None:
        """Send a reply that the child asked for; the time that it took is the child's."""
        data = memoryview(frame(message))
        try:
            while data := data[self.process.write(data, _TICK) :]:
                self._charge(budgets)
        except BrokenPipeError:
            raise self._died() from None

    def receive(self, *budgets: Budget) -> dict[str, Any]:
        while True:
            size = int.from_bytes(self._buffer[:HEADER]) if len(self._buffer) >= HEADER else None
            if size is not None and size > _LARGEST_MESSAGE:
                raise self.stop("crashed", "it returned too much, or wrote to the grader's pipe")
            if size is not None and len(self._buffer) >= HEADER + size:
                break
            chunk = self.process.read(_TICK)
            if chunk == b"":
                raise self._died()
            self._buffer += chunk or b""
            self._charge(budgets, len(chunk or b""))
        body = self._buffer[HEADER : HEADER + size]
        del self._buffer[: HEADER + size]
        try:
            message = json.loads(body.decode())
        except (ValueError, RecursionError):
            message = None
        if type(message) is not dict:
            raise self.garbled()
        return message

    def _charge(self, budgets: tuple[Budget, ...], received: int = 0) -> None:
        cpu, wall = self.process.cpu_seconds(), time.monotonic()
        for budget in budgets:
            budget.cpu -= cpu - self._cpu
            budget.wall -= wall - self._wall
            budget.result_bytes -= received
        self._cpu, self._wall = cpu, wall
        for budget in budgets:
            if budget.result_bytes <= 0:
                limit = self._limits.result_mb
                raise self.stop("crashed", f"its results passed the limit of {limit:g} MB")
            if budget.spent:
                raise self.stop("out-of-time", "it ran out of time. Is there an endless loop?")
        if wall >= self._next_inspection:
            self._next_inspection = wall + _TICK
            self._inspect()

    def _inspect(self) -> None:
        """The limits that the kernel has no switch for."""
        with os.scandir(self.process.scratch) as entries:
            sizes = [entry.stat().st_size for entry in entries]
        if len(sizes) > _MOST_SCRATCH_FILES or sum(sizes) > self._limits.scratch_mb * 2**20:
            limit = f"{self._limits.scratch_mb:g} MB in {_MOST_SCRATCH_FILES} files"
            raise self.stop("crashed", f"it wrote more than the limit of {limit}")
        if self.process.threads() > _MOST_THREADS:
            raise self.stop("crashed", f"it started more than {_MOST_THREADS} threads")

    def garbled(self) -> Stopped:
        return self.stop("crashed", "it wrote to the grader's pipe")

    def stop(self, ending: Literal["out-of-time", "crashed"], message: str) -> Stopped:
        self.close()
        return Stopped(ending, message)

    def _died(self) -> Stopped:
        code = self.close()
        how = signal.strsignal(-code) if code < 0 else f"exit code {code}"
        return Stopped("crashed", f"it ended the Python process ({how})")

    def close(self) -> int:
        was_open, self.is_open = self.is_open, False
        return self.process.end() if was_open else 0
