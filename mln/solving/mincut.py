"""Components of true-or-false variables tied only by implications: minimum cuts."""

import math
from functools import partial

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order, maximum_flow

from mln.network.costs import Costs, finite_part, in_steps, is_infinite
from mln.network.problem import Problem
from mln.solving import worker
from mln.support.arrays import Bools, Ints, offsets, run_starts
from mln.support.deadline import Deadline

_MANY_EDGES = 500_000  # for which SciPy may take seconds, and must be kept to a time limit
_LARGEST_CAPACITY = 2**29  # SciPy's flows are 32-bit, and an edge may carry its reverse's too


def solve(problem: Problem, deadline: Deadline) -> tuple[Bools, Ints]:
    """The variables of the components that are cuts, and the best values for those."""
    circuit, count = problem.circuit, len(problem.sizes)
    misfit = np.zeros(count + len(circuit), bool)
    misfit[:count] = problem.sizes != 2
    misfit[problem.variable_of[is_infinite(problem.unary)]] = True
    for tables in problem.tables:
        misfit[tables.scopes] = True
    negated = np.bincount(circuit.gate_of[circuit.literals & 1 == 1], minlength=len(circuit))
    is_implication = (circuit.widths == 2) & (negated == 1) & (circuit.levels == 1)
    misfit[count:] = ~is_implication | (problem.gate_costs[:, 1] > problem.gate_costs[:, 0])
    misfit[count:] |= is_infinite(problem.gate_costs[:, 1])
    misfits = np.bincount(problem.components, misfit)
    fits: Bools = misfits[problem.components[:count]] == 0
    if not fits.any():
        return fits, np.zeros(0, np.int64)
    return fits, _cut(problem.part(fits), deadline)


def _cut(problem: Problem, deadline: Deadline) -> Ints:
    """True variables lie on the source's side, so the gate `x and not y` is an edge from x to y."""
    count = len(problem.sizes)
    source, sink, variables = count, count + 1, np.arange(count)
    pairs = problem.circuit.literals.reshape(-1, 2)
    positive_first = np.where(pairs[:, :1] & 1, pairs[:, ::-1], pairs)
    tails, heads = problem.variable_of[positive_first >> 1].T
    price = problem.unary[1::2] - problem.unary[::2]
    tails = np.concatenate([tails, np.where(price > 0, variables, source)])
    heads = np.concatenate([heads, np.where(price > 0, sink, variables)])
    costs = np.concatenate([problem.gate_costs[:, 0] - problem.gate_costs[:, 1], abs(price)])
    capacities, _ = in_steps(finite_part(costs))
    all_false, all_true = (capacities[len(pairs) :][side].sum() for side in (price < 0, price > 0))
    cut = int(min(all_false, all_true))
    if not cut:
        return np.full(count, int(all_false > 0))
    capacities[is_infinite(costs)] = 2 * cut  # more than the least cut can afford
    edges = _both_ways(tails, heads, capacities, count + 2)
    find_side = partial(_source_side, *edges, source, sink, cut)
    if len(tails) > _MANY_EDGES and deadline.left < math.inf:
        return worker.call(find_side, deadline, "finding a minimum cut")[:count].astype(np.int64)
    return find_side()[:count].astype(np.int64)


def _both_ways(tails: Ints, heads: Ints, capacities: Costs, count: int) -> tuple[Ints, Ints, Costs]:
    """Each edge once and in order, and its reverse too."""
    keys = np.concatenate([tails * count + heads, heads * count + tails])
    capacities = np.concatenate([capacities, np.zeros_like(capacities)])
    order = keys.argsort()
    firsts = run_starts(keys[order])
    tails, heads = np.divmod(keys[order][firsts], count)
    return tails, heads, np.add.reduceat(capacities[order], firsts)


def _source_side(tails: Ints, heads: Ints, room: Costs, source: int, sink: int, cut: int) -> Bools:
    """Each round pushes a flow in coarse units, until a cut has no room left at all."""
    count = sink + 1
    starts = offsets(np.bincount(tails, minlength=count))
    while True:
        unit = 1
        while 2 * cut > unit * _LARGEST_CAPACITY:
            unit *= 10  # typed weights are multiples of a power of ten
        coarse = np.minimum(room // unit, _LARGEST_CAPACITY).astype(np.int32)
        graph = sparse.csr_array((coarse, heads, starts), shape=(count, count))
        flow = maximum_flow(graph, source, sink).flow
        side = np.zeros(count, bool)
        side[breadth_first_order((graph - flow) > 0, source, return_predecessors=False)] = True
        room = room - flow[tails, heads].astype(room.dtype) * unit
        cut = int(room[side[tails] & ~side[heads]].sum())
        if not cut:
            return side
