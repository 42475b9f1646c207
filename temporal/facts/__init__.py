"""Facts about a document, each a predicate that `formulas/facts.mln` declares and describes.

They are found from three things, of which none ever changes: a text's `Tokens`, the `Analysis` that
places a document's mentions on those, and the `AskedPairs` of mentions.
"""

from collections.abc import Callable, Mapping
from typing import Any

from temporal.facts import (
    attachment,
    attributes,
    calendar,
    eras,
    grammar,
    labels,
    layout,
    roles,
    signals,
    syntax,
    timing,
    words,
)
from temporal.facts.analysis import Analysis
from temporal.facts.grammar import GRAMMAR_FACTS
from temporal.facts.known import KNOWN_FACTS, known_shares
from temporal.facts.labels import LABEL_FACTS
from temporal.facts.pairs import AskedPairs, Pairs
from temporal.facts.registry import FACTS, rows_of
from temporal.facts.semantics import word_vectors
from temporal.facts.syntax import SYNTAX_FACTS
from temporal.facts.text import Tokens

# The predicates that have a number or a vector for each row.
VALUES: dict[str, Callable[[AskedPairs], Mapping[Any, Any]]] = {
    "wordVector": word_vectors,
    "knownShare": known_shares,
}

__all__ = [
    "FACTS",
    "GRAMMAR_FACTS",
    "KNOWN_FACTS",
    "LABEL_FACTS",
    "SYNTAX_FACTS",
    "VALUES",
    "Analysis",
    "AskedPairs",
    "Pairs",
    "Tokens",
    "attachment",
    "attributes",
    "calendar",
    "eras",
    "grammar",
    "labels",
    "layout",
    "roles",
    "rows_of",
    "signals",
    "syntax",
    "timing",
    "words",
]
