"""A labelled document as a timeline: when each event can have been, and how any two relate."""

import bisect
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from temporal.algebra import relations
from temporal.consistency.order import KnownOrder
from temporal.dating import ordering, reduction
from temporal.dating.bounds import Bounds, by_limits, by_links
from temporal.document import INFERRED, Document, Event, Link, Mention, Span
from temporal.languages import tokens

if TYPE_CHECKING:
    import networkx as nx

# For some links, by their ends: a few of the formulas behind the label, each with its weight.
Reasons = Mapping[tuple[str, str], list[tuple[float, str]]]

_SENTENCE_REACH = 1_000  # characters to each side of an event


@dataclass(frozen=True, eq=False)
class Timeline:
    document: Document
    reasons: Reasons = field(default_factory=dict, repr=False)

    @property
    def events(self) -> list[Event]:
        """In an order that time allows."""
        return [mention for mention in self.order if isinstance(mention, Event)]

    @cached_property
    def order(self) -> list[Mention]:
        """All the mentions by their starts. Where the links leave a choice, the text decides."""
        return ordering.in_order(self.known)

    def bounds(self, event: str) -> Bounds:
        """The earliest and the latest dates, by its own limits if it has them, or else by links.

        A plain text's events have limits, and its links are too often wrong to narrow them.
        """
        event = self.document.resolve(event)
        if event in self.document.limits:
            return by_limits(self.document.limits[event], self.document.zone)
        bounds = by_links(self.known, event)
        if self.document.limits and self.document.mentions[event].basis:  # it is ongoing
            return bounds._replace(earliest=None, latest=None)
        return bounds

    def basis(self, event: str) -> str:
        """What dates it: "stated", "inferred" or "corrected", or "" if nothing does."""
        mention = self.document.mentions[self.document.resolve(event)]
        if isinstance(mention, Event) and mention.basis:
            return mention.basis
        return INFERRED if any(self.bounds(event)) else ""

    def sentence(self, event: str) -> str:
        """The sentence that tells of an event. Of a very long one, only the part around it."""
        start, end = self.sentence_span(event)
        return self.document.text[start:end]

    def sentence_span(self, event: str) -> Span:
        mention = self.document.mentions[self.document.resolve(event)]
        known = mention.sentence if isinstance(mention, Event) else None
        start, end = known or self._sentence_around(mention)
        start = max(start, mention.start - _SENTENCE_REACH)
        end = min(end, mention.end + _SENTENCE_REACH)
        return start, end

    def relation(self, source: str, target: str) -> str:
        """The most that follows about two mentions from all the links together, linked or not."""
        source = self.document.resolve(source)
        target = self.document.resolve(target)
        return self.known.implied(source, target, self._labels) or relations.VAGUE

    def graph(self, *, reduced: bool = False) -> "nx.DiGraph[str]":
        """A node for each mention, and an edge for each link that is not VAGUE."""
        import networkx as nx  # noqa: PLC0415 - slow to import

        graph: nx.DiGraph[str] = nx.DiGraph()
        for name, mention in self.document.mentions.items():
            graph.add_node(name, text=self.document.words(name), mention=mention)
        links = self.reduced if reduced else self._definite
        for link in links:
            graph.add_edge(
                link.source, link.target, relation=link.relation, confidence=link.confidence
            )
        return graph

    @cached_property
    def reduced(self) -> list[Link]:
        """The links, without VAGUE ones and without any that two others among them imply."""
        return reduction.reduced(self._definite, self.order)

    def _sentence_around(self, mention: Mention) -> Span:
        place = bisect.bisect(self.sentences, mention.start, key=lambda span: span[0])
        start, end = self.sentences[place - 1] if place else (mention.start, mention.end)
        return start, max(end, mention.end)

    @cached_property
    def sentences(self) -> list[Span]:
        sentences = self.document.sentences or tokens.sentences(self.document.text)
        return [(sentence[0][0], sentence[-1][1]) for sentence in sentences if sentence]

    @cached_property
    def known(self) -> KnownOrder:
        """The links and dates, as orders between end points."""
        return KnownOrder.of(self.document)

    @cached_property
    def _definite(self) -> list[Link]:
        links = self.document.links
        return [link for link in links if link.relation not in (None, relations.VAGUE)]

    @cached_property
    def _labels(self) -> list[str]:
        """TimeBank-Dense's, and those of the other corpora that the links use."""
        used = {link.relation for link in self.document.links}
        others = [label for label in relations.TEMPEVAL2 + relations.MATRES if label in used]
        return list(dict.fromkeys([*relations.DENSE, *others]))
