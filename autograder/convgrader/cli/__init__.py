"""The `convgrader` command. Each subcommand imports what it needs only when it runs."""

import os
import sys
import traceback
from collections.abc import Callable
from typing import NoReturn

import typer

from convgrader.cli import authoring, ci, demo, doctor, grade
from convgrader.errors import GraderError, UsageError

app = typer.Typer(
    help="Release convolution assignments, grade them, and give feedback that names the mistake.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
_COMMANDS: list[Callable[..., None]] = [
    *(demo.demo, authoring.release, grade.grade, authoring.audit, doctor.doctor),
    *(authoring.init, authoring.new, ci.starter, ci.workflows, ci.checkout, ci.gradescope),
]
for command in _COMMANDS:
    app.command()(command)


def main() -> None:
    # The arrays are tiny, so the linear algebra library's threads would only cost time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app(prog_name="convgrader")
    except UsageError as error:
        _stop(str(error), 2)
    except GraderError as error:
        _stop(str(error), 3)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        _stop(f"{place}{error.strerror or error}. Mend that, then run the same command again", 3)
    except Exception:
        traceback.print_exc()
        _stop("this is a fault in convgrader itself", 3)


def _stop(message: str, code: int) -> NoReturn:
    from convgrader.reports.terminal import open_console

    open_console(errors=True).print(f"convgrader: {' '.join(message.splitlines())}")
    sys.exit(code)
