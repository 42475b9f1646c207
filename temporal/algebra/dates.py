"""TIMEX3 values as stretches of the calendar, and the order between two of them."""

import re
from collections.abc import Callable
from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple

from dateutil import parser
from dateutil.relativedelta import relativedelta

import mln
from temporal.algebra import relations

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

_PAST, _PRESENT, _FUTURE = range(3)
_SIDE_OF_REFERENCE = {"PAST_REF": _PAST, "PRESENT_REF": _PRESENT, "FUTURE_REF": _FUTURE}
_SIDE_BY_ORDER = {
    "BEFORE": _PAST,
    "SIMULTANEOUS": _PRESENT,
    "IS_INCLUDED": _PRESENT,
    "AFTER": _FUTURE,
}
_LONGEST_SPELLING = 80


class Period(NamedTuple):
    """From `start` up to, and not including, `end`."""

    start: datetime
    end: datetime
    exact: bool = True  # False if the time only lies somewhere inside, as `1998-XX` does


def _span(start: datetime, **length: Any) -> Period:
    return Period(start, start + relativedelta(**length))


def _years(digits: str) -> Period:
    """A year, or with fewer digits a decade or a century."""
    length = 10 ** (4 - len(digits))
    return _span(datetime(int(digits) * length, 1, 1), years=length)


def _month(year: str, month: str) -> Period:
    return _span(datetime(int(year), int(month), 1), months=1)


def _day(year: str, month: str, day: str) -> Period:
    return _span(datetime(int(year), int(month), int(day)), days=1)


def _months(year: str, first: int, count: int) -> Period:
    start = datetime(int(year), 1, 1) + relativedelta(months=first - 1)
    return _span(start, months=count)


def _week(year: str, week: str, part: str | None) -> Period:
    """A whole week, its weekend, or one of its days."""
    if part is None:
        return _span(datetime.fromisocalendar(int(year), int(week), 1), days=7)
    if part == "WE":
        return _span(datetime.fromisocalendar(int(year), int(week), 6), days=2)
    return _span(datetime.fromisocalendar(int(year), int(week), int(part)), days=1)


_DATES: dict[str, Callable[..., Period]] = {
    r"(\d{2,4})X{0,2}": _years,
    r"(\d{4})-(\d\d?)": _month,
    r"(\d{4})-(\d\d?)-(\d\d?)": _day,
    r"(\d{4})(\d\d)(\d\d)": _day,
    r"(\d{4})-Q([1-4])": lambda year, quarter: _months(year, 3 * int(quarter) - 2, 3),
    r"(\d{4})-H([12])": lambda year, half: _months(year, 6 * int(half) - 5, 6),
    r"(\d{4})-(WI|SP|SU|FA)": lambda year, season: _months(year, SEASON_STARTS[season], 3),
    r"(\d{4})-W(\d\d?)(?:-([1-7]|WE))?": _week,
}
_UNKNOWN_ENDING = re.compile(r"-[WQH]?X+(-.*)?$")  # as in 1998-XX-03
_UNKNOWN_DATE = r"|[\dX]*X[-\w:]*|\w+_REF"
_CLOCK = re.compile(r"(\d\d?)(?::?(\d\d))?(?::?(\d\d))?(?:\.\d+)?(?:Z|[-+][\d:]+)?")


@lru_cache(maxsize=65_536)
def period(value: str) -> Period | None:
    """None for a duration, a `_REF`, an impossible date, and a date whose year is unknown."""
    date, _, time = value.strip().upper().partition("T")
    known_part = _UNKNOWN_ENDING.sub("", date)
    try:
        found = _date_period(known_part)
        if found is None:
            return None
        if known_part == date and not time:
            return found
        if known_part == date and (found.end - found.start).days == 1:
            return _within_day(found, time)
    except (ValueError, OverflowError):
        return None
    return found._replace(exact=False)


def _date_period(date: str) -> Period | None:
    for pattern, read in _DATES.items():
        if match := re.fullmatch(pattern, date):
            return read(*match.groups())
    return None


def _within_day(day: Period, time: str) -> Period:
    if time in _PARTS_OF_DAY:
        hour, hours = _PARTS_OF_DAY[time]
        return _span(day.start.replace(hour=hour), hours=hours)
    clock = _CLOCK.fullmatch(time)
    if clock is None:
        return day._replace(exact=False)
    parts = [int(part) for part in clock.groups() if part]
    hour, minute, second = (*parts, 0, 0)[:3]
    if (hour, minute, second) == (24, 0, 0):  # the midnight that ends the day
        return _span(day.end, minutes=1)
    start = day.start.replace(hour=hour, minute=minute, second=second)
    last_unit = ("hours", "minutes", "seconds")[len(parts) - 1]
    return _span(start, **{last_unit: 1})


@lru_cache(maxsize=65_536)
def order(first: str, second: str, date: str | None = None) -> str | None:
    """How two values relate: one of TimeBank-Dense's labels, OVERLAP, or None if they do not say.

    The `_REF` values are placed by the document's `date`; the present includes that date.
    """
    if first.endswith("_REF"):
        return _reference_order(first, second, date)
    if second.endswith("_REF"):
        backwards = _reference_order(second, first, date)
        return backwards and relations.converse(backwards)
    one = period(first)
    other = period(second)
    return _period_order(one, other) if one and other else None


def _period_order(a: Period, b: Period) -> str | None:
    if a.end <= b.start:
        return "BEFORE"
    if b.end <= a.start:
        return "AFTER"
    includes = a.exact and a.start <= b.start and b.end <= a.end
    is_included = b.exact and b.start <= a.start and a.end <= b.end
    if includes and is_included:
        return "SIMULTANEOUS"
    if includes:
        return "INCLUDES"
    if is_included:
        return "IS_INCLUDED"
    return "OVERLAP" if a.exact and b.exact else None


def _reference_order(reference: str, other: str, date: str | None) -> str | None:
    """Compare the sides of the document's date on which the two values lie."""
    if other.endswith("_REF"):
        other_side = _SIDE_OF_REFERENCE.get(other)
    else:
        to_date = "SIMULTANEOUS" if other == date else order(other, date or "")
        if to_date == "INCLUDES":
            return "IS_INCLUDED" if reference == "PRESENT_REF" else None
        other_side = _SIDE_BY_ORDER.get(to_date or "")
    own_side = _SIDE_OF_REFERENCE.get(reference)
    if own_side is None or other_side is None:
        return None
    if own_side != other_side:
        return "BEFORE" if own_side < other_side else "AFTER"
    if own_side != _PRESENT:
        return None
    return "SIMULTANEOUS" if other == reference else "INCLUDES"


class _WholeYears(parser.parserinfo):
    """dateutil would move any year below 100 to within fifty years of today's clock."""

    def convertyear(self, year: int, century_specified: bool = False) -> int:
        return year


_WHOLE_YEARS = _WholeYears()


def as_value(date: object) -> str:
    """A document's date as a TIMEX3 value, from such a value or any whole date."""
    spelling = str(date)
    if isinstance(date, str) and (period(date) or re.fullmatch(_UNKNOWN_DATE, date.upper())):
        return date
    if value := parse_date(spelling):
        return value
    raise mln.Error(f"{spelling!r} is not a date, or reads two ways; write it like 2013-03-22")


@lru_cache(maxsize=4_096)
def parse_date(spelling: str) -> str | None:
    """A document's date as a TIMEX3 value. None unless it is whole and reads one way."""
    year = re.search(r"\d{4}", spelling)
    is_range = len(re.findall(r"\d{4}[-/]\d\d?[-/]\d", spelling)) > 1
    if year is None or is_range or len(spelling) > _LONGEST_SPELLING:
        return None
    try:
        readings = _readings(spelling, year_is_first=not spelling[: year.start()].strip())
    except (ValueError, OverflowError):
        return None
    if len({reading.date() for reading in readings}) > 1:
        return None
    first, last = readings[0], readings[-1]
    if not re.search(rf"(?<!\d){first.year:04}(\d{{4}}(\d\d){{0,3}})?(?!\d)", spelling):
        return None  # those four digits were not the year, as in 130322
    if first.hour != last.hour:
        return first.date().isoformat()
    return first.isoformat(timespec="seconds" if first.second == last.second else "minutes")


def _readings(spelling: str, *, year_is_first: bool) -> list[datetime]:
    """With each of two defaults, which show through wherever the spelling is silent."""
    day_first_choices = [False] if year_is_first else [False, True]
    return [
        parser.parse(spelling, _WHOLE_YEARS, default=default, dayfirst=day_first, ignoretz=True)
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 2, 1, 1, 1))
        for day_first in day_first_choices
    ]
