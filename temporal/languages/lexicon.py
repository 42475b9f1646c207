"""The word lists of `formulas/words.toml`, and stems."""

import tomllib
from functools import cache, lru_cache
from typing import Any

import mln
from temporal.support.resources import FORMULAS

_WORDS = tomllib.loads(mln.support.read_text(FORMULAS / "words.toml"))

AUXILIARIES = frozenset(_WORDS["auxiliaries"].split())
MODALS = frozenset(_WORDS["modals"].split())
HEDGES = frozenset(_WORDS["hedges"].split())
CONNECTIVES = frozenset(_WORDS["connectives"].split())
FUNCTION_WORDS = frozenset(_WORDS["function_words"].split())
ADVERBS = frozenset(_WORDS["adverbs"].split())
SIGNALS: dict[tuple[str, ...], str] = {
    tuple(phrase.split()): cluster
    for cluster, phrases in _WORDS["signals"].items()
    for phrase in phrases.split(",")
}


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    return str(_stemmer().stem(word[:40]))


@cache
def _stemmer() -> Any:
    from nltk.stem.porter import PorterStemmer  # noqa: PLC0415 - NLTK is slow to import

    return PorterStemmer()
