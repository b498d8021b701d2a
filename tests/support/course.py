"""The shipped course, its sample solutions, and the command line."""

import atexit
import json
import shutil
import subprocess
import sys
import tempfile
import textwrap
from functools import cache
from pathlib import Path

import pytest

from convgrader.course.assignment import Assignment
from convgrader.course.layout import Course
from convgrader.release.build import build_release
from convgrader.release.notebook import code_cell, filled_notebook
from convgrader.sandbox.confinement import landlock_version

ROOT = Path(__file__).resolve().parents[2]
IDS = Course(ROOT).assignment_ids()
FIRST, SHAPES, CHANNELS, BACKPROP, LAYERS, OBJECTS = IDS[:6]
UNCONFINED = [] if landlock_version() else ["--no-sandbox"]
needs_landlock = pytest.mark.skipif(not landlock_version(), reason="needs Landlock")


@cache
def assignment(assignment_id=FIRST, root=ROOT):
    return Assignment(Course(root), assignment_id)


def sample(name="loops", assignment_id=FIRST):
    return (ROOT / "solutions" / assignment_id / "samples" / f"{name}.py").read_text()


CORRECT = sample("vectorised")
FLIPPED = sample("flawed/flips-the-kernel")  # scores 86


def in_an_answer(code):
    """To follow a solution: it then needs `code`, which runs once and prints any error."""
    return f"""
def probe():
    try:
{textwrap.indent(code.strip(), " " * 8)}
    except Exception as error:
        print(type(error).__name__)
def corr1d(x, k, right=corr1d, probed=probe()):
    return right(x, k)
"""


@cache
def _release_folder(assignment_id):
    """Built afresh, since `selfcheck.pyz` is not committed."""
    root = tempfile.mkdtemp(prefix="released-")
    atexit.register(shutil.rmtree, root)
    return build_release(assignment(assignment_id), Path(root))


def released(assignment_id=FIRST, suffix=".ipynb"):
    return _release_folder(assignment_id) / f"{assignment_id}{suffix}"


def notebook(source=CORRECT, assignment_id=FIRST):
    return filled_notebook(ROOT / "release" / assignment_id / f"{assignment_id}.ipynb", source)


def insert_after(book, source, *codes):
    """New code cells, after the first cell that holds `source`."""
    at = 1 + next(i for i, cell in enumerate(book["cells"]) if source in "".join(cell["source"]))
    book["cells"][at:at] = map(code_cell, codes)
    return book


def cell_of(book, name):
    return next(cell for cell in book["cells"] if f"def {name}(" in "".join(cell["source"]))


def exercise(result, name):
    return next(each for each in result.exercises if each.name == name)


def copy_course(root, ids=(FIRST,)):
    others = shutil.ignore_patterns("__pycache__", *(set(IDS) - set(ids)))
    for side in ("assignments", "solutions"):
        shutil.copytree(ROOT / side, root / side, ignore=others)
    shutil.copy(ROOT / "nbgrader_config.py", root)
    return root


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))


def write_files(folder, files):
    """`files` maps paths to text, bytes or a notebook."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        content = json.dumps(content) if isinstance(content, dict) else content
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def run(*command, cwd=ROOT, expect=0, **options):
    words = [str(word) for word in command]
    done = subprocess.run(words, cwd=cwd, capture_output=True, text=True, **options)
    assert expect is None or done.returncode == expect, done.stdout + done.stderr
    return done


def convgrader(*arguments, **options):
    unconfined = UNCONFINED if arguments[0] == "grade" else []
    return run(sys.executable, "-m", "convgrader", *arguments, *unconfined, **options)


def scores_in(out):
    results = [json.loads(path.read_text()) for path in out.glob("*/result.json")]
    return {result["student"]: result["score"] for result in results}


def earlier_notebook(source):
    """The first assignment as it was released in format 1, when figures ran at the top level."""
    released = ROOT / "tests" / "stored" / "course-format-1" / "release" / FIRST / f"{FIRST}.ipynb"
    return filled_notebook(released, source)
