"""The components that are chains or trees, and the order in which to take them apart.

An edge joins two variables that share a table or some gates. Each round removes the leaves of all
the trees at once, whatever their shapes. For the chains 0 - 1 - 2 and 3 - 4, the first round takes
0 and 2 into 1, and 4 into 3. That leaves the roots, 1 and 3.
"""

import itertools
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mln.network.problem import Problem
from mln.solving.pairs import PairGates, cells_of, pair_gates
from mln.support.arrays import (
    NO_INTS,
    Bools,
    Ints,
    distinct,
    distinct_keys,
    owners,
    ranges,
)

NO_TABLE = -1
_AT_ONCE = 100_000  # entries in a step's table, which then stays in the cache
WIDE_TABLE = 6_000  # entries. Such leaves go singly, since NumPy is slow along a short last axis


class Leaves(NamedTuple):
    """One step's leaves. Its table has the axes: a leaf's value, its parent's, and the leaf."""

    variables: Ints
    parents: Ints
    slots: Ints  # by value and leaf
    parent_slots: Ints
    kind: int  # of the problem's tables on these edges, or NO_TABLE
    rows: Ints  # in those
    axes: tuple[int, ...]  # the order that turns those tables into this one
    cells: Ints  # places in the flat table
    gates: Ints  # for each cell, a gate that is true there


@dataclass(frozen=True, eq=False)
class Trees:
    variables: Bools  # of the components that are trees, or single variables
    roots: Ints
    steps: list[Leaves]


class _Edges(NamedTuple):
    ends: Ints  # a row for each edge, in increasing order
    kinds: Ints  # of its table, or NO_TABLE
    rows: Ints


def trees_of(problem: Problem) -> Trees:
    if Trees not in problem.notes:
        problem.notes[Trees] = _trees(problem)
    return problem.notes[Trees]


def _trees(problem: Problem) -> Trees:
    gates = pair_gates(problem)
    edges, edge_of_gate = _edges(problem, gates)
    in_tree = _in_trees(problem, gates, edges)
    if not in_tree[edges.ends[:, 0]].any():
        return Trees(in_tree, in_tree.nonzero()[0], [])
    leaves, rounds = _peeled(edges.ends, in_tree)
    is_root = in_tree.copy()
    is_root[leaves[leaves >= 0]] = False
    kept = in_tree[gates.ends[:, 0]].nonzero()[0]
    steps = _steps(problem, edges, leaves, rounds, gates.only(kept), edge_of_gate[kept])
    return Trees(in_tree, is_root.nonzero()[0], steps)


def _edges(problem: Problem, gates: PairGates) -> tuple[_Edges, Ints]:
    """One for each table over two variables, then for each other pair; and each gate's edge."""
    scopes = [some.scopes if some.scopes.shape[1] == 2 else NO_INTS for some in problem.tables]
    counts = np.array(list(map(len, scopes)), np.int64)
    tables = int(counts.sum())
    ends = np.concatenate([*(some.reshape(-1, 2) for some in scopes), gates.ends])
    firsts, rank = distinct_keys(ends[:, 0] * len(problem.sizes) + ends[:, 1])
    is_edge = np.arange(len(ends)) < tables
    is_edge[firsts] = True
    edge_of_gate = (is_edge.cumsum() - 1)[firsts[rank[tables:]]]
    untabled = np.full(np.count_nonzero(is_edge) - tables, NO_TABLE)
    kinds = np.append(owners(counts), untabled)
    rows = np.append(ranges(0 * counts, counts), untabled)
    return _Edges(ends[is_edge], kinds, rows), edge_of_gate


def _in_trees(problem: Problem, gates: PairGates, edges: _Edges) -> Bools:
    """A tree has nothing but edges, and one fewer of those than variables."""
    of_variables, of_gates = np.split(problem.components, [len(problem.sizes)])
    sizes = np.bincount(of_variables)
    is_tree = np.bincount(of_variables[edges.ends[:, 0]], minlength=len(sizes)) == sizes - 1
    is_tree[np.delete(of_gates, gates.numbers)] = False
    for tables in problem.tables:
        if tables.scopes.shape[1] > 2:
            is_tree[of_variables[tables.scopes[:, 0]]] = False
    return is_tree[of_variables]


def _peeled(ends: Ints, in_tree: Bools) -> tuple[Ints, Ints]:
    """For each edge, the end that goes as a leaf and the round in which it does; or -1."""
    degrees = np.bincount(ends.ravel(), minlength=len(in_tree))
    edge_sums = np.zeros(len(in_tree), np.int64)  # for a leaf, that is its one edge
    np.add.at(edge_sums, ends.ravel(), np.arange(len(ends)).repeat(2))
    end_sums = ends[:, 0] + ends[:, 1]
    leaf_of = np.full(len(ends), -1)
    round_of = np.full(len(ends), -1)
    leaves = (in_tree & (degrees == 1)).nonzero()[0]
    number = 0
    while len(leaves):
        edges = edge_sums[leaves]
        leaf_of[edges] = leaves  # where both ends are leaves, one of them goes
        round_of[edges] = number
        edges = edges[leaf_of[edges] == leaves]
        parents = end_sums[edges] - leaf_of[edges]
        np.subtract.at(degrees, parents, 1)
        np.subtract.at(edge_sums, parents, edges)
        leaves = distinct(parents[degrees[parents] == 1])
        number += 1
    return leaf_of, round_of


def _steps(
    problem: Problem,
    edges: _Edges,
    leaves: Ints,
    rounds: Ints,
    gates: PairGates,
    edge_of_gate: Ints,
) -> list[Leaves]:
    parents = edges.ends.sum(axis=1) - leaves
    order, bounds = _in_steps(problem, edges, leaves, rounds)
    cells, cell_gates, cell_bounds = _cells(
        problem, edges, gates, edge_of_gate, leaves, order, bounds
    )
    leaves = leaves[order]
    parents = parents[order]
    rows = edges.rows[order]
    starts = problem.starts[leaves]
    parent_starts = problem.starts[parents]
    values = np.arange(problem.sizes.max())[:, None]
    firsts = bounds[:-1]
    described = zip(
        itertools.starmap(slice, itertools.pairwise(bounds.tolist())),
        itertools.starmap(slice, itertools.pairwise(cell_bounds.tolist())),
        problem.sizes[leaves[firsts]].tolist(),
        problem.sizes[parents[firsts]].tolist(),
        edges.kinds[order[firsts]].tolist(),
        (leaves < parents)[firsts].tolist(),
        strict=True,
    )
    return [
        Leaves(
            variables=leaves[own],
            parents=parents[own],
            slots=starts[own] + values[:size],
            parent_slots=parent_starts[own] + values[:parent_size],
            kind=kind,
            rows=rows[own],
            axes=(1, 2, 0) if is_low else (2, 1, 0),
            cells=cells[own_cells],
            gates=cell_gates[own_cells],
        )
        for own, own_cells, size, parent_size, kind, is_low in described
    ]


def _in_steps(problem: Problem, edges: _Edges, leaves: Ints, rounds: Ints) -> tuple[Ints, Ints]:
    """The trees' edges in order, and the bounds of the steps. A step's edges are all alike."""
    taken = (leaves >= 0).nonzero()[0]
    kinds = edges.kinds[taken]
    leaves = leaves[taken]
    parents = edges.ends[taken].sum(axis=1) - leaves
    sizes = problem.sizes[leaves]
    parent_sizes = problem.sizes[parents]
    is_turned = (kinds != NO_TABLE) & (leaves > parents)
    marks = np.array([sizes, parent_sizes, is_turned, kinds, rounds[taken]])
    order = np.lexsort(marks)
    differs = np.diff(marks[:, order], prepend=-1).any(axis=0)
    runs = np.diff(np.append(np.flatnonzero(differs), len(order)))
    entries = (sizes * parent_sizes)[order]
    most = np.where(entries < WIDE_TABLE, _AT_ONCE // entries + 1, 1)
    firsts = (ranges(0 * runs, runs) % most == 0).nonzero()[0]
    return taken[order], np.append(firsts, len(order))


def _cells(
    problem: Problem,
    edges: _Edges,
    gates: PairGates,
    edge_of_gate: Ints,
    leaves: Ints,
    order: Ints,
    bounds: Ints,
) -> tuple[Ints, Ints, Ints]:
    """The gates' cells in the steps' flat tables, each one's gate, and the steps' bounds."""
    widths = np.diff(bounds)
    origins = ranges(0 * widths, widths)
    ends = edges.ends.take(order, axis=0)
    is_parent = ends != leaves[order, None]
    parent_sizes = problem.sizes[ends[is_parent]]
    strides = widths.repeat(widths)[:, None] * np.where(is_parent, 1, parent_sizes[:, None])

    rank = np.zeros(len(leaves), np.int64)
    rank[order] = np.arange(len(order))
    by_rank = rank[edge_of_gate].argsort(kind="stable")
    ranks = rank[edge_of_gate[by_rank]]
    gates = gates.only(by_rank)
    owner, cells = cells_of(problem, gates, origins[ranks], strides.take(ranks, axis=0))
    return cells, gates.numbers[owner], owner.searchsorted(ranks.searchsorted(bounds))
