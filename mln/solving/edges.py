"""The tables over two variables, as the edges of a graph, in the order that messages take them.

The variables are put in levels, so that no edge joins two of one level. An edge runs from its
lower level to its higher. The edges that leave one level can then be handled together, in blocks.
"""

from typing import NamedTuple

import numpy as np

from mln.network.cost_tables import Tables
from mln.network.costs import Costs
from mln.network.problem import Problem
from mln.solving.pairs import PairGates, pair_gates, tabulated
from mln.support.arrays import Bools, Ints, distinct_rows, groups_of

_MOST_ENTANGLED = 0.2  # the share of a graph's variables that may be in other factors
_MOST_ENTRIES = 50_000_000  # in the tables that gates become
_AT_ONCE = 30_000  # values at a block's ends, which then stay in the cache


class Block(NamedTuple):
    """Edges of one shape. The last axis of each array runs over them, or has one entry for all."""

    tails: Ints
    heads: Ints
    tail_starts: Ints  # their first slots
    head_starts: Ints
    costs: Costs  # by the tail's value, the head's, and edge
    is_potts: bool  # whether an edge has one cost for all unequal values, and no higher one

    @property
    def reversed(self) -> "Block":
        costs = self.costs.swapaxes(0, 1)
        starts = self.head_starts, self.tail_starts
        return Block(self.heads, self.tails, *starts, costs, self.is_potts)

    @property
    def tail_slots(self) -> Ints:
        """By value and edge. They are quicker to work out than to read from memory."""
        return self.tail_starts + np.arange(self.costs.shape[0])[:, None]

    @property
    def head_slots(self) -> Ints:
        return self.head_starts + np.arange(self.costs.shape[1])[:, None]

    def costs_of(self, edges: Ints) -> Costs:
        return self.costs if self.costs.shape[2] == 1 else self.costs[..., edges]

    def as_tables(self, edges: Ints) -> Tables:
        """Some edges, with their scopes in increasing order. A block's all run the same way."""
        block = self if self.tails[0] < self.heads[0] else self.reversed
        scopes = np.column_stack([block.tails[edges], block.heads[edges]])
        return Tables.of(scopes, block.costs_of(edges).transpose(2, 0, 1))

    def given_tails(self, values: Ints) -> Costs:
        """By the head's value and edge: the cost when the tails have these values."""
        edges = np.arange(self.costs.shape[2])
        return self.costs[values, :, edges].T

    def least_for_heads(self, tail_costs: Costs) -> Costs:
        """By the head's value and edge: the least of the edge's cost and the tail's together."""
        if self.is_potts:
            agreeing = tail_costs + self.costs.diagonal().T
            return np.minimum(agreeing, tail_costs.min(axis=0) + self.costs[0, 1], out=agreeing)
        least = self.costs[0] + tail_costs[0]
        total = np.empty_like(least)
        for costs, tail_cost in zip(self.costs[1:], tail_costs[1:], strict=True):
            np.minimum(least, np.add(costs, tail_cost, out=total), out=least)
        return least


def is_pairwise(tables: Tables) -> bool:
    return tables.scopes.shape[1] == 2


def has_other_factors(problem: Problem) -> Bools:
    """The variables that are in a gate, or in a table over more than two."""
    return problem.is_read | _is_in_wide_tables(problem)


def has_wider_factors(problem: Problem, gates: PairGates) -> Bools:
    """The same, if these gates count as edges."""
    is_other = np.ones(len(problem.circuit), bool)
    is_other[gates.numbers] = False
    return problem.is_read_by(is_other) | _is_in_wide_tables(problem)


def _is_in_wide_tables(problem: Problem) -> Bools:
    found = np.zeros(len(problem.sizes), bool)
    for tables in problem.tables:
        if not is_pairwise(tables):
            found[tables.scopes] = True
    return found


def is_in_a_graph(at_least: int, problem: Problem) -> Bools:
    """The variables of the components that are mostly edges, and have at least so many."""
    if not problem.tables or len(problem.sizes) < at_least:
        return np.zeros(len(problem.sizes), bool)
    return _is_mostly_free(problem, has_other_factors(problem), at_least)


def with_gates_as_edges(at_least: int, problem: Problem) -> Problem:
    """In the components of labels that this makes graphs of at least so many variables."""
    if len(problem.circuit) < at_least or problem.sizes.max() <= 2:
        return problem
    gates = pair_gates(problem)
    is_entangled = has_wider_factors(problem, gates)
    has_labels = problem.component_sums(problem.sizes > 2) > 0
    chosen = (has_labels & _is_mostly_free(problem, is_entangled, at_least))[gates.ends[:, 0]]
    gates = gates.only(chosen.nonzero()[0])
    if not chosen.any():
        return problem
    entries = problem.sizes[distinct_rows(gates.ends)[0]].prod(axis=1).sum()
    return tabulated(problem, gates) if entries <= _MOST_ENTRIES else problem


def _is_mostly_free(problem: Problem, is_entangled: Bools, at_least: int) -> Bools:
    counts = problem.component_sizes
    return (counts >= at_least) & (problem.component_sums(is_entangled) <= _MOST_ENTANGLED * counts)


def blocks_of(problem: Problem) -> list[Block]:
    """In the order of their tails' levels."""
    batches = list(filter(is_pairwise, problem.tables))
    levels = _levels(len(problem.sizes), np.concatenate([tables.scopes for tables in batches]))
    blocks = []
    for tables in batches:
        first, second = levels[tables.scopes.T]
        most = _AT_ONCE // max(tables.costs.shape[1:]) + 1
        for key, rows in enumerate(groups_of(2 * np.minimum(first, second) + (first > second))):
            for start in range(0, len(rows), most):
                block = _block(problem, tables, rows[start : start + most])
                blocks.append(block.reversed if key % 2 else block)
    return sorted(blocks, key=lambda block: levels[block.tails[0]])


def _block(problem: Problem, tables: Tables, rows: Ints) -> Block:
    tails, heads = tables.scopes[rows].T.copy()
    costs = np.ascontiguousarray(tables.at(rows).transpose(1, 2, 0))
    starts = problem.starts[tails], problem.starts[heads]
    return Block(tails, heads, *starts, costs, _is_potts(costs))


def _is_potts(costs: Costs) -> bool:
    rows, columns, _ = costs.shape
    if rows != columns or rows < 2:
        return False
    highest = costs.max(axis=(0, 1))
    return bool((costs[~np.eye(rows, dtype=bool)] == highest).all())


def _levels(count: int, ends: Ints) -> Ints:
    """The longest path to each variable, when edges run along a shuffled order. Those are short."""
    ranks = np.random.default_rng(0).permutation(count)
    first, second = ends.T
    is_forward = ranks[first] < ranks[second]
    tails = np.where(is_forward, first, second)
    heads = np.where(is_forward, second, first)
    levels = np.zeros(count, np.int64)
    level = 0
    while len(heads):
        level += 1
        levels[heads] = level
        goes_on = (levels[tails] == level).nonzero()[0]
        tails = tails[goes_on]
        heads = heads[goes_on]
    return levels
