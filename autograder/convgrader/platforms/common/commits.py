"""Fetching one commit of a student's repository as a zip, so that nothing in it can act."""

import os
import subprocess
import tempfile
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path
from typing import Literal, NamedTuple

from convgrader.errors import UsageError, WordedError
from convgrader.wording import show_time

_SECONDS = 120
_GIT_SETTINGS = {"GIT_TERMINAL_PROMPT": "0", "GIT_ALLOW_PROTOCOL": "file:git:http:https:ssh"}
_FURTHEST_ZONES = timezone(timedelta(hours=14)), timezone(timedelta(hours=-12))
_LAST_SECOND = datetime(9000, 1, 1, tzinfo=UTC).timestamp()
_CLOCKS_DIFFER = timedelta(minutes=10)
_TIP = "FETCH_HEAD^{commit}"
_AS_COMMITTED = b"* -export-ignore -export-subst -filter -text\n"

CommitDoubt = Literal["", "backdated", "newer-commit"]


class NotFetched(WordedError):
    pass


class Commit(NamedTuple):
    hash: str
    time: datetime  # when it was committed, by the committer's own clock
    doubt: CommitDoubt = ""


def archive(address: str, ref: str | None, before: datetime | None, target: Path) -> Commit:
    """Write the files at `ref`, as it stood at the end of the minute `before`, to `target`."""
    if not address:
        raise NotFetched("git.no-address")
    with tempfile.TemporaryDirectory(prefix="convgrader-") as store:
        extent = ["--no-tags"] if before else ["--no-tags", "--depth=1"]
        # Only a clone takes on the repository's hash format, and only a fetch takes any ref.
        _git(
            store, "clone", "--bare", "--no-local", "--single-branch", *extent, "--", address, store
        )
        _git(store, "fetch", *extent, "--", address, ref or "HEAD")
        # Neither a student's .gitattributes nor this machine's line ends decide what is graded.
        Path(store, "info").mkdir(exist_ok=True)
        Path(store, "info", "attributes").write_bytes(_AS_COMMITTED)
        chosen = _last_before(store, before) if before else _history(store, _TIP)[0]
        _git(store, "archive", "--format=zip", f"--output={target}", chosen.hash)
        latest = max(each.time for each in _history(store, chosen.hash))
    return chosen._replace(doubt="backdated") if latest - chosen.time > _CLOCKS_DIFFER else chosen


def _history(store: str, *selection: str) -> list[Commit]:
    commits = []
    for line in _git(store, "rev-list", "--timestamp", *selection).splitlines():
        seconds, name = line.split()
        commits.append(Commit(name, datetime.fromtimestamp(min(int(seconds), _LAST_SECOND), UTC)))
    return commits


def _last_before(store: str, before: datetime) -> Commit:
    """Return the last commit up to `before`. Raises UsageError if its time zone would matter."""
    # A date without a zone will do where every zone gives the same commit.
    zones = [before.tzinfo] if before.tzinfo else _FURTHEST_ZONES
    chosen, *others = {_last_up_to(store, before.replace(tzinfo=zone)) for zone in zones}
    if others:
        raise UsageError("before-needs-zone", show_time(before))
    if not chosen:
        raise NotFetched("git.none-before", show_time(before))
    return chosen


def _last_up_to(store: str, end: datetime) -> Commit | None:
    """Return the last commit up to `end` that is on the main line or builds on it, or None."""
    # A side branch's commit may lack the student's work, unless it builds on the main line's.

    def in_time(*selection: str) -> list[Commit]:
        return [each for each in _history(store, *selection) if each.time.replace(second=0) <= end]

    if not (line := in_time("--first-parent", _TIP)):
        return None
    descendants = in_time("--ancestry-path", f"{line[0].hash}..{_TIP}")
    chosen = descendants[0] if descendants else line[0]
    is_newest = all(each.time <= chosen.time for each in in_time(f"{chosen.hash}..{_TIP}"))
    return chosen if is_newest else chosen._replace(doubt="newer-commit")


def _git(store: str, *arguments: str) -> str:
    try:
        done = subprocess.run(
            ["git", f"--git-dir={store}", *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_SECONDS,
            env=os.environ | _GIT_SETTINGS,
        )
    except FileNotFoundError:
        raise UsageError("git.missing") from None
    except subprocess.TimeoutExpired:
        raise NotFetched("git.slow", _SECONDS) from None
    if done.returncode:
        causes = [line for line in done.stderr.splitlines() if line.startswith("fatal: ")]
        cause = causes[0] if causes else done.stderr
        raise NotFetched("about", "git", cause.removeprefix("fatal: ").strip()[:300])
    return done.stdout.strip()
