"""Run `pytest` in this folder to check your answers. `pytest -k NAME` checks one exercise."""

import sys
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE / "selfcheck.pyz"))
pytest_plugins = ["selfcheck.student.plugin"]

from selfcheck.student.plugin import criteria, require


@pytest.mark.parametrize("exercise, criterion", criteria())
def test(exercise, criterion):
    require(HERE, exercise, criterion)
