"""A digest of one exercise's code, by which a mark on it knows that the code has changed."""

import re

from convgrader.files import short_digest
from convgrader.loading.program import Answer

_STRING = r"""\"{3}.*?\"{3}|'{3}.*?'{3}|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"""
_DOCSTRING = r"""^[ \t]*r?(?:\"{3}.*?\"{3}|'{3}.*?'{3})"""
_PROSE = re.compile(rf"{_DOCSTRING}|({_STRING})|#[^\n]*", re.DOTALL | re.MULTILINE)
_WORD = re.compile(rf"{_STRING}|\w+|\S")


def digest_of_answer(answer: Answer) -> str:
    """Return a digest of all that it needs to run. Only comments and spacing do not count."""
    return short_digest([_outline(each.text) for each in answer.plans[0].needed])


def _outline(code: str) -> list[tuple[int, list[str]]]:
    """Return each line's depth and words. The depth is the same for any width of indent."""
    lines = [line for line in _PROSE.sub(r"\1", code).expandtabs().split("\n") if line.strip()]
    indents = [len(line) - len(line.lstrip()) for line in lines]
    depths = {indent: depth for depth, indent in enumerate(sorted(set(indents)))}
    return [(depths[indent], _WORD.findall(line)) for indent, line in zip(indents, lines)]
