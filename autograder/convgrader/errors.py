"""The errors that end a command with one line instead of a traceback."""

from typing import Any

from .wording import say


class WordedError(Exception):
    """It takes a message's key and values, as `say` does."""

    def __init__(self, key: str, *values: object) -> None:
        super().__init__(say(key, *values))

    def __reduce__(self) -> tuple[Any, ...]:
        return Exception.__new__, (type(self), *self.args)  # as worded already, from a worker


class UsageError(WordedError):
    """A wrong call or a bad input file. The message names the cause; the exit code is 2."""


class GraderError(WordedError):
    """The grader itself failed. It never becomes a mark; the exit code is 3."""
