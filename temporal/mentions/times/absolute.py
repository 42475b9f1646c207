"""The values of dates that are given by their parts, such as "March 4" and "the 1980s"."""

from temporal.algebra import dates
from temporal.languages.english.times import number
from temporal.mentions.times import holidays
from temporal.mentions.times.rules import Fields
from temporal.mentions.times.stretches import rounded, value_at

_WHOLE = {"year", "decade", "century", "hundreds"}


def is_whole(fields: Fields) -> bool:
    return not _WHOLE.isdisjoint(fields)


def moves_yearly(fields: Fields) -> bool:
    """Whether its month and day depend on the year."""
    if "holiday" in fields:
        return not holidays.is_fixed(fields["holiday"])
    return "part_number" in fields or "weekend" in fields


def stated_year(fields: Fields) -> int:
    """As ISO counts, in which 1 BC is 0."""
    year = int(number(fields["year"]))
    return 1 - year if _is_bc(fields) else year


def whole(fields: Fields) -> str:
    era = "BC" if _is_bc(fields) else ""
    if "century" in fields:
        return f"{era}{int(number(fields['century'])) - 1:02}"
    if "hundreds" in fields:
        return str(fields["hundreds"])
    if "decade" in fields:
        return f"{era}{int(fields['decade']):03}"
    value = in_year(stated_year(fields), fields)
    written = number(fields["year"])
    is_round = _is_bc(fields) and fields.get("mod") == "APPROX" and written % 100 == 0
    return rounded(value, written) if is_round else value


def in_year(year: int, fields: Fields) -> str:
    """Raises ValueError if that year has no such date."""
    written = dates.year_value(year)
    if "holiday" in fields:
        return value_at(holidays.moment_in(year, fields["holiday"]), "D")
    if "season" in fields:
        return f"{written}-{fields['season']}"
    if "fraction" in fields:
        return f"{written}-{_quarter_or_half(fields)}"
    if "week_number" in fields:
        return f"{written}-W{int(fields['week_number']):02}"
    if "month" not in fields:
        return written
    if "day" not in fields:
        return f"{written}-{int(fields['month']):02}"
    day = dates.moment_at(year, int(fields["month"]), int(number(fields["day"])))
    return value_at(day, "W" if "week_of" in fields else "D")


def _is_bc(fields: Fields) -> bool:
    return bool(fields.get("era") == -1)


def _quarter_or_half(fields: Fields) -> str:
    count = 4 if fields["fraction"] == "Q" else 2
    nth = int(fields["ordinal"])
    if nth > count:
        raise ValueError
    return f"{fields['fraction']}{count if nth < 0 else nth}"
