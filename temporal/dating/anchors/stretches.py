"""A stretch of the calendar, either end of which may be open."""

from typing import NamedTuple

from temporal.algebra.dates import DAY, FAR_FUTURE, FAR_PAST


class Stretch(NamedTuple):
    """From the moment `start` up to, and not including, `end`."""

    start: int
    end: int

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

    def in_whole_days(self) -> "Stretch":
        start = self.start if self.start == FAR_PAST else self.start - self.start % DAY
        end = self.end if self.end == FAR_FUTURE else self.end + -self.end % DAY
        return Stretch(start, end)


ALWAYS = Stretch(FAR_PAST, FAR_FUTURE)
