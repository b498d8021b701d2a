"""The CI templates and Gradescope's scripts, run with this environment in place of their own."""

import csv
import json
import os
import shutil
import sys
import zipfile

import pytest
import yaml

from support.course import (
    CORRECT,
    FIRST,
    FLIPPED,
    ROOT,
    convgrader,
    copy_course,
    needs_landlock,
    released,
    run,
    write_files,
)
from support.git import commit, git

pytestmark = pytest.mark.xdist_group("workflows")


def run_job(repository, platform, tmp_path, inputs=(), expect=0):
    """Run a workflow's shell steps, but for the one that installs; give the log and the summary."""
    runner = write_files(tmp_path / "runner", {"summary": ""})
    (runner / "venv").symlink_to(sys.prefix)
    environment = os.environ | dict(inputs)
    environment |= {"RUNNER_TEMP": str(runner), "GITHUB_STEP_SUMMARY": str(runner / "summary")}
    environment |= dict.fromkeys(["GITHUB_SERVER_URL", "CI_SERVER_URL"], "https://git.example.org")
    if platform == "github":
        [path] = repository.glob(".github/workflows/*.yml")
        [job] = yaml.safe_load(path.read_text())["jobs"].values()
        steps = [step["run"] for step in job["steps"] if "run" in step]
    else:
        *_, jobs = yaml.safe_load_all((repository / ".gitlab-ci.yml").read_text())
        steps = [*jobs.values()][-1]["script"]
    script = "\n".join(step for step in steps if "install --quiet" not in step)
    done = run(
        "bash", "-eo", "pipefail", "-c", script, cwd=repository, env=environment, expect=expect
    )
    return done.stdout, (runner / "summary").read_text()


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("repositories")
    convgrader("workflows", cwd=copy_course(folder / "staff"))
    convgrader("starter", FIRST, folder / "starter")
    return folder


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint on PATH")
def test_every_workflow_passes_actionlint(made):
    workflows = [*made.glob("*/.github/workflows/*.yml"), *ROOT.glob(".github/workflows/*.yml")]
    assert len(workflows) == 3
    assert run("actionlint", *workflows).stdout == ""


@pytest.mark.parametrize("platform", ["github", "gitlab"])
def test_a_students_ci_shows_the_score(made, tmp_path, platform):
    repository = shutil.copytree(made / "starter", tmp_path / "repository")
    names = {path.name for path in repository.iterdir()} - {
        ".github",
        ".gitlab-ci.yml",
        ".gitignore",
    }
    assert names == {"README.md", *(path.name for path in released().parent.glob("*.*"))}
    write_files(repository, {f"{FIRST}.py": FLIPPED})
    log, summary = run_job(repository, platform, tmp_path, expect=1)
    assert "Self-check score: 66 / 100" in (summary if platform == "github" else log)


@pytest.mark.slow
@needs_landlock
@pytest.mark.parametrize("platform", ["github", "gitlab"])
def test_the_staffs_ci_grades_a_roster(made, tmp_path, platform):
    staff, snoop = (
        shutil.copytree(made / "staff", tmp_path / "staff"),
        "\nimport os; print(os.environ)",
    )
    files = {"a.py": FLIPPED + snoop, ".gitattributes": "* export-ignore"}
    tagged = commit(tmp_path / "one", files, "2026-10-06T12:00:00Z")
    commit(tmp_path / "one", {"a.py": CORRECT}, "2026-10-09T12:00:00Z")
    git(tmp_path / "one", "tag", "-a", "due", "-m", "Due")
    commit(tmp_path / "one", {"b.py": CORRECT}, "2026-10-07T12:00:00Z")
    commit(tmp_path / "untagged", {"a.py": CORRECT})
    roster = "student,repository\n007,../one\ngone,../gone\nuntagged,../untagged\n"
    write_files(staff, {"roster.csv": roster})
    inputs = {"ASSIGNMENT": FIRST, "REF": "due", "STUDENT_REPOS_TOKEN": "hunter2"}
    inputs |= {"BEFORE": "2026-10-07 UTC", "DUE": "2026-10-05 UTC", "LATE_PENALTY": "50 %"}
    run_job(staff, platform, tmp_path, inputs)
    with (staff / "grades" / "grades.csv").open() as file:
        rows = [
            (row["student"], row["score"], row["commit"], row["problem"])
            for row in csv.DictReader(file)
        ]
    assert rows[0] == ("007", "43", tagged, "")
    assert all("could not be fetched" in row[3] for row in rows[1:]) and len(rows) == 3
    assert (staff / "grades" / "report.xml").exists()
    assert not any(b"hunter2" in path.read_bytes() for path in staff.rglob("*") if path.is_file())


def test_gitlab_takes_inputs_and_no_shell_reads_them(made):
    header, jobs = yaml.safe_load_all((made / "staff" / ".gitlab-ci.yml").read_text())
    inputs = header["spec"]["inputs"]
    assert list(jobs) == ["grade"] and all("default" in each for each in inputs.values())
    assert jobs["grade"]["variables"] == {key.upper(): f"$[[ inputs.{key} ]]" for key in inputs}
    assert "$[[" not in "".join(jobs["grade"]["script"])


@pytest.mark.skipif(os.geteuid() != 0, reason="needs root")
def test_dockers_results_belong_to_the_folders_owner(tmp_path):
    stand_in = "#!/bin/sh\nsleep 0.05; mkdir -m 700 $1; touch $1/grades.csv; ln -s old link; exit 3"
    write_files(tmp_path, {"bin/convgrader": stand_in, "work/old": ""})
    (tmp_path / "bin" / "convgrader").chmod(0o755)
    os.chown(work := tmp_path / "work", 1234, 1234)
    path = {"PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}"}
    run("sh", ROOT / "docker-entrypoint.sh", "out", cwd=work, env=path, expect=3)
    owners = {each.name: each.lstat().st_uid for each in work.rglob("*")}
    assert owners == {"out": 1234, "grades.csv": 1234, "link": 1234, "old": 0}


@pytest.mark.slow
@needs_landlock
@pytest.mark.parametrize(
    "files, deadline, score, output",
    [
        (
            {"hw/a.py": FLIPPED, "hw/notes.txt": ""},
            "500",
            86,
            "Fix this first: Make the kernel",
        ),
        ({}, "500", 0, "holds no notebook"),
        ({"a.py": "def corr1d(x, k):\n    while True: pass"}, "2", 0, "NOT GRADED"),
    ],
    ids=["graded", "empty", "deadline"],
)
def test_gradescope_always_gets_a_valid_file(tmp_path, files, deadline, score, output):
    convgrader("gradescope", FIRST, "--out", tmp_path / "a.zip")
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        archive.extractall(tmp_path / "source")
        assert archive.getinfo("setup.sh").external_attr >> 16 & 0o100
    write_files(tmp_path / "submission", files)
    (tmp_path / "venv").symlink_to(sys.prefix)
    places = dict.fromkeys(["CONVGRADER_ROOT", "CONVGRADER_PREFIX"], str(tmp_path))
    environment = os.environ | places | {"CONVGRADER_DEADLINE": deadline}
    run("bash", tmp_path / "source" / "run_autograder", env=environment)
    results = json.loads((tmp_path / "results" / "results.json").read_text())
    assert results["score"] == score and output in results["output"]
