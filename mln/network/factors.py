"""Batches of soft ground formulas: where their weights are, and which worlds violate them.

A violated formula costs its weight. One with a negative weight costs the weight's size when it
holds instead, which is the same but for a constant.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mln.network.circuit import holds
from mln.network.costs import UNIT, Costs, exactly, is_exact
from mln.support.arrays import Bools, Floats, Ints, distinct_rows, run_starts


@dataclass(frozen=True, eq=False)
class Features:
    """The weights of a grid of ground formulas: `weights[first[row] + columns[column]]`.

    With a `scale`, each is instead the dot product of `scale[row]` with the weights from there on.
    """

    first: Ints
    columns: Ints
    scale: Floats | None

    def __getitem__(self, rows: Ints) -> "Features":
        return Features(
            self.first[rows], self.columns, None if self.scale is None else self.scale[rows]
        )

    @classmethod
    def stack(cls, parts: Sequence["Features"]) -> "Features":
        scales = [part.scale for part in parts if part.scale is not None]
        first = np.concatenate([part.first for part in parts])
        return cls(first, parts[0].columns, np.concatenate(scales) if scales else None)

    @property
    def dimension(self) -> int:
        return 0 if self.scale is None else self.scale.shape[1]

    def weigh(self, weights: Costs) -> Costs:
        if self.scale is None:
            return weights[self.first[:, None] + self.columns]
        if is_exact(weights):
            return self._scaled(weights, exactly(self.scale)) // UNIT
        return self._scaled(weights, self.scale)

    def gradient(self, counts: Floats) -> tuple[Ints, Floats]:
        """Places in the weights, and what these counts of violations add up to at each."""
        if self.scale is None or self.dimension == 1:
            amounts = counts if self.scale is None else counts * self.scale
            return (self.first[:, None] + self.columns).ravel(), amounts.ravel()
        parts = [(places, counts[rows].T @ self.scale[rows]) for places, rows in self._vectors()]
        return np.concatenate([p for p, _ in parts], None), np.concatenate(
            [a for _, a in parts], None
        )

    def _scaled(self, weights: Costs, scale: Costs) -> Costs:
        if self.dimension == 1:
            return weights[self.first[:, None] + self.columns] * scale
        result = np.empty((len(self.first), len(self.columns)), weights.dtype)
        for places, rows in self._vectors():
            result[rows] = scale[rows] @ weights[places].T
        return result

    def _vectors(self) -> list[tuple[Ints, Ints]]:
        """Each block of vectors in the weights, with the rows that use it."""
        order = self.first.argsort(kind="stable")
        block = self.columns[:, None] + np.arange(self.dimension)
        groups = np.split(order, run_starts(self.first[order])[1:])
        return [(self.first[rows[0]] + block, rows) for rows in groups]


@dataclass(frozen=True, eq=False)
class Penalties:
    """A ground formula in each row. It is violated when one of the row's literals holds."""

    literals: Ints
    features: Features

    def violations(self, truth: Bools) -> Floats:
        return holds(self.literals, truth).sum(axis=1, keepdims=True).astype(float)


@dataclass(frozen=True, eq=False)
class Pattern:
    """How a formula's label variables turn a row of weights into a table of costs."""

    shape: tuple[int, ...]  # of the table
    violated: Floats  # by entry of the table and weight: the ground formulas that are violated
    groundings: Floats  # by weight: the ground formulas that some entry violates and some not

    def counts(self, like: Costs) -> tuple[Costs, Costs]:
        """`violated` and `groundings`, as numbers that can multiply such costs."""
        if is_exact(like):
            return self.violated.astype(np.int64), self.groundings.astype(np.int64)
        return self.violated, self.groundings


@dataclass(frozen=True, eq=False)
class LabelFactors:
    """In each row, a formula for every combination of labels, over the variables of its scope.

    Each scope is in increasing order, and rows with the same scope stand together.
    """

    scopes: Ints
    pattern: Pattern
    features: Features

    @classmethod
    def stack(cls, parts: Sequence["LabelFactors"]) -> "LabelFactors":
        scopes = np.concatenate([part.scopes for part in parts])
        order = np.lexsort(scopes.T[::-1])
        features = Features.stack([part.features for part in parts])
        return cls(scopes[order], parts[0].pattern, features[order])

    @cached_property
    def runs(self) -> Ints:
        """The first row of each distinct scope."""
        return run_starts(distinct_rows(self.scopes)[1])

    def entries(self, values: Ints) -> Ints:
        """The entry of each row's table that the values select."""
        return np.ravel_multi_index(tuple(values[self.scopes].T), self.pattern.shape)
