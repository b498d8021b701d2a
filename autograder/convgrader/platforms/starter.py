"""A student's starter repository. It holds no secret."""

import shutil
import tempfile
from pathlib import Path

from convgrader.audit.leaks import refuse_leaks
from convgrader.course.assignment import Assignment
from convgrader.files import claim_folder
from convgrader.release.build import build_release

_TEMPLATES = Path(__file__).with_name("templates")
_STARTER = {
    ".github/workflows/selfcheck.yml": "starter-github.yml",
    ".gitlab-ci.yml": "starter-gitlab.yml",
    ".gitignore": "starter-gitignore.txt",
    "README.md": "starter-readme.md",
}


def write_starter(assignment: Assignment, folder: Path) -> None:
    refuse_leaks(assignment)
    claim_folder(folder)
    with tempfile.TemporaryDirectory(prefix="convgrader-") as scratch:
        shutil.copytree(build_release(assignment, Path(scratch)), folder, dirs_exist_ok=True)
    for name, template in _STARTER.items():
        content = (_TEMPLATES / template).read_text("utf-8").replace("@ID@", assignment.id)
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.replace("@TITLE@", assignment.spec.title).encode())
