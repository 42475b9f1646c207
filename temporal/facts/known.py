"""Facts from the links that come already labelled, for the pairs that do not."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from temporal.algebra import relations
from temporal.facts.analysis import AskedPairs, Row, pair_fact

KNOWN_FACTS = frozenset({"knownPath", "knownShare"})


def _neighbours(asked: AskedPairs) -> dict[str, dict[str, str]]:
    """For each mention, how it relates to each mention that a labelled link joins it to."""
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for link in asked.links:
        if link.relation and (label := relations.coarsen(link.relation, asked.labels)):
            found[link.source].setdefault(link.target, label)
            found[link.target].setdefault(link.source, relations.converse(label))
    return dict(found)


def known_shares(asked: AskedPairs) -> dict[Row, float]:
    """The share of each label among a mention's labelled links, shrunk when they are few."""
    return {
        (mention, label): count / (len(others) + 2)
        for mention, others in _neighbours(asked).items()
        for label, count in Counter(others.values()).items()
        if label in asked.labels and mention != asked.analysis.document.date_id
    }


@pair_fact("knownPath")
def known_path(asked: AskedPairs) -> Iterator[Row]:
    neighbours = _neighbours(asked)
    for a, b in asked.pairs:
        if a in neighbours and b in neighbours:
            for first, _, second in relations.paths(neighbours, a, b):
                yield a, b, first, second
