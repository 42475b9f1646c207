"""Which number of a date such as 03/04/2013 is the day. A text is taken to keep to one order."""

from collections import Counter
from collections.abc import Sequence

from temporal.algebra import dates
from temporal.mentions.times.rules import Fields, Match
from temporal.mentions.times.stretches import Stretch

_CLOSE = 15  # days from the document's date, at which a date shows its order


def is_ambiguous(match: Match) -> bool:
    """Whether it is such as 03/04/2013, and nothing shows which number is the day."""
    return "first" in match.fields and "month" not in match.fields


def text_has_day_first(matches: Sequence[Match], today: Stretch | None) -> bool | None:
    """By its dates of digits; or by the document's date; or by how it writes months in words."""
    digits = [match for match in matches if "first" in match.fields]
    if not digits:
        return None
    worded = [match for match in matches if {"month", "day"} <= match.fields.keys()]
    clues = (
        [_shows_day_first(match.fields) for match in digits if not match.is_doubtful],
        [_shows_day_first(match.fields) for match in digits],
        [_is_close_with_day_first(match.fields, today) for match in digits if today],
        [_has_day_first(match.fields) for match in worded],
    )
    for orders in clues:
        counts = Counter(orders)
        if counts[True] or counts[False]:
            return None if counts[True] and counts[False] else bool(counts[True])
    return None


def order_day_and_month(fields: Fields, day_first: bool | None) -> None:
    if "first" not in fields:
        return
    first, other = fields["first"], fields["other"]
    if (shown := _shows_day_first(fields)) is not None:
        day_first = shown
    if day_first is not None or int(first) == int(other):
        fields["month"], fields["day"] = (other, first) if day_first else (first, other)


def _shows_day_first(fields: Fields) -> bool | None:
    """True for 25/12/2010 and False for 12/25/2010."""
    if int(fields["first"]) > 12:
        return True
    return False if int(fields["other"]) > 12 else None


def _is_close_with_day_first(fields: Fields, today: Stretch) -> bool | None:
    """The order, if only one puts the date within days of the document's."""
    now = dates.parts_of(today.start)
    if int(fields.get("year") or fields.get("short_year") or now.year) % 100 != now.year % 100:
        return None
    first, other = int(fields["first"]), int(fields["other"])
    close = [
        day_first
        for day_first, month, day in ((True, other, first), (False, first, other))
        if abs(30 * (month - now.month) + day - now.day) <= _CLOSE
    ]
    return close[0] if len(close) == 1 else None


def _has_day_first(fields: Fields) -> bool | None:
    """Fields are in the order of their words. An ISO date is the same everywhere."""
    order = [name for name in fields if name in ("year", "month", "day")]
    return None if order[0] == "year" else order[0] == "day"
