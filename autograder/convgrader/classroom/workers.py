"""Spreading jobs over the machine's cores."""

import gc
import multiprocessing
import multiprocessing.util
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from itertools import islice
from typing import Any, TypeVar

from convgrader.errors import GraderError

Job = TypeVar("Job")
Done = TypeVar("Done")

_OBJECTS_BETWEEN_COLLECTIONS = 20_000  # grading makes many that live for one submission
_JOBS_AHEAD = 3  # for each worker; the rest are not made yet, so a class need not fit in memory
_do_job: Callable[[Any], Any]  # in a worker


def all_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def tune_this_process() -> None:
    """Suit the garbage collector and the scheduler to grading. Not for someone else's process."""
    # What exists by now stays, and searching it for cycles takes as long as grading a student.
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # Else each reply would wake the grader, and take a shared core away from the child.
    if sys.platform == "linux" and os.sched_getscheduler(0) == os.SCHED_OTHER:
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


@contextmanager
def working_on(
    jobs: Iterable[Job],
    worker: Callable[[], AbstractContextManager[Callable[[Job], Done]]],
    workers: int,
) -> Iterator[Iterator[Done]]:
    """Give each job's result as it is finished. Enter it before starting any thread: it forks.

    Each process enters `worker()` once, and calls what that gives on each of its jobs.
    """
    if workers <= 1:
        with worker() as do_job:
            yield map(do_job, jobs)
        return
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool, waiting = ProcessPoolExecutor(workers, context, _start_worker, (worker,)), iter(jobs)

    def finished() -> Iterator[Done]:
        while running:
            done, _ = wait(running, return_when=FIRST_COMPLETED)
            running.difference_update(done)
            running.update(pool.submit(_work, job) for job in islice(waiting, len(done)))
            yield from (each.result() for each in done)

    try:
        running = {pool.submit(_work, job) for job in islice(waiting, _JOBS_AHEAD * workers)}
        yield finished()
    except BrokenProcessPool:
        raise GraderError("worker-killed") from None
    except BaseException:
        for process in multiprocessing.active_children():
            process.kill()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(worker: Callable[[], AbstractContextManager[Callable[[Any], Any]]]) -> None:
    global _do_job
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    stack = ExitStack()
    _do_job = stack.enter_context(worker())
    tune_this_process()
    # A worker skips atexit; this is how the sandbox is gone before the command ends.
    multiprocessing.util.Finalize(None, stack.close, exitpriority=0)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(job: Any) -> Any:
    return _do_job(job)
