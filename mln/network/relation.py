"""A set of rows of numbers, with an index for each way in which it is searched."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from mln.support.arrays import Ints, is_increasing, ranges, sort_keys, sorted_runs

_SPARSEST = 16  # an index has a place for every possible key, if those are at most so many a row
_FEW_ROWS = 256

IntColumns = Sequence[Ints]


class Relation:
    """The rows are distinct, and each column's numbers are below its radix."""

    def __init__(self, columns: IntColumns, radices: Sequence[int]) -> None:
        self.columns = columns
        self.radices = radices
        self.size = len(columns[0])
        self.positions = tuple(range(len(columns)))
        self._indexes: dict[tuple[int, ...], Index] = {}
        self._projections: dict[tuple[int, ...], Relation] = {}

    @classmethod
    def of_distinct(cls, columns: IntColumns, radices: Sequence[int]) -> "Relation":
        """Of rows that may repeat: each once, in order."""
        keys = sort_keys(columns, radices)
        if is_increasing(keys):
            return cls(columns, radices)
        order, starts = sorted_runs(keys)
        return cls(columns, radices).where(order[starts])

    def by(self, positions: tuple[int, ...]) -> "Index":
        """The index for searching by the columns at these positions."""
        if positions not in self._indexes:
            columns = [self.columns[position] for position in positions]
            radices = [self.radices[position] for position in positions]
            self._indexes[positions] = Index(sort_keys(columns, radices), radices)
        return self._indexes[positions]

    def forget_indexes(self) -> None:
        self._indexes = {}
        self._projections = {}

    def projected(self, positions: tuple[int, ...]) -> "Relation":
        """The distinct rows of the columns at these positions."""
        if positions == self.positions:
            return self
        if positions not in self._projections:
            columns = [self.columns[position] for position in positions]
            radices = [self.radices[position] for position in positions]
            self._projections[positions] = Relation.of_distinct(columns, radices)
        return self._projections[positions]

    def find(self, columns: IntColumns) -> Ints:
        """The place of each of these rows, or -1."""
        return self.by(self.positions).find(columns)

    def fanout(self, positions: tuple[int, ...]) -> float:
        """How many rows agree at these positions with a row taken at random."""
        if positions == self.positions:
            return 1
        return self.by(positions).fanout if positions else self.size

    def where(self, rows: Ints) -> "Relation":
        return Relation([column[rows] for column in self.columns], self.radices)

    def times(self, other: "Relation") -> "Relation":
        """Each row with each row of the other that has the same first column, which stands once."""
        order, starts, counts = other.by((0,)).matches(self.columns[:1])
        theirs = order[ranges(starts, counts)]
        columns = [column.repeat(counts) for column in self.columns]
        columns += [column[theirs] for column in other.columns[1:]]
        return Relation(columns, [*self.radices, *other.radices[1:]])


class Index:
    """The rows of a relation by their keys, which stand for some of its columns."""

    def __init__(self, keys: Ints, radices: Sequence[int]) -> None:
        self._keys = keys
        self._radices = radices
        self._span = math.prod(radices)
        self._is_direct = self._span <= _SPARSEST * max(len(keys), _FEW_ROWS)

    def find(self, columns: IntColumns) -> Ints:
        """For each row of the columns, the place of one row that agrees with it, or -1."""
        wanted = sort_keys(columns, self._radices)
        if self._is_direct:
            return self._places[wanted]
        if not len(self._keys):
            return np.full(wanted.shape, -1)
        order, ordered = self._sorted
        if wanted.ndim == 1 and len(wanted) > _FEW_ROWS:  # often a run of the very same rows
            first = int(ordered.searchsorted(wanted[0]))
            run = slice(first, first + len(wanted))
            if np.array_equal(ordered[run], wanted):
                return order[run].copy()
        nearest = np.minimum(ordered.searchsorted(wanted), len(ordered) - 1)
        return np.where(ordered[nearest] == wanted, order[nearest], -1)

    def matches(self, columns: IntColumns) -> tuple[Ints, Ints, Ints]:
        """An order of the rows, and the start and length in it of each given row's matches."""
        wanted = sort_keys(columns, self._radices)
        order, ordered = self._sorted
        if self._is_direct:
            counts = self._counts[wanted]
            return order, self._ends[wanted] - counts, counts
        starts = ordered.searchsorted(wanted)
        return order, starts, ordered.searchsorted(wanted, "right") - starts

    @cached_property
    def fanout(self) -> float:
        if self._is_direct:
            return int(self._counts @ self._counts) / len(self._keys)
        ordered = self._sorted[1]
        if is_increasing(ordered):
            return 1
        agreeing = ordered.searchsorted(ordered, "right") - ordered.searchsorted(ordered)
        return int(agreeing.sum()) / len(ordered)

    @cached_property
    def _sorted(self) -> tuple[Ints, Ints]:
        if is_increasing(self._keys):
            return np.arange(len(self._keys)), self._keys
        order = self._keys.argsort(kind="stable")
        return order, self._keys[order]

    @cached_property
    def _places(self) -> Ints:
        places = np.full(self._span, -1)
        places[self._keys] = np.arange(len(self._keys))
        return places

    @cached_property
    def _counts(self) -> Ints:
        return np.bincount(self._keys, minlength=self._span)

    @cached_property
    def _ends(self) -> Ints:
        return self._counts.cumsum()
