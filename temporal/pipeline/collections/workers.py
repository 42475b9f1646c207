"""The three places where batches can run: here, in worker processes, or on a Dask cluster."""

import logging
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any

import mln
from temporal.pipeline.collections.items import Item
from temporal.pipeline.collections.job import Job, Result, work
from temporal.support.batches import batches

log = logging.getLogger("temporal")

Results = Generator[tuple[Item, Result], None, None]

_GROWTH_ALONE = 8  # a batch's size, for each document before it, with no other workers to feed
_AHEAD = 2  # batches in hand for each worker, so that memory stays flat


def results(job: Job, items: Iterable[Item], jobs: int, scheduler: str | None) -> Results:
    """Each item with its result, in the order given."""
    if scheduler:
        return _on_dask(job, items, scheduler)
    if jobs > 1:
        return _in_processes(job, items, jobs)
    return _here(job, items)


def _batches(items: Iterable[Item], workers: int) -> Iterator[list[Item]]:
    """They start small, so that results come soon and a few documents reach every worker."""
    growth = _GROWTH_ALONE if workers == 1 else 1 / workers
    given_out = 0

    def ends_early(batch: list[Item]) -> bool:
        return len(batch) > growth * given_out or batch[-1].is_last_for_now

    for batch in batches(items, lambda item: len(item.text), ends_early):
        given_out += len(batch)
        yield batch


def _in_order(
    submit: Callable[[list[Item]], Any], items: Iterable[Item], workers: int
) -> Iterator[tuple[list[Item], Any]]:
    """Each batch with its future."""
    waiting: deque[tuple[list[Item], Any]] = deque()
    for batch in _batches(items, workers):
        waiting.append((batch, submit(batch)))
        while waiting:
            _, oldest = waiting[0]
            has_room = len(waiting) <= _AHEAD * workers
            if has_room and not (oldest.done() or batch[-1].is_last_for_now):
                break
            yield waiting.popleft()
    yield from waiting


def _here(job: Job, items: Iterable[Item]) -> Results:
    for batch in _batches(items, workers=1):
        yield from zip(batch, work(job, batch), strict=True)


def _in_processes(job: Job, items: Iterable[Item], jobs: int) -> Results:
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # the workers are the parallelism
    not_ours = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start_worker)

    def submit(batch: list[Item]) -> Future[list[Result]]:
        with _deaf_to_ctrl_c():  # a worker that starts now stays so, even while it imports
            return pool.submit(work, job, batch)

    try:
        for batch, future in _in_order(submit, items, jobs):
            yield from zip(batch, future.result(), strict=True)
    except BrokenExecutor:
        raise mln.Error(
            "a worker was killed, perhaps for want of memory; run again to go on"
        ) from None
    finally:
        for worker in set(multiprocessing.active_children()) - not_ours:
            worker.terminate()  # nobody waits for its results any more
        pool.shutdown(cancel_futures=True)


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    mln.support.collect_seldom()

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


def _on_dask(job: Job, items: Iterable[Item], address: str) -> Results:
    """The scheduler gives a lost worker's batches to another."""
    try:
        import distributed  # noqa: PLC0415 - an extra
    except ImportError:
        raise mln.Error(
            "--scheduler needs Dask; get it with: pip install 'temporal-mln[dask]'"
        ) from None
    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError):
        raise mln.Error(f"cannot reach a Dask scheduler at {address}") from None

    def submit(batch: list[Item]) -> Any:
        return client.submit(work, job, batch, pure=False)

    def collect(batch: list[Item], future: Any) -> list[Result]:
        """If a batch kills its workers, its documents are tried alone to find the cause."""
        try:
            return future.result()
        except distributed.KilledWorker:
            if len(batch) == 1:
                return [Result(error="every worker that took it died")]
            return [result for item in batch for result in collect([item], submit([item]))]
        except (distributed.CancelledError, OSError):
            raise mln.Error(f"lost the Dask scheduler at {address}; run again to go on") from None

    with client:
        threads = sum(client.nthreads().values())
        if not threads:
            log.warning("the scheduler at %s has no workers yet; waiting for one", address)
        for batch, future in _in_order(submit, items, max(threads, 2)):
            yield from zip(batch, collect(batch, future), strict=True)
