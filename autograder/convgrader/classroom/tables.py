"""CSV files as an LMS exports them, a spreadsheet re-saves them or a person types them."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from pathlib import Path

from convgrader.errors import UsageError
from convgrader.files import decoded
from convgrader.wording import say

EMAIL_HEADINGS = ("email", "e mail", "email address", "e mail address")
STUDENT_HEADINGS = ("student", "student id", "id", "username", "identifier", *EMAIL_HEADINGS)
_SEPARATORS = ",;\t|"
_MOST_ROWS_ABOVE_HEADER = 30
_MOST_REMEMBERED = 100_000  # ids and names, which a run compares many times over
_FORMATTED_NUMBER = re.compile(r"\d([.,]\d+)?[Ee]\+\d+|\d{1,3}([.,\s]\d{3})+")


@dataclass(frozen=True)
class Record:
    line: int
    cells: tuple[str, ...]  # as many as the header has


@dataclass(frozen=True)
class Table:
    path: Path
    header: tuple[str, ...]
    records: tuple[Record, ...]
    separator: str = ""  # none in a workbook
    line_end: str = "\n"
    encoding: str = "utf-8"

    def column(self, *headings: str) -> int | None:
        """Return the column with the first of `headings` that the table has, however spelt."""
        present = [plain(heading) for heading in self.header]
        for heading in map(plain, headings):
            if present.count(heading) > 1:
                raise self.error(say("table.same-heading", heading))
            if heading in present:
                return present.index(heading)
        return None

    def error(self, cause: str, record: Record | None = None) -> UsageError:
        place = say("line-of", self.path, record.line) if record else self.path
        return UsageError("about", place, cause)

    def require_intact_id(self, student: str, record: Record) -> None:
        """Raise UsageError if a spreadsheet has formatted the id as a number, and lost digits."""
        if _FORMATTED_NUMBER.fullmatch(student):
            raise self.error(say("table.spoilt-id", student), record)

    def written_with(self, rows: Iterable[Sequence[str]], is_quoted: bool = False) -> bytes:
        """Return a CSV file in this table's conventions. `rows` begin with the header."""
        text = io.StringIO()
        csv.writer(
            text,
            delimiter=self.separator,
            lineterminator=self.line_end,
            quoting=csv.QUOTE_ALL if is_quoted else csv.QUOTE_MINIMAL,
        ).writerows(rows)
        return text.getvalue().encode(self.encoding)


def find_table(path: Path, is_header: Callable[[Sequence[str]], bool]) -> Table | None:
    """Return the table that begins at the first row which `is_header` accepts, or None."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise UsageError("about", path, error.strerror) from None
    # A file that was in a code page goes back in UTF-8, which every platform takes.
    text, encoding = decoded(content), json.detect_encoding(content)
    # Moodle puts a whole typed answer into one cell.
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    lines = io.StringIO(text, newline="").readlines()
    headers: dict[str, Record] = {}
    for separator in _SEPARATORS:
        top = islice(_rows(path, lines, separator, strict=False), _MOST_ROWS_ABOVE_HEADER)
        if header := next((row for row in top if is_header(row.cells)), None):
            headers[separator] = header
    if not headers:
        return None
    # With the wrong separator, the whole line may pass for one heading.
    separator, header = max(headers.items(), key=lambda each: len(each[1].cells))
    below = _rows(path, lines, separator, strict=True, first_line=header.line)
    table = table_of(path, list(below))
    line_end = "\r\n" if lines[header.line - 1].endswith("\r\n") else "\n"
    return replace(table, separator=separator, line_end=line_end, encoding=encoding)


def _rows(
    path: Path, lines: Sequence[str], separator: str, *, strict: bool, first_line: int = 1
) -> Iterator[Record]:
    reader = csv.reader(lines[first_line - 1 :], delimiter=separator, strict=strict)
    line = first_line
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                yield Record(line, tuple(cells))
            line = first_line + reader.line_num
    except csv.Error:
        raise UsageError("table.stray-quote", path, line) from None


def table_of(path: Path, rows: Sequence[Record]) -> Table:
    """Return the rows as a table, without a spreadsheet's empty margins and repeated headers."""
    header, *records = rows
    for record in records:
        if any(cell.strip() for cell in record.cells[len(header.cells) :]):
            raise UsageError("table.extra-cells", path, record.line)
    padded = [Record(row.line, row.cells + ("",) * len(header.cells)) for row in rows]
    used = [i for i in range(len(header.cells)) if any(row.cells[i].strip() for row in padded)]
    header, *records = (Record(row.line, tuple(row.cells[i] for i in used)) for row in padded)
    return Table(path, header.cells, tuple(each for each in records if each.cells != header.cells))


@lru_cache(maxsize=_MOST_REMEMBERED)
def plain(text: str) -> str:
    """Return the words of `text` without case or punctuation, for comparing headings and names."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    # Combining marks are letters to Hindi or Thai, but not to `\w`.
    return " ".join(
        "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in folded).split()
    )


@lru_cache(maxsize=_MOST_REMEMBERED)
def loose_id(student: str) -> str:
    """Return an id without what a spreadsheet or a typist changes.

    That is letter case, a # or zeros before it, and .0 after it.
    """
    folded = unicodedata.normalize("NFKC", student).strip().removeprefix("#").casefold()
    number = re.fullmatch(r"'?0*(\d+)(?:[.,]0{1,2})?", folded)
    return number[1] if number else folded


def header_with(*columns: Sequence[str]) -> Callable[[Sequence[str]], bool]:
    """Return a test of whether a row has, for each of `columns`, one of its headings."""
    return lambda cells: all(set(map(plain, cells)).intersection(each) for each in columns)
