"""A moment is an integer: the seconds since 1970 began, on the proleptic Gregorian calendar.

NumPy's `datetime64[s]` counts in the same way. Years are ISO 8601's, so 1 BC is 0 and 44 BC is -43.
The moment 0 is as good as any other, so test a moment with `is None`.
"""

import calendar
import re
from datetime import datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
# The ends of an open period.
FAR_PAST = -(2**60)
FAR_FUTURE = 2**60

# The calendar repeats itself, weekdays included, so `datetime` can stand in for years it lacks.
_CYCLE_YEARS = 400
_CYCLE = 146_097 * DAY
_EPOCH = datetime(1970, 1, 1)
_SECOND = timedelta(seconds=1)

_MONTHS_IN = {"ML": 12_000, "CE": 1_200, "DE": 120, "Y": 12, "Q": 3, "M": 1}
_SECONDS_IN = {"W": 7 * DAY, "D": DAY, "TH": HOUR, "TM": MINUTE, "TS": 1}
_DAYS_IN_MONTH = 30  # for a fraction of one
_NUMBER = r"\d{1,12}(?:\.\d{1,12})?"
_AMOUNT = re.compile(rf"({_NUMBER})([A-Z]+)")
_DURATION = re.compile(
    rf"P(?=.)((?:{_NUMBER}(?:ML|CE|DE|[YQMWD]))*)(?:T((?:{_NUMBER}[HMS])+))?", re.ASCII
)


class Parts(NamedTuple):
    year: int
    month: int
    day: int
    hour: int
    minute: int
    second: int


def moment_at(
    year: int, month: int = 1, day: int = 1, hour: int = 0, minute: int = 0, second: int = 0
) -> int:
    """Raises ValueError if there is no such date or time."""
    cycles, like_year = _cycles(year)
    return _moment(cycles, datetime(like_year, month, day, hour, minute, second))


def weekday_at(year: int, week: int, weekday: int) -> int:
    """The start of a day of an ISO week. Raises ValueError if there is no such day."""
    cycles, like_year = _cycles(year)
    return _moment(cycles, datetime.fromisocalendar(like_year, week, weekday))


def parts_of(moment: int) -> Parts:
    cycles, seconds = divmod(int(moment), _CYCLE)
    like = _EPOCH + timedelta(seconds=seconds)
    year = like.year + cycles * _CYCLE_YEARS
    return Parts(year, like.month, like.day, like.hour, like.minute, like.second)


def moved(moment: int, duration: str, times: int = 1) -> int | None:
    """Later by a TIMEX3 duration such as P1Y6M or PT20M, or earlier if `times` is -1.

    None if the duration has no definite length, as PXD has not. A far end stays where it is.
    """
    length = _length(duration)
    if length is None:
        return None
    if moment in (FAR_PAST, FAR_FUTURE):
        return moment
    months, seconds = length
    arrival = months_later(moment, times * months) + times * seconds
    return max(FAR_PAST, min(arrival, FAR_FUTURE))


def months_later(moment: int, months: int) -> int:
    """A month after January 31 is the last day of February."""
    parts = parts_of(moment)
    years, months_into_year = divmod(parts.month - 1 + months, 12)
    year = parts.year + years
    month = months_into_year + 1
    _, like_year = _cycles(year)
    _, last_day = calendar.monthrange(like_year, month)
    return moment_at(*parts._replace(year=year, month=month, day=min(parts.day, last_day)))


@lru_cache(maxsize=4_096)
def _length(duration: str) -> tuple[int, int] | None:
    """In whole months, and seconds beyond them."""
    match = _DURATION.fullmatch(duration.strip().upper())
    if match is None:
        return None
    amounts = _AMOUNT.findall(match[1])
    amounts += [(count, f"T{unit}") for count, unit in _AMOUNT.findall(match[2] or "")]
    months = sum(float(count) * _MONTHS_IN.get(unit, 0) for count, unit in amounts)
    seconds = sum(float(count) * _SECONDS_IN.get(unit, 0) for count, unit in amounts)
    whole_months, fraction = divmod(months, 1)
    return int(whole_months), round(fraction * _DAYS_IN_MONTH) * DAY + round(seconds)


def _cycles(year: int) -> tuple[int, int]:
    """How many whole cycles lie between 1970 and a year, and the year like it in the first."""
    cycles, years = divmod(year - _EPOCH.year, _CYCLE_YEARS)
    return cycles, _EPOCH.year + years


def _moment(cycles: int, like: datetime) -> int:
    return cycles * _CYCLE + (like - _EPOCH) // _SECOND
