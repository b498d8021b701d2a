"""The comment that ends each of the handout's text cells in a release.

It holds a checksum of the cell's words. So the handout's text can be told from the student's
after the handout has changed, and after an editor or an export has dropped all metadata.
"""

import re
import zlib
from functools import lru_cache

SEAL = re.compile(r"<!-- (?P<kind>handout|question) (?P<checksum>[0-9a-f]{8}) -->")
_MOST_LINES = 300


def _letters(text: str) -> bytes:
    return re.sub(r"[\W_]+", "", text).encode()


def sealed(text: str, is_question: bool) -> str:
    kind = "question" if is_question else "handout"
    return f"{text}\n\n<!-- {kind} {zlib.crc32(_letters(text)):08x} -->"


@lru_cache(maxsize=128)  # a class hands the same cells back
def beside_the_sealed(text: str, checksum: str) -> str | None:
    """Return the text after or before the sealed lines, or None if those were edited."""
    lines = text.split("\n", _MOST_LINES)
    letters, wanted = list(map(_letters, lines)), int(checksum, 16)
    for at in reversed(range(len(lines) + 1)):
        if zlib.crc32(b"".join(letters[:at])) == wanted:
            return "\n".join(lines[at:])
        if zlib.crc32(b"".join(letters[at:])) == wanted:
            return "\n".join(lines[:at])
    return None
