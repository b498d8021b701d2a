"""However the `.py` file is run, the check has its source, and so notices a forbidden call."""

import re
import shutil
import sys

import pytest

from support.course import FIRST, SHAPES, released, run, write_files
from support.kernel import WITHOUT_US

SCRIPT = f"{FIRST}.py"
FORBIDDEN = "def corr1d(x, k):\n    return np.correlate(x, k)\n"
IPYTHON = ["-m", "IPython", "--HistoryManager.enabled=False", "--colors=nocolor"]
# As PyCharm's console and Spyder do it.
IDE = f"exec(compile(open({SCRIPT!r}).read(), './{SCRIPT}', 'exec'), dict(__file__={SCRIPT!r}, "
IDE += "__name__='__main__'))"
RUNPY = f"import runpy; runpy.run_path('../desk/{SCRIPT}', run_name='__main__')"
WAYS = {
    "dot": [f"./{SCRIPT}"],
    "parent": [f"../desk/{SCRIPT}"],
    "symlink": ["../links/homework"],
    "module": ["-m", FIRST],
    "runpy": ["-c", RUNPY],
    "ide": ["-c", IDE],
    "profiler": ["-m", "cProfile", "-o", "../profile", SCRIPT],
    "pdb": ["-m", "pdb", "-c", "continue", f"./{SCRIPT}"],
    "%run": [*IPYTHON, "-c", f"%run ./{SCRIPT}"],
    "%run -i": [*IPYTHON, "-c", f"%run -i ../desk/{SCRIPT}"],
}
# It leaves the folder for one with a file of the same name, and calls `check` from a function.
ROUNDABOUT = """\
    os.chdir("../backup")

    def main():
        check(corr1d)

    main()
"""


def shown_by(tmp_path, arguments, ending, typed=""):
    desk = shutil.copytree(released().parent, tmp_path / "desk")
    skeleton = released(suffix=".py").read_text()
    head = skeleton[: skeleton.index("    check(corr1d)")]
    text = head.replace("\nif __name__", f"\n{FORBIDDEN}\nif __name__") + ending
    write_files(tmp_path, {f"desk/{SCRIPT}": text, f"backup/{SCRIPT}": skeleton})
    (tmp_path / "links").mkdir()
    (tmp_path / "links" / "homework").symlink_to(desk / SCRIPT)
    environment = WITHOUT_US | {"IPYTHONDIR": str(tmp_path / "ipython")}
    done = run(sys.executable, "-S", *arguments, cwd=desk, env=environment, input=typed)
    return " ".join(done.stdout.split())


def is_refused(shown):
    """Only a run from the source is without the note on the session."""
    return "`corr1d` calls `numpy.correlate`" in shown and "in this session" not in shown


def test_a_path_that_starts_with_a_dot(tmp_path):
    assert is_refused(shown_by(tmp_path, WAYS["dot"], "    check(corr1d)"))


@pytest.mark.slow
@pytest.mark.parametrize("way", WAYS)
def test_every_way_to_run_it(tmp_path, way):
    assert is_refused(shown_by(tmp_path, WAYS[way], ROUNDABOUT))


@pytest.mark.slow
@pytest.mark.parametrize(
    "arguments, typed",
    [(["-i", f"./{SCRIPT}"], ""), ([*IPYTHON, "--simple-prompt"], f"%run ../desk/{SCRIPT}\n")],
    ids=["python -i", "ipython"],
)
def test_a_check_at_the_prompt_after_the_file_has_run(tmp_path, arguments, typed):
    assert is_refused(shown_by(tmp_path, arguments, "", f"{typed}check(corr1d)\n"))


@pytest.mark.slow
def test_two_assignments_in_one_console(tmp_path):
    typed = f"%run {released(SHAPES, '.py')}\n%run {SCRIPT}\n"
    shown = shown_by(tmp_path, [*IPYTHON, "--simple-prompt"], "    check(corr1d)", typed)
    assert re.search(r"Self-check score: 0 / 100 .*corr1d: 0 / 15", shown) and is_refused(shown)
