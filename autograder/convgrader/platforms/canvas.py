"""Canvas: the names in its download, its gradebook export, and Re-Upload Submissions."""

import math
import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from convgrader.classroom.tables import Table, plain
from convgrader.holds import Hold
from convgrader.platforms.common.layouts import (
    GradebookLayout,
    assignment_column,
    columns_named,
    is_number,
    read_maximum,
)
from convgrader.platforms.common.lms import LOOKS_LIKE_WORK, DownloadedFile, Lms
from convgrader.reports.feedback_forms import feedback_file
from convgrader.result import Result
from convgrader.wording import listed, message, say

_TAIL = r"_(?:(?P<upload>[1-9]\d{2,17})_(?P<file>[^/]+)|(?P<entry>text|link)\.html)"
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<anon>anon_)(?P<id>[A-Za-z0-9]+)" + _TAIL)
_AFTER_NAME = re.compile(r"(?P<late>_LATE|_late)?(?P<anon>)_(?P<id>[1-9]\d*)" + _TAIL)
# In lower case. Canvas keeps more than `\w` matches, such as combining marks.
_NAME = re.compile(r"(?:[a-z0-9_-]|[^\x00-\x7f]){0,255}")
_UUID = re.compile(r"-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}(?=\.[^.]+$)")
_COUNTER = re.compile(r"(?:-\d+)+(?=\.py$)")
_YEAR_OR_DATE = re.compile(r"20\d\d(?:(?:0[1-9]|1[0-2])[0-3]\d)?")
_ADDRESS = re.compile(r"(?P<owner>(?P<anon>anon_)?[^_]+_\d+)_(?P<file>.+)")
_ASSIGNMENT = re.compile(r"(?P<title>.+?)\s*\(\d+\)")
_IDS = ("ID", "SIS User ID", "SIS Login ID")
_IDENTITY = ("Student", "LastName", "FirstName", *_IDS, "Integration ID", "Root Account", "Section")

Reading = re.Match[str]


class CanvasExport(GradebookLayout):
    gives_a_grade_to_the_group = True
    separators = ",;"


class Canvas(Lms):
    name, gradebook_name = "Canvas", "gradebook export"
    grades_form, feedback_form = "Grades > Import", "Re-Upload Submissions"
    gives_feedback_to_the_group = True
    id_headings, name_headings = _IDS, ("Student", "FirstName", "LastName")
    test_student = "Student, Test"
    rank = 2  # its names hold no word of its own, and conv_128_256_test.py has the same form

    def read_names(
        self, members: Sequence[str], place: str, known_ids: Container[str]
    ) -> list[DownloadedFile]:
        settled = list(
            _likeliest_readings([list(_readings(member)) for member in members], known_ids)
        )
        if _numbered_by_hand([found for found, _ in settled if found["upload"]]):
            return []
        by_student: dict[str, list[DownloadedFile]] = defaultdict(list)
        doubts = {
            student: Hold(
                "owner", message("hold.other-id", found.string, listed([found["id"], *rivals]))
            )
            for found, rivals in settled
            if rivals
            for student in [found["id"], *rivals]
        }
        for found, _ in settled:
            file = found["file"] or f"{found['entry']}.html"
            address = found["upload"] and f"{found['anon']}{found['id']}_{found['upload']}_{file}"
            upload = DownloadedFile(
                member=found.string,
                student=found["id"],
                file=file,
                name=_name(found),
                late=bool(found["late"]),
                address=address or "",
                serial=int(found["upload"] or 1),
                doubt=doubts.get(found["id"]),
            )
            by_student[found["id"]].append(upload)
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
        entries = self.entries(table)
        # Its label may be translated, but Points Possible is the one number above the students.
        top = takewhile(lambda row: not entries or row is not entries[0].record, table.records)
        labelled = [row for row in table.records if "points possible" in map(plain, row.cells)]
        if not (points := labelled or [row for row in top if is_number(row.cells[grade])]):
            raise table.error(say("canvas.no-points"))
        maximum = read_maximum(table, grade, points[0].cells[grade])
        # Canvas applies every cell that it is sent, so an old or blank one would undo a grade.
        uploaded = [*columns_named(table, *_IDENTITY), grade]
        return CanvasExport(table, grade, maximum, entries, uploaded)

    def feedback_file(self, result: Result, page: bytes) -> tuple[str, bytes] | None:
        """Return the name and content of the feedback in the zip, or None if there is no way."""
        # Canvas shows it under the name of the student's file, so it is of that file's kind.
        graded = result.file.partition("/")[0]
        addresses = list(filter(None, map(_ADDRESS.fullmatch, result.lms_files)))
        for address in sorted(
            addresses, key=lambda each: _feedback_preference(each["file"], graded)
        ):
            if content := feedback_file(result, address["file"], page):
                # Canvas takes the first two numbers for the ids, so no group's name precedes them.
                return address.string if address["anon"] else f"feedback_{address.string}", content
        return None


PLATFORM = Canvas()


def _readings(member: str) -> Iterator[Reading]:
    """Yield each way of reading a file's name as one that Canvas gave it."""
    # Both a group's name and a file's may hold numbers, as in lab_2027_1003_91003_1_hw.py.
    if anonymous := _ANONYMOUS.fullmatch(member):
        yield anonymous
    elif name := _NAME.match(member):
        ends = [gap.start() for gap in re.finditer("(?<!_late)_", name[0])]
        yield from filter(None, (_AFTER_NAME.fullmatch(member, end) for end in ends))


def _name(found: Reading) -> str:
    return found.string[: found.start()]


def _likeliest_readings(
    files: Sequence[list[Reading]], known_ids: Container[str]
) -> Iterator[tuple[Reading, list[str]]]:
    """Yield each file's likeliest reading, with the other ids that it could be from."""
    certain = [each[0] for each in files if len(each) == 1]
    uploads = [int(each["upload"]) for each in certain if each["upload"]]
    usual = statistics.median(uploads) if uploads else 0
    names = {each["id"]: _name(each) for each in certain}

    def signs(found: Reading) -> tuple[bool, bool]:
        """Return whether the student's id is known, and whether the upload's id is plausible."""
        # Canvas numbers files as they arrive, so those of one assignment have close ids.
        ratio = usual and int(found["upload"] or usual) / usual
        return found["id"] in known_ids, bool(ratio) and abs(math.log10(ratio)) < 1

    for readings in filter(None, files):
        # All of a student's files begin alike, and whatever follows is the student's own choice.
        vouched = [each for each in readings if names.get(each["id"]) == _name(each)]
        if vouched:
            readings = [vouched[0]]
        elif unclaimed := [each for each in readings if each["id"] not in names]:
            readings = unclaimed
        best = max(readings, key=lambda found: (signs(found), int(found["upload"] or 10**18)))
        others = [each for each in readings if each["id"] != best["id"]]
        # A reading is ruled out if all that speaks for it, and more, speaks for the best.
        rivals = [e for e in others if signs(e) == signs(best) or signs(e)[1] > signs(best)[1]]
        yield best, [each["id"] for each in rivals]


def _numbered_by_hand(matches: Sequence[Reading]) -> bool:
    """Return True if the numbers are dates or a course's number, which Canvas's ids are not."""
    has_several_names = len(set(map(_name, matches))) > 1
    return bool(matches) and any(
        all(map(_YEAR_OR_DATE.fullmatch, numbers)) or (has_several_names and len(numbers) == 1)
        for numbers in ({found[field] for found in matches} for field in ("id", "upload"))
    )


def _feedback_preference(file: str, graded: str) -> tuple[bool, bool]:
    """Return a sort key that puts the graded file first, even if renamed, and then other code."""
    is_graded = graded in (file, _UUID.sub("", file), _COUNTER.sub("", _UUID.sub("", file)))
    return not is_graded, not LOOKS_LIKE_WORK.search(file)


def _undo_renaming(uploads: Sequence[DownloadedFile]) -> list[DownloadedFile]:
    """Return the uploads under the names that the student gave them."""
    # Canvas calls a resubmitted helpers.py helpers-1.py, which nothing can import.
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
