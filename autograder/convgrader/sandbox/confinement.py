"""Choosing how student code is confined on this machine, and proving that it is."""

import errno
import math
import os
import socket
import sys
from collections.abc import Sequence
from contextlib import closing
from importlib.machinery import PathFinder
from pathlib import Path

import numpy as np

from convgrader.course.assignment import Assignment
from convgrader.course.layout import PACKAGE
from convgrader.course.rules import rules_of
from convgrader.errors import GraderError, UsageError
from convgrader.result import Confinement
from convgrader.running.channel import Stopped
from convgrader.running.processes import Process, Spawned, child_settings, python_folders
from convgrader.running.supervisor import Supervisor
from convgrader.sandbox.launch import Zygote
from convgrader.sandbox.reach import reach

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
        self.kind, self.rules = kind, rules_of(assignment)
        self._user_claim: socket.socket | None = None
        shipped = PACKAGE / "shipped" / "solutions"
        own = [*assignment.course.secrets, assignment.hidden / "reference.py", shipped]
        self._secrets = [path.resolve() for path in [*own, *secrets] if path.exists()]
        self._python = python_folders()
        self._settings = child_settings(self.rules, self._python)
        self._zygote: Zygote | None = None
        if kind == "none":
            return
        files = reach(self._python, self._secrets, assignment.spec.forbidden)
        self._zygote = Zygote(
            self._settings
            | vars(files)
            | {
                "user": self._claim_user() if kind == "user" else None,
                "scratch": int(self.rules.scratch_mb * 2**20),
                # Only a backstop: the channel applies the real limits, call by call.
                "cpu": math.ceil(self.rules.cpu_seconds * (12 * len(assignment.tasks) + 4)),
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

    def _start(self) -> Process:
        return self._zygote.start() if self._zygote else Spawned(self._settings)

    def supervisor(self) -> Supervisor:
        """Close it before asking for another: there is one child at a time."""
        return Supervisor(self._start, self.rules)

    def verify(self) -> None:
        """Raise UsageError, saying what to do, unless a child really is confined."""
        for name in self.rules.packages:
            if not PathFinder.find_spec(name, list(map(str, self._python))):
                raise UsageError(
                    f"`packages` in assignment.yaml lists {name}, which cannot be imported here. "
                    "Install it beside convgrader, and list it by the name that `import` takes"
                )
        if self.kind == "none":
            return
        needed = [str(self._python[0] / "os.py"), os.path.realpath(np.__file__)]
        request = {"secrets": list(map(str, self._secrets)), "needed": needed}
        try:
            with closing(self.supervisor()) as supervisor:
                probe = {"do": "probe", "by_name": self.kind == "user", **request}
                readable, missing, abilities, too_low = supervisor.ask(probe, share=10)["value"]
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
        if too_low:
            raise UsageError(
                f"this shell's limit on {too_low[0]} is below what the assignment allows student "
                "code. Raise it, or lower `limits` in assignment.yaml"
            )
        if abilities:
            raise UsageError(f"student code could still {abilities[0]}. {_WAYS_OUT}")

    def close(self) -> None:
        if self._zygote:
            self._zygote.close()
        if self._user_claim:
            self._user_claim.close()
