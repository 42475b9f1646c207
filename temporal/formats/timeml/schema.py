"""The names of TimeML's attributes, and the values that its schema allows."""

import re
from typing import NamedTuple

from temporal.algebra import dates

_OFFSET = re.compile(r"(T[\d:]+)[-+][\d:]+$")
_BC_DATE = re.compile(r"BC[\dX]+(-\d\d){0,2}")


class LinkEnd(NamedTuple):
    """A TLINK names each of its ends by one of two attributes."""

    event: str
    time: str


SOURCE = LinkEnd("eventInstanceID", "timeID")
TARGET = LinkEnd("relatedToEventInstance", "relatedToTime")
INSTANCE_ATTRIBUTES = ("tense", "aspect", "polarity", "pos")
TIME_ATTRIBUTES = ("type", "value", "mod", "freq")


def allowed_value(value: str) -> str:
    """The schema knows no zone but UTC, and no season, week or hour before Christ."""
    if date := _BC_DATE.match(value):
        return date[0]
    offset = _OFFSET.search(value)
    if offset is None:
        return value
    in_utc = dates.period(value, zone=0)
    if in_utc is None:  # its day is not known
        return value[: offset.end(1)]
    year, month, day, hour, minute, second = dates.parts_of(in_utc.start)
    seconds = f":{second:02}" if in_utc.end - in_utc.start == 1 else ""
    return f"{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}{seconds}Z"
