"""`practice`, as a student uses it: from the release alone."""

import json
import re
import shutil
import sys
import zipfile

import numpy as np
import pytest

from convgrader.by_hand.typed import NotAnAnswer, read_answer
from convgrader.release.notebook import code_cell
from support.course import (
    BACKPROP,
    CORRECT,
    FIRST,
    IDS,
    LAYERS,
    SHAPES,
    assignment,
    insert_after,
    notebook,
    released,
    run,
)
from support.exchange import jupyter_page
from support.kernel import WITHOUT_US

# Each runs in a Python that has NumPy and the self-check, and no convgrader.
SESSION = """
import contextlib, io, json, sys
sys.path.insert(0, "selfcheck.pyz")
from selfcheck import practice
shown = []
for call in json.load(sys.stdin):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        eval(call)
    shown.append(printed.getvalue())
json.dump(shown, sys.stdout)
"""


def practise(*calls, on=FIRST):
    options = {"cwd": released(on).parent, "env": WITHOUT_US, "input": json.dumps(calls)}
    return json.loads(run(sys.executable, "-S", "-c", SESSION, **options).stdout)


def flat(text):
    return " ".join(text.split())


def problems_of(assignment_id):
    with zipfile.ZipFile(released(assignment_id).with_name("selfcheck.pyz")) as archive:
        return json.loads(archive.read("selfcheck/data/-practice.json"))


def grids_in(shown):
    """The image and the kernel of a `corr2d` problem, read off what it printed."""
    lines = [line for line in shown.split("\n") if re.fullmatch(r"[\s\d-]+", line)]
    rows = [list(map(int, line.split())) for line in lines]
    return np.array([row[:4] for row in rows]), np.array([row[4:] for row in rows[:2]])


def slid(x, k):
    return [[int((x[i : i + 2, j : j + 2] * k).sum()) for j in range(3)] for i in range(2)]


def test_an_answer_worked_out_from_what_is_shown_is_right_and_a_flipped_kernel_is_named():
    [shown] = practise('practice("corr2d", problem=3)')
    x, k = grids_in(shown)
    right, flipped = slid(x, k), slid(x, k[::-1, ::-1])
    one_slip = [right[0], [right[1][0] + 1, right[1][1], None]]
    answers = right, flipped, one_slip, [right[0][:2]], right[0] + right[1]
    good, named, slip, small, one_row = map(
        flat, practise(*(f'practice("corr2d", {each}, problem=3)' for each in answers))
    )
    assert "That is right." in good and "mistake" not in good
    assert "You flipped the kernel." in named and "That is right." not in named
    assert "4 of the 6 numbers are right. The wrong one is marked. One is still missing." in slip
    assert f"!{one_slip[1][0]}!" in slip and slip.count("!") == 2 and "mistake" not in slip
    assert "You left out a position" in small
    assert "Put each row in brackets of its own" in one_row and "brackets" not in small
    [bare] = practise(f'practice("corr2d", {right[0]}, {right[1]}, problem=3)')
    assert "That is right." in bare


def test_the_worked_sum_is_of_the_wrong_entry_and_comes_only_on_request():
    [shown] = practise('practice("corr2d")')
    answer = slid(*grids_in(shown))
    right, answer[1][2] = answer[1][2], 99
    checked, explained, chosen = practise(
        f'practice("corr2d", {answer})',
        f'practice("corr2d", {answer}, explain=True)',
        'practice("corr2d", explain=(0, 1))',
    )
    assert "*k[" not in shown + checked
    assert "row 1, column 2" in explained and "x[2, 3]*k[1, 1]" in explained
    assert f"= {right}\n" in explained and "x[0, 1]*k[0, 0]" in chosen


@pytest.mark.slow
@pytest.mark.parametrize("assignment_id", IDS)
def test_every_problem_takes_its_answer_names_its_mistakes_and_works_out(assignment_id):
    every = problems_of(assignment_id)
    assert list(every) == assignment(assignment_id).practised and len(every) >= 3
    wanted = {}
    for name, problems in every.items():
        assert len(problems) >= 10
        for number, problem in enumerate(problems, 1):
            call = f'practice("{name}", %s, problem={number})'
            wanted[call % problem["answer"]] = "That is right."
            common = [each for each in problem["wrong"] if each[3]]
            assert common and all(each[1].startswith("You ") for each in problem["wrong"])
            wanted |= {call % each[2]: each[1] for each in common}
            written = np.squeeze(problem["answer"])
            assert len(problem["working"]) == written.size
            for at, (steps, *_) in problem["working"]:
                assert eval(steps[-1]) == written[tuple(at)]
            wanted[call % "explain=True"] = "is worked out."
    for (call, sentence), shown in zip(wanted.items(), practise(*wanted, on=assignment_id)):
        assert sentence in flat(shown), call


@pytest.mark.slow
def test_sizes_gradients_and_pooling_are_explained_in_their_own_terms():
    [size] = practise('practice("output_size", explain=True)', on=SHAPES)
    [gradient] = practise('practice("corr2d_backward", 1000, explain=True)', on=BACKPROP)
    [pooled] = practise('practice("maxpool_backward", explain=True)', on=LAYERS)
    assert re.search(r"\(\d+ - \d \+ \d\) // \d \+ 1", size) and "n - k" not in size
    assert "`dk[0, 1]`" in gradient and "dy[1, 2]*x[1, 3]" in gradient
    assert "is its largest pixel" in flat(pooled)


def test_a_wrong_call_gets_a_sentence_and_no_error():
    shown = practise(
        "practice()",
        'practice("edge_kernel")',
        'practice("corr2d", problem=0)',
        'practice("corr2d", problem="2")',
        'practice("corr2d", explain=(5, 5))',
        'practice("corr2d", [[1, 2], [3]])',
        'practice("corr2d", "no idea")',
        'practice("corr2d", list(range(500)))',
    )
    sentences = ["'corr1d', 'corr2d'"] * 2 + ["from 1 to 12"] * 2
    sentences += ["no such entry", "not all equally long", "could not be read", "more than 100"]
    assert [sentence in flat(each) for sentence, each in zip(sentences, shown)] == [True] * 8


@pytest.mark.parametrize(
    "typed",
    [
        ((1, -2), (3, 4)),
        np.array([[[[1, -2], [3, 4]]]]),
        "1 -2; 3 4",
        "\n1, \N{MINUS SIGN}2\n3, 4\n",
        "[[1, -2], [3, 4]]",
        "1\N{FULLWIDTH COMMA}-2\N{FULLWIDTH SEMICOLON}3\N{FULLWIDTH COMMA}4",
    ],
)
def test_an_answer_may_be_typed_in_many_ways(typed):
    assert read_answer(typed).tolist() == [[1, -2], [3, 4]]


@pytest.mark.parametrize("typed", ["", [], {"a": 1}, [1, "x"], np.ones((2, 2, 2)), 1j, print])
def test_what_is_no_answer_is_refused(typed):
    with pytest.raises(NotAnAnswer):
        read_answer(typed)


@pytest.mark.slow
def test_it_works_at_the_end_of_the_script_and_changes_no_grade(tmp_path, grade):
    folder = shutil.copytree(released().parent, tmp_path / "work")
    script = folder / f"{FIRST}.py"
    script.write_text(script.read_text() + '    practice("corr1d", [1, 2, 3, 99])\n')
    shown = run(sys.executable, "-S", script, cwd=tmp_path, env=WITHOUT_US).stdout
    assert "!99!" in shown.partition("Self-check score")[2]
    assert grade(script).written_answer == ""
    book = insert_after(notebook(CORRECT), 'practice("corr2d")', 'practice("corr2d", "1 2; 3 4")')
    result = grade(json.dumps(book), name="hw.ipynb")
    assert (result.score, result.written_answer, result.notes) == (100, "", ())


def test_each_practice_cell_comes_before_its_exercise():
    sources = ["".join(cell["source"]) for cell in json.loads(released().read_text())["cells"]]
    for name in assignment().practised:
        assert sources[sources.index(f'practice("{name}")') + 1].startswith(f"def {name}(")


@pytest.mark.slow
def test_a_student_types_an_answer_in_jupyterlab(tmp_path):
    folder = shutil.copytree(released().parent, tmp_path / "work")
    book = json.loads(released().read_text())
    set_up = next(cell for cell in book["cells"] if cell["cell_type"] == "code")
    book["cells"] = [set_up, code_cell('practice("corr2d")', id="practice")]
    (folder / "try.ipynb").write_text(json.dumps(book))
    with jupyter_page(folder) as page:
        page.goto("lab/tree/try.ipynb")
        page.get_by_text("| Idle").wait_for()
        editors, output = page.locator(".jp-Cell .cm-content"), page.locator(".jp-OutputArea .cg")
        for number in (0, 1):
            editors.nth(number).click()
            page.keyboard.press("Control+Enter")
        output.wait_for()
        name, heading = (output.locator(each).bounding_box() for each in ("h2 code", "h2"))
        assert name["x"] - heading["x"] < 30  # JupyterLab puts an element of its own before it
        x, k = (
            np.array([row.split() for row in table.inner_text().split("\n")], int)
            for table in output.locator("table").all()
        )
        editors.nth(1).fill(f'practice("corr2d", {slid(x, k[::-1, ::-1])})')
        page.keyboard.press("Control+Enter")
        output.get_by_text("You flipped the kernel.").wait_for()
        editors.nth(1).fill(f'practice("corr2d", {slid(x, k)})')
        page.keyboard.press("Control+Enter")
        output.get_by_text("That is right.").wait_for()
        assert "flipped" not in output.inner_text()
