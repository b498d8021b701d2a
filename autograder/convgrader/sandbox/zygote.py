"""A warm process that never sees a secret or a submission, and forks one child for each job.

It is started as a new program, so nothing of the grader is in its memory.
"""

import contextlib
import gc
import importlib
import json
import os
import shutil
import signal
import socket
import sys
import tempfile
from collections.abc import Callable
from typing import Any

import numpy as np

from convgrader.sandbox import standins
from convgrader.sandbox.child import Child
from convgrader.sandbox.frames import read_trusted

_PRELOADED = "copy dataclasses itertools math numpy.fft numpy.lib.stride_tricks numpy.random time"


def main() -> None:
    settings = read_trusted(sys.stdin.buffer)
    for name in _PRELOADED.split():
        importlib.import_module(name)
    # The first product reserves the linear algebra library's buffers; do that before the limit.
    np.ones((200, 200)) @ np.ones((200, 200))
    if settings["control"] is None:
        _offer_modules(settings)
        os.write(1, b"!")  # only now may requests follow, or the read above could swallow them
        _serve(os.dup(0), os.dup(1), confine=lambda: None)
        return
    scratch = tempfile.mkdtemp(prefix="convgrader-", dir=settings["temporary"])
    try:
        with contextlib.suppress(ConnectionError):
            _fork_on_request(settings, scratch)
    finally:
        shutil.rmtree(scratch)


def _offer_modules(settings: dict[str, Any]) -> None:
    sys.path[:] = settings["python"]
    standins.install(settings["inert"], settings["forbidden"])


def _fork_on_request(settings: dict[str, Any], scratch: str) -> None:
    from convgrader.sandbox.guards import Guards

    guards = Guards(settings, scratch)
    _offer_modules(settings)
    os.environ.clear()
    os.chdir(scratch)
    tempfile.tempdir = scratch
    gc.freeze()
    control = socket.socket(fileno=settings["control"])
    control.send(json.dumps(scratch).encode())
    while pipes := socket.recv_fds(control, 1, 2)[1]:
        child = os.fork()
        if child == 0:
            try:
                control.close()
                _serve(pipes[0], pipes[1], confine=guards.apply)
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
        for name in os.listdir():
            os.unlink(name)
        control.send(json.dumps(os.waitstatus_to_exitcode(status)).encode())


def _serve(requests: int, replies: int, confine: Callable[[], None]) -> None:
    null = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1, 2):
        os.dup2(null, standard)
    confine()
    Child(os.fdopen(requests, "rb"), replies).serve()
