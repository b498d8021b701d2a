"""Finding what a command left running."""

import contextlib
import time
from pathlib import Path


def started_with(scratch):
    """The processes that work in the folder `scratch`, or have it in their environment."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            places = str((process / "cwd").readlink()).encode() + (process / "environ").read_bytes()
            if str(scratch).encode() in places:
                found.append(process.name)
    return found


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
