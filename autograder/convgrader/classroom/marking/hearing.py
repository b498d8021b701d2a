"""Telling which rows of a file of marks have been heard before."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from convgrader.classroom.marking.entries import Heard, MarkEntry
from convgrader.classroom.store.facts import Facts
from convgrader.files import digest_of

Said = tuple[str, str, str]


def hear(facts: Facts, path: Path, entries: Sequence[MarkEntry]) -> list[MarkEntry]:
    """Note what one file says, and return its entries with what is known of each.

    A row is known by what it says, whichever file says it. The file's path serves only to see that
    someone has edited the file since it was last read.
    """
    if not entries:
        return []
    source, rows = entries[0].source, tuple(each.said for each in entries)
    files = list(facts.mark_files.values())
    versions = [set(each.rows) for each in files if each.source == source]
    last, here = versions[-1] if versions else set[Said](), set[Said]().union(*versions)
    dropped = here - last
    anywhere = {row for each in files for row in each.rows}
    by_this_name = {row for each in files if each.name == path.name for row in each.rows}

    def heard(entry: MarkEntry) -> Heard:
        if entry.said in dropped:
            return "" if entry.is_removal else "put back"
        # Every removal says the same, so one in a file of another name is about a later mark.
        return "before" if entry.said in (by_this_name if entry.is_removal else anywhere) else ""

    corrects = _is_a_correction(last, set(rows))
    digest = digest_of(path.read_bytes())
    if last != set(rows) or digest not in {each.digest for each in files}:
        facts.add_mark_file(source=source, name=path.name, rows=rows, digest=digest)
    return [replace(each, heard=heard(each), corrects=corrects) for each in entries]


def _is_a_correction(last: set[Said], now: set[Said]) -> bool:
    """Return True if the file still marks all that it did, and most of that in the same way.

    Another marker's file may have been saved over it, and then those marks are not theirs.
    """
    has_every_item = {row[:2] for row in last} <= {row[:2] for row in now}
    return has_every_item and 2 * len(last & now) >= len(last)
