"""Telling which rows of a file of marks an earlier run has read."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from convgrader.classroom.marking.entries import MarkEntry, Repeat
from convgrader.classroom.store.facts import Facts
from convgrader.files import digest_of

StoredRow = tuple[str, str, str]
_COPY = re.compile(r" ?\(\d+\)|( -)? copy", re.IGNORECASE)  # what is added to a copy's name


def note_repeats(facts: Facts, path: Path, entries: Sequence[MarkEntry]) -> list[MarkEntry]:
    """Add the file's rows to the facts, and return its entries with `repeat` and `corrects` set.

    A row is known by what it says, wherever its file lies. The file's path serves only to see that
    someone has edited the file since it was last read.
    """
    if not entries:
        return []
    source, rows = entries[0].source, tuple(each.key for each in entries)
    files = list(facts.mark_files.values())
    versions = [set(each.rows) for each in files if each.source == source]
    last = versions[-1] if versions else set[StoredRow]()
    dropped = set[StoredRow]().union(*versions) - last
    anywhere = {row for each in files for row in each.rows}
    name = _COPY.sub("", path.name)
    by_this_name = {row for each in files if _COPY.sub("", each.name) == name for row in each.rows}

    def repeat_of(entry: MarkEntry) -> Repeat:
        if entry.key in dropped:
            return "" if entry.is_removal else "put back"
        if entry.key in by_this_name or (entry.mark.basis and entry.key in anywhere):
            return "as before"
        # Under another name it may be a copy, or meant anew. A removal has no other way to be said.
        return "put back" if entry.key in anywhere and not entry.is_removal else ""

    corrects = _is_a_correction(last, set(rows))
    digest = digest_of(path.read_bytes())
    if last != set(rows) or digest not in {each.digest for each in files}:
        facts.add_mark_file(source=source, name=path.name, rows=rows, digest=digest)
    return [replace(each, repeat=repeat_of(each), corrects=corrects) for each in entries]


def _is_a_correction(last: set[StoredRow], now: set[StoredRow]) -> bool:
    """Return True if the file still marks all that it did, and most of that in the same way.

    Another marker's file may have been saved over it, and then those marks are not theirs.
    """
    has_every_item = {row[:2] for row in last} <= {row[:2] for row in now}
    return has_every_item and 2 * len(last & now) >= len(last)
