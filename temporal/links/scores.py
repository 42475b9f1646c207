"""A classifier's scores for a document's links."""

import math
import numbers
from collections.abc import Collection, Mapping
from dataclasses import replace

import mln
from temporal.algebra import relations
from temporal.document import Document, Scores

# For a link's (source, target): a number for each label, such as its log-probability.

_OMITTED = 20.0  # below a pair's lowest score: as a log-probability, 500 million times less likely


def label_by_scores(document: Document, scores: Scores) -> Document:
    """Each link with its highest-scoring label, whatever the others have; VAGUE if unscored."""
    by_pair, links = checked(scores, document), []
    for link in document.links:
        row = scores_of(by_pair, link.source, link.target)
        links.append(replace(link, relation=max(row, key=row.__getitem__, default=relations.VAGUE)))
    return replace(document, links=links)


def checked(scores: Scores, document: Document) -> Scores:
    """The scores by the mentions' own ids and the labels' own spellings, without those of -inf."""
    result = {}
    for pair, row in scores.items():
        if not isinstance(pair, tuple) or len(pair) != 2 or not hasattr(row, "items"):
            raise mln.Error(f"scores map (source, target) to each label's number, unlike {pair!r}")
        try:
            source, target = (document.resolve(str(end)) for end in pair)
        except mln.Error as error:
            raise mln.Error(f"there are scores for {pair}, but {error}") from None
        found = {_label(label): _number(score, pair) for label, score in row.items()}
        result[source, target] = {label: n for label, n in found.items() if n > -math.inf}
    return result


def scores_of(scores: Scores, source: str, target: str) -> Mapping[str, float]:
    """A pair's scores, in whichever order they name it."""
    if (source, target) in scores:
        return scores[source, target]
    backwards = scores.get((target, source), {})
    return {relations.converse(label): score for label, score in backwards.items()}


def completed(row: Mapping[str, float], labels: Collection[str]) -> Mapping[str, float]:
    """A label that a scored pair omits is its last resort. Left at zero, it would beat every
    log-probability."""
    for label in row.keys() - labels:
        raise mln.Error(f"there are scores for {label}, but the labels are {', '.join(labels)}")
    if not row:
        return row
    last_resort = min(row.values()) - _OMITTED
    return {label: row.get(label, last_resort) for label in labels}


def _label(spelling: object) -> str:
    label = spelling if spelling in relations.MEANINGS else relations.parse(str(spelling))
    if label is None:
        raise mln.Error(f"there is a score for {spelling}, which is no label")
    return str(label)


def _number(score: object, pair: tuple[str, str]) -> float:
    number = score.item() if getattr(score, "ndim", None) == 0 else score  # type: ignore[attr-defined]
    if not isinstance(number, numbers.Real) or not float(number) < math.inf:
        raise mln.Error(f"a score for {pair} is not a number: {score!r}")
    return float(number)
