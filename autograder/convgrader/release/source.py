"""`source/<id>/`, which nbgrader releases from. It is generated, so edits there are refused."""

import json
import logging
import shutil
from pathlib import Path
from typing import Literal

import nbformat
from pydantic import BaseModel, ValidationError

from convgrader.course.assignment import Assignment
from convgrader.course.script import script_skeleton
from convgrader.course.set_up import SELF_CHECK, SELF_CHECK_TEST
from convgrader.errors import UsageError
from convgrader.files import digest_of, move_aside, write_atomically
from convgrader.reading.files import is_clutter
from convgrader.release.notebook import source_notebook
from convgrader.release.selfcheck import selfcheck_archive, selfcheck_test
from convgrader.wording import say


class _Generated(BaseModel):
    format: Literal[1] = 1
    files: dict[str, str]  # each one's digest


def write_source(assignment: Assignment, root: Path) -> None:
    refuse_edits(assignment, root)
    files = {path.name: path.read_bytes() for path in assignment.public_data} | {
        f"{assignment.id}.ipynb": nbformat.writes(source_notebook(assignment)).encode() + b"\n",
        f"{assignment.id}.py": script_skeleton(assignment).encode(),
        SELF_CHECK_TEST: selfcheck_test(assignment).encode(),
        SELF_CHECK: selfcheck_archive(assignment),
    }
    folder = root / "source" / assignment.id
    digests = {name: _digest(name, content) for name, content in files.items()}
    if not _listing(folder) and _digests(folder).items() - digests.items():
        # An earlier version made it and kept no list, so nobody can tell whether it was edited.
        kept = move_aside(folder.rename(folder.with_name(f".{folder.name}")))
        logging.getLogger(__name__).warning(say("source.kept", kept))
    # nbgrader would release anything that is left in it.
    shutil.rmtree(folder, ignore_errors=True)
    listing = _Generated(files=digests)
    write_atomically(_listing_file(folder), listing.model_dump_json(indent=1))
    for name, content in files.items():
        write_atomically(folder / name, content)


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
