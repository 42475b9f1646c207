"""The values of dates that are given by their parts, such as "March 4" and "the 1980s"."""

from datetime import date

from dateutil.relativedelta import relativedelta

from temporal.algebra import dates
from temporal.languages.english.times import number
from temporal.mentions.times import units
from temporal.mentions.times.clock import time_of_day
from temporal.mentions.times.context import UNKNOWN_YEAR, AmbiguousError, Context
from temporal.mentions.times.rules import Fields
from temporal.mentions.times.years import Stretch, with_century, year_of

_LEAP_YEAR = 2000


def calendar(fields: Fields, context: Context) -> str:
    if "century" in fields:
        return f"{int(number(fields['century'])) - 1:02}"
    if "spoken_year" in fields:
        return f"{fields['spoken_century']}{int(number(fields['spoken_year']))}"
    if "decade" in fields:
        return str(fields["decade"])
    if "short_decade" in fields:
        return _short_decade(fields, context)
    if "season" in fields:
        return _season(fields, context)
    if "ordinal" in fields or "quarter" in fields:
        return _quarter_or_half(fields, context)
    if "first" in fields:
        return _day_in_either_order(fields, context)
    if "holiday" in fields:
        return _holiday(fields, context)
    if "month" not in fields:
        return str(fields["year"])
    month = int(fields["month"])
    if "day" not in fields:
        return f"{year_of(Stretch(month), fields, context)}-{month:02}"
    return _day(month, int(number(fields["day"])), fields, context)


def week(fields: Fields, context: Context) -> str:
    day = dates.period(calendar(fields, context))
    return units.period_of(units.day_of(day.start) if day else None, "W")


def shows_day_first(fields: Fields) -> bool | None:
    """True for 25/12/2010 and False for 12/25/2010. None if nothing shows the order."""
    if "first" not in fields:
        return None
    if int(fields["first"]) > 12:
        return True
    return False if int(fields["other"]) > 12 else None


def _short_decade(fields: Fields, context: Context) -> str:
    latest = context.today.year if context.today else 1999
    return str(with_century(10 * int(fields["short_decade"]), latest))[:3]


def _season(fields: Fields, context: Context) -> str:
    season = fields["season"]
    stretch = Stretch(dates.SEASON_STARTS[season], months=3)
    return f"{year_of(stretch, fields, context)}-{season}"


def _quarter_or_half(fields: Fields, context: Context) -> str:
    letter = fields.get("fraction", "Q")
    months = 3 if letter == "Q" else 6
    nth = int(fields.get("ordinal") or fields["quarter"])
    nth = min(nth, 12 // months)  # "final" stands for the fourth, but a year has only two halves
    stretch = Stretch(months * (nth - 1) + 1, months=months)
    return f"{year_of(stretch, fields, context)}-{letter}{nth}"


def _day_in_either_order(fields: Fields, context: Context) -> str:
    first = int(fields["first"])
    other = int(fields["other"])
    day_first = shows_day_first(fields)
    if day_first is None:
        day_first = context.day_first
    if day_first is None and first != other:
        raise AmbiguousError(f"{year_of(Stretch(first), fields, context)}-XX-XX")
    month, day = (other, first) if day_first else (first, other)
    return _day(month, day, fields, context)


def _holiday(fields: Fields, context: Context) -> str:
    if len(fields["holiday"]) == 2:
        month, day = fields["holiday"]
        return _day(month, day, fields, context)
    month, weekday, nth = fields["holiday"]
    year = year_of(Stretch(month, day=15), fields, context)
    if year == UNKNOWN_YEAR:
        return f"{year}-{month:02}-XX"
    counted_from = 1 if nth > 0 else 31
    rule = relativedelta(month=month, day=counted_from, weekday=units.WEEKDAYS[weekday](nth))
    return str(date(int(year), 1, 1) + rule)


def _day(month: int, day: int, fields: Fields, context: Context) -> str:
    year = year_of(Stretch(month, day), fields, context)
    date(_LEAP_YEAR if year == UNKNOWN_YEAR else int(year), month, day)  # raises if there is none
    value = f"{year}-{month:02}-{day:02}"
    return f"{value}T{time_of_day(fields)}" if "hour" in fields else value
