"""Choosing how student code is confined on this machine, and proving that it is."""

import errno
import math
import os
import socket
import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np

from convgrader.course.assignment import Assignment
from convgrader.course.layout import PACKAGE
from convgrader.errors import GraderError, UsageError
from convgrader.result import Confinement
from convgrader.sandbox.channel import Budget, Channel, Stopped
from convgrader.sandbox.launch import Launcher, Unconfined, Zygote
from convgrader.sandbox.reach import python_folders, reach

_WAYS_OUT = (
    "Grade on Linux or in the project's Docker image, or pass --no-sandbox for code that you trust"
)
_SPARE_USERS = range(61184, 65520)  # the ids that systemd keeps for passing use


def landlock_version() -> int:
    """0 where the kernel has no Landlock."""
    if sys.platform != "linux":
        return 0
    from landlockpy import abi_version

    try:
        return abi_version()
    except OSError:
        return 0


def available() -> Confinement:
    """The best that this machine offers. Raises UsageError if it offers none."""
    if sys.platform != "linux":
        raise UsageError(f"student code cannot be confined on {sys.platform}. {_WAYS_OUT}")
    if landlock_version():
        return "landlock"
    if os.geteuid() == 0:
        return "user"
    raise UsageError(
        "student code cannot be confined: this kernel has no Landlock, and only root can switch "
        "to another user. Run as root in a container, use Linux 5.13 or later with Landlock on, "
        "or pass --no-sandbox for code that you trust"
    )


def for_own_code(assignment: Assignment) -> Confinement:
    """For the course's own samples: confined where that works, and unconfined where it does not."""
    # Another user would do only once the instructor has closed the folders to it.
    if not landlock_version():
        return "none"
    try:
        with closing(Sandbox(assignment, "landlock", ())) as sandbox:
            sandbox.verify()
    except UsageError:
        return "none"
    return "landlock"


class Sandbox:
    """A source of children for one assignment. `secrets` are the run's submissions and results."""

    def __init__(self, assignment: Assignment, kind: Confinement, secrets: Sequence[Path]) -> None:
        self.kind, self.limits = kind, assignment.spec.limits
        self._user_claim: socket.socket | None = None
        shipped = PACKAGE / "shipped" / "solutions"
        own = [*assignment.course.secrets, assignment.hidden / "reference.py", shipped]
        self._secrets = [path.resolve() for path in [*own, *secrets] if path.exists()]
        self._python = python_folders()
        settings: dict[str, Any] = {
            "python": list(map(str, self._python)),
            "forbidden": assignment.spec.forbidden,
            "inert": ["selfcheck", *(path.stem for path in assignment.public_modules)],
        }
        self._launcher: Launcher
        if kind == "none":
            self._launcher = Unconfined(settings)
            return
        files = reach(self._python, self._secrets, assignment.spec.forbidden)
        self._launcher = Zygote(
            settings
            | vars(files)
            | {
                "user": self._claim_user() if kind == "user" else None,
                "memory": int(self.limits.memory_mb * 2**20),
                "scratch": int(self.limits.scratch_mb * 2**20),
                # Only a backstop: the channel applies the real limits, call by call.
                "cpu": math.ceil(self.limits.cpu_seconds * (3 * len(assignment.tasks) + 4)),
            }
        )

    def _claim_user(self) -> int:
        """A user id that no other job has. The kernel frees the claim however this one ends."""
        self._user_claim = socket.socket(socket.AF_UNIX)
        for user in _SPARE_USERS:
            try:
                self._user_claim.bind(f"\0convgrader-user-{user}")
            except OSError as error:
                if error.errno != errno.EADDRINUSE:
                    raise
            else:
                return user
        raise GraderError("no user id is free for the sandbox")

    def start(self) -> Channel:
        return Channel(self._launcher.start(), self.limits)

    def verify(self) -> None:
        """Raise UsageError, saying what to do, unless a child really is confined."""
        if self.kind == "none":
            return
        needed = [str(self._python[0] / "os.py"), os.path.realpath(np.__file__)]
        request = {"secrets": list(map(str, self._secrets)), "needed": needed}
        try:
            channel, budget = self.start(), Budget(60, 120, math.inf)
            channel.send({"do": "probe", "by_name": self.kind == "user", **request}, budget)
            readable, missing, abilities = channel.receive(budget)["value"]
            channel.close()
        except (Stopped, GraderError) as error:
            raise UsageError(
                f"the sandbox does not start here: {error}. It needs libseccomp. {_WAYS_OUT}"
            ) from None
        if readable:
            advice = (
                f"chmod o-rwx {readable[0]}" if self.kind == "user" else "move it out of Python"
            )
            raise UsageError(f"student code could read {readable[0]}. To close it: {advice}")
        if missing:
            raise UsageError(
                f"student code cannot read {missing[0]}, so its imports would fail. Install Python "
                "and convgrader where every user can read them, such as under /opt"
            )
        if abilities:
            raise UsageError(f"student code could still {abilities[0]}. {_WAYS_OUT}")

    def close(self) -> None:
        self._launcher.close()
        if self._user_claim:
            self._user_claim.close()
