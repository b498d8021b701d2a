"""A warm process that never sees a secret or a submission, and forks one child for each job.

It is started as a new program, so nothing of the grader is in its memory.
"""

import contextlib
import gc
import json
import os
import signal
import socket
import sys
import tempfile
from collections.abc import Sequence
from typing import Any

from convgrader.kit.calling import Outcome
from convgrader.running import environment
from convgrader.running.child import Child, serve
from convgrader.running.frames import read_trusted
from convgrader.running.scratch import empty
from convgrader.sandbox.guards import Guards
from convgrader.sandbox.probe import what_is_reachable


class _ConfinedChild(Child):
    shortfalls: Sequence[str] = ()

    def probe(self, secrets: list[str], needed: list[str], by_name: bool) -> None:
        self.report(Outcome(value=[*what_is_reachable(secrets, needed, by_name), self.shortfalls]))


def main() -> None:
    settings = read_trusted(sys.stdin.buffer)
    environment.warm_up()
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
