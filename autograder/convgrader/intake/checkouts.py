"""A folder of repositories that `convgrader checkout` fetched, each as a zip of one commit."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from convgrader.errors import UsageError
from convgrader.intake.submission import Part, Submission

INDEX = ".convgrader-checkouts.json"


class Checkout(BaseModel):
    student: str
    file: str = Field(pattern=r"^[^/\\]+\.zip$")
    commit: str = ""
    problem: str = ""  # why it could not be fetched


class Checkouts(BaseModel):
    format: Literal[1] = 1
    students: list[Checkout]


def read_checkouts(folder: Path) -> list[Submission]:
    try:
        students = Checkouts.model_validate_json((folder / INDEX).read_bytes()).students
    except ValidationError:
        raise UsageError(f"{folder / INDEX}: damaged; run `convgrader checkout` again") from None
    return [
        Submission(
            each.student,
            (Part(folder / each.file),),
            commit=each.commit,
            problem=each.problem and f"the repository could not be fetched: {each.problem}",
        )
        for each in students
    ]
