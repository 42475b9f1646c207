"""What a match's own words say: whether and how it leans, and its value if it leans on nothing."""

from collections.abc import Callable
from functools import partial

from temporal.languages.english.times import number
from temporal.mentions.times import absolute, lengths, stretches
from temporal.mentions.times.narrowing import narrowed
from temporal.mentions.times.rules import Fields, Match
from temporal.mentions.times.stretches import ANY_YEAR, UNKNOWN_DAY, stretch_of

_CYCLES = {"calendar": "Y", "day_of_month": "M", "weekday": "W", "clock": "D"}
_SIDES = {-1: "BEFORE", 1: "AFTER"}
_SAME_DAY = 3 * stretches.LENGTHS["TH"]  # a longer step may well pass midnight
_SMALL_SHARE = 1 / 8  # of a period; a longer step may well leave it
_OFFSETS = ("shift", "step", "year_shift", "year_step")


def leans(match: Match) -> bool:
    if match.way == "calendar":
        return not absolute.is_whole(match.fields)
    return match.way in (*_CYCLES, "shift", "ahead")


def grain(match: Match) -> str:
    """The unit within which its reference must lie."""
    if match.way in _CYCLES:
        return _CYCLES[match.way]
    unit = unit_of(match.fields)
    if is_vague(match):
        return "D" if unit.startswith("T") else "Y"
    return "TH" if unit.startswith("T") else unit


def is_vague(match: Match) -> bool:
    """Such as "a few days later", which has its reference's value and the mod AFTER."""
    fields = match.fields
    has_no_number = "plural" in fields and not is_counted(fields)
    return match.way == "shift" and (has_no_number or "at_most" in fields)


def counts_hours(match: Match) -> bool:
    """Such as "41 minutes later"."""
    is_a_step = match.way == "shift" and "step" in match.fields and is_counted(match.fields)
    return is_a_step and grain(match) == "TH"


def is_step(match: Match) -> bool:
    """Such as "six months later" and "the next day", which may count from a longer period."""
    moves = match.way == "shift" and match.fields.get("step", 0) != 0
    return moves and not is_vague(match) and grain(match) in ("D", "W", "M")


def offset(fields: Fields) -> int | None:
    """Which way its own words point, as -1 for "last" and 0 for "that"."""
    return next((fields[name] for name in _OFFSETS if name in fields), None)


def pointer(match: Match) -> str:
    """Where its own words point: to the Speaker's time, to the Narrative's, or Open."""
    if "shift" in match.fields or "year_shift" in match.fields:
        return "Speaker"
    return "Narrative" if "step" in match.fields or "year_step" in match.fields else "Open"


def alone(match: Match) -> str:
    """Its value with nothing to lean on. An impossible date has no calendar value."""
    fields = match.fields
    if match.way in ("duration", "ahead"):
        return lengths.duration(fields)
    if match.way == "set":
        return lengths.repetition(fields)
    if fields == {"shift": 0}:  # "today" may mean these days
        return "PRESENT_REF"
    if match.way.endswith("_REF"):
        return match.way
    if match.way == "unknown" and "first" in fields and "year" in fields:
        return f"{fields['year']}-XX-XX"
    if match.way == "unknown":
        return stretches.unknown(fields.get("unit", "D"))
    value = attempt(partial(_date_alone, match.way, fields))
    return value if value and ("X" in value or stretch_of(value)) else UNKNOWN_DAY


def type_of(match: Match, value: str) -> str:
    if match.way == "set":
        return "SET"
    if value.endswith("_REF"):
        return "DATE"
    if value.startswith("P"):
        return "DURATION"
    return "TIME" if "T" in value else "DATE"


def mod_of(match: Match, value: str) -> str | None:
    mod: str | None = match.fields.get("mod")
    if value.endswith("_REF"):
        return None
    if is_vague(match):
        return None if value == alone(match) else _SIDES[match.fields["step"]]
    if counts_hours(match) and "T" not in value and value != alone(match):
        is_same_day = lengths.seconds(match.fields) <= _SAME_DAY
        return None if is_same_day else _SIDES[match.fields["step"]]
    if is_step(match) and (period := stretch_of(value)) and not period.is_within(grain(match)):
        may_leave_it = step_length(match) > _SMALL_SHARE * (period.end - period.start)
        return _SIDES[match.fields["step"]] if may_leave_it else None
    if "count" not in match.fields or value.startswith("P"):
        return mod
    is_by_weeks = match.fields["unit"] in ("W", "FN") and "-W" not in value
    return "APPROX" if mod or is_by_weeks or is_round(match.fields) else None


def step_length(match: Match) -> int:
    """In seconds."""
    fields = match.fields
    return int(lengths.seconds(fields)) if is_counted(fields) else stretches.LENGTHS[grain(match)]


def attempt(value: Callable[[], str]) -> str | None:
    try:
        return value()
    except (ValueError, OverflowError):
        return None


def _date_alone(way: str, fields: Fields) -> str:
    if way == "calendar" and absolute.is_whole(fields):
        return narrowed(absolute.whole(fields), fields)
    if way == "calendar" and not absolute.moves_yearly(fields):
        return narrowed(stretches.without_year(absolute.in_year(ANY_YEAR, fields)), fields)
    if way == "weekday":
        return narrowed(f"XXXX-WXX-{fields['weekday']}", fields)
    return narrowed(stretches.unknown(unit_of(fields)), fields)


def unit_of(fields: Fields) -> str:
    """That of a shift's value. "Two decades ago" is a year, and "18 months ago" a month."""
    if is_counted(fields):
        return "WE" if fields["unit"] == "WE" else list(lengths.amounts(fields))[-1]
    unit = str(fields.get("unit", "Y" if "year_back" in fields else "D"))
    return "W" if unit == "FN" else unit


def is_round(fields: Fields) -> bool:
    """Whether it counts years as "about 300 years ago" and "12,000 years ago" do."""
    if fields.get("unit") != "Y" or "count" not in fields:
        return False
    years = number(fields["count"])
    return years > 0 and years % 100 == 0 and (years >= 1000 or "mod" in fields)


def is_counted(fields: Fields) -> bool:
    return "count" in fields or "half" in fields
