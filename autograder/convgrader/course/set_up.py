"""The notebook's first code cell, which finds and imports the self-check."""

import json

from convgrader.course.assignment import Assignment
from convgrader.wording import say

SELF_CHECK, SELF_CHECK_TEST = "selfcheck.pyz", "test_selfcheck.py"

_SETUP = """\
{stamp}
import os
import sys
import zipfile

assert sys.version_info >= (3, 10), {old_python}

import numpy as np

if "google.colab" in sys.modules and not os.path.exists("{archive}"):
    print({upload})
    sys.modules["google.colab"].files.upload()
assert os.path.exists("{archive}"), {missing}
assert zipfile.is_zipfile("{archive}") and (
    "{label}" in zipfile.ZipFile("{archive}").namelist()
), {other}
sys.path.insert(0, os.path.abspath("{archive}"))

from selfcheck import check
from selfcheck import practice
from selfcheck import show_figure"""


def stamp(assignment: Assignment) -> str:
    """A comment, because it has to survive editors and exports that drop metadata."""
    return f"# convgrader: course {assignment.course.id}, assignment {assignment.id}"


def archive_label(assignment: Assignment) -> str:
    """An empty file in the self-check's archive, by which a notebook knows its own."""
    return f"selfcheck/for-{assignment.course.id}-{assignment.id}"


def set_up_cell(assignment: Assignment) -> str:
    keys = ("upload", "missing", "other", "old-python")
    said = {key.replace("-", "_"): json.dumps(say(f"set-up.{key}", SELF_CHECK)) for key in keys}
    label = archive_label(assignment)
    return _SETUP.format(stamp=stamp(assignment), archive=SELF_CHECK, label=label, **said)
