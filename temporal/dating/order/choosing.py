"""From the labels' probabilities to one text's links: those that are likely enough.

A label's *confidence* is the chance that it is right, if annotators link the pair at all. Its
*worth* is the chance that they do link it, and with that label. A link needs enough of both:

    pair                label   confidence  worth
    said, resigned      AFTER   .9          .6      a link
    said, fell          BEFORE  .4          .3      VAGUE
    vote, fell          BEFORE  .7          .1      no link
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from temporal.algebra import relations
from temporal.consistency.points import Points
from temporal.dating.order import calendar
from temporal.dating.order.model import LABELS
from temporal.document import Document, Link
from temporal.support.arrays import Bools, Floats, Ints

# Chosen on development data
_LIKELY = 0.5  # the least confidence of a link
_SURE = 0.8  # from here a link between events is kept whatever its worth
_WORTHWHILE = 0.2
_UNSURE = 0.6  # below this confidence, the pair model votes
_WORTH_A_VOTE = 0.5  # if annotators link the pair at least this often
_DOUBT_IN_DATES = 0.2  # the share of its probability that a label keeps against the dates
_NO_SAY = 0.3  # the order model already knows all that a pair model this often right does
_UNCALIBRATED = 0.6  # stands for the confidence of a pair model that gives none
_HIGHEST = 0.999

_DEFINITE = LABELS[:-1]


class Choice:
    """One text's near pairs, with what the dates and the models say of their labels."""

    def __init__(self, document: Document, ends: Ints, probabilities: Floats) -> None:
        """The document has the limits and the links that dating gave it."""
        self.document = document
        self.ends = ends
        self._verdicts = calendar.verdicts(Points(document), ends)
        self._odds = probabilities.copy()
        self._is_between_events = ends[:, 1] < len(document.events)
        dated = {(link.source, link.target): link for link in document.links}
        ids = document.mention_ids
        self.names = [(ids[first], ids[second]) for first, second in ends.tolist()]
        self._dated = [dated.get(pair) for pair in self.names]
        is_dated = np.array([link is not None for link in self._dated], bool)
        self._is_settled = is_dated | self._verdicts.holds.any(axis=1)

    def open_pairs(self) -> list[Link]:
        """Those on which the pair model should vote."""
        is_often_linked = self._odds[:, -1] <= 1 - _WORTH_A_VOTE
        is_unsure = self._confidences().max(axis=1) < _UNSURE
        pairs = (is_often_linked & is_unsure & ~self._is_settled).nonzero()[0]
        return [Link(*self.names[pair]) for pair in pairs.tolist()]

    def count_votes(self, votes: Sequence[Link]) -> None:
        """A vote multiplies the odds of the labels that agree with it, the more if it is sure."""
        numbers = {ends: pair for pair, ends in enumerate(self.names)}
        for vote in votes:
            confidence = _UNCALIBRATED if vote.confidence is None else vote.confidence
            say = _odds(min(confidence, _HIGHEST)) / _odds(_NO_SAY)
            if say > 1:
                self._odds[numbers[vote.source, vote.target], _agreeing(vote.relation)] *= say

    def settled_links(self) -> dict[int, Link]:
        """Those that follow from the dates, and are worth writing down."""
        worths = self._worths()
        links = {}
        for pair in self._is_settled.nonzero()[0].tolist():
            link = self._dated[pair] or self._by_the_calendar(pair)
            if worths[pair, LABELS.index(link.relation or "")] >= _WORTHWHILE:
                links[pair] = link
        return links

    def guessed_links(self) -> dict[int, Link]:
        """The others that are worth writing down, of which the doubtful ones are VAGUE."""
        pairs = np.arange(len(self.ends))
        confidences = self._confidences()
        best = confidences.argmax(axis=1)
        confidence = confidences[pairs, best]
        is_trusted: Bools = (confidence >= _LIKELY) & self._verdicts.may_hold[pairs, best]
        is_worthwhile = self._worths()[pairs, best] >= _WORTHWHILE
        is_sure = self._is_between_events & (confidence >= _SURE)
        links = {}
        for pair in ((is_worthwhile | is_sure) & ~self._is_settled).nonzero()[0].tolist():
            source, target = self.names[pair]
            link = Link(source, target, LABELS[best[pair]], confidence=confidence.item(pair))
            links[pair] = link if is_trusted[pair] else withdrawn(link)
        return links

    def _confidences(self) -> Floats:
        odds = self._odds[:, :-1] * np.where(self._verdicts.may_hold, 1, _DOUBT_IN_DATES)
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))

    def _worths(self) -> Floats:
        return np.asarray(self._odds / self._odds.sum(axis=1, keepdims=True))

    def _by_the_calendar(self, pair: int) -> Link:
        """It is as sure as the dates of both its mentions are."""
        confidence = 1.0
        for name in self.names[pair]:
            own = self.document.mentions[name].confidence
            confidence *= 1.0 if own is None else own
        label = LABELS[self._verdicts.holds[pair].argmax()]
        return Link(*self.names[pair], label, confidence=confidence)


def withdrawn(link: Link) -> Link:
    """A VAGUE link's confidence is the chance that its likeliest label would have been wrong."""
    confidence = min(link.confidence or 0.0, _HIGHEST)
    return Link(link.source, link.target, relations.VAGUE, confidence=1 - confidence)


def _odds(chance: float) -> float:
    return chance / (1 - chance)


@cache
def _agreeing(label: str | None) -> list[int]:
    """The labels that say at least as much as this one, which may be any corpus's."""
    label = label or relations.VAGUE
    nearest = relations.coarsen(label, LABELS)
    if label == relations.VAGUE or nearest != relations.VAGUE:
        return [LABELS.index(nearest or relations.VAGUE)]
    said = set(relations.MEANINGS[label])
    return [n for n, ours in enumerate(_DEFINITE) if said <= relations.implied(ours)]
