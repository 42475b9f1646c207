"""The calendar: moments, the periods that TIMEX3 values name, and dates as text."""

from temporal.algebra.dates.comparing import order
from temporal.algebra.dates.iso import first_moment, first_text, iso_period, last_moment, last_text
from temporal.algebra.dates.moments import (
    DAY,
    FAR_FUTURE,
    FAR_PAST,
    HOUR,
    MINUTE,
    Parts,
    moment_at,
    moved,
    parts_of,
)
from temporal.algebra.dates.periods import (
    SEASON_STARTS,
    Period,
    first_zone,
    period,
    year_value,
    zone_of,
)
from temporal.algebra.dates.spellings import as_value, parse_date

__all__ = [
    "DAY",
    "FAR_FUTURE",
    "FAR_PAST",
    "HOUR",
    "MINUTE",
    "SEASON_STARTS",
    "Parts",
    "Period",
    "as_value",
    "first_moment",
    "first_text",
    "first_zone",
    "iso_period",
    "last_moment",
    "last_text",
    "moment_at",
    "moved",
    "order",
    "parse_date",
    "parts_of",
    "period",
    "year_value",
    "zone_of",
]
