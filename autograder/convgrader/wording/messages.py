"""A message is an id and its values. It becomes a sentence only when someone is to read it."""

import numbers
import pkgutil
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar, Union, cast

from .language import spoken
from .masking import has_words, masked, unmasked
from .printing import printable

_TRANSLATED = ("students.txt", "feedback.txt", "tensors.txt")
CATALOGUES = (*_TRANSLATED, "staff.txt", "errors.txt")
_ENTRY = re.compile(r"^([\w.-]+)(?:\((.*?)\))? = (.*?)\r?$", re.MULTILINE)
_LONGEST_VALUE = 500
_MOST_ITEMS = 30

AXIS = "axis"
"""The context in which a catalogue has the name of an axis."""

# The values that hold a course's own words. `other` is an axis only in one message.
_COURSES_WORDS = {"title": "", "sentence": "", "clause": "", "axis": AXIS, "axes": AXIS}
_OTHER_AXIS = "terms.swapped", "other"

# They are read now, since a confined child cannot open these files.
_ENTRIES = {
    name: _ENTRY.findall((pkgutil.get_data(__package__, name) or b"").decode())
    for name in CATALOGUES
}
MESSAGES: dict[str, tuple[list[str], str]] = {
    key: (parameters.split(", ") if parameters else [], text)
    for entries in _ENTRIES.values()
    for key, parameters, text in entries
}
"""For each id, the names of its values and its text."""

FOR_STUDENTS = [
    key
    for name in _TRANSLATED
    for key, _, _ in _ENTRIES[name]
    if not key.endswith(".one") and not key.startswith("failure.")
]
"""The ids of the messages that are translated."""


@dataclass(frozen=True)
class Message:
    id: str
    values: Mapping[str, Union[int, float, str, "Message", tuple[Union[str, "Message"], ...]]] = (
        field(default_factory=dict, hash=False)
    )

    def __str__(self) -> str:
        return worded(self)


Text = Union[Message, str]  # noqa: UP007 (pydantic resolves it on every version of Python)
"""A message of ours, or words that are someone else's: Python's, a course's or a person's."""

Words = TypeVar("Words", bound=Text)


def message(key: str, *values: object) -> Message:
    """Return the message `key` with its values, to be stored now and worded later.

    The values are in the order of the entry `key(a, b) = text`. A list or a tuple is worded as "a,
    b and c".
    """
    return Message(key, dict(zip(MESSAGES[key][0], map(_storable, values))))


def _storable(value: object) -> Any:
    """Return the value as JSON can hold it, cut to a safe length."""
    if isinstance(value, Message):
        return value
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Real):
        return float(value)
    if isinstance(value, (list, tuple)):
        return tuple(
            e if isinstance(e, Message) else _storable(str(e)) for e in value[:_MOST_ITEMS]
        )
    return printable(str(value)[:_LONGEST_VALUE])


def say(key: str, *values: object) -> str:
    """Return the message `key` as a finished sentence, in the language that is spoken now."""
    named = _with_translated_words(key, dict(zip(MESSAGES[key][0], values)))
    for name, value in named.items():
        if isinstance(value, list):
            named[name] = list_in_words([str(each) for each in value])
    return _template(key, named).format(**named)


def worded(
    text: Text, as_template: Callable[[str], str] = str, as_value: Callable[[str], str] = str
) -> str:
    """Return a message as a sentence in the spoken language, or a string as it is.

    `as_template` is applied to our own words, and `as_value` to everyone else's. So a renderer can
    mark up the first and escape the second.
    """

    def filled_in(value: Any) -> Any:
        if isinstance(value, tuple):
            return list_in_words([filled_in(each) for each in value])
        if isinstance(value, (Message, str)):
            return worded(value, as_template, as_value)
        return value

    if not isinstance(text, Message):
        return as_value(text)
    given = _with_translated_words(text.id, text.values)
    values = {name: filled_in(value) for name, value in given.items()}
    return as_template(_template(text.id, values)).format(**values)


def _template(key: str, values: Mapping[str, Any]) -> str:
    """Return the text of `key` in the spoken language, and in the form that fits its `count`."""
    text = MESSAGES[key][1]
    if one := MESSAGES.get(f"{key}.one"):
        return spoken().counted_template(key, one[1], text, values["count"])
    return spoken().template(key, text)


def _with_translated_words(key: str, values: Mapping[str, Any]) -> dict[str, Any]:
    """Return the values, with those that hold a course's own words translated."""

    def in_language(value: Any, context: str) -> Any:
        if isinstance(value, (list, tuple)):
            return type(value)([translated(each, context) for each in value])
        return translated(value, context)

    worded = dict(values)
    if not spoken().is_plain_english:
        for name, value in values.items():
            context = AXIS if (key, name) == _OTHER_AXIS else _COURSES_WORDS.get(name)
            worded[name] = value if context is None else in_language(value, context)
    return worded


def translated(text: Words, context: str = "") -> Words:
    """Return a piece of a course's text in the spoken language, or as it is if that lacks it.

    Results hold the course's words as they were written, so that any language can be had later.
    """
    if spoken().is_plain_english or not isinstance(text, str):
        return text
    skeleton, kept = masked(" ".join(text.split()))
    found = spoken().passage(skeleton, kept, context) if has_words(skeleton) else None
    if found is None:
        return text
    separator = say("thousands")[1:-3]  # the message is how the language writes 1,000
    return cast(Words, unmasked(found, kept, separator))


def list_in_words(items: Sequence[str]) -> str:
    """Return the items as "a, b and c", in the spoken language."""
    if len(items) < 2:
        return "".join(items)
    return say("list", series(items[:-1]), items[-1])


def series(items: Iterable[str]) -> str:
    """Return the items with the language's comma between them, such as "a, b, c"."""
    text, *rest = list(items) or [""]
    for item in rest:
        text = say("list.more", text, item)
    return text
