"""What some of Python's and NumPy's errors mean, in plain words."""

import re

from ..records import Outcome
from ..wording import Message, message

_MEANINGS = {
    "error.shapes": r"be broadcast together with shapes|could not broadcast|non-broadcastable"
    r"|not aligned|mismatch in its core dimension|shape-mismatch for sum"
    r"|must match the (size of tensor|existing size)|does not broadcast with"
    r"|shapes cannot be multiplied|contracted dimensions need to match",
    "error.two-types": r"expected scalar type \w+ but found|to have the same dtype"
    r"|must have the same (dtype|scalar type)|both inputs should have same dtype",
    "error.backward-slice": r"^step must be greater than zero$",
    "error.no-view": r"^view size is not compatible",
    "error.no-type": r"^Cannot interpret '[\d.]+' as a data type|^Field elements must be",
    "error.ragged": r"inhomogeneous shape",
    "error.truth": r"truth value of an array with more than one|Tensor with more than one value",
    "error.read-only": r"(destination|output array) is read-only",
    "error.no-init": r"^\w+\(\) takes no arguments$",
    "error.unpacking": r"values to unpack|cannot unpack non-iterable",
}


def meaning_of(outcome: Outcome) -> list[Message]:
    """Return a list of one sentence if the error is one that beginners cannot read, or of none."""
    text = outcome.error_text if outcome.errors else ""
    return [message(key) for key, words in _MEANINGS.items() if re.search(words, text)][:1]
