"""Run inside the sandbox before any student code: are the guards really in force?"""

import _socket
import os
from collections.abc import Callable
from functools import partial


def _works(attempt: Callable[[], object]) -> bool:
    try:
        attempt()
    except OSError:
        return False
    return True


def _open(path: str) -> None:
    os.close(os.open(path, os.O_RDONLY))


def _fork() -> None:
    if os.fork() == 0:
        os._exit(0)


def what_is_reachable(secrets: list[str], needed: list[str], by_name: bool) -> list[list[str]]:
    """The secrets that can be read, the needed files that cannot, and the abilities that remain.

    Where permissions are the only guard (`by_name`), a folder that can be entered is open too:
    its files can be read by anyone who guesses their names.
    """
    readable = [
        path
        for path in secrets
        if _works(partial(_open, path)) or (by_name and _works(partial(os.stat, f"{path}/.")))
    ]
    missing = [path for path in needed if not _works(partial(_open, path))]
    abilities = {
        "open a socket": lambda: _socket.socket(_socket.AF_UNIX).close(),
        "start a process": _fork,
        "signal a process": lambda: os.kill(os.getpid(), 0),
        "change file times": lambda: os.utime("."),
    }
    return [readable, missing, [name for name, attempt in abilities.items() if _works(attempt)]]
