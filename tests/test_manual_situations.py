"""The worked examples in the manual's common situations give the grades that they state."""

import json
import re
from pathlib import Path

import pytest
from openpyxl import load_workbook

from convgrader.files import zipped
from support.course import (
    CORRECT,
    FIRST,
    FLIPPED,
    ROOT,
    SHAPES,
    copy_course,
    edit,
    needs_landlock,
    notebook,
    released,
    sample,
    write_files,
)
from support.exchange import Student, course_with_an_exchange, gradebook
from support.lms import moodle_import, records
from support.manual import Reader, blocks_of
from support.school import Pupil, as_csv, canvas_download, moodle_download, moodle_worksheet

pytestmark = needs_landlock

HELD = None
RESULTS = f"grades/{FIRST}"
ONE, TWO, THREE = CLASS = [
    Pupil("Student", name, f"s{number}@example.org", 1000 + number)
    for number, name in enumerate(["One", "Two", "Three"], 1)
]
WORK = {ONE: CORRECT, TWO: FLIPPED}
NUMBERS = {each: each.canvas_id for each in CLASS}


class Instructor(Reader):
    """Someone who follows one page in a course."""

    def __init__(self, page, course, files=None):
        super().__init__(write_files(course, files or {}))
        self.page = page

    def do(self, heading, grades=None, found=None):
        """Follow a section. It must state the `grades`, and they must be among those `found`."""
        self.follow(self.page, heading)
        if grades:
            self.expect(heading, grades, found or self.grades)

    def expect(self, heading, grades, found):
        actual = found()
        assert {student: actual[student] for student in grades} == grades
        page = (ROOT / "docs" / self.page).read_text("utf-8")
        section = page.partition(f"# {heading}\n")[2].partition("\n#")[0]
        stated = set(re.findall(r"\d+(?:\.\d+)?", section))
        assert {f"{each:g}" for each in grades.values() if each is not HELD} <= stated

    def table(self, name, **options):
        return records((self.folder / name).read_bytes(), **options)

    def grades(self):
        rows = self.table(f"{RESULTS}/grades.csv")
        return {row["student"]: HELD if row["held"] else float(row["score"]) for row in rows}

    def totals(self):
        return {row["student"]: float(row["total"]) for row in self.table("grades/term.csv")}

    def uploaded(self, name, id_column, **options):
        """Return the grades in the column Homework 1 of a file to upload."""
        return {
            row[id_column].removeprefix("#"): float(cell)
            for row in self.table(f"{RESULTS}/upload/{name}", **options)
            for heading, cell in row.items()
            if heading.startswith("Homework 1")
        }

    def in_moodle(self):
        imported = moodle_import((self.folder / RESULTS / "upload/worksheet.csv").read_bytes())
        return {student: grade for student, (grade, _) in imported.items()}


def canvas_export(grade_of_two=""):
    rows = [["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]]
    rows[0] += ["Homework 1 (71)", "Homework 2 (72)"]
    rows.append(["    Points Possible", "", "", "", "", 10, 10])
    for each in CLASS:
        ids = [each.canvas_id, f"S{each.canvas_id}", each.email]
        rows.append([each.name, *ids, "A", grade_of_two if each is TWO else "", ""])
    return as_csv(rows)


def canvas_files():
    return {"submissions.zip": canvas_download(WORK), "export.csv": canvas_export()}


def moodle_files():
    times = {ONE: "2026-03-02 12:00", TWO: "2026-03-04 09:30"}
    return {
        "download.zip": moodle_download(NUMBERS, WORK),
        "worksheet.csv": moodle_worksheet(NUMBERS, times, maximum=10),
    }


def blackboard_files(uploads):
    """`uploads` has the student, the day in March, and the file's name and text."""
    header = ["Last Name", "First Name", "Username", "Homework 1 [Total Pts: 10 Score] |71"]
    rows = [header, *([each.last, each.first, str(each.canvas_id), ""] for each in CLASS)]
    download = {
        f"Homework 1_{student}_attempt_2026-03-0{day}-12-00-00_{name}": text.encode()
        for student, day, name, text in uploads
    }
    return {
        "gradebook.zip": zipped(download),
        "column.xls": "".join(f'"{line}"\n' for line in map('"\t"'.join, rows)).encode("utf-16"),
    }


def with_answer(text, code=CORRECT):
    return json.dumps(notebook(code)).replace("YOUR ANSWER HERE", text)


def set_points(course, setting, points):
    spec = course / "assignments" / FIRST / "assignment.yaml"
    edit(spec, f"{setting}: 0", f"{setting}: {points}")
    return course


@pytest.mark.parametrize("page", ["lms", "marking", "held", "term", "quiz", "copying", "nbgrader"])
def test_each_section_with_a_command_is_followed_here(page):
    tests = Path(__file__).read_text("utf-8")
    for block in blocks_of(ROOT / "docs" / f"{page}.md"):
        if block.language == "sh":
            assert f'"{block.heading}"' in tests


def test_canvas_and_a_grade_changed_there(course):
    files = canvas_files() | {"new-export.csv": canvas_export(grade_of_two="9")}
    you = Instructor("lms.md", course, files)
    you.do("Canvas", {"1001": 10, "1002": 8.6}, lambda: you.uploaded("export.csv", "ID"))
    assert "1003" not in you.uploaded("export.csv", "ID")
    assert (course / RESULTS / "upload/canvas-feedback.zip").is_file()
    you.do("You changed a grade in the LMS", {"1002": 86})
    assert you.uploaded("new-export.csv", "ID") == {"1001": 10}


@pytest.mark.slow
def test_moodle_with_late_work_an_extension_and_an_email(course):
    you = Instructor("lms.md", course, moodle_files() | {"email/1003.ipynb": notebook()})
    you.do("Moodle", {"1001": 10, "1002": 8.6}, you.in_moodle)
    assert (course / RESULTS / "upload/moodle-feedback.zip").is_file()
    you.do("A student hands in late", {"1002": 6.88}, you.in_moodle)
    you.do("A student has an extension", {"1002": 8.6}, you.in_moodle)
    you.do("A student sends a file by email", {"1003": 90})
    assert you.in_moodle() == {"1001": 10, "1002": 8.6, "1003": 9}
    assert "send their feedback.html yourself: 1003" in you.printed


@pytest.mark.slow
def test_blackboard_and_several_uploads(course):
    uploads = [(1001, 2, "hw.py", CORRECT), (1002, 2, "hw.py", FLIPPED)]
    you = Instructor("lms.md", course, blackboard_files(uploads))

    def uploaded():
        return you.uploaded("column.xls", "Username", encoding="utf-16", separator="\t")

    you.do("Blackboard", {"1001": 10, "1002": 8.6}, uploaded)
    uploads += [(1002, 3, "hw.py", CORRECT), (1002, 4, "answer.pdf", "%PDF-1.4")]
    write_files(course, blackboard_files(uploads))
    you.do("A student uploads several times", {"1002": 100})


def test_brightspace(course):
    download = {
        f"{each.canvas_id}-71 - {each.name} - Mar 2, 2026 1159 AM/hw.py": code.encode()
        for each, code in WORK.items()
    }
    column = "Homework 1 Points Grade <Numeric MaxPoints:10>"
    rows = [["Username", "Last Name", "First Name", column, "End-of-Line Indicator"]]
    rows += [[f"#{each.canvas_id}", each.last, each.first, "", "#"] for each in CLASS]
    files = {"download.zip": zipped(download), "export.csv": as_csv(rows)}
    you = Instructor("lms.md", course, files)
    you.do("Brightspace", {"1001": 10, "1002": 8.6}, lambda: you.uploaded("export.csv", "Username"))
    assert (course / RESULTS / "upload/brightspace-feedback.zip").is_file()


@pytest.mark.slow
def test_groups(course):
    you = Instructor("lms.md", course, canvas_files())
    you.do("A group hands in one file", {"1002": 86, "1003": 86})
    assert you.uploaded("export.csv", "ID") == {"1001": 10, "1002": 8.6, "1003": 8.6}
    you.do("One member did not take part", {"1002": 88, "1003": 58})


@pytest.mark.slow
def test_marking(course):
    files = {
        "submissions/1001.ipynb": with_answer("The convolutional network does worse."),
        "submissions/1002.ipynb": with_answer("Both networks do worse.", FLIPPED),
        "submissions/1003.ipynb": notebook(),
        "resubmitted/1001.ipynb": with_answer("Only the convolutional network needs locality."),
    }
    you = Instructor("marking.md", set_points(course, "question_points", 10), files)
    you.do("You mark the written answers", {"1001": 108, "1002": 92, "1003": 100})
    you.do("You want to change a score", {"1002": 96.2, "1003": 95})
    you.do("You want to take a mark back", {"1003": 100})
    you.do("Two markers disagree", {"1002": 97.2})
    you.do("A student hands in again after you marked", {"1001": 110})


@pytest.mark.slow
def test_one_mark_for_low_scores_that_are_alike(course):
    wrong = f"{CORRECT}\n\ndef convolve2d(x, k):\n    return corr2d(x * x, k[::-1] + 1)\n"
    files = {f"more-submissions/{student}.ipynb": notebook(wrong) for student in (1004, 1005)}
    you = Instructor("marking.md", set_points(course, "question_points", 10), files)
    you.do("The tests give almost nothing for a serious attempt")
    book = load_workbook(sheet := course / RESULTS / "marking.xlsx")
    header, *rows = book["Low scores"].iter_rows()
    rows = [{heading.value: cell for heading, cell in zip(header, row)} for row in rows]
    shown = [[row[key].value for key in ("student", "item", "alike")] for row in rows]
    assert shown == [[student, "convolve2d", 1] for student in ("*", "1004", "1005")]
    rows[0]["points"].value, rows[2]["points"].value = 8, 12
    book.save(sheet)
    you.do("Giving the sheet back", {"1004": 88, "1005": 92})


@pytest.mark.slow
def test_held_grades(course):
    files = {
        "submissions/1001.ipynb": notebook(),
        "submissions/1003.rar": b"Rar!\x1a\x07\x00",
        "unpacked/1003.ipynb": notebook(),
        "two-versions/1004/homework.ipynb": notebook(FLIPPED),
        "two-versions/1004/old/homework.ipynb": notebook(sample("flawed/square-and-integer")),
        "email/1001.ipynb": released().read_bytes(),
    }
    you = Instructor("held.md", course, files)
    you.do("A file cannot be read", {"1003": 100})
    you.do("A student hands in two versions", {"1004": 86})
    you.do("A student replaces good work with the wrong file", {"1001": 100})


@pytest.mark.slow
def test_a_time_for_late_work_on_canvas(course):
    you = Instructor("held.md", course, {"submissions.zip": canvas_download(WORK, late=[TWO])})
    you.do("Canvas says that the work is late", {"1002": 68.8})


def test_the_page_on_held_grades_quotes_every_reason():
    flags = "mark-changed mark-rescaled mark-overtaken other-answers newer-python newer-name"
    flags += " newer-library system-error unearned unnamed"
    keys = "|".join([r"hold\.[\w-]+", "fault", *(rf"flag\.{each}" for each in flags.split())])
    messages = (ROOT / "autograder/convgrader/wording/staff.txt").read_text("utf-8")
    reasons = re.findall(rf"^(?:{keys})(?:\(.*?\))? = (.+)", messages, re.M)
    page = (ROOT / "docs/held.md").read_text("utf-8")
    assert len(reasons) > 30
    for reason in reasons:
        first_sentence = reason.partition(". ")[0]
        longest_words = max(re.split(r"\{.*?\}", first_sentence), key=len)
        assert longest_words.strip(" .(") in page


@pytest.mark.slow
def test_a_whole_term(tmp_path):
    second = sample("vectorised", SHAPES)
    files = {
        "export.csv": canvas_export(),
        "week-1/submissions.zip": canvas_download(WORK | {THREE: CORRECT}),
        "week-3/submissions.zip": canvas_download({ONE: second, TWO: second}),
        "email/1002.ipynb": notebook(),
    }
    you = Instructor("term.md", copy_course(tmp_path / "course", (FIRST, SHAPES)), files)
    you.do("You set up the term")
    you.do("You make a list of the class")
    you.do("You want everyone's total so far", {"1001": 100, "1002": 96.5, "1003": 25}, you.totals)
    assert f"Handed in nothing for {SHAPES}" in (you.folder / "grades/term.html").read_text("utf-8")
    edit(you.folder / "assignments/course.yaml", "weight: 3\n", "weight: 3\n    excused: [1003]\n")
    you.do("A student is excused", {"1003": 100}, you.totals)
    you.do("A student hands in again, but late", {"1002": 80})
    you.do("You want the best attempt to count", {"1002": 86})
    you.do("A student has extra time for every assignment", {"1002": 100})


@pytest.mark.slow
def test_the_quiz(course):
    files = {
        "submissions/1001.ipynb": notebook(),
        "submissions/1002.ipynb": notebook(FLIPPED),
        "submissions/1003.ipynb": notebook(sample("loops")),
        "late/1004.ipynb": notebook(),
    }
    you = Instructor("quiz.md", set_points(course, "quiz_points", 6), files)
    you.do("1. Print it")
    you.do("2. Mark it", {"1001": 102, "1002": 91, "1003": 100})
    report = (course / RESULTS / "index.html").read_text("utf-8")
    gaps = report.partition("High marks for code, low marks on the quiz</h2>")[2].partition("<h2")
    assert set(re.findall(r"\b100[1-3]\b", gaps[0])) == {"1001", "1003"}
    you.do("A student missed the quiz", {"1003": 105})
    assert (course / RESULTS / "quiz/resit-1/sheets.html").is_file()
    you.do("Work arrives after you have printed")
    assert not (course / RESULTS / "quiz/earlier-1").exists()


@pytest.mark.slow
def test_similar_work(course):
    corpus = (ROOT / "benchmarks/planted_copies" / f"{FIRST}.txt").read_text("utf-8")
    _, *pieces = re.split(r"(?m)^# === (\S+)\n", corpus)
    work = dict(zip(pieces[::2], pieces[1::2]))
    files = {f"submissions/{1000 + number}.py": work[f"{number:02}"] for number in range(1, 21)}
    files |= {f"last-year/{900 + number}.py": work[f"{20 + number}"] for number in range(1, 11)}
    files |= {
        "submissions/1021.py": work["03-renamed"],
        "submissions/1022.py": work["27-renamed"],
        "late/1023.py": (ROOT / "solutions" / FIRST / "reference.py").read_text("utf-8"),
    }
    you = Instructor("copying.md", course, files)
    you.do("Two students hand in nearly the same code", {"1003": 100, "1021": 100})
    assert [row["everyone"] for row in you.table(f"{RESULTS}/similar.csv")] == ["1003; 1021"]
    you.do("You decide to deduct points", {"1003": 100, "1021": 50})
    you.do("A student may have a friend's answers from last year", {"1022": 100})
    you.do("A student has the course's own solution", {"1023": 100})


@pytest.mark.slow
def test_nbgrader(tmp_path):
    course = course_with_an_exchange(tmp_path)
    you = Instructor("nbgrader.md", course)

    def hand_in(student, time, work):
        """Submit the work, and replace the exchange's time stamp with the page's time."""
        inbound = tmp_path / "exchange/convolution/inbound"
        before = set(inbound.iterdir())
        student.hand_in({f"{FIRST}.ipynb": work})
        [folder] = set(inbound.iterdir()) - before
        stamp = f"{time}:00.000000 UTC"
        (folder / "timestamp.txt").write_text(stamp)
        name, assignment, _, random = folder.name.split("+", 3)
        folder.rename(inbound / "+".join([name, assignment, stamp, random]))

    def mark(student, points):
        """As formgrader does."""
        with gradebook(course) as book:
            grade = book.find_grade("written-question", FIRST, FIRST, student)
            grade.manual_score, grade.needs_manual_grade = points, False
            book.db.commit()

    def exported():
        rows = you.table("grades.csv")
        return {row["student_id"]: float(row["score"]) if row["score"] else HELD for row in rows}

    you.do("Hand it out")
    first, second = Student(tmp_path, "s1"), Student(tmp_path, "s2")
    hand_in(first, "2026-03-02 12:00", with_answer("The convolutional network does worse."))
    hand_in(second, "2026-03-02 20:00", with_answer("Both networks do worse.", FLIPPED))
    you.do("Collect and grade")
    mark("s1", 4)
    mark("s2", 3)
    you.do("Mark and return", {"s1": 104, "s2": 89}, exported)
    you.do("You want the class report, or the marking sheet", {"s1": 104, "s2": 89})
    you.do("A student submits late", {"s1": 104, "s2": 80.1}, exported)
    you.do("A student has an extension", {"s2": 89}, exported)
    hand_in(second, "2026-03-03 12:00", with_answer("Only one of them needs locality."))
    you.do("A score is empty in the export", {"s1": 104, "s2": HELD}, exported)
    mark("s2", 5)
    you.run("nbgrader export")
    you.expect("A score is empty in the export", {"s2": 105}, exported)
