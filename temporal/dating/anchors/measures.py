"""Lengths, counts and relations in a few named classes, so that each can have a weight."""

import bisect

import numpy as np

from temporal.algebra.dates import DAY, FAR_FUTURE, FAR_PAST
from temporal.dating.anchors.stretches import ALWAYS, Stretch
from temporal.support.arrays import Ints

# The longest of each class
_LENGTHS = {
    "minutes": DAY - 1,
    "day": DAY,
    "week": 8 * DAY,
    "month": 45 * DAY,
    "season": 200 * DAY,
    "year": 400 * DAY,
    "years": 2_000 * DAY,
    "ages": FAR_FUTURE // 2,
    "open": FAR_FUTURE * 3 // 2,
    "unknown": FAR_FUTURE - FAR_PAST,
}
LENGTHS = tuple(_LENGTHS)
_LONGEST = tuple(_LENGTHS.values())
_FEWEST = np.array([0, 1, 2, 3, 5, 8, 14, 25])  # of each class of counts


def length(seconds: int) -> str:
    return LENGTHS[bisect.bisect_left(_LONGEST, seconds)]


def length_codes(seconds: Ints) -> Ints:
    """Places in LENGTHS."""
    return np.searchsorted(_LONGEST, seconds)


def rounded(counts: Ints) -> Ints:
    """Towards zero, and more coarsely for larger ones."""
    return np.sign(counts) * _FEWEST[np.searchsorted(_FEWEST, abs(counts), side="right") - 1]


def relation(stretch: Stretch, other: Stretch | None) -> str:
    """Such as "inside", or "week before"."""
    if other is None or ALWAYS in (stretch, other):
        return "unknown"
    if stretch == other:
        return "same"
    if stretch.meets(other):
        return "around" if stretch.holds(other) else "inside"
    if stretch.start < other.start:
        return f"{length(other.start - stretch.end + DAY)} before"
    return f"{length(stretch.start - other.end + DAY)} after"
