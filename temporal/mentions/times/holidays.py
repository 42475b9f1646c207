"""The day of a holiday in a given year."""

import warnings
from collections.abc import Sequence
from datetime import date
from functools import lru_cache

from dateutil import easter

from temporal.algebra import dates
from temporal.mentions.times.stretches import moment_of

_FIRST_GREGORIAN_EASTER = 1583

Holiday = int | Sequence[int] | Sequence[str]  # as `formulas/times.toml` gives it


def is_fixed(holiday: Holiday) -> bool:
    return not isinstance(holiday, int) and isinstance(holiday[0], int)


def moment_in(year: int, holiday: Holiday) -> int:
    """Raises ValueError if its day in that year is not known."""
    if isinstance(holiday, int):
        return moment_of(_easter(year)) + holiday * dates.DAY
    if is_fixed(holiday):
        return dates.moment_at(year, *map(int, holiday))
    return moment_of(_first_day(year, *holiday))


def _easter(year: int) -> date:
    if year < _FIRST_GREGORIAN_EASTER:
        return easter.easter(year, easter.EASTER_JULIAN)
    return easter.easter(year)


@lru_cache(maxsize=1_024)
def _first_day(year: int, country: str, name: str) -> date:
    import holidays  # noqa: PLC0415 - few texts need it

    categories = holidays.country_holidays(country).supported_categories
    with warnings.catch_warnings(action="ignore"):  # of a year that its tables lack
        calendar = holidays.country_holidays(
            country, years=year, observed=False, language="en_US", categories=categories
        )
    return min(calendar.get_named(name, lookup="istartswith"))
