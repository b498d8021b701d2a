"""`run.json`: which state of the records the exports beside it were made from."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from convgrader.classroom.store.database import DATABASE, Store
from convgrader.course.assignment import Assignment
from convgrader.errors import UsageError
from convgrader.files import write_atomically

STAMP = "run.json"


class Stamp(BaseModel):
    format: Literal[2]
    course: str
    assignment: str
    revisions: list[str]


def require_current(folder: Path, stores: Sequence[Store]) -> None:
    """Raise UsageError if exports were made from facts that the stores do not have.

    A sync tool keeps the losing side of a conflict under a longer name, so those are read too.
    """
    for file in sorted(folder.glob("run*.json")):
        with suppress(ValidationError):
            for revision in Stamp.model_validate_json(file.read_bytes()).revisions:
                if not any(store.has_been_at(revision) for store in stores):
                    raise UsageError("store.older", folder / DATABASE, file)


def write_stamp(folder: Path, assignment: Assignment, stores: Sequence[Store]) -> None:
    revisions = list(dict.fromkeys(store.revision for store in stores))
    stamp = Stamp(
        format=2, course=assignment.course.id, assignment=assignment.id, revisions=revisions
    )
    write_atomically(folder / STAMP, stamp.model_dump_json(indent=1))
