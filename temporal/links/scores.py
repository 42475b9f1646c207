"""A classifier's scores for a document's links."""

import math
import numbers
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import mln
from temporal.algebra import relations
from temporal.document import Document, Scores

_OMITTED = 20.0  # below a pair's lowest score: as a log-probability, 500 million times less likely


def label_by_scores(document: Document, scores: Scores) -> Document:
    """Each link with its highest-scoring label, whatever the others have; VAGUE if unscored."""
    by_pair = checked(scores, document)
    links = []
    for link in document.links:
        row = scores_of(by_pair, link.source, link.target)
        best = max(row, key=row.__getitem__, default=relations.VAGUE)
        links.append(replace(link, relation=best))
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
    """A pair's scores with every label, unless it has none at all.

    A label that it omits is its last resort. Left at zero, that would beat every log-probability.
    """
    for label in row:
        if label not in labels:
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


def _number(score: Any, pair: tuple[str, str]) -> float:
    is_array_element = getattr(score, "ndim", None) == 0
    number = score.item() if is_array_element else score
    if not isinstance(number, numbers.Real) or not float(number) < math.inf:
        raise mln.Error(f"a score for {pair} is not a number: {score!r}")
    return float(number)
