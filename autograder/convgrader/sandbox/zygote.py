"""A warm process that never sees a secret or a submission, and forks one child for each job.

It is started as a new program, so nothing of the grader is in its memory.
"""

import _socket
import contextlib
import gc
import json
import os
import signal
import socket
import sys
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from convgrader.records import Outcome
from convgrader.running.child import environment
from convgrader.running.child.main import Child, serve
from convgrader.running.protocol import read_trusted
from convgrader.running.scratch import empty
from convgrader.sandbox.guards import Guards


class _ConfinedChild(Child):
    shortfalls: Sequence[str] = ()

    def probe(self, secrets: list[str], needed: list[str], by_name: bool) -> None:
        self.report(Outcome(value=[*probe_guards(secrets, needed, by_name), self.shortfalls]))


def main() -> None:
    settings = read_trusted(sys.stdin.buffer)
    environment.warm_up(settings)
    scratch = tempfile.mkdtemp(prefix="convgrader-", dir=settings["temporary"])
    try:
        with contextlib.suppress(ConnectionError):
            _fork_on_request(settings, scratch)
    finally:
        empty(scratch)
        os.rmdir(scratch)


def _fork_on_request(settings: dict[str, Any], scratch: str) -> None:
    guards = Guards(settings, scratch)
    _ConfinedChild.shortfalls = guards.shortfalls()
    os.chdir(scratch)
    environment.prepare(settings)
    os.environ.clear()
    tempfile.tempdir = scratch
    gc.freeze()
    control = socket.socket(fileno=settings["control"])
    control.send(json.dumps(scratch).encode())
    while pipes := socket.recv_fds(control, 1, 2)[1]:
        child = os.fork()
        if child == 0:
            try:
                control.close()
                serve(_ConfinedChild, settings, pipes[0], pipes[1], guards.apply)
            finally:
                os._exit(1)
        try:
            for pipe in pipes:
                os.close(pipe)
            control.send(json.dumps(child).encode())
            control.recv(1)  # the job is over, or the grader is gone
        finally:
            os.kill(child, signal.SIGKILL)
            _, status = os.waitpid(child, 0)
        empty(scratch)
        control.send(json.dumps(os.waitstatus_to_exitcode(status)).encode())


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


def probe_guards(secrets: list[str], needed: list[str], by_name: bool) -> list[list[str]]:
    """Return the readable secrets, the unreadable needed files, and the abilities that remain.

    Where permissions are the only guard (`by_name`), a folder that can be entered is open too:
    its files can be read by anyone who guesses their names.
    """
    entered = [path for path in secrets if by_name and _works(partial(os.stat, f"{path}/."))]
    readable = [path for path in secrets if path in entered or _works(partial(_open, path))]
    missing = [path for path in needed if not _works(partial(_open, path))]
    abilities = {
        "socket": lambda: _socket.socket(_socket.AF_UNIX).close(),
        "fork": _fork,
        "kill": lambda: os.kill(os.getpid(), 0),
        "utime": lambda: os.utime("."),
    }
    return [readable, missing, [name for name, attempt in abilities.items() if _works(attempt)]]
