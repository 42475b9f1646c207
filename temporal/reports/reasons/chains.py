"""Why an event has dates that follow from links, as those of a labelled document do.

With "rose AFTER fell" and "fell IS_INCLUDED May", the claim for "rose" is "no earlier than 'May'",
and those two links are its steps. A claim names only where its chains end, so none is circular.
"""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from temporal.consistency.graph import AXIOM, Graph, Path
from temporal.consistency.order import KnownOrder
from temporal.document import Event, Link, Timex
from temporal.reports.reasons.wording import (
    Reason,
    Wording,
    as_seen_from,
    joined,
    named,
    worded,
)

_MOST_STEPS = 6  # of a chain that are spelt out


class _Chain(NamedTuple):
    """How a moment of the calendar bounds an event's start or end."""

    moment: int
    origin: str = ""  # the id of the mention that has this moment
    links: tuple[Link, ...] = ()  # from the event outwards, to one more than is spelt out


class Chains:
    def __init__(self, known: KnownOrder) -> None:
        self._known = known
        self._document = known.document

    def reason(self, event: Event) -> Reason:
        """Its sentence is only the claim, which has no verb."""
        sides = self._sides(event)
        claims = (worded("{} {}", way, self._name(chain.origin)) for way, chain in sides)
        steps = (step for _, chain in sides for step in self._steps(event, chain))
        return Reason(joined(", and ", claims), steps=list(dict.fromkeys(steps)))

    def _sides(self, event: Event) -> list[tuple[str, _Chain]]:
        """The chains behind the bounds that a row shows, each after the words for it."""
        start = self._known.points.start(event.id)
        end = self._known.points.end(event.id)
        earliest = self._lower.get(start)
        latest = self._upper.get(end)
        begun_by = self._upper.get(start)
        lasted_to = self._lower.get(end)
        if earliest and latest and earliest.origin == latest.origin:
            return [("within", earliest)]
        is_closed = earliest and latest
        if not is_closed and begun_by and lasted_to and begun_by.moment < lasted_to.moment:
            if begun_by.origin == lasted_to.origin:
                return [("going on at", begun_by)]
            return [("begun by", begun_by), ("not over before", lasted_to)]

        periods = self._known.points.periods
        sides = []
        if earliest:
            is_after = earliest.moment == periods[earliest.origin].end
            sides.append(("after" if is_after else "no earlier than", earliest))
        if latest:
            is_before = latest.moment == periods[latest.origin].start
            sides.append(("before" if is_before else "no later than", latest))
        if begun_by and not sides:
            sides.append(("begun by", begun_by))
        if lasted_to and not sides:
            sides.append(("not over before", lasted_to))
        return sides

    def _name(self, mention: str) -> Wording:
        return named(self._document, mention)

    def _steps(self, event: Event, chain: _Chain) -> list[Wording]:
        """Each is read away from the event, whichever way its link runs."""
        steps = []
        near = event.id
        for link in chain.links[:_MOST_STEPS]:
            label, far = as_seen_from(near, link)
            steps.append(worded("{} {} {}.", self._name(near), label, self._name(far)))
            near = far
        if len(chain.links) > _MOST_STEPS:
            steps.append(worded("And so on, to {}.", self._name(chain.origin)))
        return steps

    @cached_property
    def _lower(self) -> Mapping[int, _Chain]:
        return self._chains(self._known.graph, reversed(list(self._known.points.calendar)))

    @cached_property
    def _upper(self) -> Mapping[int, _Chain]:
        return self._chains(self._known.backwards, self._known.points.calendar)

    def _chains(self, graph: Graph, moments: Iterable[int]) -> dict[int, _Chain]:
        """For each point, from the first of these moments that leads to it."""
        chains: dict[int, _Chain] = {}
        for moment in moments:
            for path in graph.paths([self._known.points.calendar[moment]], avoid=chains):
                if path.end not in chains:
                    shorter = chains[path.last.first] if path.last else _Chain(moment)
                    chains[path.end] = self._extended(shorter, path)
        return chains

    def _extended(self, chain: _Chain, path: Path) -> _Chain:
        if path.last is None or path.last.cause == AXIOM:
            return chain
        cause = self._known.points.causes[path.last.cause]
        if isinstance(cause, Link):
            return chain._replace(links=(cause, *chain.links[:_MOST_STEPS]))
        return _Chain(chain.moment, cause.id if isinstance(cause, Timex) else cause.event)
