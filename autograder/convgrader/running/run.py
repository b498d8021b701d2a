"""The record of one run of an answer, and the replies that fill it in."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..loading.plans import Plan
from ..loading.program import Program
from ..reading.statements import Statement
from ..records import Outcome
from ..wording import message, say
from .channel import Budget, Channel
from .protocol import Reply, read_question, read_reply
from .tracing.remarks import Focus
from .tracing.report import RunReport
from .wire import WireError


@dataclass(frozen=True)
class Callee:
    """An earlier exercise whose calls the grader answers."""

    reply_to: Callable[[Any, Any, int], dict[str, Any]]  # of arguments, options and calls so far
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
        cut = "\n" + say("output-cut", self.limit)
        return self.kept[: self.limit].rstrip() + (cut if len(self.kept) > self.limit else "")


@dataclass(frozen=True)
class Tracing:
    """A request to follow a call line by line."""

    focus: Focus
    statements: Collection[Statement]  # whose functions are followed


@dataclass
class Run:
    exercise: str
    plan: Plan
    callees: Mapping[str, Callee]
    output: Output
    tracing: Tracing | None = None
    watched: Collection[Statement] = ()  # with any, each call gives sightings and no result
    report: RunReport | None = None  # of the call that was traced
    outcomes: list[Outcome] = field(default_factory=list)
    failures: dict[Statement, Outcome] = field(default_factory=dict)  # while loading
    forbidden: str = ""
    aliases: set[str] = field(default_factory=set)
    answered: Counter[str] = field(default_factory=Counter)  # its calls of each callee
    used_own: bool = False  # some calls of a callee still went to the student's
    time_used: float = 0  # as a share of the exercise's limit

    def receive(
        self, channel: Channel, budgets: Sequence[Budget], program: Program, arguments: int = 0
    ) -> Reply:
        """Answer the child's calls of callees, and return its next reply. Raises Stopped."""
        try:
            while "ask" in (ask := channel.receive(*budgets)):
                if not (callee := self.callees.get(name := str(ask["ask"]))):
                    raise channel.garbled()
                self.answered[name] += 1
                arguments_given, options = read_question(ask, channel.tail)
                answer = callee.reply_to(arguments_given, options, self.answered[name])
                channel.reply(answer, *budgets)
            reply = read_reply(ask, channel.tail, arguments, program.quoted)
        except WireError:
            raise channel.garbled() from None
        if "MemoryError" in reply.outcome.errors:
            # What it holds on to would starve everything after it.
            limit = channel.rules.memory_mb
            raise channel.stop("crashed", message("stop.memory", limit))
        return reply
