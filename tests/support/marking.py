"""A class whose written question carries points, and the people who mark it."""

import csv
import json

import pytest
from openpyxl import load_workbook

from convgrader.classroom.student_folder import read_result
from convgrader.cli.grade import GradeRun
from convgrader.errors import UsageError, in_full
from support.course import CORRECT, FIRST, copy_course, edit, write_files

HEADER = "student,item,points,comment\n"


def answering(text, code=CORRECT):
    return f"{code}\nWRITTEN_ANSWER = {text!r}\n"


def course_with_a_question(root, points=10):
    spec = copy_course(root) / "assignments" / FIRST / "assignment.yaml"
    edit(spec, "question_points: 0", f"question_points: {points}")
    return root


def refusal(action):
    with pytest.raises(UsageError) as caught:
        action()
    return in_full(caught.value)


def sheet_rows(path):
    header, *rows = load_workbook(path).worksheets[0].iter_rows(values_only=True)
    return [dict(zip(header, row)) for row in rows]


def fill_in(sheet, target, marks, added=(), item="question"):
    """`marks` maps a student to the points and comment for that item."""
    book = load_workbook(sheet)
    cells = book.worksheets[0]
    at = {cell.value: cell.column - 1 for cell in cells[1]}
    for row in cells.iter_rows(min_row=2):
        if row[at["item"]].value == item and row[0].value in marks:
            row[at["points"]].value, row[at["comment"]].value = marks[row[0].value]
    for row in added:
        cells.append({at[key] + 1: value for key, value in zip(HEADER.strip().split(","), row)})
    book.save(target)
    return target


class Desk:
    """A folder with `class/`, which is graded into `out/`."""

    def __init__(self, path, course, assignment_id=FIRST):
        self.path, self.course, self.out, self.id = path, course, path / "out", assignment_id

    def write(self, files):
        write_files(self.path, files)

    def grade(self, *marks, paths=("class",), book=None, due=(None, None), **flags):
        run = GradeRun(self.id, [self.path / each for each in paths], self.out, self.course)
        run.use_gradebook(book and self.path / book, None, flags.get("replace_grades", False))
        files = {key: self.path / flags[key] for key in ("groups", "extensions") if key in flags}
        run.use_groups(files.get("groups"))
        run.use_deadlines(*due, files.get("extensions"))
        run.use_time(flags.get("submitted_at"))
        run.use_marks([self.path / each for each in marks], flags.get("replace_marks", False))
        assert run.grade(jobs=1, unconfined=True, force=flags.get("force", False)) == 0
        return {row["student"]: float(row["score"]) for row in self.table() if row["score"]}

    def mark(self, lines, name="marks.csv", **options):
        self.write({name: HEADER + lines})
        return self.grade(name, **options)

    def table(self):
        with (self.out / "grades.csv").open(newline="") as file:
            return list(csv.DictReader(file))

    def result(self, student):
        result = read_result(self.out / student)
        assert json.loads((self.out / student / "result.json").read_text())["score"] == result.score
        return result

    def held(self):
        """The kinds of hold, for each student who has any."""
        folders = {row["student"]: row["folder"] for row in self.table() if row["held"]}
        return {s: [each.kind for each in self.result(f).held] for s, f in folders.items()}

    def upload(self, *marks, students, **options):
        """The grades in the file for a Canvas gradebook of these students that has none yet."""
        self.grade(*marks, book=self.export(dict.fromkeys(students, "")), **options)
        return {student: float(cell) for student, cell in self.uploaded().items() if cell}

    def page(self, student):
        return (self.out / student / "feedback.html").read_text()

    def files(self):
        return {path: path.read_bytes() for path in self.out.rglob("*") if path.is_file()}

    def export(self, grades, name="canvas.csv"):
        """A Canvas gradebook with these cells, out of 110."""
        rows = [f"N,{student},S,{grade}" for student, grade in grades.items()]
        head = f"Student,ID,Section,{self.id} (1)\nPoints Possible,,,110\n"
        self.write({name: head + "\n".join(rows) + "\n"})
        return name

    def uploaded(self, name="canvas.csv"):
        """The cells of that export, once the filled file is uploaded."""
        texts = [(folder / name).read_text() for folder in (self.path, self.out / "upload")]
        rows = [row for text in texts for row in csv.reader(text.splitlines()[1:])]
        return {row[1]: row[3] for row in rows if row[1]}
