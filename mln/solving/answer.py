"""What every method of solving returns."""

import math
from dataclasses import dataclass

from mln.arrays import Ints


@dataclass(frozen=True, eq=False)
class Answer:
    """The best values found. They may break a hard formula, if no better ones are known."""

    values: Ints
    bound: float | None = None  # on the least cost, if that of `values` is not proved to be it


def is_tight(cost: float, bound: float) -> bool:
    """Whether a bound proves a cost to be the least, but for rounding."""
    return math.isfinite(cost) and cost - bound <= 1e-9 * abs(cost)
