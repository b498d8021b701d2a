"""Keeping the formulas, code and numbers of a course's text out of its translations.

"A row of 224 pixels has $n$ windows" is looked up as "A row of {0} pixels has {1} windows". So
each of them is written once, and an edit to one reaches every language.
"""

import re
from collections.abc import Sequence

_NUMBER = r"(?<![\w.])[\u2212-]?\d+(?:[.,]\d+)*(?:e[+-]?\d+|(?:x\d+)+)?%?(?!\w|-D)"
_INDEXED = r"\b[A-Za-z_]\w*(?:\[[^\[\]]*\])+"
_LIST = r"\[[\[ -]*\d[\d\s,.()\[\]-]*\]"
_SHAPE = r"(?:\b\w+)?\((?=[^()]*[,+*/-])(?:(?:\d+|[A-Z]\w{0,4}|[a-z]{1,2})\b'?|[ ,+*/.\u2212-])+\)"
_ATOM = rf"(?:{_INDEXED}|{_LIST}|{_SHAPE}|{_NUMBER}|\(\u2212\d+\))"
_SHORT_NAME = r"\b(?!(?:is|to|of|in|at|by|or|as|on|be|it|if|so)\b)[A-Za-z]{1,2}\b'?"
_OPERATOR = r"(?: ?(?:[<>=]=|//|\*\*|\.\.|[+*/=<>\xd7\xb7\u2212]) ?| - )"
_KEPT = re.compile(
    "|".join(
        [
            r"\$\$.+?\$\$|\$[^$\n]+\$",
            r"`(?P<name>[A-Za-z_]\w*`)|`[^`]+`",  # a plain name stays, to be read in its sentence
            r"\{[^{}]*\}",  # the field of an f-string
            r"(?<=\]\()[^()]+(?=\))",  # where a link leads
            rf"(?:{_SHORT_NAME}{_OPERATOR})*{_ATOM}(?:{_OPERATOR}(?:{_ATOM}|{_SHORT_NAME}))*",
        ]
    ),
    re.DOTALL,
)
PLACEHOLDER = re.compile(r"\{(\d+)\}")
_THOUSANDS = re.compile(r"(?<![\w.,])\d{1,3}(?:,\d{3})+(?![\w,]|\.\d)")


def masked(text: str) -> tuple[str, list[str]]:
    """Return the text with a numbered placeholder for each thing that is kept, and those things."""
    kept: list[str] = []

    def placeholder(found: re.Match[str]) -> str:
        if found["name"]:
            return found[0]
        kept.append(found[0])
        return f"{{{len(kept) - 1}}}"

    return _KEPT.sub(placeholder, text), kept


def has_words(skeleton: str) -> bool:
    """Return False for a masked text that is the same in every language."""
    return bool(re.search(r"[^\W\d_]{2}", re.sub(r"`[^`]*`|<!--.*?-->", "", skeleton)))


def unmasked(skeleton: str, kept: Sequence[str], thousands: str) -> str:
    """Return the text with each thing in its place. `thousands` separates a number's digits."""

    def restored(found: re.Match[str]) -> str:
        thing = kept[int(found[1])]
        if thing[0] in "`[":
            return thing
        if thing[0] == "{":  # Python groups digits with a comma, or not at all
            return thing if thousands == "," else thing.replace(":,}", "}")
        if thing[0] == "$":
            return thing.replace("{,}", f"{{{thousands}}}")
        return _THOUSANDS.sub(lambda number: number[0].replace(",", thousands), thing)

    return PLACEHOLDER.sub(restored, skeleton)
