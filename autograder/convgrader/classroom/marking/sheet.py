"""`marking.xlsx`: a row for each written answer and each other mark, and the marking guide."""

import io
import itertools
import math
import re
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from convgrader.classroom.class_files import ClassFiles
from convgrader.classroom.marking.versions import Version
from convgrader.course.assignment import Assignment
from convgrader.files import short_digest, zipped
from convgrader.holds import ACCEPTABLE
from convgrader.marks import (
    ADJUSTMENT,
    ADJUSTMENTS,
    GROUP_ADJUSTMENT,
    QUESTION,
    SUBMISSION,
    Basis,
    Mark,
    points_in_words,
)
from convgrader.reports.summary import LONGEST_ANSWER, Row, one_for_each_work
from convgrader.wording import printable, say

SHEET = "marking.xlsx"
_WIDTHS = {
    "student": 12,
    "name": 14,
    "item": 12,
    "answer": 84,
    "points": 9,
    "out of": 9,
    "comment": 34,
    "status": 24,
    "version": 10,
}
_TO_FILL = ("points", "comment")
_GUIDE_WIDTH = 100
_PROPERTIES = "docProps/core.xml"
_LINE, _TALLEST = 15, 409  # in points; Excel allows no taller row

Value = str | float | None

Turns = Callable[[str, str], str]
"""From a folder and an item to the id of the stored fact that its row shows."""


def free_name(files: ClassFiles) -> tuple[str, list[Path]]:
    """Where the sheet can go, and the earlier ones that staff have typed into or hold open."""
    in_use: list[Path] = []
    for number in itertools.count(1):
        name = SHEET.replace(".", f"-{number}." if number > 1 else ".")
        path = files.folder / name
        locks = path.with_name(f"~${name}"), path.with_name(f".~lock.{name}#")
        if files.is_free(name) and not (path.exists() and any(each.exists() for each in locks)):
            break
        in_use.append(path)
    return name, in_use


def marking_sheet(
    assignment: Assignment,
    rows: Sequence[Row],
    labels: Mapping[str, str],
    turns: Turns | None = None,
) -> bytes:
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    _add_styles(book)
    marks, guide = _Sheet(book, say("sheet.marks"), _WIDTHS), _Sheet(book, say("sheet.guide"))
    marks.add(list(_WIDTHS), "heading")
    works = {row.folder for row in one_for_each_work(rows)}
    for row in rows:
        for item in _items(assignment, row, is_for_the_work=row.folder in works):
            turn = turns(row.folder, item) if turns else ""
            marks.add(_values(assignment, row, labels[row.folder], item, turn))
    marks.add_filter()
    for text in _guide(assignment):
        guide.add([text.lstrip("# ")], "heading" if text.startswith("#") else "text")
    book.save(content := io.BytesIO())
    with zipfile.ZipFile(content) as archive:
        # Without its dates, the same marks give the same file.
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts[_PROPERTIES] = re.sub(rb"<dcterms:.*</dcterms:\w+>", b"", parts[_PROPERTIES])
    return zipped(parts)


def _items(assignment: Assignment, row: Row, is_for_the_work: bool) -> list[str]:
    """A group's work stands once, and each member's own adjustment by itself."""
    if not is_for_the_work:
        return [ADJUSTMENT] if ADJUSTMENT in row.marks else []
    items = [QUESTION] if assignment.question else []
    if any(each.kind in ACCEPTABLE for each in row.held):
        items.insert(0, SUBMISSION)
    return list(dict.fromkeys([*items, *row.marks]))


def _values(assignment: Assignment, row: Row, label: str, item: str, turn: str) -> list[Value]:
    """A mark that is in doubt is left out, so that typing it again confirms it."""
    if item == SUBMISSION:
        return _decision_values(assignment, row, label, turn)
    mark, basis, key = row.marks.get(item), row.basis(item), row.folder
    shown = mark or Mark(points=None)
    if mark and (row.doubt(item) or (not basis and row.raw_score is not None)):
        shown = Mark(points=None, comment="" if item == QUESTION else mark.comment)
    most = basis.out_of if basis and item not in ADJUSTMENTS else None
    name = row.name if item == ADJUSTMENT else _name(row)
    answer, status = _answer(row) if item == QUESTION else "", _status(row, item)
    if item == GROUP_ADJUSTMENT:
        item = ADJUSTMENT
        label, key = (name, name) if row.group else (label, key)
    version = Version.of(assignment.id, key, item, shown, basis)._replace(turn=turn)
    return [label, name, item, answer, shown.points, most, shown.comment, status, str(version)]


def _decision_values(assignment: Assignment, row: Row, label: str, turn: str) -> list[Value]:
    holds = [each for each in row.held if each.kind in ACCEPTABLE]
    reasons = "\n".join(f"{each.reason} {each.remedy}" for each in holds)
    # A new reason makes a new row, which an earlier decision does not answer.
    basis = Basis(files=row.digests[""], work=short_digest((row.digests[""], reasons)), out_of=0)
    version = Version.of(assignment.id, row.folder, SUBMISSION, None, basis)._replace(turn=turn)
    return [label, _name(row), SUBMISSION, reasons, None, None, "", say("sheet.held"), str(version)]


def _name(row: Row) -> str:
    return say("group", row.group) if row.group else row.name


def _answer(row: Row) -> str:
    if row.written_answer is None:
        return say("sheet.look-in", row.folder) if row.raw_score is not None else ""
    more = say("sheet.more-in", row.folder) if row.answer_files else ""
    return "\n".join(filter(None, [row.written_answer, more]))


def _status(row: Row, item: str) -> str:
    if row.raw_score is None:
        return say("sheet.no-result")
    mark, answer = row.marks.get(item), row.written_answer or ""
    if mark and (doubt := row.doubt(item)):
        status = say(f"sheet.{doubt}", points_in_words(mark.points), mark.comment).strip()
    elif item in row.counted:
        status = say("sheet.marked")
    else:
        is_blank = item == QUESTION and row.written_answer == ""
        status = say("sheet.blank" if is_blank else "sheet.unread")
    is_cut = len(answer) >= LONGEST_ANSWER or _height(answer, _WIDTHS["answer"]) > _TALLEST
    return f"{status} {say('sheet.long', row.folder)}" if item == QUESTION and is_cut else status


def _guide(assignment: Assignment) -> Iterator[str]:
    path, texts = assignment.marking_guide, [assignment.question]
    if assignment.question:
        texts.append(path.read_text("utf-8-sig", "replace") if path.exists() else "")
        texts[-1] = texts[-1] or say("sheet.no-guide", assignment.id)
    texts += [f"# {say('sheet.how')}", say("sheet.how.fill", assignment.question_points)]
    texts += [say("sheet.how.others", ", ".join(assignment.tasks)), say("sheet.how.remove")]
    texts.append(say("sheet.how.submission"))
    for text in texts:
        for paragraph in re.split(r"\n\s*\n|\n(?=- )", text.replace("\r", "")):
            yield from filter(None, [re.sub(r"`|\*(?=\w)|(?<=\w)\*", "", paragraph).strip()])


def _height(text: str, width: float) -> float:
    lines = sum(math.ceil(1.05 * (len(line.encode()) + 1) / width) for line in text.split("\n"))
    return _LINE * lines + 4


def _add_styles(book: Any) -> None:
    from openpyxl.styles import Alignment, Border, Font, NamedStyle, PatternFill, Side

    text = {"alignment": Alignment(vertical="top", wrap_text=True), "font": Font("Calibri", 11)}
    ruled = text | {"border": Border(bottom=Side("thin", color="D0D0D0"))}
    heading = {"font": Font("Calibri", 11, b=True), "fill": PatternFill("solid", "E4ECF2")}
    faint = {"alignment": Alignment("fill"), "font": Font("Calibri", 9, color="A0A0A0")}
    styles: dict[str, dict[str, Any]] = {
        "heading": text | heading,
        "text": text,
        "row": ruled,
        "version": ruled | faint,
        "to fill": ruled | {"fill": PatternFill("solid", "FFF8DC")},
    }
    for name, parts in styles.items():
        book.add_named_style(NamedStyle(name, **parts))


def _style_of(column: str) -> str:
    if column in _TO_FILL:
        return "to fill"
    return "version" if column == "version" else "row"


class _Sheet:
    def __init__(self, book: Any, title: str, widths: Mapping[str, int] | None = None) -> None:
        self._sheet, self._count = book.create_sheet(title), 0
        self._widths = widths or {"": _GUIDE_WIDTH}
        for letter, width in zip("ABCDEFGHI", self._widths.values()):
            self._sheet.column_dimensions[letter].width = width
        self._sheet.freeze_panes = "B2" if widths else None
        self._sheet.page_setup.orientation, self._sheet.page_setup.fitToHeight = "landscape", 0
        self._sheet.sheet_properties.pageSetUpPr.fitToPage = True

    def add(self, values: Sequence[Value], style: str = "") -> None:
        from openpyxl.cell import WriteOnlyCell

        cells, heights = [], [0.0]
        for value, (column, width) in zip(values, self._widths.items()):
            cell = WriteOnlyCell(self._sheet, printable(value) if isinstance(value, str) else value)
            cell.style = style or _style_of(column)
            if isinstance(value, str) and value:
                # Else a text that starts with = would be stored as a formula.
                cell.data_type, cell.quotePrefix = "s", value[0] in "=+-@"
                heights.append(0 if column == "version" else _height(value, width))
            cells.append(cell)
        self._count += 1
        self._sheet.row_dimensions[self._count].height = min(max(heights), _TALLEST)
        self._sheet.append(cells)

    def add_filter(self) -> None:
        self._sheet.auto_filter.ref = f"A1:I{self._count}"
