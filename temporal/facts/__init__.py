"""Facts about a document, each a predicate that `formulas/facts.mln` declares and describes."""

from temporal.facts import attributes, semantics, surface, syntax
from temporal.facts.analysis import FACTS, Analysis
from temporal.facts.semantics import word_vectors

__all__ = ["FACTS", "Analysis", "attributes", "semantics", "surface", "syntax", "word_vectors"]
