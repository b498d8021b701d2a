"""The files about a whole class. Each replaces only what an earlier run wrote."""

import os
from collections.abc import Callable
from pathlib import Path

from convgrader.errors import UsageError
from convgrader.files import digest_of, move_aside, write_atomically

GRADES, REPORT, SIMILAR = "grades.csv", "index.html", "similar.csv"
_UNVERIFIED = "?"  # before the hash of a file that may have been edited before it was listed
_SIGNS = {GRADES: b"student,score,max_score,name,raw_score,", REPORT: b"<title>Class report: "}

Hashes = dict[str, list[str]]


def hashes_by_their_look(folder: Path) -> Hashes:
    """For a folder whose run.json lists none."""
    found = {}
    for path in filter(Path.is_file, [folder / GRADES, folder / REPORT, *folder.glob("upload/*")]):
        name, content = path.relative_to(folder).as_posix(), path.read_bytes()
        if _SIGNS.get(name, b"") in content[:2000]:
            found[name] = [_UNVERIFIED + digest_of(content)]
    return found


class ClassFiles:
    def __init__(self, folder: Path, hashes: Hashes, save_hashes: Callable[[], None]) -> None:
        self.folder, self._hashes, self._save_hashes = folder, hashes, save_hashes
        self._fresh: set[str] = set()
        self.kept: list[Path] = []  # those that may hold someone's edits, and so were moved aside

    def is_free(self, name: str) -> bool:
        """Writing `name` would replace nothing but what we wrote there."""
        target = self.folder / name
        if not target.is_file() or target.is_symlink():
            return not os.path.lexists(target)
        known = [each.lstrip(_UNVERIFIED) for each in self._hashes.get(name, [])]
        return digest_of(target.read_bytes()) in known

    def require_free(self, name: str) -> None:
        target = self.folder / name
        if os.path.lexists(target.parent) and not target.parent.is_dir():
            raise UsageError("out.blocked", target.parent)
        if not self.is_free(name):
            edited = "out.grades-edited" if name == GRADES else "out.edited"
            raise UsageError(edited if self._hashes.get(name) else "out.not-ours", target)

    def write(self, name: str, content: str | bytes) -> None:
        """Whenever a run is killed, the file is still known as ours."""
        data = content.encode() if isinstance(content, str) else content
        target, hashes = self.folder / name, self._hashes.setdefault(name, [])
        hashes.append(digest_of(data))
        if target.is_file() and digest_of(target.read_bytes()) not in hashes:
            self.kept.append(move_aside(target))
        self._save_hashes()
        write_atomically(target, data)
        del hashes[:-1]
        self._save_hashes()
        self._fresh.add(name)

    def stale(self) -> list[Path]:
        """The files to upload that an earlier run wrote, and this one did not."""
        paths = [self.folder / name for name in self._hashes if name not in self._fresh]
        return [path for path in paths if path.exists() and path.parent != self.folder]
