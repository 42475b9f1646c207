"""The first and the last moment of a stretch as ISO 8601 text, and back.

A stretch ends at the first moment that is too late, and its text names the last that is not. So
March 2024 runs from "2024-03-01" to "2024-03-31", and its first hour to "2024-03-01T00:59".
"""

import re
from functools import lru_cache

import mln
from temporal.algebra.dates.moments import HOUR, MINUTE, moment_at, parts_of
from temporal.algebra.dates.periods import Period, period, year_value

_WRITABLE = range(moment_at(-9998), moment_at(10_000))  # the years of TIMEX3 values
_ISO = re.compile(r"(-?\d{4})((?:-.*)?)")


@lru_cache(maxsize=4_096)
def first_text(start: int | None, zone: int | None = None) -> str | None:
    """A whole date, with its time of day and zone unless that is midnight. None for a far end."""
    if start is None:
        return None
    return _text(int(start), zone, needless=("T00:00:00", ":00"))


@lru_cache(maxsize=4_096)
def last_text(end: int | None, zone: int | None = None) -> str | None:
    """The same for an end. A midnight belongs to the day before."""
    if end is None:
        return None
    return _text(int(end) - 1, zone, needless=("T23:59:59", ":59"))


def first_moment(text: str, zone: int | None = None) -> int:
    """The start that `first_text` wrote."""
    return iso_period(text, zone).start


def last_moment(text: str, zone: int | None = None) -> int:
    """The end that `last_text` wrote."""
    return iso_period(text, zone).end


def iso_period(text: str, zone: int | None = None) -> Period:
    """The year, month, day, minute or second that some ISO text names, on this zone's clock."""
    match = _ISO.fullmatch(text)
    found = period(year_value(int(match[1])) + match[2], zone=zone) if match else None
    if found is None or not found.exact:
        raise mln.Error(f"{text!r:.40} is not an ISO date; write it like 2013-03-22")
    return found


def zone_text(zone: int | None) -> str:
    if zone is None:
        return ""
    if zone == 0:
        return "Z"
    sign = "-" if zone < 0 else "+"
    hours, seconds = divmod(abs(zone), HOUR)
    return f"{sign}{hours:02}:{seconds // MINUTE:02}"


def _text(moment: int, zone: int | None, needless: tuple[str, str]) -> str | None:
    """`needless` has the time of day that a date implies, and the seconds that a minute does."""
    if moment not in _WRITABLE:
        return None
    parts = parts_of(moment)
    sign = "-" if parts.year < 0 else ""
    date = f"{sign}{abs(parts.year):04}-{parts.month:02}-{parts.day:02}"
    time = f"T{parts.hour:02}:{parts.minute:02}:{parts.second:02}"
    implied_time, implied_seconds = needless
    if time == implied_time:
        return date
    return date + time.removesuffix(implied_seconds) + zone_text(zone)
