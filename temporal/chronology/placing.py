"""One order for the dated rows, which keeps each text's own order as far as the dates allow.

Each row stands at a moment within its bounds, so rows whose dates are apart are in date order.
That is its earliest, unless its text puts it after a row that stands later within those bounds.

It fell on the night of 9 March.      9 March, 18:00
They fled that day.                   9 March, 18:00, and not 00:00
It was rebuilt in March.              9 March, 18:00, and not 1 March
"""

import bisect
import itertools
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from temporal.algebra import dates
from temporal.chronology.telling import Telling

Story = Sequence[Telling]  # one text's dated rows, by their leads, in that text's order


class Place(NamedTuple):
    lead: Telling
    moment: int
    is_moved: bool  # from where its dates alone would put it


def places(stories: Sequence[Story], zone: int | None) -> list[Place]:
    """In order. A row that several texts share is in each of their stories."""
    periods = {lead: lead.period(zone) for story in stories for lead in story}
    by_date = {lead: _by_date(lead, period, zone) for lead, period in periods.items()}
    moments = {lead: moment for lead, (moment, _) in by_date.items()}
    taken: dict[Telling, list[list[int]]] = defaultdict(list)  # each of its stories' moments so far
    for story in stories:
        following = dates.FAR_FUTURE
        its_moments: list[int] = []
        for lead in reversed(story):
            following = min(following, moments[lead])
            if lead.bounds.earliest is None:  # it can precede all that its text puts after it
                moments[lead] = following
            taken[lead].append(its_moments)

    leads = list(_as_told(sorted(by_date, key=by_date.__getitem__), _previous(stories)))
    for lead in leads:
        for its_moments in taken[lead]:
            if allowed := bisect.bisect_left(its_moments, periods[lead].end):
                moments[lead] = max(moments[lead], its_moments[allowed - 1])
        for its_moments in taken[lead]:
            bisect.insort(its_moments, moments[lead])
    leads.sort(key=moments.__getitem__)
    return [Place(lead, moments[lead], moments[lead] != by_date[lead][0]) for lead in leads]


def _by_date(lead: Telling, period: dates.Period, zone: int | None) -> tuple[int, int]:
    """What was over by some day comes just before that day's events."""
    earliest, latest, *_ = lead.bounds
    if earliest is None and latest is not None:
        return dates.first_moment(latest, zone), dates.FAR_PAST
    return period.start, period.end


def _previous(stories: Sequence[Story]) -> Mapping[Telling, list[Telling]]:
    previous = defaultdict(list)
    for story in stories:
        for first, second in itertools.pairwise(story):
            previous[second].append(first)
    return previous


def _as_told(
    leads: Sequence[Telling], previous: Mapping[Telling, list[Telling]]
) -> Iterator[Telling]:
    """Each after those that come before it in any text. Where texts differ, one has its way."""
    seen = set()
    pending = [(lead, False) for lead in reversed(leads)]
    while pending:
        lead, is_ready = pending.pop()
        if is_ready:
            yield lead
        elif lead not in seen:
            seen.add(lead)
            pending.append((lead, True))
            pending.extend((earlier, False) for earlier in previous.get(lead, ()))
