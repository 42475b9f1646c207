"""One document's work, and the three places where it can run: here, in processes, or on Dask."""

import hashlib
import logging
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import mln
from temporal.links.model import Model
from temporal.links.storage import load_model, model_path
from temporal.pipeline.annotate import annotate
from temporal.pipeline.collections.sources import Item
from temporal.reports import FORMATS

log = logging.getLogger("temporal")
_VERSION = version("temporal-mln")
_AHEAD = 4  # documents in hand for each worker, so that memory stays flat


@dataclass(frozen=True)
class Job:
    model: str
    model_digest: str
    form: str
    version: str = _VERSION


@dataclass(frozen=True)
class Outcome:
    text: str = ""
    error: str | None = None
    warnings: tuple[str, ...] = ()


def work(job: Job, item: Item) -> Outcome:
    """A document's result, or its error. Warnings travel with it, since it may run anywhere."""
    if item.error:
        return Outcome(error=item.error)
    warnings, thread = [], threading.get_ident()

    def keep(record: logging.LogRecord) -> bool:
        if record.thread == thread:
            warnings.append(record.getMessage())
        return record.thread != thread

    model = _model(job)
    log.addFilter(keep)
    try:
        timeline = annotate(
            item.text, item.date, model=model, name=item.name, reasons=job.form == "html"
        )
        return Outcome(FORMATS[job.form].write(timeline), warnings=tuple(warnings))
    except mln.Error as error:
        return Outcome(error=str(error))
    except Exception as error:  # a fault of ours in one document must not end a long run
        return Outcome(error=f"internal error, please report it: {error!r}")
    finally:
        log.removeFilter(keep)


def model_digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


@lru_cache(maxsize=2)
def _model(job: Job) -> Model:
    """A Dask worker has its own files and its own installation, and it outlives the run."""
    if job.version != _VERSION:
        raise mln.Error(f"a worker has temporal-mln {_VERSION}, but this run has {job.version}")
    if model_digest(model_path(job.model)) != job.model_digest:
        raise mln.Error(f"a worker's model {job.model} is not the file that this run started with")
    model = load_model(job.model)
    if model.encoder:
        model.encoder.load()
    return model


def outcomes(
    job: Job, items: Iterable[Item], jobs: int, scheduler: str | None
) -> Iterator[tuple[Item, Outcome]]:
    """Each item with its outcome, in the order given."""
    if scheduler:
        return _on_dask(job, items, scheduler)
    return (
        _in_processes(job, items, jobs) if jobs > 1 else ((item, work(job, item)) for item in items)
    )


def _in_order(
    submit: Callable[[Item], Any], items: Iterable[Item], workers: int
) -> Iterator[tuple[Item, Any]]:
    waiting: deque[tuple[Item, Any]] = deque()
    for item in items:
        waiting.append((item, submit(item)))
        while waiting and (len(waiting) >= _AHEAD * workers or waiting[0][1].done()):
            yield waiting.popleft()
    yield from waiting


def _in_processes(job: Job, items: Iterable[Item], jobs: int) -> Iterator[tuple[Item, Outcome]]:
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # the workers are the parallelism
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(
        jobs, multiprocessing.get_context("spawn"), initializer=_follow_parent
    )

    def submit(item: Item) -> Future[Outcome]:
        with _deaf_to_ctrl_c():  # a worker that starts now stays so, even while it imports
            return pool.submit(work, job, item)

    try:
        for item, future in _in_order(submit, items, jobs):
            yield item, future.result()
    except BrokenExecutor:
        raise mln.Error(
            "a worker was killed, perhaps for want of memory; run again to go on"
        ) from None
    finally:
        for worker in set(multiprocessing.active_children()) - others:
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


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


def _on_dask(job: Job, items: Iterable[Item], address: str) -> Iterator[tuple[Item, Outcome]]:
    """The scheduler gives a lost worker's documents to another."""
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
    with client:
        threads = sum(client.nthreads().values())
        if not threads:
            log.warning("the scheduler at %s has no workers yet; waiting for one", address)
        for item, future in _in_order(
            lambda item: client.submit(work, job, item, pure=False), items, max(threads, 2)
        ):
            try:
                yield item, future.result()
            except distributed.KilledWorker:
                yield item, Outcome(error="every worker that took it died")
            except (distributed.CancelledError, OSError):
                raise mln.Error(
                    f"lost the Dask scheduler at {address}; run again to go on"
                ) from None
