"""UzZaman and Allen's temporal awareness of the links that are found in plain text.

Precision is the share of our links that the gold's imply, and recall is the share of the gold's
that ours imply. As in TempEval-3's scorer:

- A link that the earlier links of its own file imply is not counted.
- A link that contradicts them is counted, but implies only itself.
- The relations are Allen's, so "a BEFORE b" and "a INCLUDES b" allow no shared end point.
- DURING and IDENTITY mean SIMULTANEOUS, and the values of times say nothing.
- Mentions that overlap are the same mention.
"""

import argparse
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import corpora
import harness
import spans

import temporal
from temporal import Document
from temporal.algebra import relations
from temporal.consistency.graph import Edge, Graph

BEST_ENTRANT = 0.3098
KINDS = ("E-E", "E-T", "E-D", "T-T")
_SIMULTANEOUS = ("DURING", "DURING_INV", "IDENTITY")
_STRICT = ("BEFORE", "AFTER", "INCLUDES", "IS_INCLUDED")


class Claim(NamedTuple):
    """A link between two numbered mentions."""

    source: int
    target: int
    label: str
    kind: str = "E-E"

    def edges(self) -> list[Edge]:
        ends = [2 * self.source, 2 * self.source + 1, 2 * self.target, 2 * self.target + 1]
        return [
            Edge(ends[order.first], ends[order.second], order.strict or self.label in _STRICT)
            for order in relations.MEANINGS[self.label]
        ]


class Annotation:
    """One file's links, and all that follows from them."""

    def __init__(self, claims: Sequence[Claim]) -> None:
        mentions = {end for claim in claims for end in (claim.source, claim.target)}
        self._graph = Graph(Edge(2 * mention, 2 * mention + 1, strict=1) for mention in mentions)
        self._stated: set[frozenset[Edge]] = set()
        self._reached: dict[int, dict[int, int]] = {}  # from a point: each other, and if strictly
        self.counted: list[Claim] = []
        for claim in claims:
            if not self.implies(claim):
                self._add(claim)

    def implies(self, claim: Claim) -> bool:
        edges = claim.edges()
        return frozenset(edges) in self._stated or all(map(self._holds, edges))

    def allows(self, claim: Claim) -> bool:
        opposites = (Edge(edge.second, edge.first, not edge.strict) for edge in claim.edges())
        return not any(map(self._holds, opposites))

    def _add(self, claim: Claim) -> None:
        self.counted.append(claim)
        self._stated.add(frozenset(claim.edges()))
        if self.allows(claim):
            self._reached.clear()
            for edge in claim.edges():
                self._graph.add(edge)

    def _holds(self, edge: Edge) -> bool:
        if edge.first not in self._reached:
            paths = self._graph.paths([edge.first])
            self._reached[edge.first] = {path.end: path.strict for path in paths}
        return self._reached[edge.first].get(edge.second, -1) >= edge.strict


class Tally(NamedTuple):
    """Counts of links, by their kind."""

    ours: Counter[str]
    ours_implied: Counter[str]
    gold: Counter[str]
    gold_implied: Counter[str]

    def figures(self, kinds: Sequence[str] = KINDS) -> tuple[float, float, float]:
        """Precision, recall and F1."""
        ours, ours_implied, gold, gold_implied = (sum(c[kind] for kind in kinds) for c in self)
        precision = ours_implied / max(ours, 1)
        recall = gold_implied / max(gold, 1)
        both = precision + recall
        return precision, recall, 2 * precision * recall / both if both else 0.0


def tally(gold: Iterable[Document], found: Iterable[Document]) -> Tally:
    counts = Tally(Counter(), Counter(), Counter(), Counter())
    for gold_document, our_document in zip(gold, found, strict=True):
        theirs = Annotation(claims(gold_document, gold_document.numbers))
        ours = Annotation(claims(our_document, shared_numbers(gold_document, our_document)))
        counts.ours.update(claim.kind for claim in ours.counted)
        counts.ours_implied.update(claim.kind for claim in ours.counted if theirs.implies(claim))
        counts.gold.update(claim.kind for claim in theirs.counted)
        counts.gold_implied.update(claim.kind for claim in theirs.counted if ours.implies(claim))
    return counts


def claims(document: Document, numbers: Mapping[str, int]) -> list[Claim]:
    """The links that TimeML would have."""
    found = []
    for link in document.links:
        if link.relation not in (None, relations.VAGUE):
            label = "SIMULTANEOUS" if link.relation in _SIMULTANEOUS else link.relation
            ends = numbers[link.source], numbers[link.target]
            found.append(Claim(*ends, label, document.kind(link)))
    return found


def shared_numbers(gold: Document, found: Document) -> dict[str, int]:
    """For each of our mentions, the number of the gold one that it matches, or else a new one."""
    numbers = {name: len(gold.mentions) + number for name, number in found.numbers.items()}
    return numbers | {
        ours: gold.numbers[theirs] for ours, theirs in spans.gold_ids(gold, found).items()
    }


def table(report: harness.Report, title: str, gold: Sequence[Document], model: str | None) -> None:
    texts = [document.text for document in gold]
    dates = [document.date for document in gold]
    timelines = temporal.annotate_many(texts, dates, model=model)
    counts = tally(gold, (timeline.document for timeline in timelines))
    rows = [(k, counts.ours[k], counts.gold[k], *counts.figures([k])) for k in KINDS]
    rows.append(("all", counts.ours.total(), counts.gold.total(), *counts.figures()))
    header = ("", "our links", "gold links", "precision", "recall", "F1")
    report.table(f"Temporal awareness from plain text, {title}", header, rows)


def run(arguments: argparse.Namespace, report: harness.Report) -> None:
    platinum = corpora.timeml(arguments.data, "te3-platinum")
    table(report, "TempEval-3 platinum", platinum, arguments.model)
    report.figures(best_entrant=BEST_ENTRANT)


def options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", help="a pair model, to vote on the links")


if __name__ == "__main__":
    harness.main(run, __doc__, options)
