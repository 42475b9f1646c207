"""When to stop, and when work has gone on long enough to show progress."""

import logging
import math
import time

from mln.errors import NoAnswerError

log = logging.getLogger("mln")
_QUIET_SECONDS = 2.0


class Deadline:
    """A time limit that starts now. `stop` ends it early, from a signal handler or any thread."""

    def __init__(self, seconds: float | None = None, *, within: "Deadline | None" = None) -> None:
        self._within = within
        self._start = self._reported = time.monotonic()
        self._end = math.inf if seconds is None else self._start + seconds

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._start

    @property
    def left(self) -> float:
        left = max(0.0, self._end - time.monotonic())
        return min(left, self._within.left) if self._within else left

    @property
    def expired(self) -> bool:
        return self.left == 0

    def share(self, fraction: float, at_most: float = math.inf) -> "Deadline":
        """A part of the time that is left."""
        return Deadline(min(fraction * self.left, at_most), within=self)

    def stop(self) -> None:
        self._end = -math.inf

    def check(self, doing: str) -> None:
        """Give up if time has run out at a stage that has no answer to offer."""
        if self.expired:
            raise NoAnswerError(f"stopped while {doing}: there is no answer yet")
        self.report(doing)

    def report(self, doing: str) -> None:
        """Log progress, unless the last report or the start was only moments ago."""
        if self._within:
            self._within.report(doing)
        elif time.monotonic() - self._reported >= _QUIET_SECONDS:
            self._reported = time.monotonic()
            log.info("%.0f s: %s", self.elapsed, doing)


def as_deadline(limit: Deadline | float | None) -> Deadline:
    return limit if isinstance(limit, Deadline) else Deadline(limit)
