"""No grade depends on what a message says: nonsense and each translation give the same results."""

import json
import os
import re
import shutil
import string
import zlib

import pytest
import yaml

from convgrader.course.layout import PACKAGE
from convgrader.release.notebook import filled_notebook
from support.corpus import read_corpus
from support.course import (
    BACKPROP,
    CHANNELS,
    CORRECT,
    FIRST,
    IDS,
    LAYERS,
    OBJECTS,
    ROOT,
    SHAPES,
    convgrader,
    copy_course,
    edit,
    released,
    write_files,
)
from support.languages import LANGUAGES, english_in, in_language, without_code
from support.marking import answering

_EXERCISE = ("score", "status", "mistakes", "lead", "behaviour", "needs_a_marker", "trace")


def nonsense(text):
    """Its placeholders come in reverse order, with no space or Latin word between them."""
    fields = [
        f"{{{name}{'!' + conversion if conversion else ''}{':' + form if form else ''}}}"
        for _, name, form, conversion in string.Formatter().parse(text)
        if name is not None
    ]
    code = zlib.crc32(text.encode())
    word = "".join(chr(0x4E00 + (code >> shift) % 2048) for shift in (0, 11, 22))
    return word + word.join(reversed(fields)) + "\N{IDEOGRAPHIC FULL STOP}"


def in_nonsense(data):
    if isinstance(data, dict):
        return {key: in_nonsense(value) for key, value in data.items()}
    return nonsense(data.replace("{", "").replace("}", ""))


@pytest.fixture(scope="module")
def languages(tmp_path_factory):
    """For each language, a course and the environment in which the command speaks it."""
    root = tmp_path_factory.mktemp("languages")
    package = shutil.copytree(PACKAGE, root / "engine" / "convgrader")
    for path in (package / "wording").glob("*.txt"):
        # A placeholder that the student left in place can be known only by its words.
        entry = re.compile(r"^(?!stub\.text )([^#\n].*?) = (.*)$", re.MULTILINE)
        path.write_text(entry.sub(lambda m: f"{m[1]} = {nonsense(m[2])}", path.read_text()))
    english, other = (copy_course(root / name, IDS) for name in ("english", "other"))
    for name in ("mistakes.yaml", "conditions.yaml"):
        path = other / "solutions" / name
        path.write_text(yaml.safe_dump(in_nonsense(yaml.safe_load(path.read_text()))))
    for path in root.glob("*/assignments/*/assignment.yaml"):
        edit(path, "question_points: 0", "question_points: 10")
    return (english, os.environ), (other, os.environ | {"PYTHONPATH": str(package.parent)})


def outcomes(language, assignment_id, submissions, out):
    course, environment = language
    arguments = assignment_id, submissions, "--out", out, "--course", course
    convgrader("grade", *arguments, env=environment, cwd=submissions.parent)
    results = [json.loads(path.read_text()) for path in out.glob("*/result.json")]
    return {each["student"]: outcome_of(each) for each in results}


def outcome_of(result):
    ids = {each["text"]: each["id"] for each in result["messages"]}
    return {
        "score": result["score"],
        "exercises": [[each.get(key) for key in _EXERCISE] for each in result["exercises"]],
        "flags": [ids[each] for each in result["flags"]],
        "held": [each["kind"] for each in result["held"]],
        "answer": (result["written_answer"], result["answer_files"], result["other_prose"]),
        "messages": set(ids.values()),
    }


def same_in_both(languages, assignment_id, files, tmp_path):
    submissions = write_files(tmp_path / "class", files)
    english, other = (
        outcomes(each, assignment_id, submissions, tmp_path / each[0].name) for each in languages
    )
    assert len(english) == len(files) and english == other
    page = next((tmp_path / "other").glob("*/feedback.html")).read_text()
    assert "\N{IDEOGRAPHIC FULL STOP}" in page and "Fix this first" not in page
    return english


@pytest.mark.slow
def test_written_answers_are_found_whichever_language_released_and_grades(languages, tmp_path):
    course, environment = languages[1]
    convgrader("release", FIRST, "--course", course, env=environment, cwd=tmp_path)
    files = {
        "syntax.py": CORRECT.replace("def corr1d(x, k):", "def corr1d(x, k)"),
        "unfinished.py": CORRECT + "\ndef corr2d(x, k): raise NotImplementedError",
        "old-numpy.py": "import numpy as np\ndef corr1d(x, k):\n    return float(np.ones(1))",
        "broken.ipynb": "{",
    }
    for name, folder in [("en", released().parent), ("xx", course / "release" / FIRST)]:
        script, book = (folder / f"{FIRST}.py").read_text(), folder / f"{FIRST}.ipynb"
        files[f"{name}-blank.py"] = script + CORRECT
        files[f"{name}-blank-book.ipynb"] = filled_notebook(book, CORRECT)
        files[f"{name}-answered.py"] = answering("It slides.", script + CORRECT)
        files[f"{name}-answered-book.ipynb"] = answered = filled_notebook(book, CORRECT)
        question = ["<!-- question " in "".join(each["source"]) for each in answered["cells"]]
        answered["cells"][question.index(True) + 1]["source"] = "It slides."
    found = same_in_both(languages, FIRST, files, tmp_path)
    for student, outcome in found.items():
        if student[:3] in ("en-", "xx-"):
            assert outcome["answer"][0] == ("It slides." if "answered" in student else ""), student
    assert found["old-numpy"]["flags"] == ["flag.numpy-1"]


def wrong_answers(assignment_id, every):
    paths = sorted((ROOT / "tests" / "corpus").glob(f"{assignment_id}*.txt"))
    sources = [each.source for path in paths for each in read_corpus(path) if each.labels]
    flawed = (ROOT / "solutions" / assignment_id / "samples" / "flawed").glob("*.py")
    sources = [*sources[::every], *(path.read_text() for path in sorted(flawed))]
    return {f"s{number}.py": source for number, source in enumerate(sources)}


@pytest.mark.slow
@pytest.mark.parametrize(
    "assignment_id, every",
    [
        (BACKPROP, 6),
        *(
            pytest.param(each, 1, marks=pytest.mark.slow)
            for each in (FIRST, SHAPES, CHANNELS, BACKPROP, LAYERS, OBJECTS)
        ),
    ],
)
def test_wrong_answers_get_the_same_scores_and_names(languages, tmp_path, assignment_id, every):
    found = same_in_both(languages, assignment_id, wrong_answers(assignment_id, every), tmp_path)
    assert any(names for each in found.values() for _, _, names, *_ in each["exercises"])
    for code in LANGUAGES:
        course = in_language(shutil.copytree(languages[0][0], tmp_path / f"course-{code}"), code)
        out = tmp_path / code
        assert outcomes((course, os.environ), assignment_id, tmp_path / "class", out) == found
        pages = [path.read_text() for path in out.glob("*/feedback.html")]
        assert {each for page in pages for each in english_in(without_code(page))} == set()
