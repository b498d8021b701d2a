"""Knowing a self-check among handed-in files, whatever name a browser gave it."""

import zipfile
from contextlib import suppress
from pathlib import Path

from convgrader.course.set_up import LABEL_PREFIX, SELF_CHECK

_UNDATED = zipfile.ZipInfo().date_time
_UNOPENABLE = (zipfile.BadZipFile, OSError, ValueError, NotImplementedError)


def is_self_check(archive: zipfile.ZipFile) -> bool:
    """Return True if the archive is a self-check as it was released."""
    members = archive.infolist()
    # A student may unpack one, and zip it again with their answers. Those have a date.
    is_undated = all(each.date_time == _UNDATED for each in members)
    return is_undated and any(each.filename.startswith(LABEL_PREFIX) for each in members)


def holds_a_self_check(folder: Path) -> bool:
    """Return True if one of the folder's own files is a self-check."""
    # Opening every file would be slow in a class's folder, and a browser keeps this much of a name.
    for path in filter(Path.is_file, folder.glob(f"*{Path(SELF_CHECK).stem}*")):
        if path.suffix == Path(SELF_CHECK).suffix:  # it may be damaged, or too old for a label
            return True
        with suppress(*_UNOPENABLE), zipfile.ZipFile(path) as archive:
            if is_self_check(archive):
                return True
    return False
