"""The order between two TIMEX3 values."""

from functools import lru_cache

from temporal.algebra import relations
from temporal.algebra.dates.periods import Period, first_zone, period

_PAST, _PRESENT, _FUTURE = range(3)
_SIDE_OF_REFERENCE = {"PAST_REF": _PAST, "PRESENT_REF": _PRESENT, "FUTURE_REF": _FUTURE}
_SIDE_BY_ORDER = {
    "BEFORE": _PAST,
    "SIMULTANEOUS": _PRESENT,
    "IS_INCLUDED": _PRESENT,
    "AFTER": _FUTURE,
}


@lru_cache(maxsize=65_536)
def order(first: str, second: str, date: str | None = None, zone: int | None = None) -> str | None:
    """How two values relate: one of TimeBank-Dense's labels, OVERLAP, or None if they do not say.

    The `_REF` values are placed by the document's `date`; the present includes that date.
    Values are compared on the clock that has `zone`, or else on the first that any of them names.
    """
    if zone is None:
        zone = first_zone([date or "", first, second])
    if first.endswith("_REF"):
        return _reference_order(first, second, date, zone)
    if second.endswith("_REF"):
        backwards = _reference_order(second, first, date, zone)
        return backwards and relations.converse(backwards)
    one = period(first, zone=zone)
    other = period(second, zone=zone)
    return _period_order(one, other) if one and other else None


def _period_order(a: Period, b: Period) -> str | None:
    if a.end <= b.start:
        return "BEFORE"
    if b.end <= a.start:
        return "AFTER"
    includes = a.exact and a.start <= b.start and b.end <= a.end
    is_included = b.exact and b.start <= a.start and a.end <= b.end
    if includes and is_included:
        return "SIMULTANEOUS"
    if includes:
        return "INCLUDES"
    if is_included:
        return "IS_INCLUDED"
    return "OVERLAP" if a.exact and b.exact else None


def _reference_order(reference: str, other: str, date: str | None, zone: int | None) -> str | None:
    """Compare the sides of the document's date on which the two values lie."""
    if other.endswith("_REF"):
        other_side = _SIDE_OF_REFERENCE.get(other)
    else:
        to_date = "SIMULTANEOUS" if other == date else order(other, date or "", zone=zone)
        if to_date == "INCLUDES":
            return "IS_INCLUDED" if reference == "PRESENT_REF" else None
        other_side = _SIDE_BY_ORDER.get(to_date or "")
    own_side = _SIDE_OF_REFERENCE.get(reference)
    if own_side is None or other_side is None:
        return None
    if own_side != other_side:
        return "BEFORE" if own_side < other_side else "AFTER"
    if own_side != _PRESENT:
        return None
    return "SIMULTANEOUS" if other == reference else "INCLUDES"
