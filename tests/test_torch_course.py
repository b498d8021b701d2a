"""What a course in PyTorch says and sets up. None of this needs PyTorch."""

import re
import zipfile

import pytest

from convgrader.course.assignment import Assignment
from convgrader.course.layout import Course
from convgrader.course.torch_words import in_words_of
from convgrader.course.worksheet import worksheet
from convgrader.errors import UsageError
from convgrader.platforms import gradescope
from convgrader.wording import MESSAGES
from support.course import BACKPROP, FIRST, IDS, SHAPES, assignment, convgrader, copy_course, edit
from support.pytorch import in_torch

NUMPYS_WORDS = re.compile(r"\bnp\.|\b[Aa]rrays?\b|\.copy\(\)|<!-- (numpy|torch)")


@pytest.mark.parametrize("assignment_id", IDS)
def test_the_handout_and_the_advice_speak_of_tensors(assignment_id):
    loaded = in_torch(assignment_id)
    texts = [cell.source for cell in worksheet(loaded)]
    for task in loaded.tasks.values():
        texts += [" ".join([*vars(task.advice[each]).values()][1:]) for each in task.mistake_ids]
    assert [each for each in texts if NUMPYS_WORDS.search(each)] == []
    assert "tensor" in loaded.handout[-1].source + "".join(texts)


@pytest.mark.parametrize("assignment_id", IDS)
def test_both_libraries_get_the_same_cells_and_points(assignment_id):
    ours, theirs = assignment(assignment_id), in_torch(assignment_id)
    kinds = [[(c.is_code, c.role) for c in each.handout] for each in (ours, theirs)]
    assert kinds[0] == kinds[1] and ours.max_score == theirs.max_score
    assert ours.version != theirs.version
    assert "tensor" not in "".join(cell.source for cell in worksheet(ours)).replace("tensordot", "")


def test_the_rules_name_what_is_forbidden():
    first, backprop = ("".join(c.source for c in worksheet(in_torch(e))) for e in (FIRST, BACKPROP))
    assert "No ready-made layers" in first and "No autograd" not in first
    assert "No autograd" in backprop
    assert "autograd" not in "".join(cell.source for cell in worksheet(assignment(BACKPROP)))


def test_only_prose_is_reworded():
    text = "An array `np.array(a)`, `np.pad`, `np.zeros_like(a.copy())`, $\\begin{array}$ arrays."
    assert in_words_of("numpy", text) == text
    assert in_words_of("torch", text) == (
        "A tensor `np.array(a)`, `np.pad`, `torch.zeros_like(a.clone())`, $\\begin{array}$ tensors."
    )
    lines = "both\nan array <!-- numpy -->\nan array, as it stands <!-- torch -->"
    assert in_words_of("numpy", lines) == "both\nan array"
    assert in_words_of("torch", lines) == "both\nan array, as it stands"


def test_each_message_for_tensors_takes_the_values_of_the_one_that_it_replaces():
    own = {key: names for key, (names, _) in MESSAGES.items() if key.startswith("torch.")}
    assert own and all(MESSAGES[key.removeprefix("torch.")][0] == own[key] for key in own)


def test_init_sets_the_whole_course_and_an_assignment_can_differ(tmp_path):
    assert "PyTorch" in convgrader("init", tmp_path / "c", "--arrays", "torch").stdout
    edit(
        tmp_path / "c" / "assignments" / SHAPES / "assignment.yaml",
        "title:",
        "arrays: NumPy\ntitle:",
    )
    course = Course(tmp_path / "c")
    assert [Assignment(course, each).arrays for each in (FIRST, SHAPES)] == ["torch", "numpy"]
    assert "numpy" in convgrader("init", tmp_path / "d", "--arrays", "jax", expect=2).stderr


@pytest.mark.parametrize(
    "settings, has_layers", [("arrays: PyTorch", False), ("arrays: torch\npackages: [torch]", True)]
)
def test_ready_made_layers_are_forbidden_unless_they_are_asked_for(course, settings, has_layers):
    edit(course / "assignments" / FIRST / "assignment.yaml", "  - torch\n", f"{settings}\n")
    assert ("torch" not in assignment(FIRST, course).forbidden) == has_layers


def test_a_cell_for_an_unknown_library_is_refused(course):
    edit(course / "assignments" / FIRST / "handout.md", 'arrays="torch"', 'arrays="jax"')
    with pytest.raises(UsageError, match='arrays="jax"'):
        assignment(FIRST, course)


def test_gradescope_gets_the_courses_library(tmp_path, monkeypatch):
    course = copy_course(tmp_path / "course")
    edit(course / "assignments" / "course.yaml", "id:", "arrays: torch\nid:")
    monkeypatch.setattr(gradescope, "engine_wheel", lambda names: (f"{names[0]}.whl", b""))
    gradescope.write_autograder(assignment(FIRST, course), tmp_path / "autograder.zip")
    zipfile.ZipFile(tmp_path / "autograder.zip").extractall(tmp_path / "there")
    assert assignment(FIRST, tmp_path / "there" / "course").arrays == "torch"
    assert (tmp_path / "there" / "torch.whl").exists()
