"""Patterns: how a row of weights, one for each of a formula's groundings, becomes a table."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mln.network.costs import Costs, is_exact
from mln.support.arrays import Floats, Ints, run_starts, sum_by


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
    groundings: Floats  # 1 for those that the evidence leaves open

    def tables(self, weights: Costs) -> Costs:
        tables = np.zeros((len(weights), *self.shape), weights.dtype)
        for margin in self.margins:
            tables += margin.tables(weights)
        return tables.reshape(len(weights), -1)

    def shifts(self, negative_weights: Costs) -> Costs:
        return negative_weights @ -_like(negative_weights, self.groundings)

    def as_matrix(self, sharing: int = 1) -> Pattern:
        """In which each run of so many groundings shares a weight."""
        groundings = self.groundings.reshape(-1, sharing).sum(axis=1)
        width = len(groundings)
        violated = np.zeros((*self.shape, width))
        for margin in self.margins:
            places = margin.entries * width + margin.columns // sharing
            counts = sum_by(places, margin.counts, math.prod(margin.shape) * width)
            violated += counts.reshape(*margin.shape, width)
        return Pattern(self.shape, violated.reshape(-1, width), groundings)


def _like(costs: Costs, counts: Floats) -> Costs:
    """The counts as numbers that can multiply such costs."""
    return counts.astype(np.int64) if is_exact(costs) else counts
