"""The year of a date that does not state one.

On 22 March 2013, "December 5" is in 2012 for "she left", and in 2013 for "she will leave".
"April 2" is so close that it is in 2013 for both.
"""

from datetime import date
from typing import NamedTuple

from temporal.mentions.times.context import UNKNOWN_YEAR, Context
from temporal.mentions.times.rules import Fields

_YEARS_AHEAD = 20  # a year of two digits is no later than this


class Stretch(NamedTuple):
    """A part of any year: one day, or some whole months."""

    month: int  # the first
    day: int | None = None
    months: int = 1


def year_of(stretch: Stretch, fields: Fields, context: Context) -> str:
    if "year" in fields:
        return str(fields["year"])
    today = context.need_today()
    if today is None:
        return UNKNOWN_YEAR
    if "short_year" in fields:
        return str(with_century(int(fields["short_year"]), latest=today.year + _YEARS_AHEAD))
    if "of_year" in fields:
        return f"{today.year + fields['of_year']:04}"
    if "shift_back" in fields:
        return f"{today.year - 1:04}"
    return f"{_nearest_fitting_year(stretch, fields, today, context.tense):04}"


def with_century(two_digits: int, latest: int) -> int:
    """The last year that ends in these digits, up to `latest`."""
    return latest - (latest - two_digits) % 100


def _nearest_fitting_year(stretch: Stretch, fields: Fields, today: date, tense: int) -> int:
    years = range(today.year - 1, today.year + 3)
    ahead = {year: _months_ahead(stretch, year, today) for year in years}
    fitting = [year for year in years if _fits(stretch, ahead[year], fields, tense)]
    to_middle = (stretch.months - 1) / 2
    return min(fitting or years, key=lambda year: abs(ahead[year] + to_middle))


def _months_ahead(stretch: Stretch, year: int, today: date) -> float:
    """From today to the stretch's start in that year. Days only count as part of a month."""
    days = stretch.day - today.day if stretch.day else 0
    return 12 * (year - today.year) + stretch.month - today.month + days / 32


def _fits(stretch: Stretch, ahead: float, fields: Fields, tense: int) -> bool:
    """Whether the words and the tense allow a stretch that starts so many months ahead."""
    is_close = -stretch.months - 1 < ahead < 2
    if is_close and "shift" not in fields and "season" not in fields:
        return True
    if _includes_today(stretch, ahead):
        return not fields.get("shift")  # "last March" and "next March" are not this one
    direction = fields.get("shift", tense)  # "this September" has none, so it is the nearest
    return ahead * direction >= 0


def _includes_today(stretch: Stretch, ahead: float) -> bool:
    if stretch.day is None:
        return -stretch.months < ahead <= 0
    return ahead == 0
