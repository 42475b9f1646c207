"""A labelled document as a timeline: when each event can have been, and how any two relate."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple

import networkx as nx

from temporal.algebra import dates, relations
from temporal.consistency.given import Given
from temporal.consistency.points import Point
from temporal.document import Document, Event, Link, Mention


class Bounds(NamedTuple):
    """ISO dates, with a time of day only where the text gives one. None where nothing is known."""

    earliest: str | None  # the event cannot have begun before this
    latest: str | None  # nor gone on after this
    begun_by: str | None  # it had begun by this
    lasted_to: str | None  # and was not over before this

    def __str__(self) -> str:
        if self.earliest and self.latest:
            for value in (
                self.earliest,
                self.earliest[:7],
                self.earliest[:4],
            ):  # a whole day, month or year
                if (period := dates.period(value)) and (
                    _first_moment(period.start),
                    _last_moment(period.end),
                ) == self[:2]:
                    return value
            return f"{self.earliest} to {self.latest}"
        if self.begun_by and self.lasted_to and self.begun_by <= self.lasted_to:
            return f"ongoing on {self.lasted_to}"
        if self.earliest or self.latest:
            return f"{self.earliest} or later" if self.earliest else f"{self.latest} or earlier"
        return (
            f"begun by {self.begun_by}"
            if self.begun_by
            else f"up to {self.lasted_to} at least"
            if self.lasted_to
            else ""
        )


@dataclass(frozen=True, eq=False)
class Timeline:
    document: Document
    # For some links, by their ends: a few of the formulas behind the label, each with its weight.
    reasons: Mapping[tuple[str, str], list[tuple[float, str]]] = field(
        default_factory=dict, repr=False
    )

    @property
    def events(self) -> list[Event]:
        """In an order that time allows."""
        return [mention for mention in self.order if isinstance(mention, Event)]

    def bounds(self, event: str) -> Bounds:
        """The earliest and the latest dates that the links and the calendar imply."""
        start, end = (self._part[self.document.resolve(event), side] for side in (0, 1))
        return Bounds(
            _first_moment(self._not_before.get(start)),
            _last_moment(self._not_after.get(end)),
            _first_moment(self._not_after.get(start)),
            _last_moment(self._not_before.get(end)),
        )

    def relation(self, source: str, target: str) -> str:
        """The most that follows about two mentions from all the links together, linked or not."""
        labels = dict.fromkeys(relations.DENSE + relations.TEMPEVAL2 + relations.MATRES)
        used = {link.relation for link in self.document.links}
        fitting = [label for label in labels if label in relations.DENSE or label in used]
        return (
            self._given.implied(
                self.document.resolve(source), self.document.resolve(target), fitting
            )
            or relations.VAGUE
        )

    def graph(self, *, reduced: bool = False) -> "nx.DiGraph[str]":
        """A node for each mention, and an edge for each link that is not VAGUE."""
        graph: nx.DiGraph[str] = nx.DiGraph()
        for name, mention in self.document.mentions.items():
            graph.add_node(name, text=self.document.words(name), mention=mention)
        for link in self.reduced if reduced else self._definite:
            graph.add_edge(
                link.source, link.target, relation=link.relation, confidence=link.confidence
            )
        return graph

    @cached_property
    def reduced(self) -> list[Link]:
        """The links, without VAGUE ones and without any that two others among them imply."""
        known = self._neighbours()
        place, kept = {mention.id: i for i, mention in enumerate(self.order)}, []
        # Long links go first, while the short ones that make them needless are still there.
        for link in sorted(
            self._definite, key=lambda link: -abs(place[link.source] - place[link.target])
        ):
            if _implying(known, link):
                known[link.source].pop(link.target, None)
                known[link.target].pop(link.source, None)
            else:
                kept.append(link)
        return kept

    def supports(self) -> list[tuple[Link, tuple[str, str, str] | None]]:
        """Each link that is not VAGUE, with two others that imply it, if there are such."""
        known = self._neighbours()
        return [(link, _implying(known, link)) for link in self._definite]

    @cached_property
    def order(self) -> list[Mention]:
        """All the mentions by their starts. Where the links leave a choice, the telling decides."""
        starting: dict[int, list[Mention]] = {}
        places: dict[int, tuple[datetime, int]] = {}
        told = datetime.min  # the last date that the text has reached
        for mention in sorted(self.document.mentions.values(), key=lambda mention: mention.start):
            part = self._part[mention.id, 0]
            starting.setdefault(part, []).append(mention)
            earliest, latest = (
                self._not_before.get(part, datetime.min),
                self._not_after.get(part, datetime.max),
            )
            if (
                part in self._not_before
                and part in self._not_after
                and mention.id != self.document.date_id
            ):
                told = earliest
            places.setdefault(
                part,
                (
                    min(max(earliest, told), latest)
                    if told != datetime.min or part in self._not_before
                    else latest,
                    mention.start,
                ),
            )

        def key(part: int) -> tuple[datetime, int]:
            return places.get(part) or (self._not_before.get(part, datetime.min), -1)

        parts = nx.lexicographical_topological_sort(self._parts, key=key)
        return [
            m
            for part in parts
            for m in sorted(starting.get(part, []), key=lambda m: isinstance(m, Event))
        ]

    @cached_property
    def _given(self) -> Given:
        return Given.of(self.document)

    @cached_property
    def _definite(self) -> list[Link]:
        return [
            link for link in self.document.links if link.relation not in (None, relations.VAGUE)
        ]

    @cached_property
    def _parts(self) -> "nx.DiGraph[int]":
        """The points, with those that must coincide as one."""
        return nx.condensation(self._given.graph)

    @cached_property
    def _part(self) -> Mapping[Point, int]:
        return dict(self._parts.graph["mapping"])

    @cached_property
    def _not_before(self) -> dict[int, datetime]:
        return self._limits(nx.topological_sort(self._parts), forwards=True)

    @cached_property
    def _not_after(self) -> dict[int, datetime]:
        return self._limits(reversed(list(nx.topological_sort(self._parts))), forwards=False)

    def _neighbours(self) -> dict[str, dict[str, str]]:
        known: dict[str, dict[str, str]] = {name: {} for name in self.document.mentions}
        for link in self._definite:
            known[link.source][link.target] = label = link.relation or relations.VAGUE
            known[link.target][link.source] = relations.converse(label)
        return known

    def _limits(self, parts: Iterable[int], *, forwards: bool) -> dict[int, datetime]:
        """For each part, the nearest moment of the calendar before it, or after it."""
        limits = {part: point for point, part in self._part.items() if isinstance(point, datetime)}
        neighbours, nearest = (self._parts.pred, max) if forwards else (self._parts.succ, min)
        for part in parts:
            if part not in limits and (
                found := [limits[other] for other in neighbours[part] if other in limits]
            ):
                limits[part] = nearest(found)
        return limits


def _implying(known: Mapping[str, Mapping[str, str]], link: Link) -> tuple[str, str, str] | None:
    """A path of two links from the link's source to its target that entails its label."""
    only = (link.relation or relations.VAGUE,)
    for first, middle, second in relations.paths(known, link.source, link.target):
        if relations.compose(first, second, only):
            return first, middle, second
    return None


def _first_moment(moment: datetime | None) -> str | None:
    return moment.isoformat(timespec="minutes").removesuffix("T00:00") if moment else None


def _last_moment(limit: datetime | None) -> str | None:
    """A limit is the first moment that is too late, so a midnight belongs to the day before."""
    if limit is None or limit == datetime.min:
        return None
    return (limit - timedelta(seconds=1)).isoformat(timespec="minutes").removesuffix("T23:59")
