"""The wheels, each in a new environment that borrows this one's libraries."""

import json
import sys
import sysconfig

import pytest

from convgrader.platforms.common.engine_wheel import engine_wheel
from support.course import FIRST, FLIPPED, ROOT, in_an_answer, needs_landlock, run, write_files
from support.upgrading import earlier_course


def install(wheel, folder):
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    options = ["--python", folder / "bin" / "python", "install", "--no-deps", "--no-index"]
    run(sys.executable, "-m", "pip", *options, wheel)
    [site] = folder.glob("lib/*/site-packages")
    (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return folder / "bin" / "convgrader", site


@pytest.mark.slow
@needs_landlock
def test_the_wheel_grades_with_its_own_course_and_hides_it(tmp_path):
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path)
    command, site = install(next(tmp_path.glob("*.whl")), tmp_path / "venv")
    shipped = site / "convgrader" / "shipped"
    reference = shipped / "solutions" / FIRST / "reference.py"
    write_files(tmp_path, {"a.py": FLIPPED + in_an_answer(f"open({str(reference)!r}).read()")})
    shown = run(command, "grade", FIRST, "a.py", "--out", "out", cwd=tmp_path).stdout
    result = json.loads((tmp_path / "out" / "a" / "result.json").read_text())
    assert reference.exists() and str(shipped) in shown
    assert result["score"] == 86 and "PermissionError" in result["output"]
    run(command, "init", "mine", cwd=tmp_path)
    assert (tmp_path / "mine" / "solutions" / FIRST / "samples" / "loops.py").exists()
    old = earlier_course(tmp_path / "old", "0.2.0", [])
    assert "from 0.2.0" in run(command, "upgrade", cwd=old).stdout


@pytest.mark.slow
@needs_landlock
@pytest.mark.parametrize("course, code", [(["--course", ROOT], 0), ([], 2)])
def test_the_engine_alone_needs_a_course(tmp_path, course, code):
    name, content = engine_wheel()
    write_files(tmp_path, {name: content, "a.py": FLIPPED})
    command, _ = install(tmp_path / name, tmp_path / "venv")
    done = run(command, "grade", FIRST, "a.py", "--out", "o", *course, cwd=tmp_path, expect=code)
    assert ("no course here" in done.stderr) if code else ("86 / 100" in done.stdout)
