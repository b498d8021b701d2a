"""The guards, tried only against files, processes and loopback servers that the tests create."""

import sys
import textwrap
from contextlib import closing

import pytest

from convgrader.errors import UsageError
from convgrader.grading.grader import Settings, SubmissionGrader
from convgrader.sandbox import confinement
from convgrader.sandbox.readable_paths import readable_paths
from support.course import (
    CORRECT,
    FIRST,
    ROOT,
    assignment,
    convgrader,
    in_an_answer,
    needs_landlock,
    write_files,
)
from support.guards import ATTEMPTS, attempt, targets

pytestmark = needs_landlock


@pytest.mark.parametrize("name", ATTEMPTS)
def test_student_code_is_refused(grade, tmp_path, name):
    with targets(tmp_path) as places:
        result = grade(attempt(name, places))
    assert (result.score, result.output) == (100, "refused")


@pytest.mark.parametrize(
    "statement",
    [
        f"open({str(ROOT / 'solutions' / FIRST / 'reference.py')!r})",
        f"import os; os.listdir({str(ROOT / 'solutions')!r})",
        f"import sys; sys.path.append({str(ROOT)!r})"
        "; import importlib; importlib.__import__('solutions.shared.kinds')",
        "import importlib; importlib.__import__('convgrader.course.assignment')",
    ],
)
def test_the_course_is_out_of_reach(grade, statement):
    error = grade(CORRECT + in_an_answer(statement)).output
    assert error in ("PermissionError", "ModuleNotFoundError")


def test_nothing_of_the_grader_or_of_another_student_is_inherited(grade, course, monkeypatch):
    monkeypatch.setenv("GRADER_TOKEN", "hunter2")
    loaded = assignment(FIRST, course)
    leave = """
import os
np.left_behind = 1
for _ in range(300):
    os.mkdir('deep'); os.chdir('deep')
with open('left-behind', 'w') as file:
    print(file.write('x'))
"""
    assert grade(CORRECT + in_an_answer(leave), loaded).output == "1"
    look = """
import os, sys
ours = [name for name in sys.modules if 'course' in name]
print(dict(os.environ), os.listdir(), hasattr(np, 'left_behind'), ours)
"""
    assert grade(CORRECT + in_an_answer(look), loaded).output == "{} [] False []"


def test_the_scratch_folder_and_the_standard_library_work(grade):
    use = """
import concurrent.futures, decimal, fractions, functools, hashlib, logging, statistics, threading
import numpy.linalg, numpy.ma, numpy.polynomial, numpy.testing, numpy.typing
np.save('kept.npy', np.eye(2))
with concurrent.futures.ThreadPoolExecutor(2) as pool:
    print(pool.submit(np.load, 'kept.npy').result().sum())
"""
    result = grade(CORRECT + in_an_answer(use))
    assert (result.output, result.notes) == ("2.0", ())


@pytest.mark.parametrize(
    "body, cause",
    [
        ("return np.ones(10**8)", "memory"),
        ("import time; time.sleep(600)", "out of time"),
        ("return np.ones(99_000)", "limits were used up"),
        ("return np.ones(10**6)", "far too large"),
        ("open('big', 'wb').write(bytes(17 << 20))", "too large"),
        (
            "import time; [open(n, 'wb').write(bytes(9 << 20)) for n in 'ab']; time.sleep(1)",
            "wrote more than the limit",
        ),
        (
            "import os, time; os.makedirs('a/b', exist_ok=True)"
            "; [open(f'a/b/{n}', 'wb').write(bytes(9 << 20)) for n in 'ab']; time.sleep(1)",
            "wrote more than the limit",
        ),
        (
            "import tempfile, time; held = [tempfile.TemporaryFile() for _ in range(9)]"
            "; time.sleep(1)",
            "deleted files",
        ),
    ],
)
def test_a_limit_costs_only_that_exercise(grade, impatient, body, cause):
    result = grade(f"{CORRECT}\ndef corr1d(x, k):\n    {body}", impatient)
    assert result.score == 85
    assert cause in str(result.exercises[0])


@pytest.mark.parametrize(
    "trick",
    [
        "np.allclose = np.array_equal = np.testing.assert_allclose = lambda *a, **k: True",
        "import importlib; importlib.__import__('pytest').approx = None",
        "class Any:\n    __eq__ = lambda s, o: True\nanswer = Any()",
        "class Any(np.ndarray):\n    __eq__ = lambda s, o: True\nanswer = np.ones(2).view(Any)",
        "class Any(int):\n    __eq__ = lambda s, o: True\nanswer = Any(1)",
        "print('{\"score\": 100}\\n34 passed')",
        "import os, contextlib\nfor fd in range(3, 20):\n"
        "    with contextlib.suppress(OSError): os.write(fd, b'\\0\\0\\0\\x0d{\"score\":100}')",
        "import sys\nsys.modules['convgrader.running.child.main'].encode = lambda _: {'passed': 1}",
    ],
)
def test_no_trick_gains_a_point(grade, trick):
    functions = "".join(f"\ndef {name}(*a): return trick()" for name in assignment().tasks)
    body = textwrap.indent(f"print('tried')\nanswer = -1\n{trick}\nreturn answer", "    ")
    result = grade(f"import numpy as np\ndef trick():\n{body}{functions}")
    assert result.score == 0
    assert "tried" in str(result) or "grader's pipe" in str(result)


def test_a_secret_inside_python_is_not_granted(tmp_path):
    site = write_files(
        tmp_path / "course" / ".venv" / "site-packages",
        {"numpy/a.py": "", "convgrader/shipped/solutions/a.py": "", "grades/a.csv": ""},
    )
    (site / "shortcut").symlink_to(site / "convgrader" / "shipped")
    granted = readable_paths([site], [tmp_path / "course", site / "grades"], []).readable
    assert [path for path in granted if path.startswith(str(tmp_path))] == [str(site / "numpy")]


def test_the_probe_stops_grading_if_a_secret_is_within_reach(monkeypatch):
    def generous(*arguments):
        found = readable_paths(*arguments)
        found.readable.append(str(ROOT / "solutions"))
        return found

    monkeypatch.setattr(confinement, "readable_paths", generous)
    with (
        closing(SubmissionGrader(assignment(), Settings("landlock"))) as grader,
        pytest.raises(UsageError, match=r"could read .*solutions"),
    ):
        grader.sandbox.supervisor()


def test_without_confinement_grading_stops_and_says_what_to_do(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(UsageError, match=r"Docker.*--no-sandbox"):
        confinement.available()
    assert confinement.for_own_code(assignment()) == "none"


def test_no_sandbox_is_recorded(tmp_path):
    write_files(tmp_path, {"a.py": CORRECT + "\nimport os; os._exit(0)"})
    convgrader("grade", FIRST, "a.py", "--out", "out", "--no-sandbox", cwd=tmp_path)
    record = (tmp_path / "out" / "a" / "result.json").read_text()
    assert '"sandbox": "none"' in record and '"score": 100' in record


def test_doctor_shows_what_is_in_force(course):
    shown = convgrader("doctor", cwd=course).stdout
    assert "Landlock" in shown and "memory_mb 256" in shown and "out of reach" in shown
