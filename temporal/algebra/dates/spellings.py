"""A document's date, as people and programs spell it."""

import re
from datetime import datetime, tzinfo
from functools import lru_cache

from dateutil import parser, tz

import mln
from temporal.algebra.dates.iso import zone_text
from temporal.algebra.dates.periods import period, zone_of
from temporal.support.resources import shipped_table

_LONGEST_SPELLING = 80
_UNKNOWN_DATE = r"|[\dX]*X[-\w:]*|\w+_REF"
_BEFORE_OFFSET = re.compile(r"(?:GMT|UTC) ?(?=[-+]\d)")  # dateutil would read GMT+3 as -03:00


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
        offset = readings[0].utcoffset()
    except (ValueError, OverflowError):
        return None
    if len({reading.date() for reading in readings}) > 1:
        return None
    first, last = readings[0], readings[-1]
    if not re.search(rf"(?<!\d){first.year:04}(\d{{4}}(\d\d){{0,3}})?(?!\d)", spelling):
        return None  # those four digits were not the year, as in 130322
    if first.hour != last.hour:
        return first.date().isoformat()
    precision = "seconds" if first.second == last.second else "minutes"
    zone = None if offset is None else round(offset.total_seconds())
    return first.replace(tzinfo=None).isoformat(timespec=precision) + zone_text(zone)


def _readings(spelling: str, *, year_is_first: bool) -> list[datetime]:
    """With each of two defaults, which show through wherever the spelling is silent."""
    spelling = _BEFORE_OFFSET.sub(" ", spelling)
    day_first_choices = [False] if year_is_first else [False, True]
    return [
        parser.parse(spelling, _WHOLE_YEARS, default=default, dayfirst=day_first, tzinfos=_zone)
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 2, 1, 1, 1))
        for day_first in day_first_choices
    ]


@lru_cache(maxsize=256)
def _zone(name: str | None, offset: int | None) -> tzinfo | int | None:
    """A name means what it does in a text. dateutil would ask this computer's own zone."""
    if offset is not None or name is None:
        return offset
    table = shipped_table("times")
    zone = table["words"]["zone"].get(name)
    if zone is None:
        raise ValueError(f"unknown zone {name}")
    return tz.gettz(zone) if "/" in zone else zone_of(f"T00{zone}")
