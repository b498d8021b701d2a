"""Messages between the grader and a child: a length, then the body.

A reply is the student's word, so it is a line of JSON and then the bytes of its arrays, and nothing
about its form is assumed. The child trusts the grader, so requests can take a quicker form.
"""

import json
import marshal
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from io import BytesIO
from typing import Any, BinaryIO

from ..records import VARIABLE_KINDS, Frame, Outcome, Variable
from ..wording import printable
from .calling import MOST_VARIABLES
from .child.numpy_aliases import ALIASES
from .counting import MOST_LINES
from .wire import WireError, decode

HEADER = 4
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def reply_packet(message: dict[str, Any], tail: Sequence[bytes]) -> bytes:
    return _framed(b"".join([_encode(message).encode(), b"\n", *tail]))


def request_packet(message: Any) -> bytes:
    return _framed(marshal.dumps(message))


def _framed(body: bytes) -> bytes:
    return len(body).to_bytes(HEADER, "big") + body


def read_trusted(stream: BinaryIO) -> Any:
    """The grader's next message, or None once it has hung up."""
    size = int.from_bytes(stream.read(HEADER), "big")
    return marshal.loads(stream.read(size)) if size else None


@dataclass
class Reply:
    outcome: Outcome
    output: str = ""
    forbidden: str = ""
    used_own: bool = False  # a call of an earlier exercise could not be sent to the grader
    aliases: Sequence[str] = ()  # the names used that NumPy has removed


def read_reply(
    message: dict[str, Any], tail: BytesIO, arguments: int, quote: Callable[[Frame], Frame]
) -> Reply:
    """Raises WireError for anything that an honest child would not have sent."""
    if "value" not in message:
        raise WireError("no value")
    reply = Reply(Outcome(value=decode(message["value"], tail)))
    if len(message) == 1:
        return reply
    if errors := _list(message.get("errors", []), str):
        reply.outcome = Outcome("raised", None, [_text(name, 80) for name in errors[:20]])
        reply.outcome.message = _text(message.get("message", ""), 400)
        frames = _list(message.get("traceback", []), list)[:5]
        if any([type(item) for item in each] != [str, int, str] for each in frames):
            raise WireError("malformed traceback")
        reply.outcome.traceback = [quote(_frame(*each)) for each in frames]
        reply.outcome.variables = _variables(message.get("variables", []))
        reply.outcome.arrays = _variables(message.get("arrays", []))
    if "lines" in message:
        lines = _list(message["lines"], list)[:MOST_LINES]
        if any([type(item) for item in each] != [str, int, str, int] for each in lines):
            raise WireError("malformed counts")
        reply.outcome.line_counts = {quote(_frame(*each[:3])): each[3] % 10**12 for each in lines}
    changed = _list(message.get("changed", []), int)
    reply.outcome.changed = [position for position in range(arguments) if position in changed]
    reply.output = _text(message.get("output", ""), 1 << 20)
    reply.forbidden = _text(message.get("forbidden", ""), 120)
    reply.used_own = "used_own" in message
    reply.aliases = [name for name in _list(message.get("aliases", []), str) if name in ALIASES]
    return reply


def read_question(message: dict[str, Any], tail: BytesIO) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """The arguments and options of a call of an earlier exercise. Raises WireError."""
    arguments, options = decode(message.get("arguments"), tail), message.get("options")
    if type(arguments) is not tuple or type(options) is not dict:
        raise WireError("malformed call")
    return arguments, {key: decode(value, tail) for key, value in options.items()}


def _frame(place: str, line: int, function: str) -> Frame:
    return Frame(_text(place, 120), min(max(line, 0), 10**7), _text(function, 80))


def _variables(value: Any) -> list[Variable]:
    listed = _list(value, list)[:MOST_VARIABLES]
    if any(len(each) != 3 or each[1] not in VARIABLE_KINDS for each in listed):
        raise WireError("malformed variable")
    return [
        Variable(_text(name, 80), kind, tuple(_list(numbers, int)[:12]))
        for name, kind, numbers in listed
        if all(abs(number) < 10**12 for number in _list(numbers, int))
    ]


def _list(value: Any, kind: type) -> list[Any]:
    if type(value) is not list or any(type(item) is not kind for item in value):
        raise WireError("malformed list")
    return value


def _text(value: Any, limit: int) -> str:
    if type(value) is not str:
        raise WireError("malformed text")
    return printable(value[:limit])[:limit]
