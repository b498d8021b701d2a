"""Canvas: the names in its download, and its gradebook export."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from convgrader.classroom.tables import Table, plain
from convgrader.platforms.common.gradebooks import (
    GradebookLayout,
    assignment_column,
    entries_in,
    is_number,
    read_maximum,
)
from convgrader.platforms.common.lms import LOOKS_LIKE_WORK, DownloadedFile, Lms
from convgrader.wording import say

_TAIL = r"_(?:(?P<upload>[1-9]\d{2,})_(?P<file>[^/]+)|(?P<entry>text|link)\.html)"
_NAME = r"(?P<name>[^\WA-Z](?:[^\WA-Z]|-)*?)(?P<late>_LATE|_late)?"
_FORMS = [
    re.compile(r"(?P<late>LATE_)?(?P<name>)anon_(?P<id>[A-Za-z0-9]+)" + _TAIL),
    # A group's name may end in a number, as in team_2, so a longer id is tried first.
    re.compile(_NAME + r"_(?P<id>[1-9]\d{2,})" + _TAIL),
    re.compile(_NAME + r"_(?P<id>[1-9]\d?)" + _TAIL),
]
_UUID = re.compile(r"-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}(?=\.[^.]+$)")
_COUNTER = re.compile(r"(?:-\d+)+(?=\.py$)")
_YEAR_OR_DATE = re.compile(r"20\d\d(?:(?:0[1-9]|1[0-2])[0-3]\d)?")
_ASSIGNMENT = re.compile(r"(?P<title>.+?)\s*\(\d+\)")
_IDS = ("ID", "SIS User ID", "SIS Login ID")


class Canvas(Lms):
    name, gradebook_name = "Canvas", say("canvas.gradebook")
    rank = 2  # its names hold no word of its own, and conv_128_256_test.py has the same form

    def read_names(self, members: Sequence[str], place: str) -> list[DownloadedFile]:
        matches = [found for member in members if (found := _match(member))]
        if _numbered_by_hand([found for found in matches if found["upload"]]):
            return []
        by_student = defaultdict(list)
        for found in matches:
            file = found["file"] or f"{found['entry']}.html"
            known = found.string, found["id"], file, found["name"], bool(found["late"])
            by_student[found["id"]].append(DownloadedFile(*known))
        return [upload for uploads in by_student.values() for upload in _undo_renaming(uploads)]

    def is_download(self, files: Sequence[DownloadedFile], others: int, place: str) -> bool:
        people = {
            each.name or each.student
            for each in files
            if LOOKS_LIKE_WORK.search(each.file) or each.file in ("text.html", "link.html")
        }
        vouched_for = "submissions" in place.lower() or any(each.late for each in files)
        return len(people) > max(others, 0 if vouched_for else 1)

    def is_header(self, cells: Sequence[str]) -> bool:
        headings = set(map(plain, cells))
        return {"id", "section"} <= headings and not headings.isdisjoint(("student", "lastname"))

    def layout(self, table: Table, titles: Sequence[str], column: str | None) -> GradebookLayout:
        grade = assignment_column(table, _ASSIGNMENT, titles, column)
        entries = list(entries_in(table, _IDS, ["Student", "FirstName", "LastName"]))
        # Its label may be translated, but Points Possible is the one number above the students.
        top = takewhile(lambda row: not entries or row is not entries[0].record, table.records)
        labelled = [row for row in table.records if "points possible" in map(plain, row.cells)]
        if not (points := labelled or [row for row in top if is_number(row.cells[grade])]):
            raise table.error(say("canvas.no-points"))
        maximum = read_maximum(table, grade, points[0].cells[grade])
        return GradebookLayout(table, grade, maximum, entries)


PLATFORM = Canvas()


def _match(member: str) -> re.Match[str] | None:
    return next((found for form in _FORMS if (found := form.fullmatch(member))), None)


def _numbered_by_hand(matches: Sequence[re.Match[str]]) -> bool:
    """Whether the numbers are dates or a course's number, which Canvas's ids are not."""
    has_several_names = len({found["name"] for found in matches}) > 1
    return bool(matches) and any(
        all(map(_YEAR_OR_DATE.fullmatch, numbers)) or (has_several_names and len(numbers) == 1)
        for numbers in ({found[field] for found in matches} for field in ("id", "upload"))
    )


def _undo_renaming(uploads: Sequence[DownloadedFile]) -> list[DownloadedFile]:
    """Canvas calls a resubmitted helpers.py helpers-1.py, which nothing can import."""
    has_importer = sum(".py" in each.file or ".ipynb" in each.file.lower() for each in uploads) > 1
    originals = []
    for upload in uploads:
        file = _UUID.sub("", upload.file)
        module = _COUNTER.sub("", file)
        # The counter may be the student's own, so it goes only where an import could need that.
        importable = has_importer and module.removesuffix(".py").isidentifier()
        originals.append(module if importable else file)
    claims = Counter(original.casefold() for original in originals)
    return [
        replace(upload, file=original) if claims[original.casefold()] == 1 else upload
        for upload, original in zip(uploads, originals)
    ]
