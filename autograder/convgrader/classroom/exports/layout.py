"""Where an exported gradebook keeps its students, its grades and its maximum."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from convgrader.classroom.tables import Record, Table, plain
from convgrader.classroom.wording import listed


@dataclass(frozen=True)
class Entry:
    """One student's row."""

    record: Record
    ids: tuple[str, ...]  # the platform's own id first, then the other columns that may be one
    name: str
    protection: str = ""  # why the grade must stay as it is
    submitted: str = ""
    own_dates: str = ""  # an extension or override that was granted in the LMS


@dataclass(frozen=True)
class Layout:
    table: Table
    grade_column: int
    maximum: float
    entries: Sequence[Entry]
    # Where a group's id could pass for a student's: the `plain` names that may be a group's.
    groups: set[str] = field(default_factory=set)


def is_number(text: str) -> bool:
    return bool(re.fullmatch(r"-?\d+([.,]\d+)*", text.strip()))


def to_number(text: str) -> float:
    """The last point or comma is the decimal mark."""
    return float(re.sub(r"[.,](?=.*[.,])", "", text).replace(",", "."))


def word_in_place_of_grade(cell: str) -> str:
    """EX is excused and N/A is not assigned; no other word is ours to replace either."""
    return f"the gradebook says {cell.strip()}" if re.search(r"[^\W\d]", cell) else ""


def assignment_column(
    table: Table, form: re.Pattern[str], titles: Sequence[str], column: str | None
) -> int:
    """The column called `column`, or else after one of `titles`, among those of this `form`."""
    present = {
        i: plain(found["title"])
        for i, heading in enumerate(table.header)
        if (found := form.fullmatch(heading.strip()))
    }
    if not present:
        raise table.error("has no assignment column; create the assignment, then export it again")
    if column is not None:
        fits = [i for i in present if plain(column) in (present[i], plain(table.header[i]))]
    else:
        wanted = [plain(title) for title in titles]
        fits = (
            [i for i in present if present[i] in wanted]
            or [i for i in present if any(f" {each} " in f" {present[i]} " for each in wanted)]
            or list(present)
        )
    if len(fits) == 1:
        return fits[0]
    cause = "cannot tell which column to fill" if fits else f"has no assignment called {column!r}"
    choices = listed([repr(table.header[i]) for i in fits or present])
    raise table.error(f"{cause}; give --column one of {choices}")


def read_maximum(table: Table, grade: int, text: str) -> float:
    subject = f"the maximum of {table.header[grade]!r} is {text.strip()!r}"
    if not is_number(text) or to_number(text) <= 0:
        raise table.error(f"{subject}; give the assignment points, then export it again")
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text.strip()):
        raise table.error(f"{subject}, which has two readings; write it with two decimals")
    return to_number(text)


def columns(table: Table, *headings: str) -> list[int]:
    return [found for heading in headings if (found := table.column(heading)) is not None]


def cells_of(record: Record, columns: Sequence[int]) -> tuple[str, ...]:
    return tuple(record.cells[i].strip() for i in columns)
