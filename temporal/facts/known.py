"""Facts from the links that come already labelled, for the pairs that do not."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from temporal.algebra import relations
from temporal.facts.pairs import AskedPairs
from temporal.facts.registry import Row, pair_fact

KNOWN_FACTS = frozenset({"knownPath", "knownShare"})

_SHRINKAGE = 2  # links added to each mention's count, so that a share of few links is small


def known_shares(asked: AskedPairs) -> dict[Row, float]:
    """The share of each label among a mention's labelled links."""
    neighbours = _neighbours(asked)
    neighbours.pop(asked.analysis.document.date_id, None)
    shares: dict[Row, float] = {}
    for mention, others in neighbours.items():
        for label, count in Counter(others.values()).items():
            if label in asked.labels:
                shares[mention, label] = count / (len(others) + _SHRINKAGE)
    return shares


@pair_fact("knownPath")
def known_path(asked: AskedPairs) -> Iterator[Row]:
    neighbours = _neighbours(asked)
    if not neighbours:
        return
    for a, b in asked.pairs:
        if a in neighbours and b in neighbours:
            for first, _, second in relations.paths(neighbours, a, b):
                yield a, b, first, second


def _neighbours(asked: AskedPairs) -> dict[str, dict[str, str]]:
    """For each mention, how it relates to each mention that a labelled link joins it to."""
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for link in asked.known:
        if label := relations.coarsen(link.relation, asked.labels):
            found[link.source].setdefault(link.target, label)
            found[link.target].setdefault(link.source, relations.converse(label))
    return dict(found)
