"""The child's scratch folder, which may change while it is looked at."""

import contextlib
import errno
import os
from collections.abc import Mapping
from pathlib import Path, PureWindowsPath

from ..wording import Message, message

MOST_FILES = 500
_MOST_DELETED = 8


class Scratch:
    def __init__(self, folder: Path, limit_mb: float) -> None:
        self._folder, self._limit_mb = folder, limit_mb
        self._bytes, self._files = limit_mb * 2**20, MOST_FILES
        os.utime(folder, ns=(0, 0))  # which confined code cannot do, so any new file shows

    def fill(self, data: Mapping[str, bytes]) -> None:
        """Write the submission's data files. They do not count against the limits."""
        for name, content in data.items():
            path = PureWindowsPath(name)
            if path.anchor or ".." in path.parts or not 0 < len(path.parts) <= 10:
                continue
            target = self._folder.joinpath(*path.parts)
            try:
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(content)
            except (FileExistsError, IsADirectoryError, NotADirectoryError, ValueError):
                continue  # two of its files clash, or the name is none that a file can have
            except OSError as error:
                if error.errno != errno.ENAMETOOLONG:
                    raise
            self._bytes += len(content)
            self._files += len(path.parts)

    def excess(self, pid: int) -> Message | None:
        """Return which limit has been passed, if any."""
        with contextlib.suppress(OSError):
            if not os.stat(self._folder).st_mtime_ns:
                return None
        pending, size, count = [str(self._folder)], 0, 0
        while pending and count <= self._files:
            try:
                with os.scandir(pending.pop()) as entries:
                    for entry in entries:
                        count += 1
                        if entry.is_dir(follow_symlinks=False):
                            pending.append(entry.path)
                            continue
                        with contextlib.suppress(FileNotFoundError):
                            size += entry.stat(follow_symlinks=False).st_size
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError:
                return message("stop.folders")
        if count > self._files or size > self._bytes:
            return message("stop.files", self._limit_mb, MOST_FILES)
        if self._deleted_but_held(pid) > _MOST_DELETED:
            return message("stop.deleted", _MOST_DELETED)
        return None

    def _deleted_but_held(self, pid: int) -> int:
        """Count the deleted files that the process still holds, and which still use the disk."""
        held = []
        with contextlib.suppress(OSError):
            held += Path(f"/proc/{pid}/maps").read_text(errors="replace").split("\n")
            for link in Path(f"/proc/{pid}/fd").iterdir():
                with contextlib.suppress(OSError):
                    held.append(os.readlink(link))
        return sum(each.endswith(" (deleted)") and self._folder.name in each for each in held)


def empty(folder: str) -> None:
    """Delete all that is in the folder, without recursion, so that no depth can stop it."""
    moved = 0
    while names := os.listdir(folder):
        for path in [os.path.join(folder, name) for name in names]:
            if not os.path.isdir(path):
                os.unlink(path)
                continue
            for inner in os.listdir(path):
                while os.path.lexists(target := os.path.join(folder, str(moved))):
                    moved += 1
                os.rename(os.path.join(path, inner), target)
            os.rmdir(path)
