"""The values of durations, such as "three days", and of sets, such as "every Tuesday"."""

from temporal.languages.english.times import number
from temporal.mentions.times.clock import with_part_of_day
from temporal.mentions.times.context import UNKNOWN, Context
from temporal.mentions.times.rules import Fields
from temporal.mentions.times.units import SMALLER


def duration(fields: Fields, _context: Context) -> str:
    unit = "W" if fields["unit"] == "WE" else fields["unit"]
    count = _count(fields)
    if count and unit in SMALLER and (count % 1 or unit in ("DE", "CE")):
        factor, unit = SMALLER[unit]
        count *= factor
    amount = "X" if count is None else f"{count:.2f}".rstrip("0").rstrip(".")
    if unit.startswith("T"):
        return f"PT{amount}{unit[1]}"
    return f"P{amount}{unit}"


def repetition(fields: Fields, context: Context) -> str:
    if "frequency" in fields:
        return fields["frequency"]
    if "unit" in fields:
        return duration({"count": "2", **fields} if "every_other" in fields else fields, context)
    if "season" in fields:
        return f"XXXX-{fields['season']}"
    if "month" in fields:
        return f"XXXX-{fields['month']:02}"
    day = f"XXXX-WXX-{fields['weekday']}" if "weekday" in fields else UNKNOWN
    return with_part_of_day(day, fields)


def _count(fields: Fields) -> float | None:
    """None for a plural that does not say how many."""
    if "half" in fields:
        return 0.5
    if "count" not in fields:
        return None if "plural" in fields else 1
    count = number(fields["count"])
    return count + 0.5 if "and_a_half" in fields else count
