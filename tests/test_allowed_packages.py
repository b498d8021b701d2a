"""An assignment's `packages` can be used, its `forbidden` names are caught, or grading stops."""

import json
import sys
import zipfile

import pytest
import scipy

from convgrader.errors import UsageError
from convgrader.platforms.common.repositories import write_starter
from convgrader.platforms.gradescope import write_autograder
from support.course import (
    CORRECT,
    FIRST,
    assignment,
    convgrader,
    copy_course,
    edit,
    released,
    run,
    write_files,
)

SPEC = f"assignments/{FIRST}/assignment.yaml"
RIGHT = "return sliding_window_view(x, len(k)) @ k"


def with_rules(course, packages, *forbidden):
    edit(course / SPEC, "  - scipy\n", "".join(f"  - {each}\n" for each in forbidden))
    edit(course / SPEC, "limits:", f"packages: [{packages}]\nlimits:")
    return assignment(FIRST, course)


@pytest.fixture(scope="module")
def with_scipy(tmp_path_factory):
    course = copy_course(tmp_path_factory.mktemp("scipy") / "course")
    forbidden = ["scipy.signal.correlate2d", "scipy.ndimage", "scipy.signal.lti", "numpy.matmul"]
    return with_rules(
        course, "scipy", *forbidden, "statistics", "cmath", "fractions.Fraction.as_integer_ratio"
    )


def status_of(grade, on, body):
    answer = f"{CORRECT}\ndef corr1d(x, k):\n    {body}\n    {RIGHT}"
    return grade(answer, on).exercises[0].status


@pytest.mark.xdist_group("scipy")
@pytest.mark.parametrize(
    "body",
    [
        "from scipy.signal import windows; windows.hann(4)",
        "import scipy.stats; scipy.stats.norm.cdf(0)",
        "from scipy.special import legendre; legendre(3)(0.5)",  # which is a `numpy.poly1d`
        "from scipy.linalg import toeplitz; toeplitz([1, 2])",
        "from scipy.signal import convolve; convolve([1], [1], method='direct')",
        "from scipy.signal import correlate2d, lti; isinstance(x, lti)",
        "from scipy import interpolate, optimize, sparse; sparse.eye(2).toarray()",
    ],
)
def test_an_allowed_package_works(grade, with_scipy, body):
    assert status_of(grade, with_scipy, body) == "correct"


@pytest.mark.xdist_group("scipy")
@pytest.mark.parametrize(
    "body",
    [
        "import scipy; scipy.signal.correlate2d([x], [k])",
        "from scipy.signal import correlate2d as c; c([x], [k])",
        "from scipy.signal._signaltools import correlate2d; correlate2d([x], [k])",
        "from scipy.ndimage import correlate1d; correlate1d(x, k)",
        "from scipy.signal import lti; lti([1], [1, 1])",
        "import cmath; cmath.sqrt(1)",
        "np.poly1d(k)",
        "np.matmul(k, k)",
        "import statistics; statistics.mean([1])",
        "from fractions import Fraction; Fraction(1).as_integer_ratio()",
        "try: np.convolve(x, k)\n    except Exception: pass",
    ],
)
def test_a_forbidden_name_is_caught(grade, with_scipy, body):
    assert status_of(grade, with_scipy, body) == "forbidden"


@pytest.mark.xdist_group("scipy")
def test_other_machines_install_the_allowed_packages(with_scipy, tmp_path):
    write_autograder(with_scipy, tmp_path / "autograder.zip")
    with zipfile.ZipFile(tmp_path / "autograder.zip") as archive:
        [name] = [each for each in archive.namelist() if each.endswith(".whl")]
        wheel = zipfile.ZipFile(archive.open(name))
        [listing] = [each for each in wheel.namelist() if each.endswith("METADATA")]
        assert f"Requires-Dist: scipy=={scipy.__version__}" in wheel.read(listing).decode()
    write_starter(with_scipy, tmp_path / "starter")
    assert "matplotlib scipy\n" in (tmp_path / "starter" / ".gitlab-ci.yml").read_text()


@pytest.mark.parametrize(
    "packages, forbidden, cause",
    [
        ("pillow", "scipy", "pillow, which cannot be imported"),
        ("yaml", "yaml", "lists yaml, which answers may import"),
        ("nbformat", "traitlets", "nbformat, which needs traitlets"),
        ("yaml", "yaml.save_load", "yaml.save_load, but a call of that is not caught"),
        ("", "numpy.ndarray.dot", "numpy.ndarray.dot, but a call of that is not caught"),
        ("", "numpy.pi", "numpy.pi, but a call of that is not caught"),
        ("", "sum", "lists sum, which is no package"),
        ("", "np.dot", "no package called np"),
    ],
)
def test_a_rule_that_cannot_hold_stops_grading(grade, course, packages, forbidden, cause):
    with pytest.raises(UsageError, match=cause):
        grade(CORRECT, with_rules(course, packages, forbidden))


def test_nobody_gets_a_score_under_a_broken_rule(course, tmp_path):
    with_rules(course, "yaml", "yaml.save_load")
    handed_in = write_files(tmp_path / "in", {"ana.py": CORRECT, "bo.py": CORRECT + "\n"})
    done = convgrader("grade", FIRST, handed_in, cwd=course, expect=2)
    results = [json.loads(path.read_text()) for path in course.glob("grades/*/*/result.json")]
    assert "yaml.save_load" in done.stderr and not any(each["score"] for each in results)


def test_a_function_of_a_package_that_is_not_allowed_does_not_let_it_in(grade, course):
    rules = with_rules(course, "", "scipy.signal.correlate2d")
    assert status_of(grade, rules, "import scipy.linalg") == "crashed"


def test_a_check_without_source_still_catches_a_forbidden_package():
    code = """
import sys
sys.path.insert(0, "selfcheck.pyz")
from selfcheck import check
def corr1d(x, k):
    from scipy.ndimage import correlate1d
    return correlate1d(x, k)
check(corr1d)
print(corr1d([1], [2]))
"""
    printed = run(sys.executable, "-c", code, cwd=released().parent).stdout
    assert "calls `scipy.ndimage.correlate1d`" in printed and printed.endswith("[2]\n")


def test_a_forbidden_function_works_beside_what_an_answer_needs(grade):
    top = "if True:\n    print(np.convolve([1], [1]), a := np.correlate([1], [1]))\n    ONE = 1\n"
    assert grade(f"{CORRECT}\n{top}def corr1d(x, k):\n    {RIGHT} * ONE * a").score == 100
