"""Facts that come as named tuples, with a predicate for each field."""

from collections.abc import Sequence

import numpy as np

import mln
from temporal.support.arrays import Ints


def add_fields(
    evidence: mln.Evidence, predicates: Sequence[str], numbers: Ints, rows: Sequence[Sequence[str]]
) -> None:
    """Each row describes the thing with its number, or the pair with its row of two numbers."""
    keys = np.atleast_2d(numbers.T)
    for place, predicate in enumerate(predicates):
        evidence.add(predicate, mln.Columns(*keys, [row[place] for row in rows]))
