"""The dates between which an event lies."""

from datetime import datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from temporal.algebra import dates
from temporal.consistency.order import KnownOrder


class Bounds(NamedTuple):
    """ISO dates, with a time of day only where the text gives one. None where nothing is known."""

    earliest: str | None  # the event cannot have begun before this
    latest: str | None  # nor gone on after this
    begun_by: str | None  # it had begun by this
    lasted_to: str | None  # and was not over before this

    def __str__(self) -> str:
        if self.earliest and self.latest:
            return _as_range(self.earliest, self.latest)
        if self.begun_by and self.lasted_to and self.begun_by <= self.lasted_to:
            return f"ongoing on {self.lasted_to}"
        if self.earliest:
            return f"{self.earliest} or later"
        if self.latest:
            return f"{self.latest} or earlier"
        if self.begun_by:
            return f"begun by {self.begun_by}"
        if self.lasted_to:
            return f"up to {self.lasted_to} at least"
        return ""


def bounds_of(known: KnownOrder, mention: str) -> Bounds:
    start = known.points.start(mention)
    end = known.points.end(mention)
    return Bounds(
        earliest=_first_moment(known.not_before.get(start)),
        latest=_last_moment(known.not_after.get(end)),
        begun_by=_first_moment(known.not_after.get(start)),
        lasted_to=_last_moment(known.not_before.get(end)),
    )


def _as_range(earliest: str, latest: str) -> str:
    """A whole day, month or year is just named."""
    month = earliest[: len("YYYY-MM")]
    year = earliest[: len("YYYY")]
    for value in (earliest, month, year):
        if _runs(value, earliest, latest):
            return value
    return f"{earliest} to {latest}"


def _runs(value: str, earliest: str, latest: str) -> bool:
    period = dates.period(value)
    if period is None:
        return False
    return _first_moment(period.start) == earliest and _last_moment(period.end) == latest


@lru_cache(maxsize=4096)
def _first_moment(moment: datetime | None) -> str | None:
    if moment is None:
        return None
    return moment.isoformat(timespec="minutes").removesuffix("T00:00")


@lru_cache(maxsize=4096)
def _last_moment(limit: datetime | None) -> str | None:
    """A limit is the first moment that is too late, so a midnight belongs to the day before."""
    if limit is None or limit == datetime.min:
        return None
    return (limit - timedelta(seconds=1)).isoformat(timespec="minutes").removesuffix("T23:59")
