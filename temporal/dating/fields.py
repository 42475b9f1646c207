"""Facts that come as named tuples, with a predicate for each field."""

from collections.abc import Sequence

import mln
from temporal.support.arrays import Ints


def add_fields(
    evidence: mln.Evidence, predicates: Sequence[str], numbers: Ints, rows: Sequence[Sequence[str]]
) -> None:
    """Each row describes the thing with its number."""
    for place, predicate in enumerate(predicates):
        evidence.add(predicate, mln.Columns(numbers, [row[place] for row in rows]))
