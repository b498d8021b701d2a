"""Translating Markdown, piece by piece, so that its layout is written only once."""

import re

from convgrader.wording import spoken, translated

_UNTOUCHED = re.compile(r"(?ms)(^```.*?^```[^\n]*|^\$\$.*?\$\$[^\S\n]*$|^<!--.*?-->)")
_WORDS_IN_A_FORMULA = re.compile(r"(?<=\\text\{ )[^{}]+(?= \})")  # as in `\text{ where }`
_LEAD = re.compile(r"\s*(?:#+ |[-*+] |\d+\. |> )?")
_STARTS_A_PIECE = r"(?=\s*(?:#+ |[-*+] |\d+\. |> |\|))"
# A piece is a paragraph, a heading, an item of a list or a row of a table.
_BETWEEN_PIECES = re.compile(rf"(\n\s*\n|\n{_STARTS_A_PIECE}|(?<=\|)\n|^\n|\n$)")
_BETWEEN_CELLS = re.compile(r"( *(?<!\\)\| *)")


def translated_markdown(text: str) -> str:
    if spoken().is_plain_english:
        return text
    parts = _UNTOUCHED.split(text)
    return "".join(
        _words_of_a_formula(part) if at % 2 else _prose(part) for at, part in enumerate(parts)
    )


def _words_of_a_formula(block: str) -> str:
    if not block.startswith("$$"):
        return block
    return _WORDS_IN_A_FORMULA.sub(lambda found: translated(found[0]), block)


def _prose(text: str) -> str:
    parts = _BETWEEN_PIECES.split(text)
    return "".join(part if at % 2 else _piece(part) for at, part in enumerate(parts))


def _piece(text: str) -> str:
    if text.lstrip().startswith("|"):
        return "".join(translated(cell) for cell in _BETWEEN_CELLS.split(text))
    lead = _LEAD.match(text)
    assert lead
    return lead[0] + translated(text[lead.end() :])
