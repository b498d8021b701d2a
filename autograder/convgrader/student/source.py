"""Finding the source of the answers that `check` is asked about: a script, or a kernel's cells."""

import inspect
import os
from collections.abc import Callable
from pathlib import Path
from types import CodeType, FrameType, FunctionType
from typing import Any

from ..places import NOTEBOOK_CELL, run_cell_place
from ..reading.documents import Cell, Unreadable, notebook_of, read_document
from ..reading.files import Files
from .folder import files_with
from .frozen import rules
from .showing import notebook_shell

_BESIDE_THE_ARCHIVE = Path(__file__).parents[3]


def source_of(function: Callable[..., Any], caller: FrameType) -> Files:
    """Return the code that made `function`, with the files that it names. Raises Unreadable."""
    shell = notebook_shell()
    script = _script_of(caller.f_code)
    # At a prompt, the answer may come from a file that has been run by itself.
    own = _from_main(function)
    if not script and own and not (shell and own.__globals__ is shell.user_ns):
        script = _script_of(own.__code__)
    if script:
        document = read_document(script.name, script.read_bytes(), rules().submission_mb)
        return files_with(document, script.parent)
    if shell is None:
        raise Unreadable("check.no-source")
    history = enumerate(shell.history_manager.input_hist_raw)
    cells = (Cell(run_cell_place(number), code) for number, code in history)
    return files_with(notebook_of("session.ipynb", cells), Path.cwd())


def _from_main(answer: Callable[..., Any]) -> FunctionType | None:
    """Return the answer, or a method if it is a class, provided that a main program defined it."""
    parts = vars(answer).values() if isinstance(answer, type) else [inspect.unwrap(answer)]
    functions = (each for each in parts if isinstance(each, FunctionType))
    return next((each for each in functions if each.__module__ == "__main__"), None)


def _script_of(code: CodeType) -> Path | None:
    """Return the `.py` file from which the code was compiled, if there is one."""
    if NOTEBOOK_CELL.search(code.co_filename):
        return None  # a kernel's debugger saves each cell as a file
    named = Path(code.co_filename)
    # A relative path starts at a folder that the script may have left since.
    paths = [named] if named.is_absolute() else [_BESIDE_THE_ARCHIVE / named.name, named]
    files = [path.resolve() for path in paths if os.path.isfile(path)]
    return next((path for path in files if path.suffix == ".py"), None)
