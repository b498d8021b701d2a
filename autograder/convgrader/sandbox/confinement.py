"""Choosing how student code is confined on this machine, and proving that it is."""

import errno
import math
import os
import socket
import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from convgrader.course.assignment import Assignment
from convgrader.course.layout import PACKAGE
from convgrader.course.worksheet import rules_of
from convgrader.errors import GraderError, UsageError
from convgrader.result import Confinement
from convgrader.running.channel import Stopped
from convgrader.running.child.packages import absent_packages
from convgrader.running.processes import Process, Spawned, child_settings, python_folders
from convgrader.running.supervisor import Supervisor
from convgrader.running.wire import decode_text
from convgrader.sandbox.launch import Zygote
from convgrader.sandbox.readable_paths import readable_paths
from convgrader.wording import Text, say

_SPARE_USERS = range(61184, 65520)  # the ids that systemd keeps for passing use


def landlock_version() -> int:
    """Return the version of the kernel's Landlock, or 0 if it has none."""
    if sys.platform != "linux":
        return 0
    from landlockpy import abi_version

    try:
        return abi_version()
    except OSError:
        return 0


def available() -> Confinement:
    """Return the best confinement that this machine offers. Raises UsageError if it has none."""
    if sys.platform != "linux":
        raise UsageError("sandbox.platform", sys.platform, say("sandbox.ways-out"))
    if landlock_version():
        return "landlock"
    if os.geteuid() == 0:
        return "user"
    raise UsageError("sandbox.kernel")


def for_own_code(assignment: Assignment) -> Confinement:
    """Return the confinement for the course's own samples: Landlock if it works, else none."""
    # Another user would do only once the instructor has closed the folders to it.
    if not landlock_version():
        return "none"
    try:
        with closing(Sandbox(assignment, "landlock", ())) as sandbox:
            sandbox.verify_confinement()
    except UsageError:
        return "none"
    return "landlock"


class Sandbox:
    """A source of children for one assignment. `secrets` are the run's submissions and results."""

    def __init__(self, assignment: Assignment, kind: Confinement, secrets: Sequence[Path]) -> None:
        self.kind, self.rules, self._is_verified = kind, rules_of(assignment), False
        self._spec_file = assignment.spec_file
        self._user_claim: socket.socket | None = None
        shipped = PACKAGE / "shipped" / "solutions"
        own = [*assignment.course.secrets, assignment.hidden / "reference.py", shipped]
        self._secrets = [path.resolve() for path in [*own, *secrets] if path.exists()]
        self._python = python_folders()
        self._settings = child_settings(self.rules, self._python)
        self._zygote: Zygote | None = None
        if kind == "none":
            return
        absent = absent_packages(self.rules.forbidden, self.rules.packages)
        files = readable_paths(self._python, self._secrets, absent)
        limits = {
            "user": self._claim_user() if kind == "user" else None,
            "scratch": int(self.rules.scratch_mb * 2**20),
            # Only a backstop: the channel applies the real limits, call by call.
            "cpu": math.ceil(self.rules.cpu_seconds * (12 * len(assignment.tasks) + 4)),
        }
        self._zygote = Zygote(self._settings | vars(files) | limits)

    def _claim_user(self) -> int:
        """Claim and return a user id that no other job has.

        The kernel frees the claim however this one ends.
        """
        self._user_claim = socket.socket(socket.AF_UNIX)
        for user in _SPARE_USERS:
            try:
                self._user_claim.bind(f"\0convgrader-user-{user}")
            except OSError as error:
                if error.errno != errno.EADDRINUSE:
                    raise
            else:
                return user
        raise GraderError("sandbox.no-user")

    def _start(self) -> Process:
        return self._zygote.start() if self._zygote else Spawned(self._settings)

    def supervisor(self) -> Supervisor:
        """Return a supervisor of confined children.

        Close it before asking for another: there is one child at a time.
        """
        if not self._is_verified:
            self.verify()
        return Supervisor(self._start, self.rules)

    def restart(self) -> None:
        if self._zygote:
            self._zygote.restart()

    def verify(self, with_rules: bool = True) -> None:
        """Raise UsageError unless a child is confined, and meets the packages that it should."""
        self.verify_confinement()
        if with_rules and (problems := self.broken_rules()):
            raise UsageError("about", self._spec_file, problems[0])
        self._is_verified = True

    def broken_rules(self) -> list[Text]:
        """Return a sentence on each package that fails to import, and each name not caught."""
        try:
            with closing(Supervisor(self._start, self.rules)) as supervisor:
                reply = supervisor.ask({"do": "prove_rules"}, share=10)
        except Stopped as stop:
            raise GraderError("child-failed", stop) from None
        return [decode_text(each) for each in reply["problems"]]

    def verify_confinement(self) -> None:
        """Raise UsageError, saying what to do, unless a child really is confined."""
        if self.kind == "none":
            return
        needed = [str(self._python[0] / "os.py"), os.path.realpath(np.__file__)]
        request = {"secrets": list(map(str, self._secrets)), "needed": needed}
        try:
            with closing(Supervisor(self._start, self.rules)) as supervisor:
                probe = {"do": "probe", "by_name": self.kind == "user", **request}
                readable, missing, abilities, too_low = supervisor.ask(probe, share=10)["value"]
        except (Stopped, GraderError) as error:
            raise UsageError("sandbox.no-start", error, say("sandbox.ways-out")) from None
        if readable:
            raise UsageError(f"sandbox.readable.{self.kind}", readable[0])
        if missing:
            raise UsageError("sandbox.no-python", missing[0])
        if too_low:
            raise UsageError("sandbox.ulimit", too_low[0])
        if abilities:
            raise UsageError("sandbox.open", abilities[0], say("sandbox.ways-out"))

    def close(self) -> None:
        if self._zygote:
            self._zygote.close()
        if self._user_claim:
            self._user_claim.close()
