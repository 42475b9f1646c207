"""Tables of costs over a few variables each, in batches of one shape."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from mln.network.costs import Costs, is_infinite
from mln.support.arrays import Bools, Ints, distinct_rows, sum_by


@dataclass(frozen=True, eq=False)
class Tables:
    """Tables of one shape: `costs[i]` has a cost for each joint value of `scopes[i]`.

    The variables of each scope are in increasing order.
    """

    scopes: Ints
    costs: Costs

    @property
    def is_shared(self) -> bool:
        """Whether all are views of one table."""
        return self.costs.strides[0] == 0

    def at(self, rows: Ints | slice) -> Costs:
        """These tables, or the one that stands for all."""
        return self.costs[:1] if self.is_shared else self.costs[rows]

    @property
    def least_costs(self) -> Costs:
        """Of each table."""
        least = self.at(slice(None)).min(axis=tuple(range(1, self.costs.ndim)))
        return np.broadcast_to(least, len(self.scopes))

    @property
    def have_costs(self) -> Bools:
        """Which of the tables do more than forbid."""
        costs = self.at(slice(None))
        is_cost = ~is_infinite(costs) & (costs != 0)
        has_cost = is_cost.any(axis=tuple(range(1, is_cost.ndim)))
        return np.broadcast_to(has_cost, len(self.scopes))

    def entries(self, values: Ints) -> Costs:
        """Each table's cost when the variables have these values."""
        return self.costs[np.arange(len(self.scopes)), *values[self.scopes].T]

    def only(self, rows: Ints) -> "Tables":
        """These rows, which are in increasing order. A shared table stays shared."""
        if len(rows) == len(self.scopes):
            return self
        return Tables.of(self.scopes[rows], self.at(rows))

    def merged(self) -> "Tables":
        """With one table for each scope."""
        scopes, places = distinct_rows(self.scopes)
        if len(scopes) == len(places):
            return self
        return Tables(scopes, sum_tables(places, self.costs, len(scopes)))

    @classmethod
    def of(cls, scopes: Ints, costs: Costs) -> "Tables":
        """From a table for each scope, or one for all."""
        if len(costs) != len(scopes):
            costs = np.broadcast_to(costs, (len(scopes), *costs.shape[1:]))
        return cls(scopes, costs)


def sum_tables(groups: Ints, tables: Costs, count: int) -> Costs:
    """The sum of the tables in each of `count` groups."""
    entries = tables[0].size
    cells = groups[:, None] * entries + np.arange(entries)
    return sum_by(cells.ravel(), tables.ravel(), count * entries).reshape(count, *tables.shape[1:])


def by_shape(batches: Iterable[Tables]) -> list[Tables]:
    """The same tables, in one batch for each shape."""
    alike = defaultdict(list)
    for tables in batches:
        if len(tables.scopes):
            alike[tables.costs.shape[1:]].append(tables)
    return [some[0] if len(some) == 1 else _joined(some) for some in alike.values()]


def _joined(batches: Sequence[Tables]) -> Tables:
    scopes = np.concatenate([tables.scopes for tables in batches])
    return Tables(scopes, np.concatenate([tables.costs for tables in batches]))
