"""Reading a submission's files into memory, within limits. Nothing is extracted to disk."""

import io
import os
import stat
import zipfile
from functools import lru_cache
from pathlib import Path, PurePosixPath, PureWindowsPath

from convgrader.intake.submission import Submission

_MOST_FILES = 2000
_DEEPEST_ZIP = 3
_CLUTTER = {"__MACOSX", "__pycache__", "node_modules", "site-packages", "venv"}


class Unreadable(Exception):
    """This submission cannot be graded. The message tells the student why."""


def is_clutter(name: str) -> bool:
    """What editors and operating systems leave around: never anyone's work."""
    steps = name.replace("\\", "/").split("/")
    return any(s in _CLUTTER or (s.startswith(".") and s not in (".", "..")) for s in steps)


def read_files(submission: Submission, limit_mb: float) -> dict[str, bytes]:
    """Every file, by its path within the submission."""
    if submission.problem:
        raise Unreadable(submission.problem)
    reader = _Reader(limit_mb)
    try:
        for part in submission.parts:
            name = part.name or part.path.name
            if part.member is not None:
                archive = _download(part.path, part.path.stat().st_mtime_ns, os.getpid())
                reader.add_member(archive, archive.getinfo(part.member), name, 0)
            elif part.path.is_symlink():
                raise Unreadable(f"{name} is a link that leads out of the submission")
            elif part.path.is_dir():
                reader.add_folder(part.path, drop_links=part.is_collected)
            else:
                reader.add_file(part.path, name)
    except (Unreadable, OSError):
        raise
    except Exception as error:  # zipfile has no one error for damage
        raise Unreadable(f"the zip is damaged or cut short ({error})") from None
    return reader.files


@lru_cache(maxsize=4)
def _download(path: Path, modified: int, process: int) -> zipfile.ZipFile:
    # Opening reads the whole class's directory, so do it once; processes must not share an offset.
    return zipfile.ZipFile(path)


class _Reader:
    def __init__(self, limit_mb: float) -> None:
        self.files: dict[str, bytes] = {}
        self._limit_mb, self._room, self._count = limit_mb, limit_mb * 2**20, 0

    def _reserve(self, size: int) -> None:
        self._room -= size
        self._count += 1
        if self._room < 0:
            raise Unreadable(f"it is over the size limit of {self._limit_mb:g} MB, unpacked")
        if self._count > _MOST_FILES:
            raise Unreadable(f"it holds more than the limit of {_MOST_FILES} files")

    def add_folder(self, root: Path, drop_links: bool) -> None:
        for folder, folders, names in os.walk(root):
            self._reserve(0)
            folders[:] = sorted(name for name in folders if not is_clutter(name))
            for name in sorted(name for name in [*folders, *names] if not is_clutter(name)):
                path = Path(folder, name)
                inside = path.relative_to(root).as_posix()
                if drop_links and path.is_symlink():
                    continue
                if len(inside) > 500:
                    raise Unreadable("its folders are nested too deeply")
                if not Path(os.path.realpath(path)).is_relative_to(root.resolve()):
                    raise Unreadable(f"{inside} is a link that leads out of the submission")
                self.add_file(path, inside)

    def add_file(self, path: Path, name: str) -> None:
        if path.is_file():
            self._reserve(path.stat().st_size)
            self._add(name, path.read_bytes(), 0)

    def add_member(
        self, zip: zipfile.ZipFile, info: zipfile.ZipInfo, name: str, depth: int
    ) -> None:
        self._reserve(info.file_size)
        if info.flag_bits & 1:
            raise Unreadable("the zip needs a password")
        # Python cannot bound what the other methods expand to.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Unreadable("the zip uses an unusual compression method; make a standard zip")
        with zip.open(info) as member:
            data = member.read(info.file_size)
        if not stat.S_ISLNK(info.external_attr >> 16):
            self._add(name, data, depth)
        elif _leads_out(os.path.join(os.path.dirname(info.filename), os.fsdecode(data[:4096]))):
            raise Unreadable(f"{name} is a link that leads out of the submission")

    def _add(self, name: str, data: bytes, depth: int) -> None:
        if not name.lower().endswith(".zip") or not zipfile.is_zipfile(io.BytesIO(data)):
            self.files[name] = data
            return
        if depth >= _DEEPEST_ZIP:
            raise Unreadable("it holds zips within zips within zips")
        # Listing a directory of millions of entries would itself be the attack.
        if data.count(b"PK\x01\x02") > 20 * _MOST_FILES:
            raise Unreadable(f"it holds more than the limit of {_MOST_FILES} files")
        self._room += len(data) * (depth == 0)
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for info in archive.infolist():
                if info.filename.endswith(("/", "\\")):
                    continue
                if _leads_out(info.filename):
                    raise Unreadable(f"the path {info.filename} leads out of the submission")
                inside = PurePosixPath(info.filename.replace("\\", "/"))
                if not is_clutter(info.filename):
                    self.add_member(archive, info, f"{name}/{inside}", depth + 1)


def _leads_out(name: str) -> bool:
    path = PureWindowsPath(os.path.normpath(name.replace("\\", "/")))
    return bool(path.anchor) or ".." in path.parts
