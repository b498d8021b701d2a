"""The right self-check is found under any name, and the grader takes none of it for an answer."""

import json
import os
import re
import shutil
import sys
import zipfile
from typing import NamedTuple

import pytest
from jupyter_client.manager import start_new_kernel

from convgrader.course.set_up import literal
from convgrader.files import zipped
from convgrader.intake.folders import Download, plain_files
from convgrader.wording import say
from support.course import (
    BACKPROP,
    CORRECT,
    FIRST,
    FLIPPED,
    ROOT,
    SHAPES,
    earlier_notebook,
    notebook,
    released,
    run,
    write_files,
)
from support.kernel import WITHOUT_US, code_of, install_bare_kernel

BROWSERS_NAMES = ["selfcheck (1).pyz", "selfcheck-2.pyz", "selfcheck.pyz.zip", "selfcheck.zip"]
BROWSERS_NAMES += ["selfcheck.pyz (1)"]
MISSING, OTHER, UPLOAD = (
    say(f"set-up.{key}", "selfcheck.pyz") for key in ("missing", "other", "upload")
)
EARLIER_CELL = (ROOT / "tests" / "stored" / "set-up-cell-with-a-fixed-name.txt").read_text()


def archive(assignment_id=FIRST):
    return released(assignment_id).with_name("selfcheck.pyz").read_bytes()


def with_a_hole(content):
    """Its list of members is whole, so it still opens."""
    middle = len(content) // 2
    return content[:middle] + bytes(200) + content[middle + 200 :]


def with_members(content, tmp_path, members):
    (tmp_path / "unchanged.zip").write_bytes(content)
    with zipfile.ZipFile(tmp_path / "unchanged.zip") as opened:
        return zipped({name: opened.read(name) for name in opened.namelist()} | members)


def set_up(assignment_id=FIRST):
    return code_of(json.loads(released(assignment_id).read_text()))[0]


class Shown(NamedTuple):
    text: str
    error: str


@pytest.fixture
def desk(tmp_path):
    """The kernel's folder. As in Colab, it holds no notebook."""
    (tmp_path / "desk" / "sample_data").mkdir(parents=True)
    return tmp_path / "desk"


@pytest.fixture
def execute(desk, tmp_path, monkeypatch):
    """Runs a cell in a real kernel."""
    kernel = install_bare_kernel(tmp_path, monkeypatch)
    manager, client = start_new_kernel(kernel_name=kernel, cwd=str(desk))

    def execute(source):
        shown = []

        def collect(message):
            content = message["content"]
            shown.append(content.get("text") or content.get("data", {}).get("text/plain", ""))

        reply = client.execute_interactive(
            source, output_hook=collect, stop_on_error=False, timeout=120
        )
        return Shown("".join(shown), reply["content"].get("evalue", ""))

    yield execute
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.fixture
def pick(execute, tmp_path):
    """Makes the kernel Colab's. Takes the files that the student will choose when next asked."""
    shutil.copy(ROOT / "tests" / "support" / "colab.py", tmp_path / "colab_stand_in.py")
    load = f"import sys; sys.path.append({str(tmp_path)!r}); import colab_stand_in"
    assert execute(f"{load}; colab_stand_in.install()") == ("", "")

    def pick(files):
        downloads = write_files(tmp_path / "downloads", files)
        paths = {name: str(downloads / name) for name in files}
        execute(f"colab_stand_in.choices.append({paths!r})")

    return pick


@pytest.mark.slow
def test_colab_asks_again_until_the_right_file_arrives(execute, pick):
    failures = [{}, {"selfcheck.pyz": archive(SHAPES)}, {"selfcheck.pyz": archive()[:-1000]}]
    failures += [{"selfcheck.pyz": with_a_hole(archive())}, {"hw.ipynb": notebook()}]
    for files in failures:
        pick(files)
        shown = execute(set_up())
        assert shown.text.startswith(UPLOAD) and shown.error == OTHER
    pick({"selfcheck (1).pyz": archive()})
    shown = {cell: execute(cell) for cell in code_of(notebook(FLIPPED))}
    assert [each.error for each in shown.values() if each.error] == []
    assert "Saving selfcheck (1).pyz to selfcheck (1) (1).pyz" in shown[set_up()].text
    checked = " ".join(shown["check(corr2d)"].text.split())
    assert "The kernel is flipped" in checked and "no later line changed it" in checked
    assert execute(set_up()) == ("", "")
    assert execute("colab_stand_in.times_asked").text == str(len(failures) + 1)


@pytest.mark.slow
@pytest.mark.parametrize("last_weeks_file", ["is kept", "is deleted"])
def test_nothing_of_last_weeks_self_check_is_used(execute, pick, desk, tmp_path, last_weeks_file):
    pick({"selfcheck.pyz": with_members(archive(BACKPROP), tmp_path, {"draw.py": b"OLD = 1"})})
    assert execute(f"{set_up(BACKPROP)}\nimport draw, gradient_check\ndraw.OLD").text.endswith("1")
    assert "conv2d_backward" in execute("check()").text
    if last_weeks_file == "is deleted":  # so that this week's is saved under the same name
        (desk / "selfcheck.pyz").unlink()
    pick({"selfcheck.pyz": archive()})
    shown = [execute(cell) for cell in code_of(notebook())]
    assert shown[0].text.startswith(UPLOAD) and [each.error for each in shown if each.error] == []
    assert "Self-check score: 100 / 100" in shown[-1].text
    assert execute("hasattr(draw, 'OLD')").text == "False"
    assert execute("import gradient_check").error == "No module named 'gradient_check'"


@pytest.mark.slow
def test_on_a_laptop_the_file_can_be_replaced_without_a_restart(execute, desk, tmp_path):
    assert execute(set_up()) == ("", MISSING)
    write_files(desk, {"selfcheck.pyz": archive(SHAPES)})
    assert execute(set_up(SHAPES)) == ("", "")
    assert execute(set_up()) == ("", MISSING)
    write_files(desk, {"selfcheck.pyz": archive()})
    assert execute(set_up()) == ("", "")
    assert "`corr1d` is not defined" in execute("check()").text
    os.utime(desk / "selfcheck.pyz", (1e9, 1e9))
    corrected = with_members(archive(), tmp_path, {"draw.py": b"NEW = 1"})
    write_files(desk, {"selfcheck (1).pyz": corrected})
    assert execute(f"import draw\n{set_up()}\nimport draw\ndraw.NEW") == ("1", "")


def test_an_earlier_notebook_still_takes_the_self_check(desk):
    write_files(desk, {"selfcheck.pyz": archive()})
    code = f"{EARLIER_CELL}\ncheck()"
    assert (
        "score: 0 / 100" in run(sys.executable, "-S", "-c", code, cwd=desk, env=WITHOUT_US).stdout
    )


def test_too_old_a_python_is_named(monkeypatch):
    code = set_up()
    with monkeypatch.context() as patch, pytest.raises(AssertionError, match=r"Python 3\.10"):
        patch.setattr(sys, "version_info", (3, 9, 18))
        exec(code, {})


@pytest.mark.parametrize("name", [*BROWSERS_NAMES, "download"])
def test_the_first_cell_finds_the_file_among_others(desk, name):
    files = {name: archive(), "selfcheck.pyz": archive(SHAPES), "a.pyz": with_a_hole(archive())}
    write_files(desk, files | {"notes.txt": "", "selfcheck (2).pyz": archive()[:1000]})
    (desk / "link").symlink_to("nowhere")
    code = f"{set_up()}\nprint(os.path.basename(sys.path[0]))"
    assert run(sys.executable, "-S", "-c", code, cwd=desk, env=WITHOUT_US).stdout == f"{name}\n"


@pytest.mark.slow
@pytest.mark.parametrize("command", [[f"{FIRST}.py"], ["-m", "pytest"]], ids=["script", "pytest"])
def test_the_py_file_and_pytest_find_it_or_say_that_it_is_missing(tmp_path, command):
    desk = shutil.copytree(released().parent, tmp_path / "desk")

    def shown():
        done = run(sys.executable, "-S", *command, cwd=desk, env=WITHOUT_US, expect=None)
        return done.stdout + done.stderr

    write_files(desk, {"selfcheck.pyz": archive(SHAPES)})
    assert MISSING in shown()
    write_files(desk, {"selfcheck (1).pyz": archive()})
    assert re.search(r"corr1d: 0 / 15(?s:.*)Self-check score: 0 / 100", shown())


def reworded(code):
    """As a release in other words would have it."""
    for key in ("missing", "other", "upload", "old-python"):
        code = code.replace(literal(key), '"Some other words once stood in this place."')
    return code


def with_set_up(book, cell):
    next(each for each in book["cells"] if each["cell_type"] == "code")["source"] = cell
    return book


def as_colab_exports_it(book):
    parts = [(cell["cell_type"], "".join(cell["source"])) for cell in book["cells"]]
    text = "\n\n".join(text if kind == "code" else f'"""{text}"""' for kind, text in parts)
    return (
        f'# -*- coding: utf-8 -*-\n"""hw.ipynb\n\nAutomatically generated by Colab.\n"""\n\n{text}'
    )


# The name is bound in a way that makes the grader run all the statements that it can.
NEEDS_EVERYTHING = f"""{CORRECT[CORRECT.index("import ") :]}
def bind(): sys.modules["__main__"].ONE = 1
bind()
def dense_weights(height, width, channels, units): return ONE * height * width * channels * units
"""


@pytest.mark.parametrize("name", ["hw.ipynb", "hw.py"])
@pytest.mark.parametrize("release", ["this", "reworded", "fixed name", "format 1"])
def test_the_grader_passes_over_the_set_up_of_any_release(grade, release, name):
    book = notebook(NEEDS_EVERYTHING)
    if release == "format 1":
        book = earlier_notebook(NEEDS_EVERYTHING)
    elif release != "this":
        with_set_up(book, reworded(set_up()) if release == "reworded" else EARLIER_CELL)
    result = grade(json.dumps(book) if name == "hw.ipynb" else as_colab_exports_it(book), name=name)
    assert (result.score, result.notes, result.output) == (100, (), "")
    assert "selfcheck" not in str(result.answer_code)
    if release != "format 1":  # which is another course's, and has no seals
        assert (result.flags, result.written_answer) == ((), "")


def test_the_grader_passes_over_the_set_up_of_a_script(grade):
    script = reworded(released(suffix=".py").read_text())
    result = grade(script.replace("\nif __name__", f"\n{NEEDS_EVERYTHING}\nif __name__"))
    assert (result.score, result.notes, result.flags, result.written_answer) == (100, (), (), "")


@pytest.mark.parametrize("name", BROWSERS_NAMES)
def test_a_renamed_self_check_may_be_handed_in(grade, tmp_path, name):
    folder = write_files(tmp_path / "a" / FIRST, {"hw.ipynb": notebook(), name: archive()})
    alone = grade(write_files(tmp_path / "b" / FIRST, {"hw.ipynb": notebook()}))
    assert grade(folder) == alone
    assert [each.student for each in plain_files(Download(folder, FIRST)).submissions] == [FIRST]


def test_answers_that_were_zipped_into_the_self_check_are_graded(grade, tmp_path):
    path = write_files(tmp_path, {"hw.zip": archive()}) / "hw.zip"
    with zipfile.ZipFile(path, "a") as opened:
        opened.writestr("hw.py", CORRECT)
    assert grade(path).score == 100
