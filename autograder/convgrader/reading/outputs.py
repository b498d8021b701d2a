"""Dropping a notebook's outputs unparsed: as objects they would take twenty times the memory."""

from __future__ import annotations

import re

_OUTPUTS = re.compile(rb'"outputs"\s{0,99}:\s{0,99}(?=\[)')
# The repeats are bounded because the matcher keeps a record of each one.
_UP_TO_A_BRACKET = re.compile(rb'(?:[^"\[\]]+|"[^"\\]*(?:\\.[^"\\]*){0,99}"){0,999}')
_UP_TO_A_QUOTE = re.compile(rb'(?:[^"\\]+|\\.){0,999}', re.DOTALL)
_MOST_STEPS = 10_000_000


def without_outputs(notebook: bytes) -> bytes:
    """From any damage on, the text is left as it is for the JSON parser to refuse."""
    kept, start, at, depth, in_string = [], 0, 0, 0, False
    for _ in range(_MOST_STEPS):
        if not depth:
            if not (found := _OUTPUTS.search(notebook, start)):
                break
            kept.append(notebook[start : found.end()])
            start = at = found.end()
        skipped = (_UP_TO_A_QUOTE if in_string else _UP_TO_A_BRACKET).match(notebook, at)
        assert skipped
        at = skipped.end()
        if not (mark := notebook[at : at + 1]):
            break
        if mark == b'"':
            at, in_string = at + 1, not in_string
        elif mark in b"[]" and not in_string:
            at, depth = at + 1, depth + (1 if mark == b"[" else -1)
            if not depth:
                kept.append(b"[]")
                start = at
    return b"".join([*kept, notebook[start:]])
