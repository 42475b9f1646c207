"""A set of rows of constants' numbers, with an index for each way in which it is searched."""

from functools import cached_property

import numpy as np

from mln.support.arrays import Ints, row_keys

_DIRECT = (
    16  # a column gets a table with a place for every constant, if that is at most so much longer
)


class _Index:
    def __init__(self, keys: Ints) -> None:
        self.order = keys.argsort(kind="stable")
        self.keys = keys[self.order]

    @cached_property
    def fanout(self) -> float:
        if not (self.keys[1:] == self.keys[:-1]).any():
            return 1
        agreeing = self.keys.searchsorted(self.keys, "right") - self.keys.searchsorted(self.keys)
        return int(agreeing.sum()) / len(self.keys)


class Relation:
    """The rows must be distinct, and their numbers below `radix`."""

    def __init__(self, rows: Ints, radix: int) -> None:
        self.rows, self.radix = rows, radix
        self.columns = tuple(range(rows.shape[1]))
        self._indexes: dict[tuple[int, ...], _Index] = {}
        self._tables: dict[int, Ints] = {}

    def __len__(self) -> int:
        return len(self.rows)

    def find(self, values: Ints, columns: tuple[int, ...] | None = None) -> Ints:
        """For each row of values, the place of a row that has them in these columns, or -1."""
        columns = self.columns if columns is None else columns
        if not len(self):
            return np.full(len(values), -1)
        if len(columns) == 1 and self.radix <= _DIRECT * max(len(self), 256):
            return self._table(columns[0])[values[:, 0]]
        index, wanted = self._index(columns), row_keys(values, self.radix)
        places = np.minimum(index.keys.searchsorted(wanted), len(self) - 1)
        return np.where(index.keys[places] == wanted, index.order[places], -1)

    def matches(self, columns: tuple[int, ...], values: Ints) -> tuple[Ints, Ints, Ints]:
        """An order of the rows, and the start and length in it of each row of values' matches."""
        index, wanted = self._index(columns), row_keys(values, self.radix)
        starts = index.keys.searchsorted(wanted)
        return index.order, starts, index.keys.searchsorted(wanted, "right") - starts

    def fanout(self, columns: tuple[int, ...]) -> float:
        """How many rows agree in these columns with a row taken at random."""
        if columns == self.columns:
            return 1
        return self._index(columns).fanout if columns else len(self)

    def _index(self, columns: tuple[int, ...]) -> _Index:
        if columns not in self._indexes:
            self._indexes[columns] = _Index(row_keys(self.rows[:, columns], self.radix))
        return self._indexes[columns]

    def _table(self, column: int) -> Ints:
        if column not in self._tables:
            table = np.full(self.radix, -1)
            table[self.rows[:, column]] = np.arange(len(self))
            self._tables[column] = table
        return self._tables[column]
