"""The code that finds and imports the self-check, such as the notebook's first code cell."""

import json

from convgrader.course.assignment import Assignment
from convgrader.wording import say

SELF_CHECK, SELF_CHECK_TEST = "selfcheck.pyz", "test_selfcheck.py"
LABEL_PREFIX = "selfcheck/for-"

# Damage raises errors of many kinds. The newest file comes first, since staff may hand out a
# corrected self-check, which a browser saves beside the earlier one.
_FINDER = """\
def _find_selfcheck(folder):
    \"\"\"{docstring}\"\"\"
    label = "{label}"
    paths = [os.path.abspath(each) for each in os.scandir(folder) if each.is_file()]
    for path in sorted(paths, key=os.path.getmtime, reverse=True):
        with contextlib.suppress(Exception), zipfile.ZipFile(path) as archive:
            if label in archive.namelist() and archive.testzip() is None:
                return path
    return \"\""""

# Python remembers what it imported, and what an archive of the same name held. Once `selfcheck`
# is imported anew, it has Python forget the rest of the earlier one.
_FORGETTING = """\
sys.modules.pop("selfcheck", None)  # {comment}
importlib.invalidate_caches()"""

_SETUP = """\
{stamp}
import contextlib
import importlib
import os
import sys
import zipfile

assert sys.version_info >= (3, 10), {old_python}

import numpy as np


{finder}


if "google.colab" in sys.modules and not _find_selfcheck("."):
    print({upload})
    sys.modules["google.colab"].files.upload()
    assert _find_selfcheck("."), {other}
assert _find_selfcheck("."), {missing}
sys.path.insert(0, _find_selfcheck("."))
{forget_earlier}

from selfcheck import check
from selfcheck import practice
from selfcheck import show_figure"""


def stamp(assignment: Assignment) -> str:
    """Return the line that names the course and assignment in a released file.

    It is a comment, because it has to survive editors and exports that drop metadata.
    """
    return f"# convgrader: course {assignment.course.id}, assignment {assignment.id}"


def archive_label(assignment: Assignment) -> str:
    """Return the name of the empty file by which a notebook knows its own self-check."""
    return f"{LABEL_PREFIX}{assignment.course.id}-{assignment.id}"


def finder(assignment: Assignment) -> str:
    """Return the source of `_find_selfcheck`. It needs `contextlib`, `os` and `zipfile`."""
    docstring = json.dumps(say("set-up.finder", SELF_CHECK), ensure_ascii=False)[1:-1]
    return _FINDER.format(docstring=docstring, label=archive_label(assignment))


def forgetting() -> str:
    """Return the lines after which `selfcheck` is imported anew."""
    return _FORGETTING.format(comment=say("set-up.forget"))


def literal(key: str) -> str:
    """Return one of the set-up's messages as a string in Python code."""
    return json.dumps(say(f"set-up.{key}", SELF_CHECK), ensure_ascii=False)


def set_up_cell(assignment: Assignment) -> str:
    keys = ("upload", "missing", "other", "old-python")
    said = {key.replace("-", "_"): literal(key) for key in keys}
    return _SETUP.format(
        stamp=stamp(assignment), finder=finder(assignment), forget_earlier=forgetting(), **said
    )
