"""A course in Portuguese or Chinese: what students read, and what stays the same."""

import ast
import io
import json
import re
import shutil
import sys
import tokenize
import zipfile

import nbformat
import openpyxl
import pytest
from nbclient import NotebookClient

from convgrader.course.assignment import Assignment
from convgrader.course.languages import language_of
from convgrader.course.layout import Course
from convgrader.course.scaffold import add_assignment
from convgrader.course.script import script_skeleton
from convgrader.course.worksheet import worksheet
from convgrader.explained import Grid
from convgrader.feedback import text
from convgrader.feedback.blocks import Grids, Paragraph
from convgrader.platforms.gradescope import results_json
from convgrader.release.notebook import filled_notebook
from convgrader.reports.feedback_forms import feedback_file, feedback_paragraphs
from convgrader.reports.student_report import feedback_page
from convgrader.wording import message, say, speaking
from convgrader.wording.width import width_of
from support.browser import chromium, visit
from support.course import (
    CORRECT,
    FIRST,
    FLIPPED,
    IDS,
    ROOT,
    assignment,
    convgrader,
    copy_course,
    edit,
    exercise,
    run,
    sample,
    write_files,
)
from support.kernel import WITHOUT_US, install_bare_kernel
from support.languages import LANGUAGES, english_in, in_language, without_code
from support.marking import Desk
from support.quiz import make_quiz


@pytest.fixture(scope="module", params=LANGUAGES)
def taught(request, tmp_path_factory):
    """A course of the first assignment with points for the question and the quiz, released."""
    course = in_language(copy_course(tmp_path_factory.mktemp("taught") / "c"), request.param)
    for setting in ("question_points", "quiz_points"):
        edit(course / "assignments" / FIRST / "assignment.yaml", f"{setting}: 0", f"{setting}: 10")
    convgrader("release", cwd=course)
    return course


def words_in_code(source):
    """Its comments and strings."""
    tokens = tokenize.generate_tokens(io.StringIO(source).readline)
    comments = [each.string for each in tokens if each.type == tokenize.COMMENT]
    constants = [each.value for each in ast.walk(ast.parse(source)) if hasattr(each, "kind")]
    return "\n".join([*comments, *(each for each in constants if isinstance(each, str))])


def shape_of(source):
    """The code without its strings."""
    tree = ast.parse(source)
    return [type(each) for each in ast.walk(tree) if not isinstance(each, ast.expr)]


@pytest.mark.parametrize("arrays", ["numpy", "torch"])
@pytest.mark.parametrize("code", LANGUAGES)
@pytest.mark.parametrize("assignment_id", IDS)
def test_no_english_is_left_in_a_handout(assignment_id, code, arrays):
    loaded = Assignment(Course(ROOT), assignment_id, arrays)
    english = list(worksheet(loaded))
    with speaking(language_of(ROOT, code)):
        cells, script = list(worksheet(loaded)), script_skeleton(loaded)
    texts = [words_in_code(each.source) if each.is_code else each.source for each in cells]
    assert english_in("\n".join(texts)) == [] and ast.parse(script)
    if arrays == "torch":
        assert not re.search("(?i)数组|array", "".join(texts))
    for theirs, ours in zip(cells, english, strict=True):
        assert not ours.is_code or shape_of(theirs.source) == shape_of(ours.source)


@pytest.mark.xdist_group("taught")
def test_the_self_check_and_practice_speak_it_with_numpy_alone(taught, tmp_path):
    folder = shutil.copytree(taught / "release" / FIRST, tmp_path / "desk")
    head = (folder / f"{FIRST}.py").read_text().split("\n    check(")[0]
    calls = "    check(corr2d)\n    check(edge_kernel)\n    practice('corr2d', 1, explain=True)"
    answers = FLIPPED + "\ndef edge_kernel(direction): return np.array([[1.0, 2.0]])\n"
    write_files(folder, {"a.py": head.replace("\nif __name", f"\n{answers}\nif __name") + calls})
    printed = run(sys.executable, "-S", "a.py", cwd=folder, env=WITHOUT_US).stdout
    assert re.search(r"corr2d\W+15.8 / 25", printed)
    assert english_in(re.sub(r"(?m)^ *[|>*] +\d+ .*", "", printed)) == []


@pytest.mark.xdist_group("taught")
def test_the_release_has_the_guide_and_no_model_answer(taught):
    assert english_in((taught / "release" / "students-guide.md").read_text()) == []
    guide = (taught / "solutions" / FIRST / "question.md").read_text()
    with zipfile.ZipFile(taught / "release" / FIRST / "selfcheck.pyz") as archive:
        catalogue = archive.read("selfcheck/wording/language.mo").decode(errors="replace")
    assert "The kernel is flipped" in catalogue and guide.split("\n")[2][:40] not in catalogue


@pytest.mark.slow
@pytest.mark.xdist_group("taught")
def test_a_class_gets_feedback_and_a_quiz_in_it_and_staff_get_english(taught, tmp_path):
    released, code = taught / "release" / FIRST / f"{FIRST}.ipynb", Course(taught).language.code
    answered = filled_notebook(released, FLIPPED)
    place = [each["metadata"].get("nbgrader", {}).get("grade_id") for each in answered["cells"]]
    answered["cells"][place.index("written-question")]["source"] = "稠密层不变。A densa não muda."
    files = {
        "ana.ipynb": answered,
        "bo.ipynb": filled_notebook(released, CORRECT),
        "cai.py": released.with_suffix(".py").read_text() + CORRECT,
        "dan.ipynb": "{",
    }
    late = ["--due", "2027-03-01 17:00", "--submitted-at", "2027-03-02", "--late-penalty", "10%"]
    out = ["--out", tmp_path / "out"]
    done = convgrader("grade", FIRST, write_files(tmp_path / "in", files), *late, *out, cwd=taught)
    convgrader("quiz", FIRST, *out, cwd=taught)
    results = {
        e: json.loads((tmp_path / "out" / e / "result.json").read_text())
        for e in ("ana", "bo", "cai")
    }
    assert [each["written_answer"] for each in results.values()] == [
        "稠密层不变。A densa não muda.",
        "",
        "",
    ]
    assert [each["other_prose"] for each in results.values()] == [""] * 3
    for path in [*(tmp_path / "out").glob("*/feedback.html"), tmp_path / "out/quiz/sheets.html"]:
        page = path.read_text()
        assert f'<html lang="{code}">' in page and english_in(without_code(page)) == []
    date = {"pt-BR": "01/03/2027 17:00", "zh-CN": "2027年3月1日 17:00"}[code]
    assert date in (tmp_path / "out" / "ana" / "feedback.html").read_text()
    for name in ("index.html", "ana/result.json"):
        assert "The kernel is flipped" in (tmp_path / "out" / name).read_text()
    assert done.stdout.isascii() or "Next" in done.stdout
    guide = openpyxl.load_workbook(tmp_path / "out" / "marking.xlsx").worksheets[-1]
    said = "\n".join(str(row[0]) for row in guide.values)
    assert "The dense network" not in said and ("localidade" in said or "局部性" in said)


@pytest.mark.slow
def test_another_language_is_had_without_running_any_code(course, tmp_path):
    convgrader("grade", FIRST, write_files(tmp_path / "in", {"ana.py": FLIPPED}), cwd=course)
    folder = course / "grades" / FIRST / "ana"

    def page_after(*options):
        printed = convgrader("grade", FIRST, *options, cwd=course).stdout
        assert "1 unchanged" in printed and not list(folder.glob("*edited*"))
        return (folder / "feedback.html").read_text()

    assert "Corrija isto primeiro" in page_after("--language", "pt-BR")
    assert "Corrija isto primeiro" in page_after()
    in_language(course, "zh-CN")
    assert "先改这里" in page_after()
    assert "Fix this first" in page_after("--language", "en")
    assert sorted(each.name for each in folder.iterdir()) == [
        "feedback.html",
        "result.json",
        "work.html",
    ]


@pytest.mark.parametrize("code", LANGUAGES)
def test_what_goes_to_an_lms_is_in_it(grade, code):
    result = grade(FLIPPED, as_data=True).in_language(language_of(ROOT, code))
    assert english_in(" ".join(feedback_paragraphs(result))) == []
    sent = json.loads(results_json(result))
    outputs = "\n".join(each["output"] for each in [sent, *sent["tests"]])
    assert english_in(re.sub(r"(?m)^ *[|>*] +\d+ .*", "", outputs)) == []
    notebook = json.loads(feedback_file(result, "hw.ipynb", feedback_page(result).encode()))
    assert english_in(notebook["cells"][0]["outputs"][0]["data"]["text/html"]) == []


def test_text_lines_up_beside_wide_characters():
    grids = [Grid(message("grid.expected"), (("1", "2"),) * 2), Grid("x", (("3",), ("4",)))]
    with speaking(language_of(ROOT, "zh-CN")):
        label, *rows = text.render([Grids(grids)]).split("\n")
        wrapped = text.render([Paragraph(say("rule.limits", 10, 256))], 40).split("\n")
    assert [width_of(each[: each.rindex(mark)]) for each, mark in zip([label, *rows], "x34")] == [
        width_of(label) - 1,
        *[width_of(label)] * 2,
    ]
    assert len(wrapped) > 3 and all(width_of(e) <= 40 and e[2] not in "，。" for e in wrapped)


@pytest.mark.parametrize(
    "line, typed, meant",
    [
        ("return np.dot（x, k)", "（", "("),
        ("return np.dot(x, k）", "）", ")"),
        ("return np.dot(x，k)", "，", ","),
        ("return x【0】", "【", "["),
        ("return x[0：2]", "：", ":"),
        ("return x。sum()", "。", "."),
        ("return “x”", "“", '"'),
    ],
)
def test_a_full_width_character_is_named_with_the_one_to_type(grade, line, typed, meant):
    result = grade(f'def corr1d(x, k):\n    """计算（相关）。"""\n    {line}  # 注释，\n')
    [note] = exercise(result, "corr1d").notes
    assert f"full-width character `{typed}`" in note and f"type `{meant}` instead" in note


def test_a_full_width_space_is_named(grade):
    result = grade("def corr1d(x, k):\n\u3000\u3000return x")
    assert "full-width space" in " ".join([*exercise(result, "corr1d").notes, *result.notes])


@pytest.mark.slow
def test_an_own_assignment_may_be_in_one_language_with_accented_keys(course, tmp_path):
    add_assignment(assignment(FIRST, in_language(course, "pt-BR")).course, "somas")
    spec, hidden = course / "assignments" / "somas" / "assignment.yaml", course / "solutions"
    edit(spec, "extremes:", "extremos-média:")
    edit(spec, "Windows of one entry, and of the whole signal", "Trechos mínimos e máximos")
    edit(hidden / "somas" / "cases.py", '"extremes"', '"extremos-média"')
    for path in (hidden / "somas" / "mistakes.py", hidden / "mistakes.yaml"):
        edit(path, "last-window-missing", "último-trecho")
    assert "no current translation" not in convgrader("release", "somas", cwd=course).stdout
    wrong = "def moving_sum(x, w):\n    return [x[i : i + w].sum() for i in range(len(x) - w)]"
    convgrader("grade", "somas", write_files(tmp_path / "in", {"ana.py": wrong}), cwd=course)
    folder = course / "grades" / "somas" / "ana"
    assert json.loads((folder / "result.json").read_text())["exercises"][0]["mistakes"] == [
        "último-trecho"
    ]
    assert "Trechos mínimos e máximos" in (folder / "feedback.html").read_text()


@pytest.mark.slow
@pytest.mark.parametrize("code", LANGUAGES)
def test_all_notebooks_run_and_show_no_english(code, tmp_path, monkeypatch):
    course = in_language(copy_course(tmp_path / "course", IDS), code)
    convgrader("release", cwd=course)
    kernel = install_bare_kernel(tmp_path, monkeypatch)
    for name in IDS:
        released = course / "release" / name / f"{name}.ipynb"
        book = filled_notebook(released, (course / "solutions" / name / "reference.py").read_text())
        book["cells"] = [
            e for e in book["cells"] if not re.match(r"check\(\w", "".join(e["source"]))
        ]
        client = NotebookClient(nbformat.reads(json.dumps(book), 4), kernel_name=kernel)
        outputs = [
            e for c in client.execute(cwd=released.parent).cells for e in c.get("outputs", [])
        ]
        shown = "\n".join(each.data.get("text/html", each.data["text/plain"]) for each in outputs)
        assert "100 / 100" in shown and english_in(shown) == [], name


@pytest.mark.slow
@pytest.mark.parametrize("assignment_id", IDS)
def test_a_quiz_takes_one_side_of_paper_with_the_longest_code(assignment_id, tmp_path):
    desk = Desk(tmp_path, copy_course(tmp_path / "course", [assignment_id]), assignment_id)
    desk.write({"class/a.py": sample("loops", assignment_id)})
    desk.write({"class/blank.py": script_skeleton(assignment(assignment_id))})
    settings = desk.course / "assignments" / "course.yaml"
    without_a_language = settings.read_text()
    for code in LANGUAGES:
        settings.write_text(f"{without_a_language}\nlanguage: {code}\n")
        desk.grade()
        make_quiz(desk)
        sheets = desk.out / "quiz" / "sheets.html"
        assert english_in(without_code(sheets.read_text())) == []
        with chromium() as browser, visit(browser, sheets.as_uri()) as page:
            page.evaluate("""document.querySelectorAll("ol").forEach(code => {
                code.className = "long"; code.innerHTML = `<li>${"x".repeat(92)}`.repeat(30)})""")
            for paper in ("A4", "Letter"):
                assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 2, code
