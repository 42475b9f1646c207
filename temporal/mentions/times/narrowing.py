"""From a period to the part of it that a time's words name.

2022-06      "the last Saturday in June"     2022-06-25
2024-W11     "Tuesday of next week"          2024-03-12
2024-03-12   "3 p.m. EDT on Tuesday"         2024-03-12T15:00-04:00
"""

import re
from datetime import datetime
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from temporal.algebra import dates
from temporal.languages.english.times import number
from temporal.mentions.times.rules import Fields
from temporal.mentions.times.stretches import (
    LENGTHS,
    WEEK,
    Stretch,
    in_same_week,
    moved,
    stretch_of,
    value_at,
    weekday_at,
)

_HALF_OF_DAY = {"MO": "a", "AF": "p", "EV": "p"}
_SATURDAY = 6
_DAWN = 6  # o'clock; the hours before it belong to the night before


def narrowed(value: str, fields: Fields) -> str:
    """Raises ValueError if there is no such part."""
    if "distance" in fields:
        value = value_at(moved(_known(value).start, *fields["distance"]), "D")
    if "part_number" in fields:
        return _nth_part(_known(value), fields)
    if "weekend" in fields:  # that of a Monday or a Tuesday is the one before it
        return value_at(_known(value).start - 2 * dates.DAY, "WE")
    if "weekday" in fields and re.fullmatch(r"\w+-W\d\d", value):
        value = value_at(in_same_week(_known(value).start, fields["weekday"]), "D")
    if "hour" in fields or "noon" in fields:
        return _with_clock(value, fields)
    if "day_part" in fields:
        return f"{value}T{fields['day_part']}"
    return value


def may_be_afternoon(fields: Fields) -> bool:
    """Whether a clock time could be twelve hours later than it says, as "at 3:30" could."""
    if "hour" not in fields or not {"meridiem", "day_part", "second"}.isdisjoint(fields):
        return False
    return not fields["hour"].startswith("0") and number(fields["hour"]) < 12


def minute_of_day(fields: Fields) -> int:
    return 60 * _hour(fields) + int(fields.get("minute", 0)) + int(fields.get("past", 0))


def _known(value: str) -> Stretch:
    stretch = stretch_of(value)
    if stretch is None or not stretch.has_year:
        raise ValueError
    return stretch


def _nth_part(whole: Stretch, fields: Fields) -> str:
    unit = fields.get("part_unit", "D")
    weekday = _SATURDAY if unit == "WE" else fields.get("part_weekday")
    if weekday:
        first = whole.start + (weekday - weekday_at(whole.start)) % 7 * dates.DAY
        parts = range(first, whole.end, WEEK)
    else:  # by their middles, so that the first week is mostly in the month
        parts = range(whole.start + LENGTHS[unit] // 2, whole.end, LENGTHS[unit])
    nth = fields["part_number"]
    if abs(nth) > len(parts):
        raise ValueError
    if nth < 0 and not weekday:
        return value_at(whole.end - LENGTHS[unit] // 2, unit)
    return value_at(parts[nth - 1 if nth > 0 else nth], unit)


def _with_clock(day: str, fields: Fields) -> str:
    minutes = minute_of_day(fields)
    if not 0 <= minutes <= 24 * 60:
        raise ValueError
    stretch = stretch_of(day)
    is_next_day = fields.get("day_part") == "NI" and minutes < 60 * _DAWN
    if is_next_day and stretch and stretch.has_year:
        day = value_at(stretch.end, "D")
    time = f"{minutes // 60:02}:{minutes % 60:02}"
    if "second" in fields:
        time += f":{min(fields['second'], '59')}"  # the calendar has no leap seconds
    return f"{day}T{time}{_zone(fields, f'{day}T{time}')}"


def _hour(fields: Fields) -> int:
    """On a clock of 24 hours."""
    if "noon" in fields:
        return int(fields["noon"])
    hour = int(number(fields["hour"]))
    half = _half_of_day(hour, fields)
    if half is None or hour > 12:
        return hour
    return hour % 12 + (12 if half == "p" else 0)


def _half_of_day(hour: int, fields: Fields) -> str | None:
    """The a of a.m., or the p of p.m."""
    if "meridiem" in fields:
        return str(fields["meridiem"][0])
    part = fields.get("day_part", "")
    if part == "NI":
        return "p" if _DAWN <= hour < 12 else "a"
    return _HALF_OF_DAY.get(part)


def _zone(fields: Fields, local_time: str) -> str:
    if "offset" in fields:
        return _offset(fields["offset"])
    zone = str(fields.get("zone", ""))
    if "/" not in zone:
        return zone
    try:
        there = datetime.fromisoformat(local_time).replace(tzinfo=ZoneInfo(zone))
    except (ValueError, ZoneInfoNotFoundError):  # the day is not known, or no table is installed
        return ""
    return _offset(f"{there:%z}"[:5])


def _offset(written: str) -> str:
    """From such as +2, -0800 and +5:30."""
    sign = "+" if written.startswith("+") else "-"
    digits = written[1:].replace(":", "")
    hours, minutes = divmod(int(digits), 100) if len(digits) > 2 else (int(digits), 0)
    return f"{sign}{hours:02}:{minutes:02}" if hours or minutes else "Z"
