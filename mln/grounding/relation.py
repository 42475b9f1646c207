"""A set of rows of constants' numbers, with an index for each way in which it is searched."""

import numpy as np

from mln.arrays import Ints, row_keys


class Relation:
    def __init__(self, rows: Ints, radix: int) -> None:
        self.rows, self.radix = rows, radix
        self.columns = tuple(range(rows.shape[1]))
        self._indexes: dict[tuple[int, ...], tuple[Ints, Ints]] = {}
        self._fanouts: dict[tuple[int, ...], float] = {}

    def __len__(self) -> int:
        return len(self.rows)

    def find(self, rows: Ints) -> Ints:
        """The place of each of these rows in the relation, or -1."""
        if not len(self):
            return np.full(len(rows), -1)
        order, keys = self._index(self.columns)
        wanted = row_keys(rows, self.radix)
        places = np.minimum(keys.searchsorted(wanted), len(keys) - 1)
        return np.where(keys[places] == wanted, order[places], -1)

    def matches(self, columns: tuple[int, ...], values: Ints) -> tuple[Ints, Ints, Ints]:
        """An order of the rows, and the start and length in it of each row of values' matches."""
        order, keys = self._index(columns)
        wanted = row_keys(values, self.radix)
        starts = keys.searchsorted(wanted)
        return order, starts, keys.searchsorted(wanted, "right") - starts

    def fanout(self, columns: tuple[int, ...]) -> float:
        """How many rows agree in these columns with a row taken at random."""
        if columns not in self._fanouts:
            keys = self._index(columns)[1]
            agreeing = keys.searchsorted(keys, "right") - keys.searchsorted(keys)
            self._fanouts[columns] = int(agreeing.sum()) / max(len(self), 1)
        return self._fanouts[columns]

    def _index(self, columns: tuple[int, ...]) -> tuple[Ints, Ints]:
        if columns not in self._indexes:
            keys = row_keys(self.rows[:, columns], self.radix)
            order = keys.argsort(kind="stable")
            self._indexes[columns] = order, keys[order]
        return self._indexes[columns]
