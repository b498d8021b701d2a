"""The self-check's imitation of the sandbox, by means that every system has."""

import os
import sys
import tempfile
from collections.abc import Sequence
from typing import Any

from ...wording import message
from .environment import memory_limit

_REFUSED = {
    "refused.process": (
        "subprocess.Popen os.system os.fork os.exec os.posix_spawn os.spawn os.startfile"
    ),
    "refused.socket": "socket.__new__ socket.getaddrinfo",
    "refused.signal": "os.kill os.killpg",
    "refused.metadata": "os.chmod os.chown os.utime",
    "refused.link": "os.link os.symlink",
}
_REFUSALS = {event: key for key, events in _REFUSED.items() for event in events.split()}
_READS = ("open", "os.listdir", "os.scandir")
_CHANGES = ("os.mkdir", "os.remove", "os.rmdir", "os.rename")


def imitate_sandbox(python: Sequence[str], memory: int) -> None:
    """Refuse in the self-check what the sandbox refuses in grading. It informs; it is no guard."""
    scratch = tempfile.tempdir = os.path.realpath(os.getcwd())
    os.environ.clear()
    if sys.platform == "linux":
        import resource

        if resource.getrlimit(resource.RLIMIT_AS)[1] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_AS, (memory_limit(memory),) * 2)

    # Grading is on Linux, so its name for the null device is never the reason for a refusal.
    writable = tuple(map(_comparable, [scratch, os.devnull, "/dev/null"]))
    readable = (*writable, *map(_comparable, python))

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event in _REFUSALS:
            raise PermissionError(message(_REFUSALS[event]))
        if event == "os.truncate" and not isinstance(arguments[0], int):
            raise PermissionError(message("refused.truncate"))
        if event in _READS or event in _CHANGES:
            places = readable if event in _READS else writable
            for path in arguments[: 2 if event == "os.rename" else 1]:
                is_named = isinstance(path, (str, bytes, os.PathLike))
                if is_named and not _is_within(os.fsdecode(path), places):
                    raise PermissionError(message("refused.path", os.fsdecode(path)))

    sys.addaudithook(audit)


def _comparable(path: str) -> str:
    """Return one spelling for all that the system takes as the same, with a final separator."""
    return os.path.normcase(os.path.abspath(path)).rstrip(os.sep) + os.sep


def _is_within(path: str, places: tuple[str, ...]) -> bool:
    forms = os.path.abspath, os.path.realpath
    return any(_comparable(form(path)).startswith(places) for form in forms)
