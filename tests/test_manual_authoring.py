"""The manual's examples of changing a course, followed as they are written."""

import csv
import re
import shutil
from dataclasses import replace

import pytest

from convgrader.course import spec
from convgrader.course.assignment import Assignment
from convgrader.course.layout import Course
from convgrader.upgrade.releases import installed_release, record_base
from support.course import (
    CORRECT,
    FIRST,
    FLIPPED,
    IDS,
    ROOT,
    edit,
    exercise,
    needs_landlock,
    scores_in,
    write_files,
)
from support.git import commit
from support.manual import Reader, blocks_of
from support.pytorch import needs_torch, torch_sample

SPEC = f"assignments/{FIRST}/assignment.yaml"


class Editor(Reader):
    """A reader who edits a course, which the tests then look at."""

    def load(self, assignment_id=FIRST):
        return Assignment(Course(self.folder), assignment_id)

    def released(self, assignment_id=FIRST, suffix="py"):
        return (self.folder / "release" / assignment_id / f"{assignment_id}.{suffix}").read_text()


@pytest.fixture
def author(tmp_path):
    """A reader in a new course of their own."""
    reader = Editor(tmp_path)
    reader.follow("authoring.md", "Before you start")
    return reader


def with_corr1d(body):
    return f"{CORRECT}\ndef corr1d(x, k):\n    {body}\n"


@pytest.mark.slow
def test_changing_the_points_the_exercises_and_the_question(author, grade):
    author.follow("authoring.md", "Change the points")
    assert author.load().points_of("corr2d") == 5

    author.follow("authoring.md", "Drop an exercise")
    result = grade(CORRECT, author.load())
    assert result.score == 20 and "conv_weights" not in [each.name for each in result.exercises]

    author.follow("authoring.md", "Change the written question")
    author.run(f"convgrader release {FIRST}")
    changed = author.load()
    assert changed.max_score == 25 and "0 everywhere" in changed.marking_guide_text
    assert "one flat colour" in author.released()
    assert not re.search("shuffles|conv_weights", author.released(suffix="ipynb"))


@pytest.mark.slow
def test_forbidding_and_allowing_pass_the_audit(author, grade):
    pytest.importorskip("scipy")
    sections = ["Change the points", "Drop an exercise", "Change the written question"]
    sections += ["Forbid or allow a function", "Allow another package", "Audit an assignment"]
    author.follow("authoring.md", *sections)
    assert "numpy.fft" in author.released(suffix="ipynb")
    changed = author.load()
    statuses = {
        "return np.correlate(x, k)": "correct",
        "return np.fft.irfft(np.fft.rfft(x))": "forbidden",
        "import scipy.linalg; return np.correlate(x, k)": "correct",
        "import scipy.signal; return scipy.signal.correlate(x, k, 'valid')": "forbidden",
    }
    for body, status in statuses.items():
        assert exercise(grade(with_corr1d(body), changed), "corr1d").status == status


@pytest.mark.slow
def test_an_assignment_of_your_own_with_a_mistake_and_without_loops(author, grade):
    author.follow("authoring.md", "Write an assignment of your own")
    skeleton = author.released("07-softmax")
    assert "Turn each row" in skeleton and "np.exp" not in skeleton and "moving_sum" not in skeleton

    def graded(result):
        source = skeleton.replace("raise NotImplementedError", f"return {result}")
        return grade(source, author.load("07-softmax"))

    author.follow("authoring.md", "Add a known mistake")
    result = graded("(e := np.exp(scores - scores.max())) / e.sum()")
    assert re.fullmatch("my-course-[0-9a-f]{12}", result.course) and result.score == 75
    assert result.exercises[0].mistakes == ("normalised-over-everything",)

    author.follow("authoring.md", "Require code without loops")
    author.run("convgrader audit 07-softmax")
    assert graded("[(e := np.exp(row - row.max())) / e.sum() for row in scores]").score == 80


@pytest.mark.slow
def test_a_forward_and_a_backward_pass(author, grade):
    author.follow("authoring.md", "Grade a forward and a backward pass")
    assert "look" in author.printed and "x >= 0" in author.printed
    forward = "def relu_forward(x): return x * (x > 0), lambda dy: dy * (x > 0)\n"
    backward = "def relu_backward(dy, cache): return cache(dy)"
    assert grade(forward + backward, author.load("08-relu")).score == 100


@pytest.mark.slow
def test_a_class(author, grade):
    author.follow("authoring.md", "Grade a class")
    skeleton, loaded = author.released("09-scale"), author.load("09-scale")
    assert "    def backward(self, dy):" in skeleton and "self.gain" not in skeleton
    right = (loaded.hidden / "reference.py").read_text()
    [scale] = grade(right.replace("dgain +=", "dgain ="), loaded).exercises
    assert (scale.score, scale.mistakes) == (85, ("gradients-not-accumulated",))
    assert grade(right.replace("return dy", "return dz"), loaded).score >= 30


def test_the_reference_has_every_key_of_the_yaml_files():
    page = (ROOT / "docs" / "course-files.md").read_text()
    models = [spec.CourseSpec, spec.AssignmentSettings, spec.AssignmentSpec]
    models += [spec.ExerciseSpec, spec.CriterionSpec, spec.MistakeSpec]
    assert [key for each in models for key in each.model_fields if f"`{key}`" not in page] == []
    page = (ROOT / "docs" / "security.md").read_text()
    for key, default in spec.Limits():
        assert f"| `{key}` | {default:g} |" in page


def test_the_examples_of_partial_credit_and_of_charging_once(grade):
    flipped = "\ndef corr2d(x, k, right=corr2d):\n    return right(x, k[::-1, ::-1]) * 1.0\n"
    builds_on_it = "def convolve2d(x, k):\n    return corr2d(x, k[::-1, ::-1])\n"
    result = grade(CORRECT + flipped + builds_on_it)
    assert exercise(result, "corr2d").score == 15.8
    assert exercise(result, "convolve2d").score == 20


def test_the_example_of_code_that_is_not_run(grade):
    [example] = blocks_of(ROOT / "docs" / "submissions.md")
    assert exercise(grade(example.text), "corr1d").status == "correct"


@needs_landlock
@pytest.mark.slow
def test_teaching_in_another_language(tmp_path):
    reader = Editor(tmp_path)
    reader.follow("languages.md", "Teach in Portuguese", "Correct a sentence")
    write_files(reader.folder, {"submissions/s1.py": FLIPPED})
    reader.run(f"convgrader grade {FIRST} submissions")
    feedback = reader.folder / "grades" / FIRST / "s1" / "feedback.html"
    assert "O kernel está espelhado" in feedback.read_text()

    translations = reader.folder / "solutions" / "translations"
    assert 'msgid "Fix this first' not in (translations / "pt-BR.po").read_text()
    reader.follow("languages.md", "If the sentence is not in that file", "After you edit a handout")
    assert 'msgid "Fix this first' in (translations / "pt-BR.po").read_text()
    assert "no current translation" not in reader.printed
    assert "Traga as suas dúvidas" in reader.released(suffix="ipynb")

    reader.follow("languages.md", "Change the language of the feedback", "Add a language")
    assert 'lang="zh-CN"' in feedback.read_text()
    assert "The kernel is flipped" in (translations / "es.po").read_text()


@pytest.fixture
def last_terms_course(author):
    """Its release gave the first assignment 30 seconds, and its instructor changed the points."""
    for name in IDS[1:]:
        for side in ("assignments", "solutions"):
            shutil.rmtree(author.folder / side / name)
    new = installed_release()
    old_spec = new.files[SPEC].replace(b"cpu_seconds: 10", b"cpu_seconds: 30")
    old = replace(new, version="0.4.0", files={**new.files, SPEC: old_spec})
    record_base(Course(author.folder), old)
    (author.folder / SPEC).write_bytes(old_spec)
    author.follow("authoring.md", "Change the points")
    return author


@pytest.mark.slow
def test_an_upgrade_keeps_your_edits(last_terms_course):
    reader = last_terms_course
    reader.follow("upgrading.md", "Upgrade")
    upgraded = reader.load().spec
    assert (upgraded.total_points, upgraded.limits.cpu_seconds) == (20, 10)
    assert (reader.folder / "release" / FIRST / "selfcheck.pyz").exists()


@pytest.mark.slow
def test_a_conflict_in_an_upgrade(last_terms_course):
    reader = last_terms_course
    edit(reader.folder / SPEC, "cpu_seconds: 30", "cpu_seconds: 45")
    reader.run("convgrader upgrade || test $? = 1")
    reader.follow("upgrading.md", "Conflicts")
    assert reader.load().spec.limits.cpu_seconds == 45
    reader.run("convgrader upgrade")
    assert "up to date" in reader.printed


@pytest.mark.slow
@needs_landlock
def test_grading_git_repositories(author, tmp_path, monkeypatch):
    # git reads the manual's addresses as these local folders.
    monkeypatch.setenv("GIT_CONFIG_COUNT", "1")
    monkeypatch.setenv("GIT_CONFIG_KEY_0", f"url.{tmp_path.as_uri()}/.insteadOf")
    monkeypatch.setenv("GIT_CONFIG_VALUE_0", "https://git.example.org/homework-1/")
    on_time = commit(tmp_path / "s1.git", {"answers.py": CORRECT}, "2027-03-31T16:00+02:00")
    commit(tmp_path / "s2.git", {"answers.py": FLIPPED}, "2027-03-31T16:00+02:00")
    commit(tmp_path / "s2.git", {"answers.py": CORRECT}, "2027-04-01T09:00+02:00")

    author.follow("ci.md", "2. List their repositories", "3. Fetch and grade")
    results = author.folder / "grades" / FIRST
    with (results / "grades.csv").open(encoding="utf-8-sig") as file:
        s1, s2 = csv.DictReader(file)
    assert (s1["commit"], float(s1["score"])) == (on_time, 100) and float(s2["score"]) < 90

    author.follow("ci.md", "Deadlines in git")
    assert scores_in(results) == {"s1": 100, "s2": 90}


@pytest.mark.slow
def test_the_files_for_github_gitlab_and_gradescope(author):
    sections = ["1. Give students a repository to start from", "2. List their repositories"]
    author.follow("ci.md", *sections, "Let GitHub or GitLab do the grading", "Gradescope")
    names = ["starter/selfcheck.pyz", ".github/workflows/grade.yml", ".gitlab-ci.yml", "grader"]
    assert all((author.folder / name).exists() for name in [*names, f"{FIRST}-gradescope.zip"])
    assert "s1" in (author.folder / "roster.csv").read_text()


@needs_landlock
@needs_torch
@pytest.mark.slow
def test_teaching_with_pytorch(tmp_path):
    reader = Editor(tmp_path)
    reader.follow("pytorch.md", "Make a course in PyTorch")
    results = reader.folder / "grades-trial"
    assert scores_in(results) == {"s1": 100} and "import torch" in reader.released()

    ready_made = """
def corr1d(x, k):
    return torch.nn.functional.conv1d(x.double()[None, None], k[None, None])[0, 0]
"""
    write_files(reader.folder, {"submissions/s2.py": torch_sample() + ready_made})
    grade_again = f"convgrader grade {FIRST} submissions --out grades-trial"
    reader.run(grade_again)
    assert scores_in(results)["s2"] < 100
    reader.follow("pytorch.md", "Change what is forbidden")
    reader.run(grade_again)
    assert scores_in(results)["s2"] == 100
