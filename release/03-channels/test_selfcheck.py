"""Run `pytest` in this folder to check your answers. `pytest -k NAME` checks one exercise."""

import contextlib
import os
import sys
import zipfile
from pathlib import Path

import pytest


def _find_selfcheck(folder):
    """Return the path of this assignment's selfcheck.pyz, even if it was renamed."""
    label = "selfcheck/for-convolution-03-channels"
    paths = [os.path.abspath(each) for each in os.scandir(folder) if each.is_file()]
    for path in sorted(paths, key=os.path.getmtime, reverse=True):
        with contextlib.suppress(Exception), zipfile.ZipFile(path) as archive:
            if label in archive.namelist() and archive.testzip() is None:
                return path
    return ""


HERE = Path(__file__).resolve().parent
if not (SELFCHECK := _find_selfcheck(HERE)):
    pytest.fail("This assignment's selfcheck.pyz is missing or damaged. Each assignment has its own. Download it into the same folder as this file, then run this again.", pytrace=False)
sys.path.insert(0, SELFCHECK)
pytest_plugins = ["selfcheck.student.plugin"]

from selfcheck.student.plugin import criteria, require


@pytest.mark.parametrize("exercise, criterion", criteria())
def test(exercise, criterion):
    require(HERE, exercise, criterion)
