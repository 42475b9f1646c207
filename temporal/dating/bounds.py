"""The dates between which an event lies."""

import re
from functools import lru_cache
from typing import NamedTuple

from temporal.algebra import dates
from temporal.consistency.order import KnownOrder
from temporal.document import Limits

_EARLY_YEAR = re.compile(r"(?<!\S)(?:-\d{4}|0000)")


class Bounds(NamedTuple):
    """ISO dates, with a time of day only where the text gives one. None where nothing is known."""

    earliest: str | None  # the event cannot have begun before this
    latest: str | None  # nor gone on after this
    begun_by: str | None  # it had begun by this
    lasted_to: str | None  # and was not over before this

    def __str__(self) -> str:
        """ISO 8601 counts 44 BC as -0043, which looks like a mistake. So this has BC0044."""
        return _EARLY_YEAR.sub(lambda year: dates.year_value(int(year[0])), self._in_words())

    def _in_words(self) -> str:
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


def by_links(known: KnownOrder, mention: str) -> Bounds:
    start = known.points.start(mention)
    end = known.points.end(mention)
    zone = known.document.zone
    return Bounds(
        earliest=dates.first_text(known.not_before.get(start), zone),
        latest=dates.last_text(known.not_after.get(end), zone),
        begun_by=dates.first_text(known.not_after.get(start), zone),
        lasted_to=dates.last_text(known.not_before.get(end), zone),
    )


def by_limits(limits: Limits, zone: int | None) -> Bounds:
    start, end = limits
    return Bounds(
        earliest=dates.first_text(start, zone),
        latest=dates.last_text(end, zone),
        begun_by=dates.first_text(end, zone),
        lasted_to=dates.last_text(start, zone),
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
    if dates.first_moment(earliest) == dates.first_moment(latest) and "T" in latest:
        return latest  # one second
    if "T" in earliest and "T" not in latest:
        return f"{earliest} to the end of {latest}"
    return f"{earliest} to {latest}"
