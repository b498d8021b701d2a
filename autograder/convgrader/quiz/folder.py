"""Writing one sitting's three files. A key that may have been printed is never overwritten."""

import itertools
import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, ValidationError

from convgrader.classroom.class_files import ClassFiles
from convgrader.classroom.folder_names import QUIZ_FOLDER
from convgrader.course.assignment import Assignment
from convgrader.quiz.key import key_record, version_of
from convgrader.quiz.pages import QuizPage
from convgrader.quiz.printing import KEY, SHEETS, printed
from convgrader.wording import Language, speaking

KEY_AS_DATA = "key.json"


class _EarlierPage(BaseModel):
    student: str
    version: str


class _EarlierKey(BaseModel):
    sheets: list[_EarlierPage]


class WrittenQuiz(NamedTuple):
    folder: Path
    changed: list[str]  # the students whose earlier pages have changed or are gone
    added: list[str]  # those who had none in the earlier quiz, if there was one
    kept_in: Path | None  # where the earlier files are now


def write_quiz(
    files: ClassFiles,
    assignment: Assignment,
    resit: int,
    pages: Sequence[QuizPage],
    language: Language,
) -> WrittenQuiz:
    """Write the students' sheets in `language`, and the keys in English."""
    name = f"{QUIZ_FOLDER}/resit-{resit}" if resit else QUIZ_FOLDER
    with speaking(language):
        sheets = printed(SHEETS, assignment, resit, pages)
    contents = {
        SHEETS: sheets,
        KEY: printed(KEY, assignment, resit, pages),
        KEY_AS_DATA: json.dumps(key_record(assignment, resit, pages), indent=1) + "\n",
    }
    folder, now = files.folder / name, {page.student: version_of(page) for page in pages}
    before = _versions_in(folder / KEY_AS_DATA)
    changed = [student for student, version in before.items() if now.get(student) != version]
    is_edited = not all(files.is_free(f"{name}/{each}") for each in contents)
    is_unknown = not before and any((folder / each).exists() for each in contents)
    kept_in = _move_aside(folder, list(contents)) if changed or is_edited or is_unknown else None
    for file, content in contents.items():
        files.require_free(f"{name}/{file}")
        files.write(f"{name}/{file}", content)
    added = [student for student in now if before and student not in before]
    return WrittenQuiz(folder, changed, added, kept_in)


def _versions_in(key: Path) -> dict[str, str]:
    try:
        pages = _EarlierKey.model_validate_json(key.read_bytes()).sheets
    except (OSError, ValidationError):
        return {}
    return {each.student: each.version for each in pages}


def _move_aside(folder: Path, names: Sequence[str]) -> Path:
    places = (folder / f"earlier-{number}" for number in itertools.count(1))
    target = next(each for each in places if not each.exists())
    target.mkdir()
    for name in names:
        if (folder / name).exists():
            (folder / name).rename(target / name)
    return target
