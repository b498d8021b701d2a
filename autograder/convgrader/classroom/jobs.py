"""One student's share of a class's run: grade what has changed, and write the result down."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from convgrader.classroom.output import read_result
from convgrader.files import digest_of, move_aside, write_atomically
from convgrader.grading.grader import SubmissionGrader
from convgrader.intake.submission import Submission
from convgrader.reports.student_report import feedback_page
from convgrader.reports.summary import Row, row_of
from convgrader.result import Lateness, Result, raw_total


@dataclass(frozen=True)
class Job:
    submission: Submission
    folder: Path
    late: Lateness | None = None
    force: bool = False  # grade it even if nothing has changed


@dataclass(frozen=True)
class Done:
    submission: Submission
    row: Row
    was_skipped: bool  # its code was not run again
    was_unreadable: bool  # the result that it had stored
    kept: Sequence[Path]  # its earlier files that someone had edited


def run_job(grader: SubmissionGrader, job: Job) -> Done:
    """Student code runs only if what it earned may have changed. Lateness is no part of that."""
    work, earlier = grader.read(job.submission), read_result(job.folder)
    is_edited = earlier is not None and _is_edited(earlier, job.folder / "result.json")
    is_current = earlier and earlier.fingerprint == work.fingerprint and not earlier.fault
    stored = earlier.earned if earlier and is_current and not (job.force or is_edited) else None
    result = Result.of(stored or grader.grade(job.submission, work), job.submission, job.late)
    try:
        page, record = _rendered(result)
    except Exception as error:  # a fault for this student alone
        result = Result.of(grader.voided(work, error), job.submission, job.late)
        page, record = _rendered(result)
    was_unreadable = not earlier and (job.folder / "result.json").exists()
    kept = [move_aside(job.folder / "result.json")] if is_edited else []
    if not (stored and _is_saved(job.folder, record)):
        kept += _save(job.folder, page, record, earlier)
    return Done(job.submission, row_of(result, job.folder.name), bool(stored), was_unreadable, kept)


def _rendered(result: Result) -> tuple[bytes, bytes]:
    page = feedback_page(result).encode()
    record = result.model_copy(update={"page_hash": digest_of(page)}).model_dump_json(indent=1)
    return page, f"{record}\n".encode()


def _is_edited(result: Result, file: Path) -> bool:
    score = json.loads(file.read_bytes()).get("score")
    return result.raw_score not in (None, raw_total(result.exercises)) or score != result.score


def _is_saved(folder: Path, record: bytes) -> bool:
    return (folder / "result.json").read_bytes() == record and (folder / "feedback.html").exists()


def _save(folder: Path, page: bytes, record: bytes, earlier: Result | None) -> list[Path]:
    """Gives the earlier page, if someone had edited it and so it was moved aside."""
    page_file, kept = folder / "feedback.html", []
    if earlier and page_file.is_file():
        written = earlier.page_hash or digest_of(feedback_page(earlier).encode())
        kept = [] if digest_of(page_file.read_bytes()) == written else [move_aside(page_file)]
    # result.json vouches for the page, so it goes first and comes back last.
    (folder / "result.json").unlink(missing_ok=True)
    write_atomically(page_file, page)
    write_atomically(folder / "result.json", record)
    return kept
