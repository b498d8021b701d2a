"""One student's folder of exports: `result.json`, and the pages that are made from it."""

import json
from contextlib import suppress
from functools import cache
from pathlib import Path

from pydantic import ValidationError

from convgrader.files import digest_of, move_aside, short_digest, write_atomically
from convgrader.grading.grader import grader_version
from convgrader.intake.work import Work
from convgrader.reports.student_report import feedback_page
from convgrader.reports.templating import digest_of_templates
from convgrader.reports.work_page import WORK_PAGE, work_page
from convgrader.result import Result, raw_total
from convgrader.wording import Language

RESULT, FEEDBACK = "result.json", "feedback.html"
STUDENT_FILES = (RESULT, FEEDBACK, WORK_PAGE)


def read_result(folder: Path) -> Result | None:
    """Return the folder's `result.json`, or None if it is missing or damaged."""
    try:
        return Result.model_validate_json((folder / RESULT).read_bytes())
    except (OSError, ValidationError):
        return None


def write_student(folder: Path, result: Result, work: Work, force: bool = False) -> list[Path]:
    """Bring the folder up to date, and return the files that held edits and were moved aside."""
    page = feedback_page(result).encode()
    content = result.model_copy(update={"page_hash": digest_of(page)}).as_file().encode()
    for_staff = work_page(result, work.in_role("writing")).encode()
    is_complete = all((folder / name).is_file() for name in STUDENT_FILES)
    if is_complete and not force and (folder / RESULT).read_bytes() == content:
        if (folder / WORK_PAGE).read_bytes() != for_staff:
            write_atomically(folder / WORK_PAGE, for_staff)
        return []
    kept = _keep_edits(folder)
    # result.json vouches for the page, so it goes first and comes back last.
    (folder / RESULT).unlink(missing_ok=True)
    write_atomically(folder / FEEDBACK, page)
    write_atomically(folder / WORK_PAGE, for_staff)
    write_atomically(folder / RESULT, content)
    return kept


def folder_digest(folder: Path, result: Result, work: Work) -> str:
    """Return a digest of the folder's files as they are now, and of all that they are made from.

    While it is the same as just after `write_student`, calling that again would change nothing.
    """
    paths = [folder / name for name in STUDENT_FILES]
    files = [path.is_file() and digest_of(path.read_bytes()) for path in paths]
    times = repr((result.late, result.attempts))  # with their zones' names, which JSON drops
    content = digest_of(result.model_dump_json().encode()), times, work.id
    return short_digest((files, content, _digest_of_layout(result.student_language)), 32)


@cache
def _digest_of_layout(language: Language) -> str:
    """Return a digest of the code, the templates and the words that make a result into pages."""
    engine, templates = grader_version(), digest_of_templates("convgrader.reports")
    return short_digest((engine, templates, digest_of(language.compiled)), 32)


def withdraw_student(folder: Path) -> list[Path]:
    """Remove what we wrote, and the folder if that was all. Return what was moved aside."""
    kept = _keep_edits(folder)
    for name in STUDENT_FILES:
        (folder / name).unlink(missing_ok=True)
    with suppress(OSError):
        folder.rmdir()
    return kept


def _keep_edits(folder: Path) -> list[Path]:
    """Move aside each file that someone has edited by hand, and return the new paths."""
    if not (earlier := read_result(folder)):
        return []
    edited, page = [], folder / FEEDBACK
    if has_typed_score(earlier, folder):
        edited.append(folder / RESULT)
    if page.is_file():
        written = earlier.page_hash or digest_of(feedback_page(earlier).encode())
        if digest_of(page.read_bytes()) != written:
            edited.append(page)
    return list(map(move_aside, edited))


def has_typed_score(result: Result, folder: Path) -> bool:
    """Return True if someone has changed a score in `result.json` by hand."""
    score = json.loads((folder / RESULT).read_bytes()).get("score")
    return result.raw_score not in (None, raw_total(result.exercises)) or score != result.score
