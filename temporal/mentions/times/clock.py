"""Times and parts of a day."""

from temporal.languages.english.times import number
from temporal.mentions.times.rules import Fields

_HALF_OF_DAY = {"MO": "a", "AF": "p", "EV": "p"}


def time_of_day(fields: Fields) -> str:
    """Such as 18:30. Raises ValueError if a day has no such time."""
    minutes = 60 * _hour(fields) + int(fields.get("minute", 0)) + fields.get("past", 0)
    if not 0 <= minutes <= 24 * 60:
        raise ValueError
    time = f"{minutes // 60:02}:{minutes % 60:02}"
    return f"{time}:{fields['second']}" if "second" in fields else time


def with_part_of_day(day: str, fields: Fields) -> str:
    if "day_part" in fields:
        return f"{day}T{fields['day_part']}"
    return f"{day}TNI" if "tonight" in fields else day


def _hour(fields: Fields) -> int:
    """On a clock of 24 hours."""
    hour = int(number(fields["hour"]))
    half = _half_of_day(hour, fields)
    if half is None or hour > 12:
        return hour
    return hour % 12 + (12 if half == "p" else 0)


def _half_of_day(hour: int, fields: Fields) -> str | None:
    """The a of a.m., or the p of p.m."""
    if "meridiem" in fields:
        return fields["meridiem"][0]
    part = fields.get("day_part", "")
    if part == "NI":
        return "p" if 6 <= hour < 12 else "a"
    return _HALF_OF_DAY.get(part)
