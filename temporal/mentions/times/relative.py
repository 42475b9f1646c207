"""The values of times that lean on the document's date, or on an earlier date in the text."""

from calendar import SATURDAY
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from temporal.algebra import dates
from temporal.languages.english.times import number
from temporal.mentions.times.clock import time_of_day, with_part_of_day
from temporal.mentions.times.context import FUTURE, PAST, UNKNOWN, Context
from temporal.mentions.times.rules import Fields
from temporal.mentions.times.units import SMALLER, STEPS, WEEKDAYS, day_of, period_of


def weekday(fields: Fields, context: Context) -> str:
    return with_part_of_day(_named_day(fields, context), fields)


def shift(fields: Fields, context: Context) -> str:
    return _moved(context.need_today(), fields, context.tense)


def onward(fields: Fields, context: Context) -> str:
    """From the last date in the text. "The next day" after a year is not known."""
    step = STEPS.get(fields.get("unit", "D"), STEPS["D"])
    for period in map(dates.period, context.earlier):
        if period and period.exact:
            first_day = day_of(period.start)
            is_fine_enough = day_of(period.end - 1) < first_day + step
            return _moved(first_day if is_fine_enough else None, fields, context.tense)
    return shift(fields, context)


def clock(fields: Fields, context: Context) -> str:
    names_its_day = "weekday" in fields or "shift" in fields
    if context.earlier and not names_its_day:
        day = context.earlier[0][: len(UNKNOWN)]
    else:
        day = _named_day(fields, context)
    return f"{day}T{time_of_day(fields)}"


def _named_day(fields: Fields, context: Context) -> str:
    """The day that a weekday or a shift by days names."""
    today = context.need_today()
    if today is None:
        return f"XXXX-WXX-{fields['weekday']}" if "weekday" in fields else UNKNOWN
    shifted = today + timedelta(fields.get("shift", 0))
    if "weekday" not in fields:
        return str(shifted)
    if "of_week" in fields:
        days = 7 * fields["of_week"] + fields["weekday"] - today.isoweekday()
        return str(today + timedelta(days))
    nearest = WEEKDAYS[fields["weekday"]](_direction(fields, context.tense))
    return str(shifted + relativedelta(weekday=nearest))


def _direction(fields: Fields, tense: int) -> int:
    """If nothing else decides, "this Monday" is the coming one, and "Monday" the last."""
    by_default = FUTURE if "shift" in fields else PAST
    return fields.get("shift") or tense or by_default


def _moved(start: date | None, fields: Fields, tense: int) -> str:
    unit = _unit(fields)
    if unit not in STEPS:  # hours or less, from a day whose hour is not known
        is_same_day = unit != "TH" or number(fields.get("count", 1)) < 12
        return f"{period_of(start if is_same_day else None, 'D')}TXX"
    if start is None:
        return with_part_of_day(period_of(None, unit), fields)
    day = start + _distance(_steps(start, unit, fields, tense), unit)
    if "shift_back" in fields:
        day -= STEPS["Y"]
    if "count" in fields and unit in ("DE", "CE"):  # "two decades ago" is a year
        unit = "Y"
    return with_part_of_day(period_of(day, unit), fields)


def _unit(fields: Fields) -> str:
    if "unit" in fields:
        return fields["unit"]
    return "Y" if "year_end" in fields or "shift_back" in fields else "D"


def _steps(start: date, unit: str, fields: Fields, tense: int) -> float:
    if "shift" in fields or "count" in fields:
        return number(fields.get("count", 1)) * fields.get("shift", 1)
    # In the past tense, "the quarter" and "the weekend" are the last ones to have ended or begun.
    is_the_last = unit == "Q" or (unit == "WE" and start.weekday() < SATURDAY)
    return -1 if tense == PAST and is_the_last else 0


def _distance(steps: float, unit: str) -> relativedelta:
    """A fraction is counted in the next smaller unit, down to days."""
    if steps % 1 and unit in SMALLER:
        factor, smaller = SMALLER[unit]
        if smaller in STEPS:
            return STEPS[smaller] * round(steps * factor)
    return STEPS[unit] * round(steps)
