"""`source/<id>/`, which nbgrader releases from. It is generated, so edits there are refused."""

import json
import logging
import shutil
from pathlib import Path
from typing import Literal

import nbformat
from pydantic import BaseModel, ValidationError
from traitlets.config import Config

from convgrader.course.assignment import Assignment
from convgrader.course.layout import Course
from convgrader.course.script import script_skeleton
from convgrader.course.set_up import SELF_CHECK, SELF_CHECK_TEST
from convgrader.errors import UsageError
from convgrader.files import digest_of, move_aside, write_atomically
from convgrader.reading.files import is_clutter
from convgrader.release.notebook import source_notebook
from convgrader.release.selfcheck import SelfCheck, selfcheck_test
from convgrader.wording import say, speaking


class _Generated(BaseModel):
    format: Literal[1] = 1
    files: dict[str, str]  # each one's digest
    selfcheck_from: str = ""  # as `SelfCheck.made_from` gave it; earlier releases lack it


def write_source(assignment: Assignment, root: Path) -> None:
    refuse_edits(assignment, root)
    folder = root / "source" / assignment.id
    files = {path.name: path.read_bytes() for path in assignment.public_data}
    with speaking(assignment.course.language):
        selfcheck = SelfCheck(assignment)
        files |= {
            f"{assignment.id}.ipynb": nbformat.writes(source_notebook(assignment)).encode() + b"\n",
            f"{assignment.id}.py": script_skeleton(assignment).encode(),
            SELF_CHECK_TEST: selfcheck_test(assignment).encode(),
            SELF_CHECK: _earlier_archive(folder, selfcheck.made_from) or selfcheck.archive(),
        }
    digests = {name: _digest(name, content) for name, content in files.items()}
    if not _listing(folder) and _digests(folder).items() - digests.items():
        # An earlier version made it and kept no list, so nobody can tell whether it was edited.
        kept = move_aside(folder.rename(folder.with_name(f".{folder.name}")))
        logging.getLogger(__name__).warning(say("source.kept", kept))
    # nbgrader would release anything that is left in it.
    shutil.rmtree(folder, ignore_errors=True)
    listing = _Generated(files=digests, selfcheck_from=selfcheck.made_from)
    write_atomically(_listing_file(folder), listing.model_dump_json(indent=1))
    for name, content in files.items():
        write_atomically(folder / name, content)


def _earlier_archive(folder: Path, made_from: str) -> bytes | None:
    """Return the folder's self-check, if it is as we wrote it and was made from the same."""
    listing, path = _listing(folder), folder / SELF_CHECK
    if not (listing and listing.selfcheck_from == made_from and path.is_file()):
        return None
    archive = path.read_bytes()
    return archive if digest_of(archive) == listing.files.get(SELF_CHECK) else None


def stubs_in(course: Course) -> Config:
    """Return nbgrader's settings for what stands in the place of an answer."""
    with speaking(course.language):
        code = f"# {say('stub.code')}\nraise NotImplementedError()"
        return Config(ClearSolutions={"code_stub": {"python": code}, "text_stub": say("stub.text")})


def refuse_edits(assignment: Assignment, root: Path) -> None:
    folder = root / "source" / assignment.id
    present, listing = _digests(folder), _listing(folder)
    if not listing and SELF_CHECK in present:
        return  # `write_source` keeps the whole folder
    for name, digest in present.items():
        if not listing or digest != listing.files.get(name):
            raise UsageError("source.edited", folder / name, assignment.public)


def _listing_file(folder: Path) -> Path:
    return folder.with_name(f".{folder.name}.json")


def _listing(folder: Path) -> _Generated | None:
    try:
        return _Generated.model_validate_json(_listing_file(folder).read_bytes())
    except (OSError, ValidationError):
        return None


def _digests(folder: Path) -> dict[str, str]:
    paths = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*"))}
    files = {name: path for name, path in paths.items() if path.is_file() and not is_clutter(name)}
    return {name: _digest(name, path.read_bytes()) for name, path in files.items()}


def _digest(name: str, content: bytes) -> str:
    """Return a digest of a file. Of a notebook, only the cells' kinds, text and points count."""
    # Opening, running and saving a notebook is no edit.
    try:
        cells = json.loads(content)["cells"] if name.endswith(".ipynb") else None
        kept = [
            (cell["cell_type"], text, float(cell["metadata"].get("nbgrader", {}).get("points", 0)))
            for cell in cells or ()
            if (text := "".join(cell["source"]))
        ]
    except (ValueError, KeyError, TypeError):
        kept = []
    return digest_of(ascii(kept).encode() if kept else content)
