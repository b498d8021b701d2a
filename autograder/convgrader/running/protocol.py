"""Messages between the grader and a child: a length, then the body.

A reply is the student's word, so it is a line of JSON and then the bytes of its arrays, and nothing
about its form is assumed. The child trusts the grader, so requests can take a quicker form.
"""

import json
import marshal
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from io import BytesIO
from typing import Any, BinaryIO, get_args

from ..explained import LineState
from ..records import Frame, Outcome
from ..wording import Text, printable
from .child.numpy_aliases import ALIASES
from .counting import MOST_LINES
from .tracing.lines import LineReport
from .tracing.report import RunReport
from .wire import WireError, decode, decode_text, encode_text

HEADER = 4
_MOST_LISTED_LINES, _MOST_TEXTS = 2000, 16
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def reply_packet(message: dict[str, Any], tail: Sequence[bytes]) -> bytes:
    return _framed(b"".join([_encode(message).encode(), b"\n", *tail]))


def request_packet(message: Any) -> bytes:
    return _framed(marshal.dumps(message))


def _framed(body: bytes) -> bytes:
    return len(body).to_bytes(HEADER, "big") + body


def read_trusted(stream: BinaryIO) -> Any:
    """Return the grader's next message, or None once it has hung up."""
    size = int.from_bytes(stream.read(HEADER), "big")
    return marshal.loads(stream.read(size)) if size else None


@dataclass
class Reply:
    outcome: Outcome
    output: str = ""
    forbidden: str = ""
    used_own: bool = False  # a call of an earlier exercise could not be sent to the grader
    aliases: Sequence[str] = ()  # the names used that NumPy has removed
    report: RunReport | None = None  # of a call that was traced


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
        reply.outcome.message = decode_text(message.get("message", ""))
        frames = _list(message.get("traceback", []), list)[:5]
        if any([type(item) for item in each] != [str, int, str] for each in frames):
            raise WireError("malformed traceback")
        reply.outcome.traceback = [quote(_frame(*each)) for each in frames]
    if "report" in message:
        reply.report = _read_report(message["report"])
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
    """Return the arguments and options of a call of an earlier exercise. Raises WireError."""
    arguments, options = decode(message.get("arguments"), tail), message.get("options")
    if type(arguments) is not tuple or type(options) is not dict:
        raise WireError("malformed call")
    return arguments, {key: decode(value, tail) for key, value in options.items()}


def _frame(place: str, line: int, function: str) -> Frame:
    return Frame(_text(place, 120), min(max(line, 0), 10**7), _text(function, 80))


def encode_report(report: RunReport) -> list[Any]:
    lines = [[*each[:3], [*map(encode_text, each.values)]] for each in report.lines]
    texts = [[*map(encode_text, each)] for each in (report.remarks, report.moment)]
    return [lines[:_MOST_LISTED_LINES], [*(report.marked or ())], *texts]


def _read_report(value: Any) -> RunReport:
    if len(_list(value, list)) != 4:
        raise WireError("malformed report")
    lines, marked, remarks, moment = value
    if [type(item) for item in marked] not in ([], [str, int]):
        raise WireError("malformed mark")
    return RunReport(
        [_read_line(each) for each in _list(lines, list)[:_MOST_LISTED_LINES]],
        (_text(marked[0], 120), marked[1]) if marked else None,
        _texts(remarks),
        _texts(moment),
    )


def _read_line(fields: list[Any]) -> LineReport:
    is_well_formed = [type(item) for item in fields] == [str, int, str, list]
    if not is_well_formed or fields[2] not in get_args(LineState):
        raise WireError("malformed line")
    return LineReport(_text(fields[0], 120), fields[1], fields[2], _texts(fields[3]))


def _texts(values: list[Any]) -> list[Text]:
    return [decode_text(each, 200) for each in values[:_MOST_TEXTS]]


def _list(value: Any, kind: type) -> list[Any]:
    if type(value) is not list or any(type(item) is not kind for item in value):
        raise WireError("malformed list")
    return value


def _text(value: Any, limit: int) -> str:
    if type(value) is not str:
        raise WireError("malformed text")
    return printable(value[:limit])[:limit]
