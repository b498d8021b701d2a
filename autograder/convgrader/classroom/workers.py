"""Spreading a class over the machine's cores."""

import gc
import multiprocessing
import multiprocessing.util
import os
import signal
import sys
import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing, contextmanager, suppress
from itertools import chain

from convgrader.classroom.jobs import Done, Job, run_jobs
from convgrader.course.assignment import Assignment
from convgrader.errors import GraderError
from convgrader.grading.grader import Settings, SubmissionGrader

_OBJECTS_BETWEEN_COLLECTIONS = 20_000  # grading makes many that live for one submission
_grader: SubmissionGrader  # in a worker


def all_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def working_on(
    jobs: Sequence[Job], assignment: Assignment, settings: Settings, workers: int
) -> Iterator[Iterator[Done]]:
    """Gives each job as it is finished. Enter it before starting any thread: it forks."""
    by_work = defaultdict(list)
    for job in jobs:
        by_work[job.submission.group or job.folder].append(job)
    workers = min(workers, len(by_work))
    if workers <= 1:
        with closing(_new_grader(assignment, settings)) as grader:
            yield chain.from_iterable(run_jobs(grader, each) for each in by_work.values())
        return
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(workers, context, _start_worker, (assignment, settings))
    try:
        futures = [pool.submit(_work, each) for each in by_work.values()]
        yield chain.from_iterable(map(Future.result, as_completed(futures)))
    except BrokenProcessPool:
        raise GraderError("worker-killed") from None
    except BaseException:
        for worker in multiprocessing.active_children():
            worker.kill()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _new_grader(assignment: Assignment, settings: Settings) -> SubmissionGrader:
    grader = SubmissionGrader(assignment, settings)
    # What exists by now stays, and searching it for cycles takes as long as grading a student.
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # Else each reply would wake the grader, and take a shared core away from the child.
    if sys.platform == "linux" and os.sched_getscheduler(0) == os.SCHED_OTHER:
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    return grader


def _start_worker(assignment: Assignment, settings: Settings) -> None:
    global _grader
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _grader = _new_grader(assignment, settings)
    # A worker skips atexit; this is how the sandbox is gone before the command ends.
    multiprocessing.util.Finalize(None, _grader.close, exitpriority=0)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(jobs: Sequence[Job]) -> list[Done]:
    return run_jobs(_grader, jobs)
