"""Whether a document's links and dates are consistent, and what follows from them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from temporal.algebra import dates, relations
from temporal.consistency.graph import (
    AXIOM,
    CAUSE,
    FIRST,
    SECOND,
    STRICT,
    Edge,
    Graph,
    as_edges,
    knots,
    shortest_cycle,
)
from temporal.consistency.points import Limit, Points, readings
from temporal.document import Document, Link
from temporal.support.arrays import Ints


@dataclass(frozen=True, eq=False)
class KnownOrder:
    """A maximal consistent part of a document's labelled links and dates.

    Links outrank the times' values, and those outrank the events' limits.
    """

    points: Points
    edges: Ints  # as a table
    dropped: frozenset[int] = frozenset()  # places in `points.causes`; a link's is its own number
    cycle: Sequence[Edge] = ()  # a short contradiction, if there is any

    @classmethod
    def of(cls, document: Document, *, whole_day: bool = False) -> "KnownOrder":
        """A date with a time of day is read by the clock, or as its `whole_day`.

        If the labelled links agree better with the other reading, that one is taken.
        """
        preferred, *others = readings(document, whole_day=whole_day)
        known = cls._of_points(preferred)
        if not known.dropped:
            return known
        return min([known, *map(cls._of_points, others)], key=lambda order: len(order.dropped))

    @classmethod
    def _of_points(cls, points: Points) -> "KnownOrder":
        document = points.document
        edges = points.edges()
        has_labels = any(link.relation for link in document.links)
        # The times' values alone never contradict each other.
        found = knots(edges) if has_labels or document.limits else []
        if not found:
            return cls(points, edges)
        dropped = _causes_to_drop(as_edges(np.concatenate(found)))
        kept = edges[~np.isin(edges[:, CAUSE], dropped)]
        return cls(points, kept, frozenset(dropped), shortest_cycle(min(found, key=len)))

    @property
    def document(self) -> Document:
        return self.points.document

    @cached_property
    def graph(self) -> Graph:
        return Graph(as_edges(self.edges))

    @cached_property
    def backwards(self) -> Graph:
        return Graph(as_edges(self.edges[:, [SECOND, FIRST, STRICT, CAUSE]]))

    @cached_property
    def not_before(self) -> Mapping[int, int]:
        """For each point that has one, the latest moment of the calendar that it cannot precede."""
        return self._nearest_moments(self.graph, reversed(list(self.points.calendar)))

    @cached_property
    def not_after(self) -> Mapping[int, int]:
        """For each point that has one, the earliest moment that it cannot follow."""
        return self._nearest_moments(self.backwards, self.points.calendar)

    def implied(self, source: str, target: str, labels: Sequence[str]) -> str | None:
        """The most that follows about two mentions, in these labels."""
        ends = self.points.ends(source, target)
        known = set()
        for first, start in enumerate(ends):
            is_strict = {path.end: bool(path.strict) for path in self.graph.paths([start])}
            for second, end in enumerate(ends):
                if end in is_strict:
                    known.add(relations.Order(first, second, False))
                    known.add(relations.Order(first, second, is_strict[end]))
        return relations.strongest(known, labels)

    def describe(self, edges: Iterable[Edge]) -> list[str]:
        """The links and dates behind some edges, in the text's words."""
        lines = (self._describe_cause(edge.cause) for edge in edges if edge.cause != AXIOM)
        return list(dict.fromkeys(lines))

    def warning(self) -> str:
        steps = "".join(f"\n  {line}" for line in self.describe(self.cycle))
        return (
            f"{self.document.name}: the given links and dates cannot all hold. They are kept, but "
            f"{len(self.dropped)} of them will not constrain the others. One cycle:{steps}"
        )

    def _describe_cause(self, number: int) -> str:
        cause = self.points.causes[number]
        describe = self.document.describe
        if isinstance(cause, Link):
            return f"{describe(cause.source)} {cause.relation} {describe(cause.target)}"
        if isinstance(cause, Limit):
            return self._describe_limit(cause)
        if self.points.whole_day and cause is self.document.dct:
            return f"the calendar places {describe(cause.id)}, taken as its whole day"
        return f"the calendar places {describe(cause.id)}"

    def _describe_limit(self, limit: Limit) -> str:
        document = self.document
        claims = []
        if earliest := dates.first_text(limit.period.start, document.zone):
            claims.append(f"does not start before {earliest}")
        if latest := dates.last_text(limit.period.end, document.zone):
            claims.append(f"is over by {latest}")
        return f"{document.describe(limit.event)} {' and '.join(claims)}"

    def _nearest_moments(self, graph: Graph, moments: Iterable[int]) -> dict[int, int]:
        moment_at = {self.points.calendar[moment]: moment for moment in moments}
        origins = graph.first_to_reach(moment_at)
        return {point: moment_at[origin] for point, origin in origins.items()}


def is_contradictory(document: Document, *, dates: bool = True) -> bool:
    """Whether the labelled links cannot all hold, with the values and the limits if `dates`.

    A date with a time of day may stand for that moment or for its whole day.
    """
    return all(knots(points.edges(dated=dates)) for points in readings(document, whole_day=True))


def _causes_to_drop(knotted: Iterable[Edge]) -> list[int]:
    """Take the causes in their order, and drop each that contradicts those kept so far.

    Every contradiction lies within one knot, so only the knots' edges need to be tried.
    """
    by_cause = defaultdict(list)
    for edge in knotted:
        by_cause[edge.cause].append(edge)
    kept = Graph(by_cause.pop(AXIOM, []))
    return [cause for cause in sorted(by_cause) if not _add_if_consistent(kept, by_cause[cause])]


def _add_if_consistent(graph: Graph, edges: Sequence[Edge]) -> bool:
    """Add all the edges, or none of them if they would close a strict cycle."""
    for edge in edges:
        graph.add(edge)
    for edge in edges:
        if graph.shortest_path(edge.second, edge.first, strict=not edge.strict) is not None:
            for added in edges:
                graph.remove(added)
            return False
    return True
