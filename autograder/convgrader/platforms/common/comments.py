"""Our feedback in a gradebook's cell of HTML, beside what staff wrote there."""

import html
import re
from collections.abc import Sequence

from convgrader.files import short_digest

# The marks are words, since Moodle exports a comment without its tags.
_OURS = re.compile(
    r"\s*(?:<p>)?\[convgrader\](?P<text>(?:(?!\[convgrader\]).)*?)"
    r"\[convgrader (?P<checksum>[0-9a-f]{6})\](?:</p>)?",
    re.DOTALL | re.IGNORECASE,
)
_TAG_START = re.compile(r"<(?=[A-Za-z/!?])")
_HTML = re.compile(r"</[a-z]\w*>|<(p|br|hr|img)\b[^<>]*>", re.IGNORECASE)


def with_feedback(cell: str, paragraphs: Sequence[str]) -> str:
    """It takes the place of our earlier feedback, unless someone has edited that."""

    def if_edited(earlier: re.Match[str]) -> str:
        return "" if _checksum(earlier["text"]) == earlier["checksum"].lower() else earlier[0]

    theirs = _OURS.sub(if_edited, cell).strip()
    if not _HTML.search(theirs):
        theirs = _TAG_START.sub("&lt;", theirs)
    # The spaces keep a student's text from being a tag or a mark when it is exported again.
    inert = (re.sub(r"(?i)\[(?=convgrader)", "[ ", _TAG_START.sub("< ", p)) for p in paragraphs)
    text = "</p><p>".join(html.escape(each, quote=False) for each in inert)
    return f"{theirs}<p>[convgrader] {text} [convgrader {_checksum(text)}]</p>"


def _checksum(text: str) -> str:
    words = html.unescape(re.sub(r"</?[A-Za-z][^<>]*>", "", text))
    return short_digest(re.sub(r"\W", "", words).casefold(), 6)
