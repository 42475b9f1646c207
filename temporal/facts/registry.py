"""The functions that find facts, by the name of the predicate that each fills."""

from collections.abc import Callable, Iterable
from typing import TypeVar

import mln
from temporal.facts.analysis import Analysis
from temporal.facts.pairs import AskedPairs

Row = tuple[str, ...]
Rows = mln.Columns | Iterable[Row]  # columns are the faster
FACTS: dict[str, Callable[[AskedPairs], Rows]] = {}

MentionFact = TypeVar("MentionFact", bound=Callable[[Analysis], Rows])
PairFact = TypeVar("PairFact", bound=Callable[[AskedPairs], Rows])


def fact(name: str) -> Callable[[MentionFact], MentionFact]:
    """Offer a function's rows about mentions to formulas, as the predicate of this name."""

    def register(function: MentionFact) -> MentionFact:
        FACTS[name] = lambda asked: function(asked.analysis)
        return function

    return register


def pair_fact(name: str) -> Callable[[PairFact], PairFact]:
    """Like `fact`, for a function that needs the pairs or the model's labels."""

    def register(function: PairFact) -> PairFact:
        FACTS[name] = function
        return function

    return register


def rows_of(name: str, asked: AskedPairs) -> list[Row]:
    """One predicate's facts as tuples of strings."""
    found = FACTS[name](asked)
    if not isinstance(found, mln.Columns):
        return list(found)
    columns = [
        [column.names[code] for code in column.codes] if isinstance(column, mln.Coded) else column
        for column in found.columns
    ]
    return list(zip(*columns, strict=True))
