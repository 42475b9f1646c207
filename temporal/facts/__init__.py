"""Facts about a document, each a predicate that `formulas/facts.mln` declares and describes."""

from collections.abc import Callable, Mapping
from typing import Any

from temporal.facts import attributes, surface, syntax
from temporal.facts.analysis import FACTS, Analysis, AskedPairs
from temporal.facts.known import KNOWN_FACTS, known_shares
from temporal.facts.semantics import word_vectors
from temporal.facts.text import Tokens

# The predicates that have a number or a vector for each row.
VALUES: dict[str, Callable[[AskedPairs], Mapping[Any, Any]]] = {
    "wordVector": word_vectors,
    "knownShare": known_shares,
}

__all__ = [
    "FACTS",
    "KNOWN_FACTS",
    "VALUES",
    "Analysis",
    "AskedPairs",
    "Tokens",
    "attributes",
    "surface",
    "syntax",
]
