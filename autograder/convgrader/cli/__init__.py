"""The `convgrader` command. Its subcommands are in `commands.py`."""

import os
import sqlite3
import sys
import traceback
from collections.abc import Sequence
from typing import NoReturn

from convgrader.cli.commands import app
from convgrader.errors import GraderError, UsageError
from convgrader.wording import say


def main() -> None:
    # The arrays are tiny, so the linear algebra library's threads would only cost time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app(prog_name="convgrader")
    except UsageError as error:
        _stop(str(error), 2, getattr(error, "__notes__", ()))
    except GraderError as error:
        _stop(str(error), 3)
    except sqlite3.OperationalError as error:
        _stop(say("system-error", "records.db: ", error), 3)
    except OSError as error:
        path = error.filename2 or error.filename  # of a copy or a move, the target
        place = f"{path}: " if path else ""
        may_be_open = sys.platform == "win32" and isinstance(error, PermissionError)
        advice = [say("may-be-open")] if may_be_open else []
        _stop(say("system-error", place, error.strerror or error), 3, advice)
    except Exception:
        traceback.print_exc()
        _stop(say("our-fault"), 3)


def _stop(message: str, code: int, details: Sequence[str] = ()) -> NoReturn:
    from convgrader.reports.terminal import open_console

    for line in [f"convgrader: {message}", *(f"  {each}" for each in details)]:
        open_console(errors=True).print(" ".join(line.splitlines()))
    sys.exit(code)
