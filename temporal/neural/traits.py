"""What a network is told of a link beside the words. Each of these has an embedding."""

import itertools
from typing import NamedTuple

import numpy as np

from temporal.algebra import dates, relations
from temporal.document import Document, Event, Mention
from temporal.facts import Analysis
from temporal.facts.analysis import NOWHERE
from temporal.support.arrays import Bools, Ints

TRAITS = (
    *("PAST", "PRESENT", "FUTURE", "INFINITIVE", "PRESPART", "PASTPART"),
    *("PROGRESSIVE", "PERFECTIVE", "PERFECTIVE_PROGRESSIVE", "NEG", "NOUN", "ADJECTIVE"),
    *("OCCURRENCE", "PERCEPTION", "REPORTING", "ASPECTUAL", "STATE", "I_STATE", "I_ACTION"),
    *("DATE", "TIME", "DURATION", "SET", "DCT", *relations.DENSE),
)
_TASKS = (None, "E", "F")
LAYOUTS = tuple(itertools.product(("forward", "backward"), ("same sentence", "apart"), _TASKS))
_GAP_LIMITS = np.array([0, 1, 2, 3, 5, 8, 12, 18, 27, 40])  # in tokens
DISTANCES = len(_GAP_LIMITS) + 2  # one more for a longer gap, and one for an end with no words

_PLACE_OF_TRAIT = {trait: place for place, trait in enumerate(TRAITS)}


class Geometry(NamedTuple):
    """How the ends of each link stand in the text. The last axis runs over the links."""

    layouts: Ints  # places in LAYOUTS: a row as the link is written, and one read backwards
    distances: Ints  # below DISTANCES


def traits(document: Document) -> Bools:
    """A row for each mention's number, and a column for each of TRAITS."""
    matrix = np.zeros((len(document.mentions), len(TRAITS)), bool)
    for number, mention in enumerate(document.mentions.values()):
        for trait in _traits_of(mention, document):
            if trait in _PLACE_OF_TRAIT:
                matrix[number, _PLACE_OF_TRAIT[trait]] = True
    return matrix


def _traits_of(mention: Mention, document: Document) -> list[str]:
    if isinstance(mention, Event):
        return [mention.cls, mention.tense, mention.aspect, mention.polarity, mention.pos]
    if mention.id == document.date_id:
        return ["DCT"]
    to_date = dates.order(mention.value, document.date or "", document.date)
    return [mention.type, to_date or relations.VAGUE]


def geometry(document: Document, analysis: Analysis) -> Geometry:
    return Geometry(_layouts(document, analysis), _distances(document, analysis))


def _layouts(document: Document, analysis: Analysis) -> Ints:
    sources, targets = document.link_ends.T
    task_numbers = {"E": _TASKS.index("E"), "F": _TASKS.index("F")}
    tasks = np.array([task_numbers.get(link.task or "", 0) for link in document.links], np.int64)
    starts = np.array([mention.start for mention in document.mentions.values()])
    # Tasks E and F have a direction of their own; for any other link it is the text's.
    is_forward = (tasks > 0) | (starts[sources] <= starts[targets])
    sentence = analysis.places.sentence
    is_apart = (sentence[sources] != sentence[targets]) | (sentence[sources] == NOWHERE)
    is_backward = np.stack([~is_forward, is_forward])
    return (2 * is_backward + is_apart) * len(_TASKS) + tasks


def _distances(document: Document, analysis: Analysis) -> Ints:
    starts = analysis.places.start[document.link_ends]
    stops = analysis.places.stop[document.link_ends]
    gaps = starts.max(axis=1) - stops.min(axis=1)
    has_words = (starts != NOWHERE).all(axis=1)
    return np.where(has_words, _GAP_LIMITS.searchsorted(gaps), DISTANCES - 1)
