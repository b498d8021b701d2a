"""One process's share of a class: skip what is unchanged, grade the rest, write it down."""

import hashlib
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from convgrader.classroom.output import read_result
from convgrader.course.layout import PACKAGE
from convgrader.files import write_atomically
from convgrader.grading.batch import grade_batch
from convgrader.grading.sheet import Bench
from convgrader.intake.submission import Submission
from convgrader.intake.unpack import read_files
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
        fingerprint, earlier = _fingerprint(bench, job), read_result(job.folder)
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


@cache
def _grader_version() -> str:
    digest = hashlib.sha256(f"{sys.version_info[:2]} {np.__version__}".encode())
    for path in sorted(PACKAGE.rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def _fingerprint(bench: Bench, job: Job) -> str:
    """Of everything that the result depends on. Where the files lie is not part of that."""
    assignment, settings = bench.assignment, bench.settings
    facts = (
        *(_grader_version(), assignment.version, settings.confinement, settings.seed),
        *(replace(job.submission, parts=()), job.late),
    )
    digest = hashlib.sha256(ascii(facts).encode())
    try:
        for name, data in read_files(job.submission, assignment.spec.limits.submission_mb).items():
            digest.update(ascii((name, len(data))).encode() + data)
    except Exception as problem:
        digest.update(ascii(problem).encode())  # grading meets it again, and reports it
    return digest.hexdigest()
