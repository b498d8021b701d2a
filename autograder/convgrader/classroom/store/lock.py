"""Opening a SQLite file for one run alone. The lock is SQLite's, and ends with the process."""

import os
import sqlite3
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from convgrader.errors import UsageError
from convgrader.wording import say

MOST_MINUTES = 30  # that a run waits for another
_SECONDS_BETWEEN_TRIES = 0.2


@contextmanager
def locked(path: Path, tell: Callable[[str], None]) -> Iterator[sqlite3.Connection]:
    """Yield a connection in a transaction. If nothing is ever committed, no file is left."""
    new_folders = [folder for folder in path.parents if not folder.exists()]
    with closing(_wait_for(path, tell)) as connection:
        try:
            yield connection
        finally:
            connection.rollback()
            is_new = not connection.execute("PRAGMA user_version").fetchone()[0]
            if sys.platform == "win32":
                connection.close()  # it deletes no open file, and so none that another run has
            with suppress(OSError):
                if is_new:
                    # Before the lock ends, or a waiting run could start on the file that goes.
                    Path(f"{path}-journal").unlink(missing_ok=True)
                    path.unlink()
                    for folder in new_folders:
                        folder.rmdir()


def _wait_for(path: Path, tell: Callable[[str], None]) -> sqlite3.Connection:
    started, has_told = time.monotonic(), False
    while not (connection := _try_to_lock(path)):
        if time.monotonic() - started > 60 * MOST_MINUTES:
            raise UsageError("store.busy", path, MOST_MINUTES)
        if not has_told:
            tell(say("run.waiting-for-lock", path.parent))
        has_told = True
        time.sleep(_SECONDS_BETWEEN_TRIES)
    return connection


def _try_to_lock(path: Path) -> sqlite3.Connection | None:
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        connection = sqlite3.connect(path, timeout=0, isolation_level=None)
        opened = path.stat()
    except (OSError, sqlite3.OperationalError) as error:
        raise UsageError(
            "about", f"--out: {path.parent}", getattr(error, "strerror", error)
        ) from None
    try:
        connection.execute("BEGIN EXCLUSIVE")
        # Else each commit would let another run in.
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        if path.exists() and os.path.samestat(opened, path.stat()):
            return connection
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            connection.close()
            raise UsageError("store.damaged", path, error) from None
    connection.close()
    return None
