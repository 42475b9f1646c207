"""The units of time, by TIMEX3's letters. Those within a day start with T."""

from datetime import date

from dateutil.relativedelta import FR, MO, SA, SU, TH, TU, WE, relativedelta

from temporal.algebra import dates
from temporal.mentions.times.context import UNKNOWN

WEEKDAYS = dict(enumerate((MO, TU, WE, TH, FR, SA, SU), 1))
STEPS = {
    "D": relativedelta(days=1),
    "W": relativedelta(weeks=1),
    "WE": relativedelta(weeks=1),  # a weekend
    "M": relativedelta(months=1),
    "Q": relativedelta(months=3),
    "Y": relativedelta(years=1),
    "DE": relativedelta(years=10),
    "CE": relativedelta(years=100),
}
# A unit as so many of a smaller one.
SMALLER = {
    "CE": (100, "Y"),
    "DE": (10, "Y"),
    "Y": (12, "M"),
    "Q": (3, "M"),
    "M": (30, "D"),
    "W": (7, "D"),
    "D": (24, "TH"),
    "TH": (60, "TM"),
    "TM": (60, "TS"),
}
_UNKNOWN_PERIODS = {
    "W": "XXXX-WXX",
    "WE": "XXXX-WXX-WE",
    "M": "XXXX-XX",
    "Q": "XXXX-QX",
    "Y": "XXXX",
    "DE": "XXX",
    "CE": "XX",
}


def day_of(moment: int) -> date:
    return date(*dates.parts_of(moment)[:3])


def period_of(day: date | None, unit: str) -> str:
    """The value of the day, week, month or longer period that a day lies in."""
    if day is None:
        return _UNKNOWN_PERIODS.get(unit, UNKNOWN)
    year = f"{day.year:04}"
    week_year, week, _ = day.isocalendar()
    periods = {
        "W": f"{week_year:04}-W{week:02}",
        "WE": f"{week_year:04}-W{week:02}-WE",
        "M": f"{year}-{day.month:02}",
        "Q": f"{year}-Q{(day.month + 2) // 3}",
        "Y": year,
        "DE": year[:3],
        "CE": year[:2],
    }
    return periods.get(unit, day.isoformat())
