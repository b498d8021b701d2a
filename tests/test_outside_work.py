"""Copies of the course's solutions and of other classes' work, and rings of copies."""

import csv
import re

import pytest

from convgrader.cli.grade import GradeRun
from convgrader.course.scaffold import add_assignment, copy_shipped_course
from convgrader.files import zipped
from convgrader.grading.grader import SubmissionGrader
from support.course import BACKPROP, CHANNELS, FIRST, IDS, ROOT, assignment, convgrader, notebook
from support.marking import Desk, answering, refusal


def independent(assignment_id=FIRST):
    """Model-written submissions, none of which was copied."""
    text = (ROOT / "benchmarks" / "planted_copies" / f"{assignment_id}.txt").read_text()
    _, *pieces = re.split(r"(?m)^# === (\S+)\n", text)
    return [code for name, code in zip(pieces[::2], pieces[1::2]) if "-" not in name]


def disguised(code):
    untyped = re.sub(r"(: | -> )(Array|int|Pair|str|float)\b", "", code)
    return re.sub(r'(?<![".])\b(x|k|w|y|windows)\b(?!")', r"my_\1", untyped)


def listed(desk):
    with (desk.out / "similar.csv").open(newline="") as file:
        return [row["everyone"].split("; ") for row in csv.DictReader(file)]


def grade(desk, *compared, paths=("class",)):
    run = GradeRun(desk.id, [desk.path / each for each in paths], desk.out, desk.course)
    run.compare_with([desk.path / each for each in compared])
    assert run.grade(jobs=1, unconfined=True) == 0


@pytest.mark.parametrize("assignment_id", IDS)
def test_our_own_solutions_are_known_however_many_hand_them_in(tmp_path, assignment_id, capsys):
    desk, name = Desk(tmp_path, ROOT, assignment_id), f"solutions/{assignment_id}/reference.py"
    reference = (ROOT / name).read_text()
    desk.write({f"class/{n}.py": reference for n in range(6)})
    desk.write({"class/6.ipynb": notebook(reference, assignment_id)})
    assert set(desk.grade().values()) == {100} and not desk.held()
    assert listed(desk) == [["0", name, *"123456"]]
    assert f"0, 1, 2, 3, 4, 5, 6: unusually like {name}" in capsys.readouterr().out
    report = (desk.out / "index.html").read_text()
    assert "A group of 7 students" in report and "too common" not in report
    assert "reference" not in desk.page("0").replace("reference.py", "")


def test_a_disguised_solution_and_the_model_answer_are_known(tmp_path):
    desk, hidden = Desk(tmp_path, ROOT), assignment().hidden
    answer = hidden.joinpath("question.md").read_text().split("\n\n")[1]
    desk.write({"class/a.py": disguised((hidden / "reference.py").read_text())})
    desk.write({"class/b.py": answering(answer, independent()[0].partition("WRITTEN_ANSWER")[0])})
    desk.grade()
    names = [f"solutions/{FIRST}/{each}" for each in ("reference.py", "question.md")]
    assert listed(desk) == [["a", names[0]], ["b", names[1]]]
    assert re.search(r"<mark>[^<]*my_windows", (desk.out / "index.html").read_text())


def test_a_short_solution_is_listed_only_if_it_is_our_very_file(tmp_path, course):
    add_assignment(assignment(FIRST, course).course, "own")
    desk, ours = Desk(tmp_path, course, "own"), course / "solutions" / "own" / "reference.py"
    desk.write({"class/a.py": ours.read_text(), "class/b.py": ours.read_text().partition("\n")[2]})
    desk.grade()
    assert listed(desk) == [["a", "solutions/own/reference.py"]]


@pytest.mark.slow
@pytest.mark.parametrize(
    "assignment_id",
    [FIRST, *(pytest.param(each, marks=pytest.mark.slow) for each in (CHANNELS, BACKPROP))],
)
def test_honest_work_is_like_no_solution(tmp_path, assignment_id):
    desk = Desk(tmp_path, ROOT, assignment_id)
    desk.write({f"class/{n}.py": code for n, code in enumerate(independent(assignment_id))})
    desk.grade()
    assert "solutions/" not in str(listed(desk))


@pytest.mark.slow
def test_last_years_work_is_compared_and_remembered_and_never_graded(tmp_path, monkeypatch, capsys):
    desk, works = Desk(tmp_path, ROOT), independent()
    desk.write({f"class/{n}.py": code for n, code in enumerate(works[:8])})
    desk.write({f"2026/{n}.py": code for n, code in enumerate(works[20:30])})
    desk.write(
        {"2026/twin.py": works[20], "2026/x.pdf": "%PDF", "class/8.py": disguised(works[24])}
    )
    graded, stock = [], SubmissionGrader.grade
    monkeypatch.setattr(SubmissionGrader, "grade", lambda *both: graded.append(1) or stock(*both))
    grade(desk, "2026")
    assert listed(desk) == [["8", "2026/4"]] and len(graded) == len(desk.table()) == 9
    assert "11 submissions from 2026" in capsys.readouterr().out
    (tmp_path / "2026").rename(tmp_path / "gone")
    desk.mark("1,adjustment,1,", paths=[])
    assert listed(desk) == [["8", "2026/4"]]
    assert "From outside the class" in (desk.out / "index.html").read_text()
    this_year, desk.out = desk.out, tmp_path / "old-results"
    grade(desk, paths=["gone"])
    desk.out = this_year
    grade(desk, "old-results", "gone/4.py", paths=[])
    assert listed(desk) == [["8", "old-results/4", "gone/4"]]
    assert "with itself" in refusal(lambda: grade(desk, "class", paths=[]))
    convgrader("grade", FIRST, "--out", desk.out, "--compare-with", "none")
    assert listed(desk) == []


def test_a_path_that_is_no_other_class_is_refused_before_anything_is_written(tmp_path):
    desk = Desk(tmp_path, ROOT)
    desk.write({"class/a.py": independent()[0], "other/a.py": "def area(r): ..."})
    causes = {
        ".": "with itself",
        "class/a.py": "with itself",
        "no": "no such",
        "other": "no answer",
    }
    desk.write({"all.zip": zipped({f"{n}.py": independent()[n].encode() for n in range(3)})})
    causes["all.zip"] = "Unpack it"
    for path, cause in causes.items():
        assert cause in refusal(lambda path=path: grade(desk, path))
    assert not desk.out.exists()


@pytest.mark.slow
def test_a_ring_is_one_group_also_where_some_renamed_their_copy(tmp_path):
    desk, works = Desk(tmp_path, ROOT), independent()
    desk.write({f"class/{n}.py": code for n, code in enumerate(works[:24])})
    desk.write({f"class/ring{n}.py": works[24] for n in range(4)})
    desk.write({"class/ring4.py": disguised(works[24])})
    desk.grade()
    assert [sorted(each) for each in listed(desk)] == [[f"ring{n}" for n in range(5)]]
    assert "A group of 5 students" in (desk.out / "index.html").read_text()


def test_courses_in_folders_of_one_name_get_different_ids(tmp_path):
    ids = {copy_shipped_course(tmp_path / each / "My course").id for each in "ab"}
    assert len(ids) == 2 and all(each.startswith("My-course-") for each in ids)
