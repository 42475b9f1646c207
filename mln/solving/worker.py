"""A process for calls that nothing can interrupt, and that a thread could not leave behind.

PuLP's solvers overrun their own time limits by far, and SciPy's maximum flow lets no other thread
run. The worker is killed at the deadline, with all that it started. Otherwise it is kept for the
next call. Only our own calls and their results are pickled.
"""

import atexit
import os
import pickle
import queue
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from mln.support.deadline import Deadline
from mln.support.errors import Error

T = TypeVar("T")

_PROTOCOL = 5  # in which arrays come out as their own, and writable
_SERVE = "import sys, mln.solving.worker as worker; worker.serve(sys.argv[1])"


def call(function: Callable[[], T], deadline: Deadline, doing: str) -> T:
    """The function's result. If time runs out first, this raises `NoAnswerError`."""
    deadline.check(doing)
    idle = _idle.setdefault(os.getpid(), [])
    try:
        worker = idle.pop()
    except IndexError:
        worker = _Worker()
    try:
        result: T = deadline.wait_for(lambda _: worker.ask(function, doing), doing)
    except BaseException:
        worker.close()
        raise
    idle.append(worker)
    return result


class _Worker:
    def __init__(self) -> None:
        self.folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        settings = dict.fromkeys(("TMP", "TMPDIR"), self.folder.name)
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", _SERVE, self.folder.name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **settings, "PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,
        )

    def ask(self, function: Callable[[], Any], doing: str) -> Any:
        assert self.process.stdin and self.process.stdout
        try:
            pickle.dump(function, self.process.stdin, _PROTOCOL)
            self.process.stdin.flush()
            result, failure = pickle.load(self.process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            failure = "its process ended, perhaps for want of memory"
        if failure is not None:
            raise Error(f"{doing} failed: {failure}")
        return result

    def close(self) -> None:
        with suppress(OSError), self.process:  # leaving that block closes the pipes, and waits
            _kill(self.process.pid)
        self.folder.cleanup()


_idle: dict[int, list[_Worker]] = {}  # by their parent, so that a fork does not share them


@atexit.register
def _close_idle_workers() -> None:
    for worker in _idle.pop(os.getpid(), []):
        worker.close()


def serve(folder: str) -> None:
    """In the worker: answer the calls on standard input. `folder` is for temporary files."""
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # a solver may print
    calls: queue.SimpleQueue[Callable[[], Any]] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(calls, folder), daemon=True).start()
    reply: tuple[Any, str | None]
    while True:
        try:
            reply = calls.get()(), None
        except Exception as error:  # each solver has errors of its own
            reply = None, str(error)
        pickle.dump(reply, replies, _PROTOCOL)
        replies.flush()


def _listen(calls: "queue.SimpleQueue[Callable[[], Any]]", folder: str) -> None:
    """The input ends when the parent does, however that comes about."""
    try:
        while True:
            calls.put(pickle.load(sys.stdin.buffer))
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        _kill(os.getpid())


def _kill(process: int) -> None:
    if hasattr(os, "killpg"):
        os.killpg(process, signal.SIGKILL)
    else:
        os.kill(process, signal.SIGTERM)
