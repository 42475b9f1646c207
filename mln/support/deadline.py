"""When to stop, and when work has gone on long enough to show progress."""

import logging
import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from numbers import Real
from typing import TypeVar

from mln.support.errors import Error, NoAnswerError

log = logging.getLogger("mln")
T = TypeVar("T")

_QUIET_SECONDS = 2.0  # between two reports
_SILENT_SECONDS = 5.0  # without any, after which `wait_for` says what it is waiting for
_POLL_SECONDS = 0.05
_THREAD_NAME = "mln: timed work"


class Deadline:
    """A time limit that starts now. `stop` ends it early, from a signal handler or any thread."""

    def __init__(self, seconds: float | None = None, *, within: "Deadline | None" = None) -> None:
        if seconds is not None and (not isinstance(seconds, Real) or math.isnan(seconds)):
            raise Error("the time limit is not a number")
        self._within = within
        self._grace = 0.0  # how long this outlasts the deadline that it is within
        self._start = time.monotonic()
        self._reported = self._start
        self._end = math.inf if seconds is None else self._start + seconds

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._start

    @property
    def left(self) -> float:
        return max(0.0, self._ends_at - time.monotonic())

    @property
    def expired(self) -> bool:
        return self.left == 0

    def share(self, fraction: float, at_most: float = math.inf) -> "Deadline":
        """A part of the time that is left."""
        return Deadline(min(fraction * self.left, at_most), within=self)

    def extended(self, seconds: float) -> "Deadline":
        """A deadline that falls this much later, whenever this one runs out or is stopped."""
        later = Deadline(within=self)
        later._grace = seconds
        return later

    def stop(self) -> None:
        self._end = min(self._end, time.monotonic())

    def check(self, doing: str) -> None:
        """Give up if time has run out at a stage that has no answer to offer."""
        if self.expired:
            raise NoAnswerError(f"stopped while {doing}: there is no answer yet")
        self.report(doing)

    def report(self, doing: str, quiet: float = _QUIET_SECONDS) -> None:
        """Log progress, unless the last report or the start was only moments ago."""
        if self._within:
            self._within.report(doing, quiet)
        elif time.monotonic() - self._reported >= quiet:
            self._reported = time.monotonic()
            log.info("%.0f s: %s", self.elapsed, doing)

    def wait_for(self, work: Callable[["Deadline"], T], doing: str, grace: float = 0.0) -> T:
        """The result of work that may not look at the clock for a long while.

        A compiler, a solver or one large sort cannot be interrupted, so the work runs in a thread.
        If it is not done `grace` seconds after the deadline, this raises `NoAnswerError`. The work
        is then left behind, and ends when it next checks the deadline that it was given.
        """
        own_deadline = Deadline(within=self)
        patience = self.extended(grace)
        outcome: Future[T] = Future()

        def run() -> None:
            try:
                outcome.set_result(work(own_deadline))
            except BaseException as error:
                outcome.set_exception(error)

        thread = threading.Thread(target=run, name=_THREAD_NAME)
        try:
            thread.start()
            thread.join(_POLL_SECONDS)
            while thread.is_alive():
                if patience.expired:
                    patience.check(doing)
                self.report(doing, _SILENT_SECONDS)
                thread.join(_POLL_SECONDS)
        finally:
            own_deadline.stop()
        return outcome.result()

    @property
    def _ends_at(self) -> float:
        if self._within is None:
            return self._end
        return min(self._end, self._within._ends_at + self._grace)


def as_deadline(limit: Deadline | float | None) -> Deadline:
    return limit if isinstance(limit, Deadline) else Deadline(limit)


def work_was_left_behind() -> bool:
    """Whether some work that `wait_for` gave up on is still running."""
    return any(thread.name == _THREAD_NAME for thread in threading.enumerate())
