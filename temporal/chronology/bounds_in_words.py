"""An event's bounds, as a reader would say them.

earliest          latest
2012-11-01        2012-11-30        November 2012
2012-11-14        2012-11-16        between 14 and 16 November 2012
1914-01-01        1918-12-31        1914 to 1918, if it lasted so long
                  2012-11-14        by 14 November 2012
2013-01-01                          2013 or later
2024-03-12T14:02Z 2024-03-12T14:02Z 12 March 2024, 14:02 UTC
"""

from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from temporal.algebra import dates
from temporal.algebra.dates.iso import zone_text
from temporal.chronology import vocabulary
from temporal.dating.bounds import Bounds


class _Unit(IntEnum):
    """A finer unit has more of a date's parts."""

    YEAR = 1
    MONTH = 2
    DAY = 3
    MINUTE = 5
    SECOND = 6


class _End(NamedTuple):
    """The first or the last second of a stretch."""

    parts: dates.Parts
    unit: _Unit  # the largest that starts there, or ends there
    zone: int | None


@lru_cache(maxsize=4_096)
def bounds_in_words(bounds: Bounds, *, lasting: bool = False) -> str:
    """Empty if nothing is known. What is `lasting` fills its bounds, and the rest lies in them."""
    earliest, latest, begun_by, lasted_to = bounds
    if earliest and latest:
        return _stretch(earliest, latest, lasting)
    if begun_by and lasted_to and dates.first_moment(begun_by) < dates.last_moment(lasted_to):
        return f"ongoing on {_named(_last(lasted_to), _Unit.DAY)}"
    if earliest:
        return f"{_named(_first(earliest))} or later"
    if latest:
        return f"by {_as_an_end(_last(latest))}"
    if begun_by:
        return f"begun by {_named(_first(begun_by), _Unit.DAY)}"
    if lasted_to:
        return f"until at least {_as_an_end(_last(lasted_to))}"
    return ""


def _first(text: str) -> _End:
    moment = dates.first_moment(text)
    return _End(dates.parts_of(moment), _unit_from(moment), dates.zone_of(text))


def _last(text: str) -> _End:
    moment = dates.last_moment(text)
    return _End(dates.parts_of(moment - 1), _unit_from(moment), dates.zone_of(text))


def _unit_from(moment: int) -> _Unit:
    parts = dates.parts_of(moment)
    return next(unit for unit in _Unit if dates.moment_at(*parts[:unit]) == moment)


def _stretch(earliest: str, latest: str, lasting: bool) -> str:
    first = _first(earliest)
    last = _last(latest)
    unit = max(first.unit, last.unit)
    zone = last.zone if first.zone is None else first.zone
    if first.parts[:unit] == last.parts[:unit]:
        return _named(first._replace(zone=zone), unit)
    if unit == _Unit.YEAR and not lasting and (era := _era(first.parts.year, last.parts.year)):
        return era
    joined = "{} to {}" if lasting else "between {} and {}"
    if first.parts[: _Unit.DAY] == last.parts[: _Unit.DAY]:
        hours = joined.format(_clock(first.parts, unit), _clock(last.parts, unit)) + _zone(zone)
        return f"{_date(first.parts, _Unit.DAY)}, {_part_of_day(earliest, latest) or hours}"
    return joined.format(*_both_ends(first, last))


def _both_ends(first: _End, last: _End) -> tuple[str, str]:
    """A month or a year that they share is said once."""
    unit = max(first.unit, last.unit)
    if unit > _Unit.DAY:
        return _named(first, _Unit.DAY), _named(last, _Unit.DAY)
    if first.parts.year != last.parts.year:
        return _named(first), _as_an_end(last) if last.unit < first.unit else _named(last)
    if first.parts.month == last.parts.month:
        return str(first.parts.day), _named(last, unit)
    year = _year(first.parts.year)
    return _named(first, unit).removesuffix(f" {year}"), _named(last, unit)


def _named(end: _End, coarsest: _Unit = _Unit.YEAR) -> str:
    unit = max(end.unit, coarsest)
    if unit <= _Unit.DAY:
        return _date(end.parts, unit)
    return f"{_date(end.parts, unit)}, {_clock(end.parts, unit)}{_zone(end.zone)}"


def _as_an_end(last: _End) -> str:
    return _named(last) if last.unit >= _Unit.DAY else f"the end of {_named(last)}"


def _date(parts: dates.Parts, unit: _Unit) -> str:
    words = [_year(parts.year), vocabulary.MONTHS[parts.month - 1], str(parts.day)]
    return " ".join(reversed(words[:unit]))


def _year(year: int) -> str:
    """A short number alone would not look like a year."""
    if year < 1:
        return f"{1 - year} BC"
    return str(year) if year >= 1_000 else f"AD {year}"


def _era(first: int, last: int) -> str | None:
    """The decade or the century that these years make, if they make one."""
    if first < 1 <= last:
        return None
    era = " BC" if last < 1 else ""
    lowest, highest = (1 - last, 1 - first) if era else (first, last)
    if highest % 100 == 99 and lowest == max(highest - 99, 1):
        return f"the {_ordinal(highest // 100 + 1)} century{era}"
    if highest - lowest == 9 and lowest % 10 == 0 and lowest % 100:  # "the 1900s" reads two ways
        return f"the {lowest}s{era}"
    return None


def _ordinal(number: int) -> str:
    last_digit = 0 if number % 100 in (11, 12, 13) else number % 10
    return str(number) + {1: "st", 2: "nd", 3: "rd"}.get(last_digit, "th")


def _part_of_day(earliest: str, latest: str) -> str | None:
    day, _, _ = earliest.partition("T")
    stretch = dates.Period(dates.first_moment(earliest), dates.last_moment(latest))
    parts = vocabulary.PARTS_OF_DAY.items()
    return next((name for code, name in parts if dates.period(f"{day}T{code}") == stretch), None)


def _clock(parts: dates.Parts, unit: _Unit) -> str:
    return ":".join(f"{part:02}" for part in parts[_Unit.DAY : unit])


def _zone(zone: int | None) -> str:
    return "" if zone is None else f" UTC{zone_text(zone).removeprefix('Z')}"
