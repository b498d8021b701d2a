"""Refusing in the self-check what the sandbox refuses in grading. It informs; it is no guard."""

from __future__ import annotations

import os
import sys
import tempfile
from collections.abc import Sequence
from typing import Any

from .environment import memory_limit, refusal

_REFUSED = {
    "Starting a process": "subprocess.Popen os.system os.fork os.exec os.posix_spawn os.spawn",
    "Using a socket": "socket.__new__ socket.getaddrinfo",
    "Sending a signal": "os.kill os.killpg",
    "Changing a file's permissions or times": "os.chmod os.chown os.utime",
    "Making a link": "os.link os.symlink",
}
_REFUSALS = {event: refusal(what) for what, events in _REFUSED.items() for event in events.split()}
_READS = ("open", "os.listdir", "os.scandir")
_CHANGES = ("os.mkdir", "os.remove", "os.rmdir", "os.rename")


def imitate_sandbox(python: Sequence[str], memory: int) -> None:
    scratch = tempfile.tempdir = os.path.realpath(os.getcwd())
    os.environ.clear()
    if sys.platform == "linux":
        import resource

        if resource.getrlimit(resource.RLIMIT_AS)[1] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_AS, (memory_limit(memory),) * 2)

    def is_within(path: str, folders: Sequence[str]) -> bool:
        forms = os.path.abspath(path), os.path.realpath(path)
        return any(
            os.path.join(p, "").startswith(os.path.join(f, "")) for p in forms for f in folders
        )

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event in _REFUSALS:
            _REFUSALS[event]()
        if event == "os.truncate" and not isinstance(arguments[0], int):
            refusal("Truncating a file by its name")()
        if event in _READS or event in _CHANGES:
            folders = [scratch, os.devnull, *(python if event in _READS else [])]
            for path in arguments[: 2 if event == "os.rename" else 1]:
                is_named = isinstance(path, (str, bytes, os.PathLike))
                if is_named and not is_within(os.fsdecode(path), folders):
                    refusal(f"Using {os.fsdecode(path)}, outside the answer's folder,")()

    sys.addaudithook(audit)
