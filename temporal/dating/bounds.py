"""The dates between which an event lies."""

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
        if self.begun_by and self.lasted_to and _is_ongoing(self.begun_by, self.lasted_to):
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
    """From the links and the calendar, unless the event has limits of its own.

    Those are a plain text's dates, and its other links are too often wrong to narrow them.
    """
    document = known.document
    start = known.points.start(mention)
    end = known.points.end(mention)
    earliest = known.not_before.get(start)
    latest = known.not_after.get(end)
    begun_by = known.not_after.get(start)
    lasted_to = known.not_before.get(end)
    if mention in document.limits and not known.dropped:
        earliest, latest = document.limits[mention]
        begun_by, lasted_to = latest, earliest
    return Bounds(
        earliest=dates.first_text(earliest, document.zone),
        latest=dates.last_text(latest, document.zone),
        begun_by=dates.first_text(begun_by, document.zone),
        lasted_to=dates.last_text(lasted_to, document.zone),
    )


def _is_ongoing(begun_by: str, lasted_to: str) -> bool:
    return dates.first_moment(begun_by) < dates.last_moment(lasted_to)


@lru_cache(maxsize=4_096)
def _as_range(earliest: str, latest: str) -> str:
    """A whole day, month or year is just named."""
    end = dates.last_moment(latest)
    month = earliest.removesuffix("-01")
    year = earliest.removesuffix("-01-01")
    for text in (earliest, month, year):
        if dates.last_moment(text) == end:
            return text
    return f"{earliest} to {latest}"
