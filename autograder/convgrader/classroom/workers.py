"""One job for each student, spread over the machine's cores."""

import json
import multiprocessing
import multiprocessing.util
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from convgrader.classroom.output import read_result
from convgrader.course.assignment import Assignment
from convgrader.errors import GraderError
from convgrader.files import digest_of, move_aside, write_atomically
from convgrader.grading.grader import Settings, SubmissionGrader
from convgrader.intake.submission import Submission
from convgrader.reports.student_report import feedback_page
from convgrader.reports.summary import Row, row_of
from convgrader.result import Lateness, Result

_grader: SubmissionGrader  # in a worker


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
    is_current = earlier and earlier.fingerprint == work.fingerprint and not earlier.fault
    stored = earlier.earned if earlier and is_current and not job.force else None
    result = Result.of(stored or grader.grade(job.submission, work), job.submission, job.late)
    try:
        page, record = _rendered(result)
    except Exception as error:  # a fault for this student alone
        result = Result.of(grader.voided(work, error), job.submission, job.late)
        page, record = _rendered(result)
    was_unreadable = not earlier and (job.folder / "result.json").exists()
    kept = _save(job.folder, page, record, earlier)
    return Done(job.submission, row_of(result, job.folder.name), bool(stored), was_unreadable, kept)


def _rendered(result: Result) -> tuple[bytes, bytes]:
    page = feedback_page(result).encode()
    record = result.model_copy(update={"page_hash": digest_of(page)}).model_dump_json(indent=1)
    return page, f"{record}\n".encode()


def _save(folder: Path, page: bytes, record: bytes, earlier: Result | None) -> list[Path]:
    """Gives the earlier files that someone had edited, and that were moved aside."""
    page_file, record_file, kept = folder / "feedback.html", folder / "result.json", []
    if earlier and record_file.read_bytes() == record and page_file.exists():
        return []
    if earlier and json.loads(record_file.read_bytes()).get("score") != earlier.score:
        kept.append(move_aside(record_file))
    if earlier and page_file.is_file():
        written = earlier.page_hash or digest_of(feedback_page(earlier).encode())
        kept += [] if digest_of(page_file.read_bytes()) == written else [move_aside(page_file)]
    # result.json vouches for the page, so it goes first and comes back last.
    record_file.unlink(missing_ok=True)
    write_atomically(page_file, page)
    write_atomically(record_file, record)
    return kept


def all_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def working_on(
    jobs: Sequence[Job], assignment: Assignment, settings: Settings, workers: int
) -> Iterator[Iterator[Done]]:
    """Gives each job as it is finished. Enter it before starting any thread: it forks."""
    workers = min(workers, len(jobs))
    if workers <= 1:
        with closing(SubmissionGrader(assignment, settings)) as grader:
            yield (run_job(grader, job) for job in jobs)
        return
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(workers, context, _start_worker, (assignment, settings))
    try:
        futures = [pool.submit(_work, job) for job in jobs]
        yield map(Future.result, as_completed(futures))
    except BrokenProcessPool:
        raise GraderError("worker-killed") from None
    except BaseException:
        for worker in multiprocessing.active_children():
            worker.kill()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(assignment: Assignment, settings: Settings) -> None:
    global _grader
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _grader = SubmissionGrader(assignment, settings)
    # A worker skips atexit; this is how the sandbox is gone before the command ends.
    multiprocessing.util.Finalize(None, _grader.close, exitpriority=0)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(job: Job) -> Done:
    return run_job(_grader, job)
