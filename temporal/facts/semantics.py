"""What words mean: vectors from the `--spacy` pipeline, and similarity from WordNet."""

import itertools
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

import mln
from temporal.facts import surface
from temporal.facts.analysis import AskedPairs, Row, pair_fact

_LENGTH = (
    3  # sets how fast their weights are learned beside other facts; chosen by cross-validation
)


def word_vectors(asked: AskedPairs) -> dict[str, NDArray[np.float64]]:
    """The vector of each event's head word, at a fixed length, where the pipeline has one."""
    analysis = asked.analysis
    doc = analysis.parse
    if doc is None or not doc.vocab.vectors.size:
        return {}
    vectors = {
        event.id: np.asarray(doc[analysis.heads[event.id]].vector, np.float64)
        for event in analysis.events
    }
    return {
        name: _LENGTH * vector / np.linalg.norm(vector)
        for name, vector in vectors.items()
        if vector.any()
    }


@pair_fact("wnSim")
def wordnet_similarity(asked: AskedPairs) -> Iterator[Row]:
    words = {row[0]: row[1] for row in surface.word_event(asked.analysis)}
    for a, b in asked.pairs:
        if a in words and b in words:
            similarity = _lin(words[a], words[b])
            yield (
                a,
                b,
                "None"
                if similarity <= 0
                else "Low"
                if similarity <= 0.5
                else "High"
                if similarity < 1
                else "Same",
            )


@lru_cache(maxsize=100_000)
def _lin(first: str, second: str) -> float:
    """Lin's similarity of the words' commonest senses, as verbs or as nouns."""
    wordnet, content = _wordnet()
    senses = (
        itertools.product(wordnet.synsets(first, pos)[:1], wordnet.synsets(second, pos)[:1])
        for pos in "vn"
    )
    return max(
        (
            1.0 if a == b else float(a.lin_similarity(b, content))
            for a, b in itertools.chain(*senses)
        ),
        default=0.0,
    )


@cache
def _wordnet() -> tuple[Any, Any]:
    from nltk.corpus import wordnet, wordnet_ic  # noqa: PLC0415 - NLTK is slow to import

    try:
        wordnet.ensure_loaded()
        return wordnet, wordnet_ic.ic("ic-brown.dat")
    except LookupError:
        raise mln.Error(
            "wnSim needs WordNet; get it with: python -m nltk.downloader wordnet wordnet_ic"
        ) from None
