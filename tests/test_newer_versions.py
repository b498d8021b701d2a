"""An answer that needs a newer Python or library than the grader's is held, and a slip is not."""

import json
import os
import shutil
import sys

import numpy as np
import pytest

from convgrader.grading.newer_python import version_for_syntax
from support.course import CORRECT, FIRST, FLIPPED, convgrader, exercise, released, run, write_files

WINDOWS = "sliding_window_view(x, len(k))"


def with_corr1d(body, top=""):
    others = CORRECT.replace("def corr1d", "def unused")
    return f"{others}\n{top}\ndef corr1d(x, k):\n    {body}\n    return {WINDOWS} @ k\n"


@pytest.mark.parametrize(
    "body, top, version",
    [
        ("math.sumprod([1], [1])", "", (3, 12)),
        ("sumprod([1], [1])", "from math import sumprod", (3, 12)),
        ("it.batched(x, 2)", "import itertools as it", (3, 12)),
        ("len(x).is_integer()", "", (3, 12)),
        ("math.nextafter(1, 2, steps=1)", "", (3, 12)),
        ("Path('.').walk()", "from pathlib import Path", (3, 12)),
        ("helper()", "from typing import override\n@override\ndef helper(): pass", (3, 12)),
        ("sumprod([1], [1])", "from math import *", (3, 12)),
        ("DOT[0]([1], [1])", "DOT = {}\nDOT[0] = math.sumprod", (3, 12)),
        ("dot([1], [1])", "try: from math import sumprod as dot\nexcept: dot = None", (3, 12)),
        ("try: math.sumprod([1], [1])\n    except Exception: return None", "", (3, 12)),
        ("math.fma(1, 2, 3)", "", (3, 13)),
        ("'a'.replace('a', 'b', count=1)", "", (3, 13)),
        ("map(max, x, x, strict=True)", "", (3, 14)),
        ("import annotationlib", "", (3, 14)),
        ("import string.templatelib", "", (3, 14)),
        ("frozendict()", "", (3, 15)),
        ('print(f"{"x".upper()}")', "", (3, 12)),
        ('"""A docstring\nwith a line at the margin."""\n    f"{"x"}"', "", (3, 12)),
        ("helper(x)", "def helper[T](x: T): pass", (3, 12)),
        ("try: pass\n    except KeyError, OSError: pass", "", (3, 14)),
    ],
)
def test_what_a_newer_python_has_holds_the_grade(grade, body, top, version):
    result = grade(with_corr1d(body, top))
    if sys.version_info >= version:
        assert (result.score, result.doubts) == (100, ())
        return
    needed, graded = "Python {}.{}".format(*version), exercise(result, "corr1d")
    [doubt] = result.doubts
    assert needed in doubt and f"needs {needed}" in graded.notes[0] and not graded.mistakes


@pytest.mark.skipif(hasattr(np, "minmax"), reason="this NumPy has them")
@pytest.mark.parametrize(
    "body, top, name",
    [
        ("np.minmax(x)", "", "numpy.minmax"),
        ("top_k(x, 1)", "from numpy import top_k", "numpy.top_k"),
        ("minmax(x)", "from numpy import *", "numpy.minmax"),
        ("np.sort(x, descending=True)", "", "sort(descending=...)"),
        ("x.argsort(descending=True)", "", "argsort(descending=...)"),
        ("np.lib.stride_tricks.as_strided(x, check_bounds=True)", "", "check_bounds"),
    ],
)
def test_what_a_newer_numpy_may_have_holds_the_grade(grade, body, top, name):
    result = grade(with_corr1d(body, top))
    [doubt], graded = result.doubts, exercise(result, "corr1d")
    assert name in doubt and np.__version__ in graded.notes[0] and not graded.mistakes


@pytest.mark.parametrize(
    "body, top",
    [
        ("math.sqroot(2)", ""),
        ("np.zeroes(2)", ""),
        ("np.arrange(2)", ""),
        ("np.sum(x, axes=0)", ""),
        ("np.issubclass_(int, int)", ""),
        ("x.length", ""),
        ("[].shape", ""),
        ("sum(x, axis=0)", ""),
        ("undefined", ""),
        ("import seaborn", ""),
        ("helper(strict=True)", "def helper(): pass"),
        ("x +", ""),
        ("print 'x'", ""),
    ],
)
def test_a_slip_is_graded_as_one(grade, body, top):
    result = grade(with_corr1d(body, top))
    assert result.score < 100 and not result.doubts


def test_newer_code_that_cost_nothing_holds_nothing(grade):
    result = grade(f'{FLIPPED}\nfrom math import fmax\nprint(f"{{"x"}}", t"x")\nnp.minmax([1])')
    assert (result.score, result.doubts) == (86, ())


@pytest.mark.parametrize(
    "code, version",
    [
        ('f"{d["a"]:>{w}}"', (3, 12)),
        ("f'{'\\n'.join(a)!r}'", (3, 12)),
        ("type Image = list", (3, 12)),
        ("def f[T = int](x: T): pass", (3, 13)),
        ('t"{x}"', (3, 14)),
        ('f"{x"', None),
        ('f"{}"', None),
        ('f"{x +}"', None),
        ('f"{d["a"]}" +', None),
        ("(" * 50_000, None),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_typing_error_is_not_called_newer_syntax(code, version):
    is_new = version and sys.version_info < version
    assert version_for_syntax(code) == (f"3.{version[1]}" if is_new else "")


@pytest.mark.slow
@pytest.mark.skipif(sys.version_info >= (3, 12), reason="this Python has it")
def test_an_answer_that_passed_the_self_check_on_a_newer_python_is_held(tmp_path):
    if not (python := os.environ.get("NEWER_PYTHON")):
        pytest.skip("needs NEWER_PYTHON: Python 3.12 or later, with NumPy")
    folder = shutil.copytree(released().parent, tmp_path / "student")
    body = f"return [math.sumprod(w.tolist(), k.tolist()) for w in {WINDOWS}]"
    checks = "import sys\nsys.path.append('selfcheck.pyz')\nfrom selfcheck import check\ncheck()"
    write_files(folder, {"ana.py": with_corr1d(body) + checks})
    assert "score: 100 / 100" in run(python, "ana.py", cwd=folder).stdout
    convgrader("grade", FIRST, folder / "ana.py", "--out", tmp_path / "out")
    [hold] = json.loads((tmp_path / "out" / "ana" / "result.json").read_text())["held"]
    assert "math.sumprod, which needs Python 3.12" in hold["reason"]
