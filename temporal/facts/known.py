"""Facts from the links that come already labelled, for the pairs that do not."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from temporal.algebra import relations
from temporal.facts.analysis import Analysis, Row, fact

KNOWN_FACTS = frozenset({"knownPath", "knownShare"})


def _neighbours(analysis: Analysis) -> dict[str, dict[str, str]]:
    """For each mention, how it relates to each mention that a labelled link joins it to."""
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for link in analysis.document.links:
        if link.relation and (label := relations.coarsen(link.relation, analysis.labels)):
            found[link.source].setdefault(link.target, label)
            found[link.target].setdefault(link.source, relations.converse(label))
    return dict(found)


def known_shares(analysis: Analysis) -> dict[Row, float]:
    """The share of each label among a mention's labelled links, shrunk when they are few."""
    return {
        (mention, label): count / (len(others) + 2)
        for mention, others in _neighbours(analysis).items()
        for label, count in Counter(others.values()).items()
        if label in analysis.labels and mention != analysis.document.date_id
    }


@fact("knownPath")
def known_path(analysis: Analysis) -> Iterator[Row]:
    neighbours = _neighbours(analysis)
    for a, b in analysis.pairs:
        if a in neighbours and b in neighbours:
            for first, _, second in relations.paths(neighbours, a, b):
                yield a, b, first, second
