"""Walking a submission's files, folders and archives, within limits."""

import os
import shutil
import stat
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache, partial, reduce
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO, Any, cast

from convgrader.files import decoded
from convgrader.intake.self_checks import is_self_check
from convgrader.intake.submission import Submission
from convgrader.reading import files
from convgrader.reading.documents import Unreadable, is_code_file
from convgrader.reading.files import Entry, PassedOver, is_clutter, outside_link
from convgrader.wording import message

ARCHIVES = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tbz", ".tar.xz", ".txz")
OTHER_ARCHIVES = (".rar", ".7z", ".gz", ".bz2", ".xz", ".zst", ".zipx")  # they are not opened
_IS_UTF_8 = 0x800
_DEEPEST_ARCHIVE = 3
_MOST_UNPACKED_MB = 2048
_LARGEST_LISTING_MB = 32
_CHUNK = 2**20

Entries = Iterator[Entry | PassedOver]
Open = Callable[[], IO[bytes]]


def walk_submission(submission: Submission) -> Entries:
    if submission.problem:
        raise Unreadable("git.failed", submission.problem)
    return _Walker().submission(submission)


def raw_digests(submission: Submission) -> Iterator[str]:
    """Yield a digest of each file as it was handed in, for work that cannot be opened."""
    for each in submission.locations:
        if each.member is not None:
            info = download_of(each.path).getinfo(each.member)
            yield f"{info.file_size} {info.CRC}"
        elif each.path.is_file() and not each.path.is_symlink():
            with each.path.open("rb") as file:
                checksum = reduce(_with_crc, iter(partial(file.read, _CHUNK), b""), 0)
                yield f"{file.tell()} {checksum}"


def _with_crc(checksum: int, chunk: bytes) -> int:
    return zlib.crc32(chunk, checksum)


def is_archive(name: str) -> bool:
    return name.lower().endswith(ARCHIVES)


def names_in(archive: zipfile.ZipFile) -> dict[str, str]:
    """Return each member's real name, by the name that Python gives it.

    Windows and macOS write names in an encoding that they do not declare.
    """
    names = {info.filename: info.filename for info in archive.infolist()}
    undeclared = [info.filename for info in archive.infolist() if not info.flag_bits & _IS_UTF_8]
    if unclear := [name for name in undeclared if not name.isascii() and "\n" not in name]:
        with suppress(UnicodeEncodeError):  # newer Pythons find some names in another field
            text = decoded("\n".join(unclear).encode("cp437"), western="cp850")
            names.update(zip(unclear, text.split("\n")))
    return names


def download_of(path: Path) -> zipfile.ZipFile:
    return _download(path, path.stat().st_mtime_ns, os.getpid())


@lru_cache(maxsize=4)
def _download(path: Path, modified: int, process: int) -> zipfile.ZipFile:
    # Opening reads the whole class's directory, so do it once; processes must not share an offset.
    return zipfile.ZipFile(path)


@contextmanager
def _damage_named(name: str) -> Iterator[None]:
    try:
        yield
    except Unreadable:
        raise
    except Exception as error:  # the archive modules have no one error for damage
        if isinstance(error, OSError) and error.errno not in (None, 22):
            raise  # the disk's doing; a damaged offset gives EINVAL
        raise Unreadable("archive.damaged", name, error) from None


class _Metered:
    """A file that raises Unreadable once more than `room` bytes have been asked of it."""

    # An archive may claim a listing of any size, which Python would read in one piece.

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self.room = file, _LARGEST_LISTING_MB * 2**20

    def read(self, size: int = -1) -> bytes:
        self.room -= size
        if self.room < 0:
            raise Unreadable("archive.listing", _LARGEST_LISTING_MB)
        return self._file.read(size)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)


class _MeteredTar(tarfile.TarFile):
    @classmethod
    def taropen(cls, name: Any, mode: Any = "r", fileobj: Any = None, **options: Any) -> Any:
        """Open the archive through a meter on its unpacked stream."""
        # Every kind of compression comes through this method.
        return super().taropen(name, mode, cast(IO[bytes], _Metered(fileobj)), **options)


class _Walker:
    def __init__(self) -> None:
        self._room = _MOST_UNPACKED_MB * 2**20

    def submission(self, submission: Submission) -> Entries:
        for location in submission.locations:
            name = location.name or location.path.name
            if location.member is not None:
                archive = download_of(location.path)
                yield from self._zip_member(archive, archive.getinfo(location.member), name, 0)
            elif location.path.is_symlink():
                yield outside_link(name)
            elif location.path.is_dir():
                for found in files.walk_folder(location.path):
                    if isinstance(found, PassedOver):
                        yield found
                    elif not (location.is_collected and found[1].is_symlink()):
                        yield from self._file(*found)
            elif location.path.is_file():
                yield from self._file(name, location.path)

    def _file(self, name: str, path: Path) -> Entries:
        if is_archive(name):
            yield from self._archive(name, lambda: path.open("rb"), 0)
        else:
            yield from _plain(files.entry_on_disk(name, path))

    def _member(self, name: str, size: int, opened: Open, depth: int) -> Entries:
        def read() -> bytes:
            with _damage_named(name), opened() as member:
                return member.read(size)

        def copied() -> IO[bytes]:
            # Seeking backwards in a compressed member would unpack it again each time.
            self._unpack(name, size)
            copy = tempfile.SpooledTemporaryFile(16 * _CHUNK)  # noqa: SIM115
            with opened() as member:
                shutil.copyfileobj(member, copy, _CHUNK)
            copy.seek(0)
            return copy

        if is_archive(name):
            yield from self._archive(name, copied, depth)
        else:
            yield from _plain(Entry(name, size, read))

    def _unpack(self, name: str, size: int) -> None:
        if size > self._room:
            raise Unreadable("archive.size", name, _MOST_UNPACKED_MB)
        self._room -= size

    def _archive(self, name: str, opened: Open, depth: int) -> Entries:
        members = self._zip if name.lower().endswith(".zip") else self._tar
        try:
            if depth >= _DEEPEST_ARCHIVE:
                raise Unreadable("archive.nested")
            with _damage_named(name), opened() as file:
                yield from members(name, file, depth + 1)
        except Unreadable as problem:
            yield PassedOver(problem.message, may_hide_answers=True)

    def _zip(self, name: str, file: IO[bytes], depth: int) -> Entries:
        metered = _Metered(file)
        with zipfile.ZipFile(cast(IO[bytes], metered)) as archive:
            if is_self_check(archive):  # its code and its text would pass for the student's
                return
            metered.room = _MOST_UNPACKED_MB * 2**20
            names = names_in(archive)
            for info in sorted(archive.infolist(), key=lambda info: info.filename.count("/")):
                member = names[info.filename]
                if _leads_out(member):
                    yield _path_problem(member)
                elif not member.endswith(("/", "\\")) and not is_clutter(member):
                    yield from self._zip_member(archive, info, _inside(name, member), depth)

    def _zip_member(
        self, archive: zipfile.ZipFile, info: zipfile.ZipInfo, name: str, depth: int
    ) -> Entries:
        def opened() -> IO[bytes]:
            if info.flag_bits & 1:
                raise Unreadable("archive.password")
            # Python cannot bound what the other methods expand to.
            if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise Unreadable("archive.method")
            return archive.open(info)

        if not stat.S_ISLNK(info.external_attr >> 16):
            yield from self._member(name, info.file_size, opened, depth)
        elif is_code_file(name):
            with _damage_named(name), opened() as link:
                yield from _link(name, info.filename, os.fsdecode(link.read(4096)))

    def _tar(self, name: str, file: IO[bytes], depth: int) -> Entries:
        with _MeteredTar.open(fileobj=file) as archive:
            metered = cast(_Metered, archive.fileobj)

            def opened(info: tarfile.TarInfo) -> IO[bytes]:
                metered.room += info.size
                return cast(IO[bytes], archive.extractfile(info))

            while info := archive.next():
                # Each member keeps a copy of the archive's headers.
                vars(archive)["members"].clear()
                archive.pax_headers = {}
                self._unpack(name, max(info.size, _MOST_UNPACKED_MB * 2**20 // files.MOST_FILES))
                metered.room += 4 * tarfile.BLOCKSIZE  # a header, and room for a long name
                inside = _inside(name, info.name)
                if _leads_out(info.name):
                    yield _path_problem(info.name)
                elif info.issym() and is_code_file(inside):
                    yield from _link(inside, info.name, info.linkname)
                elif info.isfile() and not is_clutter(info.name):
                    yield from self._member(inside, info.size, partial(opened, info), depth)


def _plain(entry: Entry) -> Entries:
    if entry.name.lower().endswith(OTHER_ARCHIVES):
        yield PassedOver(message("archive.kind", PurePosixPath(entry.name).name), True)
    yield entry


def _inside(archive: str, member: str) -> str:
    return f"{archive}/{PurePosixPath(member.replace(chr(92), '/'))}"


def _link(name: str, member: str, target: str) -> Entries:
    if _leads_out(os.path.join(os.path.dirname(member), target)):
        yield outside_link(name)


def _path_problem(member: str) -> PassedOver:
    return PassedOver(message("archive.path", member), is_code_file(member))


def _leads_out(name: str) -> bool:
    path = PureWindowsPath(os.path.normpath(name.replace("\\", "/")))
    return bool(path.anchor) or ".." in path.parts
