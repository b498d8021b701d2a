"""The errors that end a command with one line instead of a traceback."""


class UsageError(Exception):
    """A wrong call or a bad input file. The message names the cause; the exit code is 2."""


class GraderError(Exception):
    """The grader itself failed. It never becomes a mark; the exit code is 3."""
