"""Courses in the shipped languages, and finding English that is left in what they show."""

import html
import re

from support.course import edit

LANGUAGES = ["pt-BR", "zh-CN"]
# Common English words that are none in Portuguese, and no keyword or usual name in Python.
_ENGLISH = re.compile(
    r"(?i)(?<![\w.'\"/=-])(the|of|your|you|this|that|are|has|have|should|each|which|its|than|but|to|"
    r"when|wrong|right|points|line|cell|value|values|answer|here|there|only|one|was)(?![\w(\[=])"
)
_CODE = re.compile(
    r"(?s)<(style|code|pre)\b.*?</\1>|<[^>]*>|```.*?```|`[^`]*`|\$\$.*?\$\$|\$[^$\n]*\$"
)


def in_language(course, code):
    edit(course / "assignments" / "course.yaml", "id:", f"language: {code}\nid:")
    return course


def english_in(text):
    """Each English word outside code, with what stands around it."""
    prose = html.unescape(_CODE.sub(" ", text))
    return [prose[max(0, each.start() - 30) : each.end() + 30] for each in _ENGLISH.finditer(prose)]


def without_code(page):
    """A listing has the student's own comments."""
    return re.sub("(?s)<ol.*?</ol>", "", page)
