"""The shipped course as it is with `arrays: torch`."""

import atexit
import shutil
import tempfile
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import pytest

from convgrader.course.assignment import Assignment
from convgrader.course.layout import Course
from convgrader.release.build import build_release
from support.course import FIRST, ROOT

needs_torch = pytest.mark.skipif(not find_spec("torch"), reason="needs PyTorch")


@cache
def in_torch(assignment_id=FIRST):
    return Assignment(Course(ROOT), assignment_id, "torch")


@cache
def torch_release(assignment_id=FIRST):
    root = tempfile.mkdtemp(prefix="released-")
    atexit.register(shutil.rmtree, root)
    return build_release(in_torch(assignment_id), Path(root))


def torch_sample(assignment_id=FIRST, name="vectorised"):
    return (in_torch(assignment_id).samples / f"{name}.py").read_text()
