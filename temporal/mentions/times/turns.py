"""From a match, and the time that it leans on, to a TIMEX3 value.

A time may lie in several ways from its reference, and each way is a *turn*. From 2013-03-22:

    "December 5"       Before: 2012-12-05    After: 2013-12-05
    "in March"         Before: 2012-03       During: 2013-03       After: 2014-03
    "two days later"   Moved: 2013-03-24
"""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

from temporal.algebra import dates
from temporal.languages.english.times import number
from temporal.mentions.times import absolute, lengths, stretches
from temporal.mentions.times.narrowing import may_be_afternoon, narrowed
from temporal.mentions.times.rules import Fields, Match
from temporal.mentions.times.stretches import Stretch, moved, stretch_of, value_at
from temporal.mentions.times.values import (
    attempt,
    counts_hours,
    grain,
    is_counted,
    is_round,
    is_step,
    is_vague,
    offset,
    step_length,
    unit_of,
)

BEFORE, DURING, AFTER, AFTERNOON, MOVED = "Before", "During", "After", "Afternoon", "Moved"
Turns = dict[str, str]  # the value for each
_NEIGHBOURS = {BEFORE: -1, DURING: 0, AFTER: 1}
_THURSDAY = 4  # from then on, "this weekend" is not the last one
_CLOSE = 5 * stretches.LENGTHS["M"]


def turns_from(match: Match, reference: Stretch) -> Turns:
    """None at all if the reference is too coarse, unless a step counts from it."""
    if counts_hours(match) and reference.is_within("D") and not reference.is_within("TH"):
        return _only(partial(_day_after_hours, match.fields, reference))
    if not reference.is_within(grain(match)):
        can_count = is_step(match) and reference.has_year and reference.is_within("Y")
        return _only(partial(_period_after_step, match, reference)) if can_count else {}
    if is_vague(match):
        return {MOVED: reference.value}
    found = _WAYS[match.way](match.fields, reference)
    if reference.has_year:
        return found
    if match.way in ("calendar", "weekday") or grain(match) in ("WE", "Y"):
        return {}
    yearless = {turn: stretches.without_year(value) for turn, value in found.items()}
    return {turn: value for turn, value in yearless.items() if stretch_of(value)}


def _day_after_hours(fields: Fields, day: Stretch) -> str:
    """With no clock time to count from, "41 minutes later" stays on its day."""
    whole_days = lengths.seconds(fields) // dates.DAY
    value = value_at(day.start + fields["step"] * whole_days * dates.DAY, "D")
    return value if day.has_year else stretches.without_year(value)


def _period_after_step(match: Match, period: Stretch) -> str:
    """From 1951, "six months later" is 1951 at the earliest, and "18 months later" 1952."""
    length = step_length(match)
    if length < period.end - period.start:
        return period.value
    step = match.fields["step"]
    edge = period.start if step > 0 else period.end - 1
    arrival = moved(edge, lengths.duration({"unit": "D", **match.fields}), step)
    return value_at(arrival, "M" if period.is_within("M") else "Y")


def _in_year(fields: Fields, reference: Stretch) -> Turns:
    year = stretches.year_at(reference.middle)

    def instance(years: int) -> str:
        return narrowed(absolute.in_year(year + years, fields), fields)

    years = fields.get("year_shift", fields.get("year_step", -1 if "year_back" in fields else None))
    if years is not None:
        return _only(partial(instance, years))
    cycles = range(-1, 3 if fields.get("season") == "WI" else 2)
    sides = _by_side(instance, cycles, fields, reference)
    if fields.get("shift") == -1 and sides.get(BEFORE) == _month_before(reference):
        return _possible({BEFORE: partial(instance, -1)})
    if offset(fields) != 0:
        return sides
    if "step" in fields and not sides.get(BEFORE, "").startswith(dates.year_value(year)):
        sides.pop(BEFORE, None)  # "that December" does not go back to the year before
    return {turn: value for turn, value in sides.items() if _is_this(value, reference)}


def _month_before(reference: Stretch) -> str:
    """In March it is "last month", so "last February" is a year earlier."""
    return value_at(moved(reference.middle, "P1M", -1), "M")


def _is_this(value: str, reference: Stretch) -> bool:
    """Both "this May" and "that May" are in the reference's year, or else close to it."""
    stretch = stretch_of(value) or reference
    is_close = abs(stretch.middle - reference.middle) < _CLOSE
    return is_close or stretches.year_at(stretch.middle) == stretches.year_at(reference.middle)


def _in_month(fields: Fields, reference: Stretch) -> Turns:
    if not reference.has_year:  # its weekdays are those of the year that stands in
        fields = {name: meaning for name, meaning in fields.items() if name != "weekday"}

    def instance(months: int) -> str:
        parts = dates.parts_of(moved(reference.middle, "P1M", months))
        day = dates.moment_at(parts.year, parts.month, int(number(fields["day"])))
        if fields.get("weekday") not in (None, stretches.weekday_at(day)):
            raise ValueError
        return narrowed(value_at(day, "D"), fields)

    months = offset(fields)
    if months is not None:
        return _only(partial(instance, months))
    reach = 6 if "weekday" in fields else 1  # few months have a Friday the 15th
    return _by_side(instance, range(-reach, reach + 1), fields, reference)


def _in_week(fields: Fields, reference: Stretch) -> Turns:
    def day(weeks: int) -> str:
        moment = stretches.in_same_week(reference.middle, fields["weekday"])
        return value_at(moment + weeks * stretches.WEEK, "D")

    days = _by_side(day, range(-1, 2), fields, reference)
    return _possible({turn: partial(narrowed, value, fields) for turn, value in days.items()})


def _in_day(fields: Fields, reference: Stretch) -> Turns:
    """Without a zone of its own, a clock time keeps that of its reference."""
    fields = {"zone": reference.zone, **fields}
    days = {
        turn: value_at(reference.middle + days * dates.DAY, "D")
        for turn, days in _NEIGHBOURS.items()
    }
    times = {turn: partial(narrowed, day, fields) for turn, day in days.items()}
    if may_be_afternoon(fields):
        times[AFTERNOON] = partial(narrowed, days[DURING], {**fields, "meridiem": "pm"})
    return _possible(times)


def _shifted(fields: Fields, reference: Stretch) -> Turns:
    length = lengths.duration({"unit": "D", **fields})
    unit = unit_of(fields)
    if unit == "W" and "count" in fields and "step" in fields and reference.is_within("D"):
        unit = "D"  # a narrative's "two weeks later"
    if unit.startswith("T") and reference.end - reference.start == 1:
        unit = "TS"

    def moved_by(steps: int) -> str:
        moment = reference.start if unit.startswith("T") else reference.middle
        if "year_back" in fields:
            moment = moved(moment, "P1Y", -1)
        value = value_at(moved(moment, length, steps), unit)
        if is_round(fields) and unit == "Y":
            return stretches.rounded(value, number(fields["count"]))
        return value + reference.zone if unit.startswith("T") else narrowed(value, fields)

    steps = offset(fields)
    if steps is None and is_counted(fields):  # "in two weeks"
        steps = 1
    if unit == "WE" and not is_counted(fields) and abs(steps or 0) < 2:
        is_near = fields.get("shift") == 0 and stretches.weekday_at(reference.middle) >= _THURSDAY
        return _by_side(moved_by, range(0 if is_near else -1, 2), fields, reference)
    if steps is not None or "year_back" in fields:
        return _only(partial(moved_by, steps or 0))
    return _possible({turn: partial(moved_by, steps) for turn, steps in _NEIGHBOURS.items()})


_WAYS = {
    "calendar": _in_year,
    "day_of_month": _in_month,
    "weekday": _in_week,
    "clock": _in_day,
    "shift": _shifted,
    "ahead": _shifted,
}


def _possible(attempts: Mapping[str, Callable[[], str]]) -> Turns:
    values = {turn: attempt(value) for turn, value in attempts.items()}
    return {turn: value for turn, value in values.items() if value and stretch_of(value)}


def _only(value: Callable[[], str]) -> Turns:
    return _possible({MOVED: value})


def _by_side(
    instance: Callable[[int], str], cycles: Iterable[int], fields: Fields, reference: Stretch
) -> Turns:
    """The nearest instance on each side of the reference that the time's words allow."""
    sides: Turns = {}
    for cycle in cycles:
        stretch = stretch_of(attempt(partial(instance, cycle)) or "")
        if stretch is None:
            continue
        if stretch.end <= reference.start:
            sides[BEFORE] = stretch.value
        elif stretch.start >= reference.end or DURING in sides:
            sides.setdefault(AFTER, stretch.value)
        else:
            sides[DURING] = stretch.value
    direction = offset(fields)
    return {
        turn: value for turn, value in sides.items() if direction in (None, 0, _NEIGHBOURS[turn])
    }
