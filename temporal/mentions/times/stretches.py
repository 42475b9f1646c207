"""The calendar arithmetic of time values. Units are TIMEX3's letters, with T for a clock's."""

import re
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from temporal.algebra import dates

UNKNOWN_DAY = "XXXX-XX-XX"
ANY_YEAR = 2000  # stands in for a year that is not known; it has a February 29
WEEK = 7 * dates.DAY
YEAR = 366 * dates.DAY
# The most seconds that each unit has.
LENGTHS = {
    "TS": 1,
    "TM": dates.MINUTE,
    "TH": dates.HOUR,
    "D": dates.DAY,
    "W": WEEK,
    "WE": WEEK,  # from one weekend to the next
    "FN": 2 * WEEK,
    "M": 31 * dates.DAY,
    "Q": 92 * dates.DAY,
    "Y": YEAR,
    "DE": 10 * YEAR,
    "CE": 100 * YEAR,
}
_UNKNOWN = {
    "W": "XXXX-WXX",
    "WE": "XXXX-WXX-WE",
    "M": "XXXX-XX",
    "Q": "XXXX-QX",
    "Y": "XXXX",
    "DE": "XXX",
    "CE": "XX",
}
_THURSDAY = 4  # the weekday of the moment 0
_ZONE = re.compile(r"T[\d:.]+(.*)")


class Stretch(NamedTuple):
    """A value that names a place in the calendar, on its own clock."""

    value: str
    start: int
    end: int

    @property
    def has_year(self) -> bool:
        return not self.value.startswith("X")

    @property
    def middle(self) -> int:
        return (self.start + self.end - 1) // 2

    @property
    def zone(self) -> str:
        """As the value spells it, if it has one."""
        clock = _ZONE.search(self.value)
        return clock[1] if clock else ""

    def is_within(self, unit: str) -> bool:
        """Whether it is no longer than the unit."""
        return self.end - self.start <= LENGTHS[unit]

    def overlaps(self, other: "Stretch") -> bool:
        return self.start < other.end and other.start < self.end


@lru_cache(maxsize=65_536)
def stretch_of(value: str) -> Stretch | None:
    """None unless the value is whole, or lacks only its year."""
    is_yearless = re.match(r"XXXX-[\dSFQH]|XXXX-WI", value)
    period = dates.period(f"{ANY_YEAR}{value[4:]}" if is_yearless else value)
    return Stretch(value, period.start, period.end) if period and period.exact else None


def unknown(unit: str) -> str:
    return _UNKNOWN.get(unit, UNKNOWN_DAY)


def rounded(year: str, round_number: float) -> str:
    """The century of a year; or its millennium, if it comes from a number of whole thousands."""
    return f"{year[:-3]}XXX" if round_number % 1000 == 0 else year[:-2]


def without_year(value: str) -> str:
    """What is left of a value that was worked out in ANY_YEAR."""
    if re.search(r"-W\d", value) or not re.match(r"\d{4}-", value):
        return UNKNOWN_DAY
    return f"XXXX{value[4:]}"


@lru_cache(maxsize=4_096)
def value_at(moment: int, unit: str) -> str:
    """The value of the second, day, week or other unit that a moment lies in."""
    if unit in ("W", "WE"):
        return _week_at(moment) + ("-WE" if unit == "WE" else "")
    parts = dates.parts_of(moment)
    year = dates.year_value(parts.year)
    if unit in ("Y", "DE", "CE"):
        return {"Y": year, "DE": year[:-1], "CE": year[:-2]}[unit]
    if unit == "Q":
        return f"{year}-Q{(parts.month + 2) // 3}"
    month = f"{year}-{parts.month:02}"
    if unit == "M":
        return month
    day = f"{month}-{parts.day:02}"
    if unit == "D":
        return day
    minute = f"{day}T{parts.hour:02}:{parts.minute:02}"
    return f"{minute}:{parts.second:02}" if unit == "TS" else minute


def year_at(moment: int) -> int:
    return dates.parts_of(moment).year


def weekday_at(moment: int) -> int:
    """From 1 for Monday."""
    return (moment // dates.DAY + _THURSDAY - 1) % 7 + 1


def in_same_week(moment: int, weekday: int) -> int:
    return moment + (weekday - weekday_at(moment)) * dates.DAY


def moved(moment: int, length: str, times: int) -> int:
    arrival = dates.moved(moment, length, times)
    if arrival is None:
        raise ValueError
    return arrival


def moment_of(day: date) -> int:
    return dates.moment_at(day.year, day.month, day.day)


def _week_at(moment: int) -> str:
    """An ISO week belongs to the year of its Thursday."""
    thursday = in_same_week(moment, _THURSDAY)
    year = year_at(thursday)
    week = (thursday - dates.moment_at(year)) // WEEK + 1
    return f"{dates.year_value(year)}-W{week:02}"
