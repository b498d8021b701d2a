"""One process's share of a class: skip what is unchanged, grade the rest, write it down."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from convgrader.classroom.output import read_result
from convgrader.files import digest_of, move_aside, write_atomically
from convgrader.grading.batch import grade_batch
from convgrader.grading.fingerprint import fingerprint_of
from convgrader.grading.sheet import Bench, voided
from convgrader.intake.submission import Submission
from convgrader.reports.feedback import feedback_page
from convgrader.reports.summary import Row
from convgrader.result import Lateness, Result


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
    was_skipped: bool
    was_unreadable: bool = False  # the result that it had stored
    kept: Path | None = None  # its earlier feedback page, which someone had edited


def run_jobs(bench: Bench, jobs: Sequence[Job]) -> list[Done]:
    done: list[Done] = []
    pending: dict[int, tuple[Job, str, Result | None]] = {}
    for job in jobs:
        fingerprint = fingerprint_of(bench, job.submission, job.late)
        earlier = read_result(job.folder)
        is_current = earlier and earlier.fingerprint == fingerprint and not earlier.fault
        if earlier and is_current and not job.force and (job.folder / "feedback.html").exists():
            done.append(Done(job.submission, Row.of(earlier, job.folder.name), was_skipped=True))
        else:
            pending[id(job.submission)] = job, fingerprint, earlier

    def deliver(submission: Submission, result: Result) -> None:
        job, result.fingerprint, earlier = pending[id(submission)]
        was_unreadable = not earlier and (job.folder / "result.json").exists()
        kept = _keep_edited_page(job.folder / "feedback.html", earlier)
        saved = _save(job.folder, _with_penalty(result, job.late))
        done.append(Done(submission, Row.of(saved, job.folder.name), False, was_unreadable, kept))

    if pending:
        grade_batch(bench, [job.submission for job, _, _ in pending.values()], deliver)
    return done


def _with_penalty(result: Result, late: Lateness | None) -> Result:
    result.late = late
    if late and result.raw_score is not None:
        result.score = round(result.raw_score * (1 - late.penalty), 2)
    return result


def _keep_edited_page(page: Path, earlier: Result | None) -> Path | None:
    if not earlier or not page.is_file():
        return None
    written = earlier.page_hash or digest_of(feedback_page(earlier).encode())
    return None if digest_of(page.read_bytes()) == written else move_aside(page)


def _rendered(result: Result) -> tuple[bytes, str]:
    page = feedback_page(result).encode()
    result.page_hash = digest_of(page)
    return page, result.model_dump_json(indent=1)


def _save(folder: Path, result: Result) -> Result:
    """Gives what was saved: a fault for this student alone, if it cannot be written out."""
    try:
        page, record = _rendered(result)
    except Exception as error:
        result = voided(result, error)
        page, record = _rendered(result)
    folder.mkdir(exist_ok=True)
    # result.json vouches for the page, so it goes first and comes back last.
    (folder / "result.json").unlink(missing_ok=True)
    write_atomically(folder / "feedback.html", page)
    write_atomically(folder / "result.json", record + "\n")
    return result
