"""The process that reads and runs student code. It gives back values, never verdicts.

Student code can take this module over, so once any has run, the grader believes nothing it says.
"""

import io
import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any, BinaryIO

from ...reading import effort
from ...reading.outline import outline_cell
from ...reading.statements import MOST_STATEMENTS
from ...records import Driver, Outcome
from ..calling import call, raised
from ..driving import driven
from ..protocol import encode_report, read_trusted, reply_packet
from ..tensors import as_tensors
from ..tracing.remarks import Focus
from ..tracing.report import RunReport, report_on
from ..wire import decode, decode_text, encode, encode_text
from . import environment, numpy_aliases, packages, tripwires
from .executor import StatementExecutor, used_own
from .imitation import imitate_sandbox
from .printing import Sink
from .unset_entries import unset_entries_as_nan


class Child:
    def __init__(self, settings: dict[str, Any], requests: BinaryIO, replies: int) -> None:
        self._requests, self._replies, self._sink = requests, replies, Sink()
        self._settings, self._arrays = settings, settings["arrays"]
        absent = packages.absent_packages(settings["forbidden"], settings["packages"])
        self._importable = {*settings["packages"], *settings["inert"], *absent}
        self._executor = StatementExecutor(self._importable, self._sink, self._ask)
        self._places: set[str] = set()
        self._one_question = threading.Lock()

    def serve(self) -> None:
        sys.stdin, sys.argv = io.StringIO(), ["submission"]
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        self._send({})
        while request := read_trusted(self._requests):
            getattr(self, request.pop("do"))(**request)

    def _send(self, message: dict[str, Any], tail: Sequence[bytes] = ()) -> None:
        data = memoryview(reply_packet(message, tail))
        while data:
            data = data[os.write(self._replies, data) :]

    def report(self, outcome: Outcome, run: RunReport | None = None) -> None:
        tail: list[bytes] = []
        message: dict[str, Any] = {"value": encode(outcome.value, tail=tail)}
        if outcome.errors:
            frames = [(each.place, each.line, each.function) for each in outcome.traceback]
            message.update(errors=outcome.errors, traceback=frames)
            message["message"] = encode_text(outcome.message)
        if run:
            message["report"] = encode_report(run)
        if outcome.line_counts is not None:
            counts = outcome.line_counts.items()
            message["lines"] = [(at.place, at.line, at.function, hits) for at, hits in counts]
        if outcome.changed:
            message["changed"] = outcome.changed
        if self._sink.kept:
            message["output"], self._sink.kept = self._sink.kept.decode(errors="replace"), b""
        if tripwires.tripped:
            message["forbidden"] = tripwires.tripped[0]
            tripwires.tripped.clear()
        if numpy_aliases.used:
            message["aliases"] = sorted(numpy_aliases.used)
            numpy_aliases.used.clear()
        if used_own:
            message["used_own"] = True
            used_own.clear()
        self._send(message, tail)

    def outline(self, cells: list[tuple[str, int]]) -> None:
        for text, first_line in cells:
            outlines = outline_cell(text, first_line)[: MOST_STATEMENTS + 1]
            self._send({"outlines": [each.as_json() for each in outlines]})

    def is_attempt(self, **question: Any) -> None:
        self.report(Outcome(value=effort.is_attempt(**question)))

    def prove_rules(self) -> None:
        """Report what is wrong with the assignment's `packages` and `forbidden`."""
        builtins = environment.students_builtins(self._importable, ())
        problems = self._settings["load_problems"] or packages.broken_rules(
            self._settings["forbidden"], self._settings["packages"], builtins
        )
        self._send({"problems": [*map(encode_text, problems)]})

    def begin(self, **plan: Any) -> None:
        self._executor.begin(**plan)

    def run(self, cells: list[Any], steps: list[Any], output: int) -> None:
        self._sink.room = output
        self._places.update(cell[0] for cell in cells)
        for module, cell, number, protected, wanted, rewriting in steps:
            try:
                self._executor.run(module, cells[cell], number, protected, wanted, rewriting)
                outcome = Outcome()
            except BaseException as error:
                outcome = raised(error, self._is_students)
            self.report(outcome)

    def call(
        self,
        name: str,
        cases: list[Any],
        output: int,
        counts: bool,
        driver: list[Any],
        scenarios: str,
        counted: list[int],
        focus: list[Any] | None,
        is_watched: bool,
    ) -> None:
        """Call an answer on each case, and report each outcome.

        `counts` is false for calls that earn nothing, `counted` are those to count lines in, and
        with a `focus` each call is traced. A call that `is_watched` gives sightings as its result.
        """
        self._sink.room = output
        function = driven(
            name, Driver(*driver), scenarios, self._executor.main, arrays=self._arrays
        )
        if is_watched:
            function = partial(self._executor.watcher.sightings, function)
        with nullcontext() if counts else unset_entries_as_nan():
            for number, case in enumerate(cases):
                arguments = [*map(self._decoded, case)]
                if focus:
                    self._trace(function, arguments, Focus(*focus))
                else:
                    self.report(call(function, arguments, self._is_students, number in counted))

    def _trace(self, function: Callable[..., Any], arguments: list[Any], focus: Focus) -> None:
        recorder = self._executor.recorder
        with recorder.recording():
            outcome = call(function, arguments, self._is_students)
        try:
            run = report_on(recorder, outcome, arguments, focus)
        except Exception:  # any object can stand in a variable, and the code is then shown untraced
            run = None
        self.report(outcome, run)

    def _decoded(self, data: Any) -> Any:
        return as_tensors(decode(data)) if self._arrays == "torch" else decode(data)

    def _is_students(self, place: str) -> bool:
        return place in self._places

    def _ask(self, name: str, arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
        tail: list[bytes] = []
        question = {"ask": name, "arguments": encode(arguments, tail=tail)}
        question["options"] = {key: encode(value, tail=tail) for key, value in options.items()}
        with self._one_question:
            self._send(question, tail)
            reply = read_trusted(self._requests)
        if "error" in reply:
            raise ValueError(decode_text(reply["error"]))
        return self._decoded(reply["value"])


def serve(
    child: type[Child],
    settings: dict[str, Any],
    requests: int,
    replies: int,
    confine: Callable[[], None],
) -> None:
    null = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1, 2):
        os.dup2(null, standard)
    confine()
    try:
        child(settings, os.fdopen(requests, "rb"), replies).serve()
    finally:
        os._exit(1)  # without waiting for any thread


def main() -> None:
    """Serve the grader's requests, in a child that was started as a program and not forked."""
    settings = read_trusted(sys.stdin.buffer)
    environment.warm_up(settings)
    environment.prepare(settings)

    def confine() -> None:
        if settings["imitate_sandbox"]:
            imitate_sandbox(settings["python"], settings["memory"])

    serve(Child, settings, os.dup(0), os.dup(1), confine)
