"""TIMEX3 values as stretches of the calendar.

1989-Q3                 July to September 1989
BC047                   the 470s BC, which are the ISO years -478 to -469
2012, with mod START    somewhere in January to May 2012
2024-03-12T15:00Z       on a clock whose zone is -08:00, the minute from 07:00
"""

import math
import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from temporal.algebra.dates.moments import (
    DAY,
    FAR_FUTURE,
    FAR_PAST,
    HOUR,
    MINUTE,
    moment_at,
    months_later,
    weekday_at,
)

# The first hour and the length of each part of a day; the first month of each season.
_PARTS_OF_DAY = {
    "MO": (5, 7),
    "MI": (11, 3),
    "AF": (12, 6),
    "EV": (17, 6),
    "NI": (18, 6),
    "DT": (6, 12),
}
SEASON_STARTS = {"WI": 0, "SP": 3, "SU": 6, "FA": 9}  # a winter starts in the December before

# In twelfths of the period. They overlap, since a bound had better be loose than false.
_SHARES = {"START": (0, 5), "MID": (3, 9), "END": (7, 12)}
_LEAST_LEEWAY = 30 * MINUTE  # "about 3 p.m." has the value of one minute
_MONTH = 2_629_746  # seconds, on average
_UNITS = (12 * _MONTH, _MONTH, DAY, HOUR, MINUTE, 1)


class Period(NamedTuple):
    """From the moment `start` up to, and not including, `end`. An open one has a far end."""

    start: int
    end: int
    exact: bool = True  # False if the time only lies somewhere inside, as `1998-XX` does


@lru_cache(maxsize=65_536)
def period(value: str, mod: str | None = None, zone: int | None = None) -> Period | None:
    """None for a duration, a `_REF`, an impossible date, and a date whose year is unknown.

    If the value has a zone of its own, it is converted to the clock that has `zone`.
    """
    try:
        found = _as_written(value.strip().upper())
    except ValueError:
        return None
    if found is None:
        return None
    own_zone = zone_of(value)
    if zone is not None and own_zone is not None:
        shift = zone - own_zone
        found = Period(found.start + shift, found.end + shift, found.exact)
    return _modified(found, mod.upper()) if mod else found


def zone_of(value: str) -> int | None:
    """The seconds by which a value's clock is ahead of UTC, if it says."""
    _, _, time = value.strip().upper().partition("T")
    clock = _CLOCK.fullmatch(time)
    if clock is None or clock["zone"] is None:
        return None
    ahead = int(clock["hours"] or 0) * HOUR + int(clock["minutes"] or 0) * MINUTE
    return -ahead if clock["zone"].startswith("-") else ahead


def first_zone(values: Iterable[str]) -> int | None:
    zones = map(zone_of, values)
    return next((zone for zone in zones if zone is not None), None)


def year_value(year: int) -> str:
    """An ISO year as TIMEX3 writes it: -43 is BC0044."""
    return f"{year:04}" if year > 0 else f"BC{1 - year:04}"


def _year(written: str) -> int:
    number = int(written.removeprefix("BC"))
    if number == 0:
        raise ValueError("1 BC is followed by AD 1")
    return 1 - number if written.startswith("BC") else number


def _years(era: str, digits: str) -> Period:
    """A year, or with fewer digits a decade, a century or a millennium."""
    lowest = max(digits.ljust(4, "0"), "0001")
    highest = digits.ljust(4, "9")
    first, last = sorted([_year(era + lowest), _year(era + highest)])
    return Period(moment_at(first), moment_at(last + 1))


def _month(year: str, month: str) -> Period:
    start = moment_at(_year(year), int(month))
    return Period(start, months_later(start, 1))


def _day(year: str, month: str, day: str) -> Period:
    start = moment_at(_year(year), int(month), int(day))
    return Period(start, start + DAY)


def _months(year: str, first: int, count: int) -> Period:
    start = months_later(moment_at(_year(year)), first - 1)
    return Period(start, months_later(start, count))


def _week(year: str, week: str, part: str | None) -> Period:
    """A whole week, its weekend, or one of its days."""
    monday = weekday_at(_year(year), int(week), 1)
    if part is None:
        return Period(monday, monday + 7 * DAY)
    if part == "WE":
        return Period(monday + 5 * DAY, monday + 7 * DAY)
    return Period(monday + (int(part) - 1) * DAY, monday + int(part) * DAY)


_YEAR = r"((?:BC)?\d{4})"
_DATES: dict[str, Callable[..., Period]] = {
    r"(BC|)(\d{2,4})X{0,2}": _years,
    r"(BC|)(\d)XXX": _years,
    rf"{_YEAR}-(\d\d?)": _month,
    rf"{_YEAR}-(\d\d?)-(\d\d?)": _day,
    rf"{_YEAR}(\d\d)(\d\d)": _day,
    rf"{_YEAR}-Q([1-4])": lambda year, quarter: _months(year, 3 * int(quarter) - 2, 3),
    rf"{_YEAR}-H([12])": lambda year, half: _months(year, 6 * int(half) - 5, 6),
    rf"{_YEAR}-(WI|SP|SU|FA)": lambda year, season: _months(year, SEASON_STARTS[season], 3),
    rf"{_YEAR}-W(\d\d?)(?:-([1-7]|WE))?": _week,
}
_UNKNOWN_ENDING = re.compile(r"-[WQH]?X+(-.*)?$")  # as in 1998-XX-03
_CLOCK = re.compile(
    r"(?P<hour>\d\d?)(?::?(?P<minute>\d\d))?(?::?(?P<second>\d\d))?(?:\.\d+)?"
    r"(?P<zone>Z|[-+](?P<hours>[01]?\d|2[0-3])(?::?(?P<minutes>[0-5]\d))?)?"
)


def _as_written(value: str) -> Period | None:
    date, _, time = value.partition("T")
    known_part = _UNKNOWN_ENDING.sub("", date)
    found = _date_period(known_part)
    if found is None:
        return None
    if known_part == date and not time:
        return found
    if known_part == date and found.end - found.start == DAY:
        return _within_day(found, time)
    return found._replace(exact=False)


def _date_period(date: str) -> Period | None:
    for pattern, read in _DATES.items():
        if match := re.fullmatch(pattern, date):
            return read(*match.groups())
    return None


def _within_day(day: Period, time: str) -> Period:
    if time in _PARTS_OF_DAY:
        hour, hours = _PARTS_OF_DAY[time]
        return Period(day.start + hour * HOUR, day.start + (hour + hours) * HOUR)
    clock = _CLOCK.fullmatch(time)
    if clock is None:
        return day._replace(exact=False)
    parts = [int(part) for part in clock.group("hour", "minute", "second") if part]
    if parts[0] == 24 and not any(parts[1:]):  # the midnight that ends the day
        return Period(day.end, day.end + MINUTE)
    start = day.start + moment_at(1970, 1, 1, *parts)
    last_unit = (HOUR, MINUTE, 1)[len(parts) - 1]
    return Period(start, start + last_unit)


def _modified(whole: Period, mod: str) -> Period:
    """An open period holds the value's own: "over a year ago" may lie in the year that it names."""
    if mod.endswith("BEFORE"):
        return Period(FAR_PAST, whole.end, exact=False)
    if mod.endswith("AFTER"):
        return Period(whole.start, FAR_FUTURE, exact=False)
    if mod not in _SHARES:  # APPROX, or a mod that is meant for durations
        return _widened(whole)
    if not whole.exact:  # "early that month" may be anywhere in 1998-XX
        return whole
    unit, count = _measure(whole)
    first, last = (count * twelfths / 12 for twelfths in _SHARES[mod])
    start = _stepped(whole.start, unit, math.floor(first))
    end = _stepped(whole.start, unit, math.ceil(last))
    return Period(start, end, exact=False)


def _widened(whole: Period) -> Period:
    """By its own length on each side."""
    if whole.end - whole.start < _LEAST_LEEWAY:
        return Period(whole.start - _LEAST_LEEWAY, whole.end + _LEAST_LEEWAY, exact=False)
    unit, count = _measure(whole)
    start = _stepped(whole.start, unit, -count)
    end = _stepped(whole.end, unit, count)
    return Period(start, end, exact=False)


def _measure(whole: Period) -> tuple[int, int]:
    """The largest unit of which a period has several, and how many it has."""
    length = whole.end - whole.start
    unit = next((unit for unit in _UNITS if length > 2 * unit), 1)
    return unit, round(length / unit)


def _stepped(moment: int, unit: int, count: int) -> int:
    if unit >= _MONTH:
        return months_later(moment, count * unit // _MONTH)
    return moment + count * unit
