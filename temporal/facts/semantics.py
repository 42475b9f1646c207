"""What words mean: vectors from the `--spacy` pipeline, and similarity from WordNet."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

import numpy as np

import mln
from temporal.facts.pairs import AskedPairs
from temporal.facts.registry import Row, pair_fact
from temporal.support.arrays import Floats

# A vector's length sets how fast its weights are learned. This was chosen by cross-validation.
_LENGTH = 3


def word_vectors(asked: AskedPairs) -> dict[str, Floats]:
    """The vector of each event's head word, at a fixed length, where the pipeline has one."""
    analysis = asked.analysis
    doc = analysis.parse
    if doc is None or not doc.vocab.vectors.size:
        return {}
    vectors = {}
    for name in analysis.event_ids:
        vector = np.asarray(doc[analysis.heads[name]].vector, np.float64)
        if vector.any():
            vectors[name] = _LENGTH * vector / np.linalg.norm(vector)
    return vectors


@pair_fact("wnSim")
def wordnet_similarity(asked: AskedPairs) -> Iterator[Row]:
    words = asked.analysis.event_words
    for a, b in asked.pairs:
        if a in words and b in words:
            yield a, b, _level(_lin(words[a], words[b]))


def _level(similarity: float) -> str:
    if similarity <= 0:
        return "None"
    if similarity <= 0.5:
        return "Low"
    return "High" if similarity < 1 else "Same"


@lru_cache(maxsize=100_000)
def _lin(first: str, second: str) -> float:
    """Lin's similarity of the words' commonest senses, as verbs or as nouns."""
    wordnet, content = _wordnet()
    similarities = []
    for part_of_speech in ("v", "n"):
        ones = wordnet.synsets(first, part_of_speech)
        others = wordnet.synsets(second, part_of_speech)
        if ones and others:
            is_same = ones[0] == others[0]
            similarities.append(1.0 if is_same else ones[0].lin_similarity(others[0], content))
    return float(max(similarities, default=0))


@cache
def _wordnet() -> tuple[Any, Any]:
    """WordNet, and the information content of its senses."""
    from nltk.corpus import wordnet, wordnet_ic  # noqa: PLC0415 - NLTK is slow to import

    try:
        wordnet.ensure_loaded()
        return wordnet, wordnet_ic.ic("ic-brown.dat")
    except LookupError:
        raise mln.Error(
            "wnSim needs WordNet; get it with: python -m nltk.downloader wordnet wordnet_ic"
        ) from None
