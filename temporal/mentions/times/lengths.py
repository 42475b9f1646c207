"""The values of durations, such as "three days", and of sets, such as "every Tuesday"."""

from temporal.languages.english.times import number
from temporal.mentions.times.narrowing import narrowed
from temporal.mentions.times.rules import Fields
from temporal.mentions.times.stretches import LENGTHS, UNKNOWN_DAY

# A unit as so many of a smaller one: always, and for its fractions.
_ALWAYS = {"CE": (100, "Y"), "DE": (10, "Y"), "FN": (2, "W"), "WE": (1, "W")}
_SMALLER = {
    "Y": (12, "M"),
    "Q": (3, "M"),
    "M": (30, "D"),
    "W": (7, "D"),
    "D": (24, "TH"),
    "TH": (60, "TM"),
    "TM": (60, "TS"),
}
_LARGEST_FIRST = (*_SMALLER, "TS")


def amounts(fields: Fields) -> dict[str, float]:
    """How many of each unit, the largest first. Two and a half years are 2 Y and 6 M."""
    found = dict.fromkeys(_LARGEST_FIRST, 0.0)
    for serial in ("", "2", "3"):
        if unit := fields.get(f"unit{serial}"):
            factor, unit = _ALWAYS.get(unit, (1, unit))
            found[unit] += factor * _count(fields, serial)
    for unit, (factor, smaller) in _SMALLER.items():
        found[unit], fraction = divmod(found[unit], 1)
        found[smaller] += round(fraction * factor)
    if found["W"] and sum(map(bool, found.values())) > 1:  # ISO 8601 has weeks only alone
        found["D"] += 7 * found.pop("W")
    return {unit: count for unit, count in found.items() if count} or {"D": 0}


def duration(fields: Fields) -> str:
    if "plural" in fields and "count" not in fields:
        _, unit = _ALWAYS.get(fields["unit"], (1, fields["unit"]))
        counts = {unit: "X"}
    else:
        counts = {unit: f"{count:.12g}" for unit, count in amounts(fields).items()}
    date = "".join(count + unit for unit, count in counts.items() if unit[0] != "T")
    time = "".join(count + unit[1] for unit, count in counts.items() if unit[0] == "T")
    return f"P{date}T{time}" if time else f"P{date}"


def seconds(fields: Fields) -> int:
    return int(sum(count * LENGTHS[unit] for unit, count in amounts(fields).items()))


def repetition(fields: Fields) -> str:
    if "frequency" in fields:
        return str(fields["frequency"])
    if "unit" in fields:
        return duration({"count": "2", **fields} if "every_other" in fields else fields)
    if "season" in fields:
        return f"XXXX-{fields['season']}"
    if "month" in fields:
        return f"XXXX-{fields['month']:02}"
    day = f"XXXX-WXX-{fields['weekday']}" if "weekday" in fields else UNKNOWN_DAY
    return narrowed(day, fields)


def frequency(fields: Fields) -> str | None:
    """TIMEX3's `freq`, such as 2X for "twice a week"."""
    return f"{number(fields['times']):.0f}X" if "times" in fields else None


def _count(fields: Fields, serial: str) -> float:
    if "half" in fields:
        return float(fields["half"])
    count = number(fields.get(f"count{serial}", 1))
    return count + 0.5 if "and_a_half" in fields and not serial else count
