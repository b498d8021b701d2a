"""Messages between the grader and student code: a length, then JSON."""

from __future__ import annotations

import json
from typing import Any, BinaryIO

HEADER = 4
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def frame(message: object) -> bytes:
    body = _encode(message).encode()
    return len(body).to_bytes(HEADER, "big") + body


def read_trusted(stream: BinaryIO) -> Any:
    """The grader's next message, or None once it has hung up."""
    size = int.from_bytes(stream.read(HEADER), "big")
    return json.loads(stream.read(size)) if size else None
