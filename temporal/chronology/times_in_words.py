"""A time's TIMEX3 value, as a reader would say it.

196             the 1960s
2012, START     early in 2012
XXXX-05-01      1 May of an unknown year
P4M             4 months
PRESENT_REF     the present
"""

import re

from temporal.algebra import dates
from temporal.chronology import vocabulary
from temporal.chronology.bounds_in_words import bounds_in_words
from temporal.dating.bounds import by_limits
from temporal.document import Timex

_AMOUNT = re.compile(r"(X|[\d.]+)([A-WYZ]+)")
_PART_OF_YEAR = re.compile(r"(?P<year>\w+)-(?P<part>\w\w)")
_MONTH_AND_DAY = re.compile(r"\w+-(?P<month>0[1-9]|1[0-2])(?:-(?P<day>\d\d))?")
_WEEKDAY = re.compile(r"W\w\w-([1-7])")
_CLOCK = re.compile(r"\d\d:\d\d")


def time_in_words(time: Timex) -> str:
    value = time.value.strip().upper()
    if value in vocabulary.REFERENCES:
        return vocabulary.REFERENCES[value]
    if value.startswith("P"):
        words = _length(value)
    else:
        words = _on_the_calendar(value) or _without_a_year(value, recurs=time.type == "SET")
    if time.type == "SET":
        return f"every {words.removeprefix('1 ') if value.startswith('P') else words}"
    return vocabulary.MODS.get((time.mod or "").upper(), "{}").format(words)


def _length(value: str) -> str:
    days, _, clock = value.removeprefix("P").partition("T")
    amounts = _AMOUNT.findall(days)
    amounts += [(count, f"T{unit}") for count, unit in _AMOUNT.findall(clock)]
    words = [_amount(count, unit) for count, unit in amounts if unit in vocabulary.UNITS]
    return " and ".join(words) or "some time"


def _amount(count: str, unit: str) -> str:
    one, several = vocabulary.UNITS[unit]
    if count == "X":
        return f"some {several}"
    return f"{count} {one if count == '1' else several}"


def _on_the_calendar(value: str) -> str | None:
    period = dates.period(value)
    if period is None:
        return None
    found = _PART_OF_YEAR.fullmatch(value)
    if found and found["part"] in vocabulary.PARTS_OF_YEAR:
        return f"{vocabulary.PARTS_OF_YEAR[found['part']]} of {_on_the_calendar(found['year'])}"
    bounds = by_limits((period.start, period.end), dates.zone_of(value))
    words = bounds_in_words(bounds, lasting="W" in value)
    return words if period.exact else f"some time in {words}"


def _without_a_year(value: str, recurs: bool) -> str:
    date, _, time = value.partition("T")
    day = _day_of_any_year(date)
    clock = _CLOCK.match(time)
    hour = clock[0] if clock else vocabulary.PARTS_OF_DAY.get(time)
    known = ", ".join(filter(None, [day, hour]))
    if recurs:
        return known or "so often"
    if not known:
        return "an unknown date"
    return f"{known} of an unknown {'year' if day else 'day'}"


def _day_of_any_year(date: str) -> str | None:
    if found := _MONTH_AND_DAY.fullmatch(date):
        month = vocabulary.MONTHS[int(found["month"]) - 1]
        return f"{int(found['day'])} {month}" if found["day"] else month
    if found := _WEEKDAY.search(date):
        return vocabulary.WEEKDAYS[int(found[1]) - 1]
    return vocabulary.PARTS_OF_YEAR.get(date[-2:])
