"""Grading a batch of submissions in one pytest run that no outside file can configure."""

import os
from collections.abc import Sequence
from unittest import mock

import pytest

from convgrader.course.layout import PACKAGE
from convgrader.errors import GraderError
from convgrader.grading.plugin import Deliver, GradingPlugin
from convgrader.grading.sheet import Bench
from convgrader.intake.submission import Submission
from convgrader.result import Result

_UNUSED_PLUGINS = """
    assertion cacheprovider capture debugging doctest faulthandler junitxml legacypath logging
    monkeypatch pastebin recwarn setuponly setupplan skipping stepwise subtests terminal
    terminalprogress threadexception tmpdir unittest unraisableexception warnings
"""
_ARGUMENTS = [
    *("-c", os.devnull, "--rootdir", str(PACKAGE), "--noconftest", "--disable-plugin-autoload"),
    *(word for name in _UNUSED_PLUGINS.split() for word in ("-p", f"no:{name}")),
]


def grade_batch(bench: Bench, submissions: Sequence[Submission], deliver: Deliver) -> None:
    """Call `deliver` with each Result as soon as it is ready."""
    plugin = GradingPlugin(bench, submissions, deliver)
    with mock.patch.dict(os.environ, PYTEST_ADDOPTS="", PYTEST_PLUGINS=""):
        code = pytest.main(list(_ARGUMENTS), [plugin])
    if plugin.error:
        raise plugin.error
    if code == pytest.ExitCode.INTERRUPTED:
        raise KeyboardInterrupt
    if code not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
        raise GraderError(f"pytest ended with {code!r}")


def grade_all(bench: Bench, submissions: Sequence[Submission]) -> list[Result]:
    results: list[Result] = []
    grade_batch(bench, submissions, lambda submission, result: results.append(result))
    return results
