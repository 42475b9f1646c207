"""TIMEX3 values as stretches of the calendar, and the order between two of them."""

import re
from collections.abc import Callable
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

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
_SEASONS = {"WI": 0, "SP": 3, "SU": 6, "FA": 9}  # a year's winter starts in the December before


class Period(NamedTuple):
    """From `start` up to, and not including, `end`."""

    start: datetime
    end: datetime
    exact: bool = True  # False if the time only lies somewhere inside, as `1998-XX` does


def _span(start: datetime, **length: int) -> Period:
    return Period(start, start + relativedelta(**length))  # type: ignore[arg-type]


def _months(year: str, first: int, count: int) -> Period:
    return _span(datetime(int(year), 1, 1) + relativedelta(months=first - 1), months=count)


def _week(year: str, week: str, day: str | None) -> Period:
    first, days = (1, 7) if day is None else (6, 2) if day == "WE" else (int(day), 1)
    return _span(datetime.fromisocalendar(int(year), int(week), first), days=days)


def _years(digits: str) -> Period:
    length = 10 ** (4 - len(digits))
    return _span(datetime(int(digits) * length, 1, 1), years=length)


_DATES: dict[str, Callable[..., Period]] = {
    r"(\d{2,4})X{0,2}": _years,
    r"(\d{4})-(\d\d?)": lambda year, month: _span(datetime(int(year), int(month), 1), months=1),
    r"(\d{4})-(\d\d?)-(\d\d?)": lambda *parts: _span(datetime(*map(int, parts)), days=1),  # type: ignore[arg-type]
    r"(\d{4})(\d\d)(\d\d)": lambda *parts: _span(datetime(*map(int, parts)), days=1),  # type: ignore[arg-type]
    r"(\d{4})-Q([1-4])": lambda year, quarter: _months(year, 3 * int(quarter) - 2, 3),
    r"(\d{4})-H([12])": lambda year, half: _months(year, 6 * int(half) - 5, 6),
    r"(\d{4})-(WI|SP|SU|FA)": lambda year, season: _months(year, _SEASONS[season], 3),
    r"(\d{4})-W(\d\d?)(?:-([1-7]|WE))?": _week,
}
_UNKNOWN_DATE = r"|[\dX]*X[-\w:]*|\w+_REF"
_CLOCK = re.compile(r"(\d\d?)(?::?(\d\d))?(?::?(\d\d))?(?:\.\d+)?(?:Z|[-+][\d:]+)?")


@lru_cache(maxsize=65_536)
def period(value: str) -> Period | None:
    """None for a duration, a `_REF`, an impossible date, and a date whose year is unknown."""
    date, _, time = value.strip().upper().partition("T")
    known = re.sub(r"-[WQH]?X+(-.*)?$", "", date)
    try:
        found = next(
            (f(*m.groups()) for p, f in _DATES.items() if (m := re.fullmatch(p, known))), None
        )
        if found is None or (known == date and not time):
            return found
        if known == date and (found.end - found.start).days == 1:
            return _within_day(found, time)
    except (ValueError, OverflowError):
        return None
    return found._replace(exact=False)


def _within_day(day: Period, time: str) -> Period:
    if time in _PARTS_OF_DAY:
        hour, hours = _PARTS_OF_DAY[time]
        return _span(day.start.replace(hour=hour), hours=hours)
    if clock := _CLOCK.fullmatch(time):
        parts = [int(part) for part in clock.groups() if part]
        hour, minute, second = (*parts, 0, 0)[:3]
        if (hour, minute, second) == (24, 0, 0):  # the midnight that ends the day
            return _span(day.end, minutes=1)
        start = day.start.replace(hour=hour, minute=minute, second=second)
        return _span(start, seconds=60 ** (3 - len(parts)))
    return day._replace(exact=False)


def order(first: str, second: str, date: str | None = None) -> str | None:
    """How two values relate: one of TimeBank-Dense's labels, OVERLAP, or None if they do not say.

    The `_REF` values are placed by the document's `date`; the present includes that date.
    """
    if second.endswith("_REF") and not first.endswith("_REF"):
        backwards = order(second, first, date)
        return backwards and relations.converse(backwards)
    if first.endswith("_REF"):
        return _reference_order(first, second, date)
    a, b = period(first), period(second)
    if a is None or b is None:
        return None
    if a.end <= b.start or b.end <= a.start:
        return "BEFORE" if a.start < b.start else "AFTER"
    includes = a.exact and a.start <= b.start and b.end <= a.end
    included = b.exact and b.start <= a.start and a.end <= b.end
    if includes or included:
        return (
            "SIMULTANEOUS" if includes and included else "INCLUDES" if includes else "IS_INCLUDED"
        )
    return "OVERLAP" if a.exact and b.exact else None


def _reference_order(reference: str, other: str, date: str | None) -> str | None:
    sides = {"PAST_REF": -1, "PRESENT_REF": 0, "FUTURE_REF": 1}
    if other.endswith("_REF"):
        side = sides.get(other)
    else:
        to_date = "SIMULTANEOUS" if other == date else order(other, date or "")
        if to_date == "INCLUDES":
            return "IS_INCLUDED" if reference == "PRESENT_REF" else None
        side = {"BEFORE": -1, "AFTER": 1, "SIMULTANEOUS": 0, "IS_INCLUDED": 0}.get(to_date or "")
    own = sides.get(reference)
    if own is None or side is None or own == side != 0:
        return None
    if own == side:
        return "SIMULTANEOUS" if other == reference else "INCLUDES"
    return "BEFORE" if own < side else "AFTER"


class _WholeYears(parser.parserinfo):
    """dateutil would move any year below 100 to within fifty years of today's clock."""

    def convertyear(self, year: int, century_specified: bool = False) -> int:
        return year


def as_value(date: object) -> str:
    """A document's date as a TIMEX3 value, from such a value or any whole date."""
    spelling = str(date)
    if isinstance(date, str) and (period(date) or re.fullmatch(_UNKNOWN_DATE, date.upper())):
        return date
    if value := parse_date(spelling):
        return value
    raise mln.Error(f"{spelling!r} is not a date, or reads two ways; write it like 2013-03-22")


def parse_date(spelling: str) -> str | None:
    """A document's date as a TIMEX3 value. None unless it is whole and reads one way."""
    year = re.search(r"\d{4}", spelling)
    is_range = len(re.findall(r"\d{4}[-/]\d\d?[-/]\d", spelling)) > 1
    if year is None or is_range or len(spelling) > 80:
        return None
    orders = (False,) if not spelling[: year.start()].strip() else (False, True)
    try:
        readings = [
            parser.parse(
                spelling, _WholeYears(), default=default, dayfirst=day_first, ignoretz=True
            )
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 2, 1, 1, 1))
            for day_first in orders
        ]
    except (ValueError, OverflowError):
        return None
    first, last = readings[0], readings[-1]
    if len({reading.date() for reading in readings}) > 1:
        return None
    if not re.search(rf"(?<!\d){first.year:04}(\d{{4}}(\d\d){{0,3}})?(?!\d)", spelling):
        return None  # those four digits were not the year, as in 130322
    if first.hour != last.hour:  # the defaults show through where the spelling is silent
        return first.date().isoformat()
    return first.isoformat(timespec="seconds" if first.second == last.second else "minutes")
