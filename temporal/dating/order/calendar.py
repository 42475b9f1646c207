"""What the dates say of each label of a pair: that it must hold, or that it may.

Say a is within 1998, and b is within 1998 to 2001.

    a BEFORE 2004   must hold
    a BEFORE b      may hold
    a AFTER 2004    cannot hold
"""

import itertools
from typing import NamedTuple

import numpy as np

from temporal.algebra import dates, relations
from temporal.consistency.points import Points
from temporal.document import CORRECTED, STATED, Link
from temporal.facts import Analysis
from temporal.support.arrays import Bools, Ints

_ANY_TIME = dates.Period(dates.FAR_PAST, dates.FAR_FUTURE, exact=False)


class Verdicts(NamedTuple):
    """A row for each pair, and columns for BEFORE, AFTER, INCLUDES, IS_INCLUDED, SIMULTANEOUS."""

    holds: Bools
    may_hold: Bools


def verdicts(points: Points, ends: Ints) -> Verdicts:
    """`ends` has the numbers of each pair's mentions, of which the first is an event."""
    document = points.document
    periods = np.array([points.periods.get(name, _ANY_TIME) for name in document.mention_ids])
    start, end, _ = periods[ends[:, 0]].T
    other_start, other_end, fills = periods[ends[:, 1]].T
    is_exact = fills == 1
    stated = [mention.basis in (STATED, CORRECTED) for mention in document.mentions.values()]
    is_stated, other_is_stated = np.array(stated)[ends].T
    is_time = ends[:, 1] >= len(document.events)

    # The latest that the second mention can start, and the earliest that it can end
    last_start = np.where(is_exact, other_start, other_end)
    first_end = np.where(is_exact, other_end, other_start)
    meets = (start < other_end) & (other_start < end)
    is_inside = (other_start <= start) & (end <= other_end)
    is_around = (start <= other_start) & (other_end <= end)
    may_cover = np.where(is_exact, is_around, meets)
    # What its sentence dates "from 1951 to 1959" is not to be guessed within 1959.
    may_be_inside = np.where(is_stated & is_time, is_inside, meets)
    never = np.zeros(len(ends), bool)

    # What lies in 1998 to 2010 is not to be guessed before what lies in 1998.
    both_closed = (np.abs([start, end, other_start, other_end]) < dates.FAR_FUTURE).all(axis=0)
    leans_later = both_closed & ~is_time & (other_start <= start) & (other_end < end)
    leans_earlier = both_closed & ~is_time & (start <= other_start) & (end < other_end)
    may_be_before = (start < last_start) & ~(leans_later & is_stated)
    may_be_after = (first_end < end) & ~(leans_earlier & other_is_stated)

    holds = [end <= other_start, other_end <= start, never, is_exact & is_inside, never]
    may_hold = [may_be_before, may_be_after, may_cover, may_be_inside, may_cover]
    return Verdicts(np.column_stack(holds), np.column_stack(may_hold))


def between_times(analysis: Analysis) -> list[Link]:
    """A link from each time to the next in its sentence, where their values alone decide it."""
    document = analysis.document
    placed = [time for time in analysis.times if document.period(time) and not time.mod]
    links = []
    for first, second in itertools.pairwise(placed):
        if analysis.same_sentence(first.id, second.id):
            label = dates.order(first.value, second.value, zone=document.zone)
            if label in relations.DENSE:
                links.append(Link(first.id, second.id, label, confidence=1.0))
    return links
