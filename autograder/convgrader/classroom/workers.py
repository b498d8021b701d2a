"""Spreading a class over the machine's cores."""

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

from convgrader.classroom.jobs import Done, Job, run_jobs
from convgrader.course.assignment import Assignment
from convgrader.errors import GraderError
from convgrader.grading.sheet import Bench, Settings

_LARGEST_BATCH = 25  # bounds the memory of one pytest run
_bench: Bench  # in a worker


def all_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _batches(jobs: Sequence[Job], workers: int) -> Iterator[Sequence[Job]]:
    """They shrink towards the end, so that no core is left waiting for another."""
    start = 0
    while start < len(jobs):
        share = len(jobs) if workers == 1 else (len(jobs) - start) // (2 * workers)
        size = min(max(share, 1), _LARGEST_BATCH)
        yield jobs[start : start + size]
        start += size


@contextmanager
def working_on(
    jobs: Sequence[Job], assignment: Assignment, settings: Settings, workers: int
) -> Iterator[Iterator[list[Done]]]:
    """Gives each batch as it is finished. Enter it before starting any thread: it forks."""
    workers = min(workers, len(jobs))
    if workers <= 1:
        with closing(Bench(assignment, settings)) as bench:
            yield (run_jobs(bench, batch) for batch in _batches(jobs, 1))
        return
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(workers, context, _start_worker, (assignment, settings))
    try:
        futures = [pool.submit(_work, batch) for batch in _batches(jobs, workers)]
        yield map(Future.result, as_completed(futures))
    except BrokenProcessPool:
        raise GraderError("a worker was killed; run the same command again to finish") from None
    except BaseException:
        for worker in multiprocessing.active_children():
            worker.kill()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(assignment: Assignment, settings: Settings) -> None:
    global _bench
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _bench = Bench(assignment, settings)
    # A worker skips atexit; this is how the sandbox is gone before the command ends.
    multiprocessing.util.Finalize(None, _bench.close, exitpriority=0)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(batch: Sequence[Job]) -> list[Done]:
    return run_jobs(_bench, batch)
