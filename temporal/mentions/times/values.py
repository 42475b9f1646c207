"""From what a rule matched to a TIMEX3 type and value."""

from temporal.mentions.times import absolute, lengths, relative
from temporal.mentions.times.context import UNKNOWN, Context
from temporal.mentions.times.rules import Match

# By the names that `formulas/times.toml` gives them.
_WAYS = {
    "calendar": absolute.calendar,
    "week": absolute.week,
    "weekday": relative.weekday,
    "shift": relative.shift,
    "onward": relative.onward,
    "clock": relative.clock,
    "duration": lengths.duration,
    "set": lengths.repetition,
}


def value_of(match: Match, context: Context) -> str:
    """An impossible date has no calendar value."""
    if match.way not in _WAYS:
        return match.way
    try:
        return _WAYS[match.way](match.fields, context)
    except (ValueError, OverflowError):
        return UNKNOWN


def type_of(match: Match, value: str) -> str:
    if match.way in ("set", "duration"):
        return match.way.upper()
    return "TIME" if "T" in value and not value.endswith("_REF") else "DATE"
