import itertools
import os
import sysconfig

import pytest
from hypothesis import settings

from convgrader.grading.batch import grade_all
from convgrader.grading.sheet import Bench, Settings
from convgrader.intake.discover import one_submission
from convgrader.sandbox.confinement import for_own_code
from support.course import FIRST, assignment, copy_course, edit

os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def bench_for():
    benches = {}

    def bench_for(loaded):
        if loaded not in benches:
            benches[loaded] = Bench(loaded, Settings(for_own_code(loaded)))
        return benches[loaded]

    yield bench_for
    for bench in benches.values():
        bench.close()


@pytest.fixture
def grade(bench_for, tmp_path):
    """Grades a path, or text or bytes saved under `name`."""
    numbers = itertools.count()

    def grade(content, on=FIRST, name="answers.py"):
        path = content
        if isinstance(content, str | bytes):
            path = tmp_path / f"handed-in-{next(numbers)}" / name
            path.parent.mkdir()
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        loaded = assignment(on) if isinstance(on, str) else on
        [result] = grade_all(bench_for(loaded), [one_submission(path)])
        assert result.fault is None
        return result

    return grade


@pytest.fixture
def course(tmp_path):
    """A course of the first assignment alone, which a test may edit."""
    return copy_course(tmp_path / "course")


@pytest.fixture(scope="session")
def impatient(tmp_path_factory):
    """The first assignment with short time limits, for tests of code that never ends."""
    root = copy_course(tmp_path_factory.mktemp("impatient") / "course")
    edit(root / "assignments" / FIRST / "assignment.yaml", "cpu_seconds: 10", "cpu_seconds: 1")
    edit(root / "assignments" / FIRST / "assignment.yaml", "wall_seconds: 30", "wall_seconds: 8")
    return assignment(FIRST, root)
