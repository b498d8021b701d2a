"""A message is an id and its values. It becomes a sentence only when someone is to read it."""

import numbers
import pkgutil
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Union

from .printing import printable

CATALOGUES = ("students.txt", "feedback.txt", "tensors.txt", "staff.txt", "errors.txt")
_ENTRY = re.compile(r"^([\w.-]+)(?:\((.*?)\))? = (.*?)\r?$", re.MULTILINE)
_LONGEST_VALUE = 500
_MOST_ITEMS = 30

# They are read now, since a confined child cannot open these files.
MESSAGES: dict[str, tuple[list[str], str]] = {
    key: (parameters.split(", ") if parameters else [], text)
    for name in CATALOGUES
    for key, parameters, text in _ENTRY.findall(
        (pkgutil.get_data(__package__, name) or b"").decode()
    )
}
"""For each id, the names of its values and its text."""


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


def message(key: str, *values: object) -> Message:
    """Return the entry `key(a, b) = text` as data. A list or a tuple is read as "a, b and c"."""
    return Message(key, dict(zip(MESSAGES[key][0], map(_storable, values))))


def _storable(value: object) -> Any:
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
    """Return the entry `key(a, b) = text` filled in, for text that is shown at once."""
    named = dict(zip(MESSAGES[key][0], values))
    for name, value in named.items():
        if isinstance(value, list):
            named[name] = list_in_words([str(each) for each in value])
    return _template(key, named).format(**named)


def worded(
    text: Text, as_template: Callable[[str], str] = str, as_value: Callable[[str], str] = str
) -> str:
    """Return the sentence. A renderer can mark up our own words, and escape everyone else's."""

    def filled_in(value: Any) -> Any:
        if isinstance(value, tuple):
            return list_in_words([filled_in(each) for each in value])
        if isinstance(value, (Message, str)):
            return worded(value, as_template, as_value)
        return value

    if not isinstance(text, Message):
        return as_value(text)
    values = {name: filled_in(value) for name, value in text.values.items()}
    return as_template(_template(text.id, values)).format(**values)


def _template(key: str, values: Mapping[str, object]) -> str:
    """Return the text of `key`, in the plural form that its `count` asks for."""
    if values.get("count") == 1 and f"{key}.one" in MESSAGES:
        return MESSAGES[f"{key}.one"][1]
    return MESSAGES[key][1]


def list_in_words(items: Sequence[str]) -> str:
    if len(items) < 2:
        return "".join(items)
    return say("list", ", ".join(items[:-1]), items[-1])
