"""`marking.xlsx`: a row for each written answer and each other mark, and the marking guide."""

import itertools
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from convgrader.classroom.class_files import ClassFiles
from convgrader.classroom.marking.entries import EVERYONE, group_label
from convgrader.classroom.marking.versions import Version
from convgrader.classroom.marking.worksheets import TALLEST, Worksheet, add_styles, height_of
from convgrader.course.assignment import Assignment
from convgrader.files import short_digest
from convgrader.holds import ACCEPTABLE
from convgrader.marks import (
    ADJUSTMENT,
    ADJUSTMENTS,
    GROUP_ADJUSTMENT,
    PERSONAL,
    QUESTION,
    QUIZ,
    SUBMISSION,
    Basis,
    Mark,
    points_in_words,
)
from convgrader.reports.spreadsheets import Value, saved
from convgrader.reports.summary import LONGEST_ANSWER, Row, one_for_each_work
from convgrader.translating.markdown import translated_markdown
from convgrader.wording import say, speaking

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
_LOW_SCORE_WIDTHS = {
    "student": 12,
    "name": 14,
    "item": 18,
    "alike": 7,
    "code": 84,
    "points": 9,
    "out of": 9,
    "comment": 34,
    "status": 40,
    "version": 10,
}

Turns = Callable[[str, str], str]
"""From a folder and an item to the id of the stored fact that its row shows."""


def free_name(files: ClassFiles) -> tuple[str, list[Path]]:
    """Return where the sheet can go, and the earlier ones that are edited or open."""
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
    add_styles(book)
    marks = Worksheet(book, say("sheet.marks"), _WIDTHS)
    marks.add(list(_WIDTHS), "heading")
    works = {row.folder for row in one_for_each_work(rows)}
    for row in rows:
        for item in _items(assignment, row, is_for_the_work=row.folder in works):
            turn = turns(row.folder, item) if turns else ""
            marks.add(_values(assignment, row, labels[row.folder], item, turn))
    marks.add_filter()
    if low_scores := list(_low_score_values(assignment, rows, labels, turns)):
        low = Worksheet(book, say("sheet.low-scores"), _LOW_SCORE_WIDTHS)
        low.add(list(_LOW_SCORE_WIDTHS), "heading")
        for values in low_scores:
            low.add(values)
        low.add_filter()
    guide = Worksheet(book, say("sheet.guide"))
    for text in _guide(assignment):
        guide.add([text.lstrip("# ")], "heading" if text.startswith("#") else "text")
    return saved(book)


def _items(assignment: Assignment, row: Row, is_for_the_work: bool) -> list[str]:
    """Return the items of its rows. A group's work stands once, and a member's own marks apart."""
    quiz = [QUIZ] if assignment.spec.quiz_points else []
    if not is_for_the_work:
        return list(dict.fromkeys([*quiz, *(item for item in PERSONAL if item in row.marks)]))
    items = [QUESTION] if assignment.question else []
    if any(each.kind in ACCEPTABLE for each in row.held):
        items.insert(0, SUBMISSION)
    return list(dict.fromkeys([*items, *quiz, *row.marks]))


def _values(assignment: Assignment, row: Row, label: str, item: str, turn: str) -> list[Value]:
    """Return one row. A mark that is in doubt is left out, so that typing it again confirms it."""
    if item == SUBMISSION:
        return _decision_values(assignment, row, label, turn)
    mark, basis, key = row.marks.get(item), row.basis(item), row.folder
    shown = mark or Mark(points=None)
    if mark and (row.doubt(item) or (not basis and row.raw_score is not None)):
        shown = Mark(points=None, comment="" if item == QUESTION else mark.comment)
    most = basis.out_of if basis and item not in ADJUSTMENTS else None
    name = row.name if item in PERSONAL else _name(row)
    answer, status = _answer(row) if item == QUESTION else "", _status(row, item)
    if item == GROUP_ADJUSTMENT:
        item = ADJUSTMENT
        label, key = (name, name) if row.group else (label, key)
    version = Version.of(assignment.id, key, item, shown, basis)._replace(turn=turn)
    return [label, name, item, answer, shown.points, most, shown.comment, status, str(version)]


def _low_score_values(
    assignment: Assignment, rows: Sequence[Row], labels: Mapping[str, str], turns: Turns | None
) -> Iterator[list[Value]]:
    """Yield a row for each low score that has no mark, and one above each set of alike ones."""
    for number, (item, members) in enumerate(_alike_low_scores(assignment, rows), 1):
        most, alike = assignment.points_of(item), number if len(members) > 1 else None
        if alike:
            status = say("sheet.alike", len(members))
            yield [EVERYONE, "", item, alike, "", None, most, "", status, ""]
        for row in members:
            [score] = [each.score for each in row.exercises if each.name == item]
            low, turn = row.low_scores[item], turns(row.folder, item) if turns else ""
            status = say("sheet.low-score", score, low.finding)
            version = Version.of(assignment.id, row.folder, item, None, row.basis(item))
            label, stamp = labels[row.folder], str(version._replace(turn=turn))
            yield [label, _name(row), item, alike, low.code, None, most, "", status, stamp]


def _alike_low_scores(
    assignment: Assignment, rows: Sequence[Row]
) -> Iterator[tuple[str, list[Row]]]:
    """Yield each exercise with those who did alike in it, the largest set first."""
    works = one_for_each_work(rows)
    for item in assignment.tasks:
        sets: dict[str, list[Row]] = {}
        for row in works:
            if item in row.low_scores and item not in row.marks:
                sets.setdefault(row.low_scores[item].likeness, []).append(row)
        for members in sorted(sets.values(), key=len, reverse=True):
            yield item, members


def _decision_values(assignment: Assignment, row: Row, label: str, turn: str) -> list[Value]:
    holds = [each for each in row.held if each.kind in ACCEPTABLE]
    reasons = "\n".join(f"{each.reason} {each.remedy}" for each in holds)
    # A new reason makes a new row, which an earlier decision does not answer.
    basis = Basis(files=row.digests[""], work=short_digest((row.digests[""], holds)), out_of=0)
    version = Version.of(assignment.id, row.folder, SUBMISSION, None, basis)._replace(turn=turn)
    return [label, _name(row), SUBMISSION, reasons, None, None, "", say("sheet.held"), str(version)]


def _name(row: Row) -> str:
    return group_label(row.group) if row.group else row.name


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
    is_cut = len(answer) >= LONGEST_ANSWER or height_of(answer, _WIDTHS["answer"]) > TALLEST
    return f"{status} {say('sheet.long', row.folder)}" if item == QUESTION and is_cut else status


def _guide(assignment: Assignment) -> Iterator[str]:
    texts = []
    if assignment.question:
        with speaking(assignment.course.language):
            texts = [
                *map(translated_markdown, [assignment.question, assignment.marking_guide_text])
            ]
        texts[-1] = texts[-1] or say("sheet.no-guide", assignment.id)
    texts += [f"# {say('sheet.how')}", say("sheet.how.fill", assignment.question_points)]
    if assignment.spec.quiz_points:
        texts.append(say("sheet.how.quiz", assignment.spec.quiz_points))
    texts += [say("sheet.how.others", ", ".join(assignment.tasks)), say("sheet.how.remove")]
    texts += [say("sheet.how.submission"), say("sheet.how.low-scores", say("sheet.low-scores"))]
    for text in texts:
        for paragraph in re.split(r"\n\s*\n|\n(?=- )", text.replace("\r", "")):
            yield from filter(None, [re.sub(r"`|\*(?=\w)|(?<=\w)\*", "", paragraph).strip()])
