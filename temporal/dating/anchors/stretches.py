"""A stretch of the calendar, either end of which may be open."""

import re
from typing import NamedTuple

from temporal.algebra.dates import DAY, FAR_FUTURE, FAR_PAST, MINUTE, first_text, moved
from temporal.document import Document, Limits, Timex

_LAST_UNIT = re.compile(r"(PT?).*?([A-Z]+)")


class Stretch(NamedTuple):
    """From the moment `start` up to, and not including, `end`."""

    start: int
    end: int

    @classmethod
    def of(cls, limits: Limits) -> "Stretch":
        start, end = limits
        return cls(FAR_PAST if start is None else start, FAR_FUTURE if end is None else end)

    @classmethod
    def of_time(cls, document: Document, time: Timex) -> "Stretch":
        """ALWAYS if the calendar cannot place it."""
        period = document.period(time)
        return ALWAYS if period is None else cls(period.start, period.end)

    @property
    def limits(self) -> Limits:
        start = None if self.start == FAR_PAST else self.start
        end = None if self.end == FAR_FUTURE else self.end
        return start, end

    @property
    def length(self) -> int:
        return self.end - self.start

    @property
    def is_closed(self) -> bool:
        return self.start != FAR_PAST and self.end != FAR_FUTURE

    def holds(self, other: "Stretch") -> bool:
        return self.start <= other.start and other.end <= self.end

    def meets(self, other: "Stretch") -> bool:
        return self.start < other.end and other.start < self.end

    def joined(self, other: "Stretch") -> "Stretch":
        return Stretch(min(self.start, other.start), max(self.end, other.end))

    def shifted(self, duration: str, sign: int) -> "Stretch":
        """People round, so "four months after" a certain day is good only to half a month."""
        start = moved(self.start, duration, sign)
        end = moved(self.end, duration, sign)
        unit = _LAST_UNIT.fullmatch(duration)
        if start is None or end is None or unit is None or not self.is_closed:
            return ALWAYS
        if first_text(start) is None or first_text(end) is None:  # no date has such a year
            return ALWAYS
        unit_length = moved(0, f"{unit[1]}1{unit[2]}") or 0
        if unit_length < DAY <= self.length:  # some hours after a day, at no stated hour
            return self.joined(Stretch(start, end)).in_whole_days()
        if unit_length == DAY:
            return Stretch(start, end).in_whole_days()
        leeway = max(unit_length - self.length, 0) // 2
        leeway -= leeway % (DAY if unit_length > DAY else MINUTE)
        widened = Stretch(start - leeway, end + leeway)
        return widened.in_whole_days() if unit_length > DAY else widened

    def extended(self, duration: str, sign: int) -> "Stretch":
        """Together with all that lies within this length of it, on one side."""
        return self.joined(self.shifted(duration, sign))

    def ending(self, duration: str) -> "Stretch | None":
        """The stretch of this length that ends as this one does."""
        start = moved(self.end, duration, -1)
        return None if start is None or start >= self.end else Stretch(start, self.end)

    def in_whole_days(self) -> "Stretch":
        start = self.start if self.start == FAR_PAST else self.start - self.start % DAY
        end = self.end if self.end == FAR_FUTURE else self.end + -self.end % DAY
        return Stretch(start, end)


ALWAYS = Stretch(FAR_PAST, FAR_FUTURE)
