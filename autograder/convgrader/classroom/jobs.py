"""One process's share of a class: skip what is unchanged, grade the rest, write it down."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from convgrader.classroom.output import read_result
from convgrader.files import write_atomically
from convgrader.grading.batch import grade_batch
from convgrader.grading.fingerprint import fingerprint_of
from convgrader.grading.sheet import Bench
from convgrader.intake.submission import Submission
from convgrader.reports.feedback import feedback_page
from convgrader.reports.summary import Row
from convgrader.result import Lateness, Result


@dataclass(frozen=True)
class Job:
    submission: Submission
    folder: Path
    late: Lateness | None = None


@dataclass(frozen=True)
class Done:
    row: Row
    was_skipped: bool


def run_jobs(bench: Bench, jobs: Sequence[Job]) -> list[Done]:
    done: dict[Path, Done] = {}
    pending: dict[int, tuple[Job, str]] = {}
    for job in jobs:
        fingerprint = fingerprint_of(bench, job.submission, job.late)
        earlier = read_result(job.folder)
        is_current = earlier and earlier.fingerprint == fingerprint and not earlier.fault
        if earlier and is_current and (job.folder / "feedback.html").exists():
            done[job.folder] = Done(Row.of(earlier, job.folder.name), was_skipped=True)
        else:
            pending[id(job.submission)] = job, fingerprint

    def deliver(submission: Submission, result: Result) -> None:
        job, result.fingerprint = pending[id(submission)]
        _save(job.folder, _with_penalty(result, job.late))
        done[job.folder] = Done(Row.of(result, job.folder.name), was_skipped=False)

    if pending:
        grade_batch(bench, [job.submission for job, _ in pending.values()], deliver)
    return [done[job.folder] for job in jobs]


def _with_penalty(result: Result, late: Lateness | None) -> Result:
    result.late = late
    if late and result.raw_score is not None:
        result.score = round(result.raw_score * (1 - late.penalty), 2)
    return result


def _save(folder: Path, result: Result) -> None:
    folder.mkdir(exist_ok=True)
    # result.json vouches for the page, so it goes first and comes back last.
    (folder / "result.json").unlink(missing_ok=True)
    write_atomically(folder / "feedback.html", feedback_page(result))
    write_atomically(folder / "result.json", result.model_dump_json(indent=1) + "\n")
