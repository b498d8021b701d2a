"""A course as `init` made it in format 1, with a release. Never regenerate these files."""

import shutil

import pytest

from convgrader.release.notebook import filled_notebook
from support.course import FIRST, ROOT, assignment, convgrader, run, scores_in, write_files

STORED = ROOT / "tests" / "stored" / "course-format-1"


@pytest.mark.parametrize(
    "assignment_id, sample, score, names",
    [
        (FIRST, "flips-the-kernel", 63, "biases-counted flipped-kernel"),
        (
            "02-output-shape",
            "padding-per-side",
            57,
            "ceil-not-floor extra-padding-before nonzero-padding padding-doubled stride-ignored",
        ),
        (
            "03-channels",
            "loses-channels",
            26,
            "bias-repeated last-channel-only one-addition-too-many",
        ),
        (
            "04-backprop",
            "crops-with-minus-p",
            67.7,
            "empty-crop integer-truncation missing-factor-two overwrites-gradient",
        ),
        ("05-real-layers", "ties-and-dilation", 70, "dilation-ignored tie-rule"),
    ],
)
def test_it_grades_as_it_did_when_it_was_made(grade, assignment_id, sample, score, names):
    stored = assignment(assignment_id, STORED)
    result = grade(stored.hidden / "samples" / "flawed" / f"{sample}.py", stored)
    assert result.score == score
    assert {name for each in result.exercises for name in each.mistakes} == set(names.split())
    assert grade(stored.hidden / "samples" / "loops.py", stored).score == 100


@pytest.mark.slow
def test_its_released_notebook_is_graded_and_nbgrader_releases_it_anew(tmp_path):
    course = shutil.copytree(STORED, tmp_path / "course")
    solution = (course / "solutions" / FIRST / "samples" / "loops.py").read_text()
    book = filled_notebook(course / "release" / FIRST / f"{FIRST}.ipynb", solution)
    write_files(tmp_path, {"a.ipynb": book})
    shown = convgrader("grade", FIRST, "../a.ipynb", "--out", "../out", cwd=course).stdout
    assert scores_in(tmp_path / "out") == {"a": 100} and "Flagged" not in shown
    run("nbgrader", "generate_assignment", FIRST, cwd=course)
    assert (course / "release" / FIRST / "selfcheck.pyz").exists()
