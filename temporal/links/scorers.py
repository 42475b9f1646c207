"""What a model may hold besides its formulas: something that scores each link's labels."""

from collections.abc import Mapping
from typing import Any, ClassVar, Protocol, Self

from numpy.typing import NDArray

from temporal.document import Document, Scores
from temporal.facts import Analysis

Arrays = Mapping[str, NDArray[Any]]  # of numbers or of strings, never of objects


class Scorer(Protocol):
    """`storage.py` lists the kinds."""

    kind: ClassVar[str]
    fact: ClassVar[str]  # the predicate, such as `score(a, b, r)`, by which formulas use its scores

    def scores(self, document: Document, analysis: Analysis) -> Scores:
        """For the document's links. The analysis has its tokens, and the model's pipeline."""

    def to_arrays(self) -> Arrays: ...

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        """Raises LookupError, TypeError or ValueError if they are not what `to_arrays` gives."""
