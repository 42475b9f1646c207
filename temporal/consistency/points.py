"""Links and dates as orders between end points.

Mention number m starts at the point 2m and ends at 2m + 1. The moments of the calendar that the
document's times and limits name come after those. So with the mentions e1, t1 = 2019 and the date,
the link "e1 BEFORE t1" is the edge 1 <= 2, and the value of t1 makes 2 coincide with 6, the start
of 2019.

Triangles of links do not show every contradiction: a cycle of four, or one beside a VAGUE link,
escapes them. Cycles of these edges do.
"""

import itertools
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from temporal.algebra import dates, relations
from temporal.consistency.graph import AXIOM, CAUSE, STRICT, Edge, as_table
from temporal.document import Document, Link, Timex
from temporal.support.arrays import Bools, Ints

_ALL_LABELS = tuple(relations.MEANINGS)
_LABEL_NUMBERS = {label: number for number, label in enumerate(_ALL_LABELS)}


class Limit(NamedTuple):
    """The moments between which an event must lie. One that is not known is a far end."""

    event: str
    period: dates.Period


@dataclass(frozen=True, eq=False)
class Points:
    """A document's points and the edges between them.

    An edge's cause is a place in `causes`, which has the links, then the times, then the limits.
    """

    document: Document
    whole_day: bool = False  # whether a date with a time of day stands for all of its day

    @property
    def count(self) -> int:
        return 2 * len(self.document.mentions) + len(self.calendar)

    def start(self, mention: str) -> int:
        return 2 * self.document.numbers[mention]

    def end(self, mention: str) -> int:
        return self.start(mention) + 1

    def ends(self, source: str, target: str) -> list[int]:
        """A pair's four end points, as `relations.Order` numbers them."""
        return [self.start(source), self.end(source), self.start(target), self.end(target)]

    @cached_property
    def causes(self) -> list[Link | Timex | Limit]:
        return [*self.document.links, *self.document.all_times, *self._limits]

    @cached_property
    def periods(self) -> Mapping[str, dates.Period]:
        """For each time that the calendar places, and each event that has limits."""
        document = self.document
        of_times = {time.id: document.period(time) for time in document.all_times}
        if self.whole_day:
            of_times[document.date_id] = dates.period(document.day)
        return {name: period for name, period in of_times.items() if period} | dict(self._limits)

    @cached_property
    def calendar(self) -> Mapping[int, int]:
        """The point of each moment at which a period starts or ends, from the earliest."""
        moments = {moment for period in self.periods.values() for moment in period[:2]}
        moments -= {dates.FAR_PAST, dates.FAR_FUTURE}
        first_point = 2 * len(self.document.mentions)
        return {moment: point for point, moment in enumerate(sorted(moments), first_point)}

    def edges(self, *, dated: bool = True) -> Ints:
        """The axioms, the labelled links, and the times' values and the limits if `dated`."""
        tables = [self._axioms(), self._link_edges()]
        if dated:
            tables.append(self._date_edges())
        return np.concatenate(tables)

    @cached_property
    def _limits(self) -> list[Limit]:
        limits = []
        for event, (earliest, latest) in self.document.limits.items():
            start = dates.FAR_PAST if earliest is None else earliest
            end = dates.FAR_FUTURE if latest is None else latest
            limits.append(Limit(event, dates.Period(start, end, exact=False)))
        return limits

    def _axioms(self) -> Ints:
        """Every start is before its end, and the calendar runs forward."""
        starts = range(0, 2 * len(self.document.mentions), 2)
        steps = [(start, start + 1) for start in starts]
        steps += itertools.pairwise(self.calendar.values())
        return as_table((first, second, 1, AXIOM) for first, second in steps)

    def _link_edges(self) -> Ints:
        vague = _LABEL_NUMBERS[relations.VAGUE]
        labels = [_LABEL_NUMBERS.get(link.relation or "", vague) for link in self.document.links]
        return edges_of_pairs(self.document.link_ends, np.array(labels, np.int64), _ALL_LABELS)

    def _date_edges(self) -> Ints:
        placed = [time.id for time in self.document.all_times] + list(self.document.limits)
        return as_table(
            (first, second, 0, cause)
            for cause, mention in enumerate(placed, len(self.document.links))
            if mention in self.periods
            for first, second in self._steps_in_period(mention)
        )

    def _steps_in_period(self, mention: str) -> list[tuple[int, int]]:
        """A mention lies within its period, and fills it if that is exact."""
        period = self.periods[mention]
        steps = []
        if period.start in self.calendar:
            steps.append((self.calendar[period.start], self.start(mention)))
        if period.end in self.calendar:
            steps.append((self.end(mention), self.calendar[period.end]))
        if period.exact:
            steps += [(second, first) for first, second in steps]
        return steps


def readings(document: Document, *, whole_day: bool) -> list[Points]:
    """The points under each way of reading the document's date, the preferred one first.

    TimeBank-Dense's annotators took 1998-02-13T14:26 for the whole of that Friday, and TimeBank's
    for one minute of it. Limits were worked out by the clock, so they leave no choice.
    """
    if document.day == document.dct.value or document.limits:
        return [Points(document)]
    return [Points(document, whole_day), Points(document, not whole_day)]


def edges_of_pairs(pairs: Ints, chosen: Ints, labels: tuple[str, ...]) -> Ints:
    """The edges that hold if each pair of mentions has the label that `chosen` numbers.

    An edge's cause is its pair's number.
    """
    orders, has_order = _meanings(labels)
    pair, place = has_order[chosen].nonzero()
    edges = np.empty((len(pair), len(Edge._fields)), np.int64)
    edges[:, :CAUSE] = orders[chosen[pair], place]
    edges[:, CAUSE] = pair
    # An order's points are 0 to 3: the source's start and end, and then the target's.
    points = edges[:, :STRICT]
    source_or_target, start_or_end = np.divmod(points, 2)
    points[:] = 2 * pairs[pair[:, None], source_or_target] + start_or_end
    return edges


@cache
def _meanings(labels: tuple[str, ...]) -> tuple[Ints, Bools]:
    """Each label's orders, padded to one length, and which of them are not padding."""
    meanings = [relations.MEANINGS[label] for label in labels]
    lengths = np.array([len(orders) for orders in meanings])
    has_order = np.arange(lengths.max()) < lengths[:, None]
    orders = np.zeros((*has_order.shape, 3), np.int64)
    orders[has_order] = np.array(list(itertools.chain(*meanings))).reshape(-1, 3)
    return orders, has_order
