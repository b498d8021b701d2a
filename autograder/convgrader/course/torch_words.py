"""A course's text is written once, for NumPy. This rewords it for a course in PyTorch."""

import re

from convgrader.records import Arrays
from convgrader.wording import say, spoken

_SAME_IN_BOTH = (
    "zeros|ones|empty|full|zeros_like|ones_like|empty_like|arange|asarray"
    "|sum|mean|max|min|argmax|abs|tile|stack|concatenate|reshape|einsum|tensordot|matmul"
)
_IN_CODE = [(rf"\bnp\.({_SAME_IN_BOTH})\b", r"torch.\1"), (r"\.copy\(\)", ".clone()")]
_IN_PROSE = [
    (r"\b([Aa])n array\b", r"\1 tensor"),
    (r"\barray(s?)\b", r"tensor\1"),
    (r"\bArray(s?)\b", r"Tensor\1"),
]
_CODE = re.compile(r"(?s)(```.*?```|`[^`]*`|\$\$.*?\$\$|\$[^$\n]*\$|\bnp\.\w+)")
_FOR_ONE_LIBRARY = re.compile(r"(.*?) *<!-- (numpy|torch) --> *(\n?)")


def in_words_of(arrays: Arrays, text: str) -> str:
    """Return prose as it reads for that library.

    A line that ends in `<!-- numpy -->` or `<!-- torch -->` is for that one alone, as it stands.
    """
    pieces = re.split(r"(?m)^(.*<!-- (?:numpy|torch) --> *$\n?)", text)
    kept = []
    for piece in pieces:
        if line := _FOR_ONE_LIBRARY.fullmatch(piece):
            kept.append(line[1] + line[3] if line[2] == arrays else "")
        else:
            kept.append(_prose_for_torch(piece) if arrays == "torch" else piece)
    # Where the last line is left out, the one before it loses its line break.
    return "".join(kept) if text.endswith("\n") else "".join(kept).removesuffix("\n")


def skeleton_for_torch(skeleton: str) -> str:
    """Return an entry of a catalogue, which is in the spoken language, as it reads for tensors."""
    if spoken().code == "en":
        return _prose_for_torch(skeleton)
    replacements = []
    for number in ("s", ""):
        array, tensor = say(f"word.array{number}"), say(f"word.tensor{number}")
        for old, new in [(array, tensor), (array.capitalize(), tensor.capitalize())]:
            replacements.append((rf"(?<![A-Za-z`.]){re.escape(old)}(?![A-Za-z`])", new))
    return _replaced(skeleton, replacements)


def code_for(arrays: Arrays, code: str) -> str:
    """Return code that is only shown, with PyTorch's name for each function that both have."""
    return _replaced(code, _IN_CODE) if arrays == "torch" else code


def _prose_for_torch(text: str) -> str:
    pieces = enumerate(_CODE.split(text))
    return "".join(_replaced(each, _IN_CODE if at % 2 else _IN_PROSE) for at, each in pieces)


def _replaced(text: str, replacements: list[tuple[str, str]]) -> str:
    for pattern, replacement in replacements:
        text = re.sub(pattern, replacement, text)
    return text
