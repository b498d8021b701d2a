"""Writing files whole, and never over what is someone else's."""

import hashlib
import io
import itertools
import math
import os
import stat
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from charset_normalizer import CharsetMatch, from_bytes

from convgrader.errors import UsageError


def write_atomically(path: Path, content: str | bytes) -> None:
    # A fixed name lets the next run replace what a killed one left behind.
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.write_bytes(content.encode() if isinstance(content, str) else content)
        os.replace(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def write_privately(path: Path, content: bytes) -> None:
    """Write a file that other users cannot read. Without Landlock, student code runs as one."""
    write_atomically(path, content)
    path.chmod(path.stat().st_mode & ~stat.S_IRWXO)


def decoded(content: bytes, western: str = "cp1252") -> str:
    """Return the text of a file in Unicode, in a Western code page or in Simplified Chinese."""
    encodings = ["utf_8", "utf_16", "gb2312", western, "gb18030"]  # the likelier first
    # In one piece, since samples of a program would miss its one sentence of prose.
    readings = from_bytes(content, 1, len(content), threshold=math.inf, cp_isolation=encodings)

    def oddness(reading: CharsetMatch) -> tuple[bool, float, int]:
        place = min(map(encodings.index, reading.could_be_from_charset))
        return place > 0, reading.chaos, place  # valid UTF-8 is no accident, however odd it looks

    best = min(readings, key=oddness, default=None)
    return content.decode(errors="replace") if best is None else str(best)


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def short_digest(value: object, length: int = 12) -> str:
    """Return a digest of plain data, taken from its `ascii` form."""
    return digest_of(ascii(value).encode())[:length]


def digest_of_path(path: Path) -> str:
    return short_digest(str(path))


def move_aside(path: Path) -> Path:
    """Rename the file to a free name such as `a-kept-1.csv`, and return the new path."""
    names = (path.with_stem(f"{path.stem}-kept-{number}") for number in itertools.count(1))
    return path.rename(next(name for name in names if not os.path.lexists(name)))


def claim_folder(folder: Path) -> None:
    """Make `folder`, unless it holds something. A fresh git repository is fine."""
    if folder.exists() and (not folder.is_dir() or set(os.listdir(folder)) - {".git"}):
        raise UsageError("not-empty", folder)
    folder.mkdir(parents=True, exist_ok=True)


def zipped(files: Mapping[str, bytes] | Iterable[tuple[str, bytes]]) -> bytes:
    """Return a zip that is the same for the same files. One that starts with #! is executable."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in sorted(files.items()) if isinstance(files, Mapping) else files:
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()
