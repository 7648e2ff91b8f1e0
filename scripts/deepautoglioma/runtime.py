"""Threads and progress. Nothing heavy is imported here, so the limits can be set before any library loads."""

import os
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from threading import current_thread, main_thread
from typing import TypeVar

from deepautoglioma.errors import InputError

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

THREAD_VARIABLES = (
    "NUMBA_NUM_THREADS",
    "POLARS_MAX_THREADS",
    "TF_NUM_INTRAOP_THREADS",
    "TF_NUM_INTEROP_THREADS",
)
SPINNING_THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
SECONDS_BETWEEN_LOG_LINES = 5


def slots() -> int:
    """The cores that this job may use."""
    if granted := os.environ.get("GALAXY_SLOTS", "").strip():
        if not granted.isdecimal():
            raise InputError(f"GALAXY_SLOTS cannot be '{granted}'. Set it to a number of cores, or unset it.")
        return max(1, int(granted))
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def limit_threads() -> None:
    """Limit the threads of numerical libraries. Call this before any of them is imported.

    Numba, Polars and TensorFlow get the job's cores. BLAS and OpenMP get one thread.
    """
    os.environ.update(dict.fromkeys(THREAD_VARIABLES, str(slots())))
    # BLAS threads spin while they wait, which on a busy node is slower than one thread by far, and their
    # number changes rounding. `in_threads` spreads whole folds and blocks over the cores instead.
    os.environ.update(dict.fromkeys(SPINNING_THREAD_VARIABLES, "1"))


def say(message: str) -> None:
    """Log a line to standard output. Standard error is kept for failures, which Galaxy shows on the dataset.

    Parameters
    ----------
    message : str
    """
    print(message, flush=True)


def progress(items: Iterable[Item], what: str, total: int) -> Iterator[Item]:
    """Yield items while showing progress: a bar on a terminal, or an occasional line in a job's log.

    Nothing is shown from a worker thread.

    Parameters
    ----------
    items : iterable
    what : str
        The label, such as 'Training sets'.
    total : int
        How many items are expected.
    """
    if current_thread() is not main_thread():  # the loop that started this thread reports for it
        yield from items
        return
    if sys.stdout and sys.stdout.isatty():
        from tqdm import tqdm

        yield from tqdm(items, desc=what, total=total, file=sys.stdout, leave=False)
        return
    last = time.monotonic()
    for done, item in enumerate(items, 1):
        yield item
        if time.monotonic() - last > SECONDS_BETWEEN_LOG_LINES:
            say(f"{what}: {done} of {total}")
            last = time.monotonic()


def in_threads(work: Callable[[Item], Outcome], items: Sequence[Item]) -> Iterator[Outcome]:
    """Apply a function to each item, on as many threads as the job has cores.

    Calls from a worker thread run on that thread, so that nested loops do not multiply the threads.

    Parameters
    ----------
    work : callable
        Takes one item.
    items : sequence

    Returns
    -------
    iterator
        The results, in the order of `items`. No work is done until it is consumed.
    """
    if len(items) < 2 or slots() == 1 or current_thread() is not main_thread():
        yield from map(work, items)
        return
    import scipy.linalg  # noqa: F401 - it has a BLAS of its own, which can only be limited once loaded
    from threadpoolctl import threadpool_limits

    pool = ThreadPoolExecutor(slots())
    try:
        with threadpool_limits(1, "blas"):
            yield from pool.map(work, items)
    finally:
        pool.shutdown(cancel_futures=True)


def streamed(work: Callable[[Item], Outcome], items: Iterable[Item]) -> Iterator[Outcome]:
    """Like `in_threads`, for items too large to hold at once: only a few are taken ahead of the results.

    Parameters
    ----------
    work : callable
        Takes one item. It should not use BLAS, whose threads are not limited here.
    items : iterable
    """
    if slots() == 1 or current_thread() is not main_thread():
        yield from map(work, items)
        return
    with ThreadPoolExecutor(slots()) as pool:
        ahead: deque[Future[Outcome]] = deque()
        for item in items:
            ahead.append(pool.submit(work, item))
            if len(ahead) > 2 * slots():
                yield ahead.popleft().result()
        yield from (future.result() for future in ahead)
