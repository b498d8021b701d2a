"""`init` and `new`. Neither overwrites anything."""

import re
import secrets
import shutil
from pathlib import Path

from convgrader.course.layout import Course, shipped_course
from convgrader.course.spec import MistakeSpec, Name, load_yaml
from convgrader.errors import UsageError
from convgrader.files import claim_folder
from convgrader.records import Arrays

_TEMPLATES = Path(__file__).with_name("templates")
TOP_FILES = {
    "nbgrader_config.py": _TEMPLATES / "nbgrader_config.py.txt",
    ".gitignore": _TEMPLATES / "gitignore.txt",
}
"""The template of each file that a course gets beside its two folders."""


def copy_shipped_course(folder: Path, arrays: Arrays = "numpy") -> Course:
    shipped = shipped_course()
    claim_folder(folder)
    for name in ("assignments", "solutions"):
        ignored = shutil.ignore_patterns("__pycache__", ".*")
        shutil.copytree(shipped.root / name, folder / name, ignore=ignored)
    (folder / "solutions").chmod(0o700)
    example = (_TEMPLATES / "course.yaml.txt").read_text("utf-8")
    library = f"arrays: {arrays}\n" if arrays != "numpy" else ""
    Course(folder).file.write_text(f'id: "{_new_id(folder)}"\n{library}{example}', "utf-8")
    for name, template in TOP_FILES.items():
        shutil.copyfile(template, folder / name)
    return Course(folder.resolve())


def _new_id(folder: Path) -> str:
    """Return an id that no other course has, so that another course's notebook is flagged."""
    name = re.sub(r"[^A-Za-z0-9]+", "-", folder.resolve().name)[:40].strip("-") or "course"
    return f"{name}-{secrets.token_hex(6)}"


def add_assignment(course: Course, assignment_id: str) -> list[Path]:
    course.require_own()
    if (
        not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,59}", assignment_id)
        or assignment_id == "shared"
    ):
        raise UsageError("bad-id", assignment_id)
    public, hidden = (course.root / side / assignment_id for side in ("assignments", "solutions"))
    for folder in (public, hidden):
        if folder.exists():
            raise UsageError("exists", folder)
    wording, sample = hidden.parent / "mistakes.yaml", _TEMPLATES / "mistakes.yaml"
    known = load_yaml(wording, dict[Name, MistakeSpec]) if wording.exists() else {}
    files = {public / name: name for name in ("assignment.yaml", "handout.md")}
    files |= {hidden / name: f"{name}.txt" for name in ("reference.py", "cases.py", "mistakes.py")}
    files[hidden / "question.md"] = "question.md"
    for path, template in files.items():
        path.parent.mkdir(exist_ok=True)
        shutil.copyfile(_TEMPLATES / template, path)
    if known.keys() >= load_yaml(sample, dict[Name, MistakeSpec]).keys():
        return list(files)
    with wording.open("ab") as file:
        file.write(b"\n" + sample.read_bytes())
    return [*files, wording]
