"""The day of a quoted message, which its heading may spell in any order, or with no year.

In a mail of 20 March 2024:

    3/4/24 09:14        4 March 2024, since 3 April was still to come
    Thu, 1/2/24         1 February 2024, since 2 January was a Tuesday
    1/2/24              unknown
    3. Dezember         3 December 2023
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date

from temporal.algebra import dates
from temporal.formats.texts.contents import knowledge

UNKNOWN = "unknown"  # the later stages know this word

_KNOWN = knowledge("mail")["dates"]
_UNREAD = re.compile(_KNOWN["unread"])
_ZONES_APART = 1  # days by which a reply may seem to come first
_LAST_SHORT_YEAR = 2068  # as in POSIX


def settled(spelling: str, quoted_on: str | None) -> tuple[str | None, str]:
    """The day, and a spelling of it that reads one way. Days are given as in 2024-03-20."""
    if value := dates.parse_date(spelling):
        return value.partition("T")[0], spelling
    latest = date.fromisoformat(quoted_on) if quoted_on else None
    words = _UNREAD.sub("", spelling.lower())
    days = set(_readings(words, latest))
    if len(days) > 1 and latest:
        days = {day for day in days if not _is_later(day, latest)}
    weekday = _last_named(_KNOWN["weekdays"], words)
    if len(days) > 1 and weekday:
        days = {day for day in days if day.isoweekday() == weekday}
    if len(days) != 1:
        return None, UNKNOWN
    (day,) = days
    return day.isoformat(), day.isoformat()


def _readings(words: str, latest: date | None) -> Iterator[date]:
    for year, month, day in _orders(words):
        with suppress(ValueError):
            if year is not None:
                yield date(_with_century(year, latest), month, day)
            elif latest:
                is_ahead = _is_later(date(latest.year, month, day), latest)
                yield date(latest.year - 1 if is_ahead else latest.year, month, day)


def _orders(words: str) -> list[tuple[int | None, int, int]]:
    """What may be the year, the month and the day."""
    month = _last_named(_KNOWN["months"], words)
    match [int(digits) for digits in re.findall(r"\d{1,4}", words)]:
        case [year, first, second] if year > 31:
            return [(year, first, second)]
        case [first, second, year] if re.search(r"\d\.\d", words):  # with dots, the day is first
            return [(year, second, first)]
        case [first, second, year]:
            return [(year, second, first), (year, first, second)]
        case [first, second] if month:
            return [(first, month, second) if first > 31 else (second, month, first)]
        case [day] if month:
            return [(None, month, day)]
    return []


def _last_named(names: Sequence[str], words: str) -> int | None:
    """Counted from 1. In the French "mar. 2 avril", the first word is a weekday."""
    for word in reversed(re.findall(r"[^\W\d]+", words)):
        for number, name in enumerate(names, 1):
            if re.match(name, word):
                return number
    return None


def _with_century(year: int, latest: date | None) -> int:
    if year >= 100:
        return year
    last_year = latest.year + 1 if latest else _LAST_SHORT_YEAR
    return last_year - (last_year - year) % 100


def _is_later(day: date, latest: date) -> bool:
    return (day - latest).days > _ZONES_APART
