"""A labelled document as a timeline: when each event can have been, and how any two relate."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from temporal.algebra import dates, relations
from temporal.consistency.graph import parts, parts_in_order
from temporal.consistency.order import KnownOrder
from temporal.document import Document, Event, Link, Mention

if TYPE_CHECKING:
    import networkx as nx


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
        known = self._known
        start = known.points.start(self.document.resolve(event))
        end = known.points.end(self.document.resolve(event))
        return Bounds(
            _first_moment(known.not_before.get(start)),
            _last_moment(known.not_after.get(end)),
            _first_moment(known.not_after.get(start)),
            _last_moment(known.not_before.get(end)),
        )

    def relation(self, source: str, target: str) -> str:
        """The most that follows about two mentions from all the links together, linked or not."""
        labels = dict.fromkeys(relations.DENSE + relations.TEMPEVAL2 + relations.MATRES)
        used = {link.relation for link in self.document.links}
        fitting = [label for label in labels if label in relations.DENSE or label in used]
        return (
            self._known.implied(
                self.document.resolve(source), self.document.resolve(target), fitting
            )
            or relations.VAGUE
        )

    def graph(self, *, reduced: bool = False) -> "nx.DiGraph[str]":
        """A node for each mention, and an edge for each link that is not VAGUE."""
        import networkx as nx  # noqa: PLC0415 - slow to import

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
        known = self._known
        part_of = parts(known.edges)
        part_at = part_of.tolist()
        not_before = {part_at[point]: moment for point, moment in known.not_before.items()}
        not_after = {part_at[point]: moment for point, moment in known.not_after.items()}
        starting: dict[int, list[Mention]] = {}
        places: dict[int, tuple[datetime, int]] = {}
        told = datetime.min  # the last date that the text has reached
        for mention in sorted(self.document.mentions.values(), key=lambda mention: mention.start):
            part = part_at[known.points.start(mention.id)]
            starting.setdefault(part, []).append(mention)
            earliest, latest = (
                not_before.get(part, datetime.min),
                not_after.get(part, datetime.max),
            )
            if part in not_before and part in not_after and mention.id != self.document.date_id:
                told = earliest
            places.setdefault(
                part,
                (
                    min(max(earliest, told), latest)
                    if told != datetime.min or part in not_before
                    else latest,
                    mention.start,
                ),
            )

        def key(part: int) -> tuple[datetime, int]:
            return places.get(part) or (not_before.get(part, datetime.min), -1)

        return [
            m
            for part in parts_in_order(known.edges, part_of, key)
            for m in sorted(starting.get(part, []), key=lambda m: isinstance(m, Event))
        ]

    @cached_property
    def _known(self) -> KnownOrder:
        return KnownOrder.of(self.document)

    @cached_property
    def _definite(self) -> list[Link]:
        return [
            link for link in self.document.links if link.relation not in (None, relations.VAGUE)
        ]

    def _neighbours(self) -> dict[str, dict[str, str]]:
        known: dict[str, dict[str, str]] = {name: {} for name in self.document.mentions}
        for link in self._definite:
            known[link.source][link.target] = label = link.relation or relations.VAGUE
            known[link.target][link.source] = relations.converse(label)
        return known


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
