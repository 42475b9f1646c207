"""Patterns: how a row of weights, one for each of a formula's groundings, becomes a table."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from mln.network.costs import Costs, is_exact
from mln.support.arrays import Floats, Ints, run_starts, sum_by
from mln.support.errors import TooLargeError

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_MOST_VARYING = 30_000_000  # numbers in a pattern's sparse matrix


@dataclass(frozen=True, eq=False)
class Pattern:
    """As a matrix."""

    shape: tuple[int, ...]  # of the table
    violated: Floats  # by entry of the table and weight: the ground formulas that are violated
    groundings: Floats  # by weight: the ground formulas that the evidence leaves open

    @cached_property
    def size(self) -> int:
        return int(self.groundings.sum())

    def tables(self, weights: Costs) -> Costs:
        """A flat table for each row of weights."""
        return weights @ _like(weights, self.violated).T

    def shifts(self, negative_weights: Costs) -> Costs:
        return negative_weights @ -_like(negative_weights, self.groundings)

    @cached_property
    def varying(self) -> "csr_array":
        """`violated` less a constant for each weight, which leaves few numbers."""
        from scipy.sparse import csr_array  # noqa: PLC0415 - slow to import, and only for learning

        return csr_array(self.violated - np.median(self.violated, axis=0))


@dataclass(frozen=True, eq=False)
class Margin:
    """Multiples of weights that are added along the axes on which `shape` has 1."""

    shape: tuple[int, ...]
    entries: Ints  # in increasing order
    columns: Ints  # the weight that each takes
    counts: Floats  # and how many times

    def tables(self, weights: Costs) -> Costs:
        amounts = weights.take(self.columns, axis=1) * _like(weights, self.counts)
        if len(self._runs) < len(self.entries):
            amounts = np.add.reduceat(amounts, self._runs, axis=1)
        if len(self._runs) == math.prod(self.shape):
            return amounts.reshape(-1, *self.shape)
        tables = np.zeros((len(weights), math.prod(self.shape)), weights.dtype)
        tables[:, self.entries[self._runs]] = amounts
        return tables.reshape(-1, *self.shape)

    @cached_property
    def _runs(self) -> Ints:
        return run_starts(self.entries)


@dataclass(frozen=True, eq=False)
class SparsePattern:
    """As a sum of margins. The matrix would grow as the fourth power of a chain's labels."""

    shape: tuple[int, ...]
    margins: Sequence[Margin]
    groundings: Floats  # by weight: the ground formulas that the evidence leaves open

    @cached_property
    def size(self) -> int:
        return int(self.groundings.sum())

    def tables(self, weights: Costs) -> Costs:
        tables = np.zeros((len(weights), *self.shape), weights.dtype)
        for margin in self.margins:
            tables += margin.tables(weights)
        return tables.reshape(len(weights), -1)

    def shifts(self, negative_weights: Costs) -> Costs:
        return negative_weights @ -_like(negative_weights, self.groundings)

    @cached_property
    def varying(self) -> "csr_array":
        """By entry and weight: the violations, less those that all entries have."""
        from scipy.sparse import csr_array  # noqa: PLC0415 - slow to import, and only for learning

        entries = math.prod(self.shape)
        margins = [margin for margin in self.margins if math.prod(margin.shape) > 1]
        size = sum(len(some.counts) * entries // math.prod(some.shape) for some in margins)
        if size > _MOST_VARYING:
            raise TooLargeError(
                f"a formula has too many + labels to be learned: its {len(self.groundings):,} "
                f"weights have {size:,} effects on a table, and the limit is {_MOST_VARYING:,}"
            )
        matrix = csr_array((entries, len(self.groundings)))
        for margin in margins:
            own = np.arange(math.prod(margin.shape)).reshape(margin.shape)
            cells = margin.entries.astype(np.int32), margin.columns.astype(np.int32)
            by_own_entry = csr_array((margin.counts, cells), (own.size, len(self.groundings)))
            matrix += by_own_entry[np.broadcast_to(own, self.shape).ravel()]
        return matrix

    def shared_by(self, groundings: int) -> "SparsePattern":
        """In which each run of so many groundings shares a weight."""
        margins = [replace(some, columns=some.columns // groundings) for some in self.margins]
        by_weight = self.groundings.reshape(-1, groundings).sum(axis=1)
        return SparsePattern(self.shape, margins, by_weight)

    def as_matrix(self) -> Pattern:
        width = len(self.groundings)
        violated = np.zeros((*self.shape, width))
        for margin in self.margins:
            places = margin.entries * width + margin.columns
            counts = sum_by(places, margin.counts, math.prod(margin.shape) * width)
            violated += counts.reshape(*margin.shape, width)
        return Pattern(self.shape, violated.reshape(-1, width), self.groundings)


def _like(costs: Costs, counts: Floats) -> Costs:
    """The counts as numbers that can multiply such costs."""
    return counts.astype(np.int64) if is_exact(costs) else counts
