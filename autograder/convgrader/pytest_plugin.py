"""`pytest --assignment ID --submission FILE`. Every pytest run loads this, so it imports late."""

from pathlib import Path

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("convgrader", "grading one submission")
    group.addoption("--assignment", metavar="ID", help="the assignment to grade")
    group.addoption("--submission", metavar="FILE", type=Path, help="a notebook, .py file or zip")
    group.addoption("--course", metavar="DIR", type=Path, help="the course that holds it")
    group.addoption("--seed", type=int, help="draw the cases from this seed")
    group.addoption("--no-sandbox", action="store_true", help="run trusted code unconfined")


def pytest_configure(config: pytest.Config) -> None:
    options = config.option
    if options.assignment is None and options.submission is None:
        return
    from convgrader.errors import UsageError
    from convgrader.grading.plain_pytest import PlainPytest

    try:
        plugin = PlainPytest(options)
    except UsageError as error:
        pytest.exit(str(error), 2)
    config.add_cleanup(plugin.grader.close)
    config.pluginmanager.register(plugin)
