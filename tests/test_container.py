"""The Dockerfile, built by buildah on the base that `.ci/make_base_image` makes.

buildah runs it in a chroot, with a container's capabilities and system calls, so that the tests
need neither a Docker engine nor control groups.
"""

import errno
import json
import os
import shutil

import pytest

from support.course import (
    CORRECT,
    FIRST,
    FLIPPED,
    ROOT,
    copy_course,
    edit,
    in_an_answer,
    needs_landlock,
    run,
    scores_in,
    write_files,
)

BASE = ROOT / ".tools" / "base-image.tar"
OWNER = 1234
WITHOUT_LANDLOCK = {
    "defaultAction": "SCMP_ACT_ALLOW",
    "syscalls": [
        {"names": ["landlock_create_ruleset"], "action": "SCMP_ACT_ERRNO", "errnoRet": errno.ENOSYS}
    ],
}

pytestmark = [
    pytest.mark.slow,
    pytest.mark.xdist_group("container"),
    pytest.mark.skipif(
        not (os.geteuid() == 0 and shutil.which("buildah") and BASE.exists()),
        reason="needs root, buildah, and the image from .ci/make_base_image",
    ),
]


@pytest.fixture(scope="module")
def buildah(tmp_path_factory):
    """Runs buildah on a store of its own, which has the image `convgrader` with SciPy added."""
    store = tmp_path_factory.mktemp("images")
    command = ["buildah", "--root", store / "root", "--runroot", store / "run"]
    environment = os.environ | {"BUILDAH_ISOLATION": "chroot"}

    def buildah(*arguments):
        return run(*command, *arguments, env=environment).stdout.strip()

    try:
        buildah("add", base := buildah("from", "scratch"), BASE, "/")
        buildah("commit", "--rm", base, "base")
        on_that_base = ["--pull-never", "--from", "base"]
        buildah("build", *on_that_base, "--build-arg", "PACKAGES=scipy", "-t", "convgrader", ROOT)
        yield buildah
    finally:
        buildah("rm", "--all")
        buildah("rmi", "--all", "--force")


@pytest.fixture
def docker_run(buildah):
    """As `docker run -v FOLDER:/private/work convgrader ARGUMENTS`, from an ordinary user."""
    image = json.loads(buildah("inspect", "--type", "image", "convgrader"))["OCIv1"]["config"]

    def docker_run(folder, *arguments, options=()):
        run("chown", "-R", f"{OWNER}:{OWNER}", folder)
        container = buildah("from", "--pull-never", *options, "convgrader")
        volume = f"{folder}:/private/work"
        return buildah("run", "-v", volume, container, "--", *image["Entrypoint"], *arguments)

    return docker_run


@pytest.mark.parametrize("sandbox", [pytest.param("landlock", marks=needs_landlock), "user"])
def test_the_image_grades_a_class_and_hides_its_secrets(docker_run, tmp_path, sandbox):
    solution = f"os.path.dirname(np.__path__[0]) + '/convgrader/shipped/solutions/{FIRST}'"
    looks = {
        "solution": f"import os\nprint(os.listdir({solution}))",
        "classmate": "print(open('/private/work/submissions/right.py').read())",
    }
    answers = {name: CORRECT + in_an_answer(code) for name, code in looks.items()}
    answers |= {"right": CORRECT, "flipped": FLIPPED}
    work = write_files(tmp_path / "work", {f"submissions/{n}.py": a for n, a in answers.items()})
    write_files(tmp_path, {"kernel.json": WITHOUT_LANDLOCK})
    options = ["--security-opt", f"seccomp={tmp_path}/kernel.json"] if sandbox == "user" else []

    printed = docker_run(work, "grade", FIRST, "submissions", "--out", "grades", options=options)
    assert f"sandbox: {sandbox}" in printed
    assert scores_in(work / "grades") == dict.fromkeys(answers, 100) | {"flipped": 86}
    for name in looks:
        assert "PermissionError" in (work / "grades" / name / "result.json").read_text()
    assert {path.stat().st_uid for path in work.rglob("*")} == {OWNER}


def test_answers_in_an_own_course_may_use_an_added_package(docker_run, tmp_path):
    spec = copy_course(tmp_path) / "assignments" / FIRST / "assignment.yaml"
    edit(spec, "  - scipy\n", "")
    edit(spec, "limits:", "packages: [scipy]\nlimits:")
    answer = """
from scipy.constants import kilo

def dense_weights(height, width, channels, units):
    return round(height * width * channels * units * kilo / 1000)
"""
    write_files(tmp_path, {"submissions/a.py": CORRECT + answer})
    docker_run(tmp_path, "grade", FIRST, "submissions")
    assert scores_in(tmp_path / "grades" / FIRST) == {"a": 100}
