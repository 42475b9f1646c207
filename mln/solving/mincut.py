"""Components of true-or-false variables tied only by implications: minimum cuts."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order, maximum_flow

from mln.arrays import Bools, Ints
from mln.problem import Problem

_LARGEST_CAPACITY = 2**29  # SciPy's flows are 32-bit, and an edge may carry its reverse's too
_PRECISION = 1e-13


def solve(problem: Problem) -> tuple[Bools, Ints]:
    """The variables of the components that are cuts, and the best values for those."""
    circuit, count = problem.circuit, len(problem.sizes)
    misfit = np.zeros(count + len(circuit), bool)
    misfit[:count] = problem.sizes != 2
    misfit[problem.variable_of[np.isinf(problem.unary)]] = True
    for tables in problem.tables:
        misfit[tables.scopes] = True
    negated = np.bincount(circuit.gate_of[circuit.literals & 1 == 1], minlength=len(circuit))
    is_implication = (circuit.widths == 2) & (negated == 1) & (circuit.levels == 1)
    misfit[count:] = ~is_implication | (problem.gate_costs[:, 1] > problem.gate_costs[:, 0])
    misfit[count:] |= np.isinf(problem.gate_costs[:, 1])
    misfits = np.bincount(problem.components, misfit)
    fits: Bools = misfits[problem.components[:count]] == 0
    if not fits.any():
        return fits, np.zeros(0, np.int64)
    return fits, _cut(problem.part(fits))


def _cut(problem: Problem) -> Ints:
    """True variables lie on the source's side, so the gate `x and not y` is an edge from x to y."""
    count = len(problem.sizes)
    source, sink, variables = count, count + 1, np.arange(count)
    pairs = problem.circuit.literals.reshape(-1, 2)
    positive_first = np.where(pairs[:, :1] & 1, pairs[:, ::-1], pairs)
    tails, heads = problem.variable_of[positive_first >> 1].T
    price = problem.unary[1::2] - problem.unary[::2]
    tails = np.concatenate([tails, np.where(price > 0, variables, source)])
    heads = np.concatenate([heads, np.where(price > 0, sink, variables)])
    capacities = np.concatenate([problem.gate_costs[:, 0] - problem.gate_costs[:, 1], abs(price)])
    capacities = np.minimum(capacities, 2 * abs(price).sum() + 1)  # no cut takes a hard edge
    graph = sparse.csr_array((capacities, (tails, heads)), shape=(count + 2, count + 2))
    gap = float(min(price[price > 0].sum(), -price[price < 0].sum()))
    side = np.append(np.full(count, price.sum() < 0), [True, False])
    # Flows are whole numbers, so each round pushes what the last one's rounding left over.
    tolerance = _PRECISION * gap
    while gap > tolerance:
        unit = _unit(2 * gap)
        whole = graph.copy()
        whole.data = np.minimum(graph.data / unit + 1e-7, _LARGEST_CAPACITY).astype(np.int32)
        flow = maximum_flow(whole, source, sink).flow
        side[:] = False
        side[breadth_first_order((whole - flow) > 0, source, return_predecessors=False)] = True
        graph = graph - unit * flow
        graph.data[graph.data < 1e-7 * unit] = 0
        gap = float(side.astype(float) @ graph @ ~side)
    return side[:count].astype(np.int64)


def _unit(total: float) -> float:
    """The smallest power of ten that lets the total fit. Typed weights are multiples of it."""
    return float(10 ** np.ceil(np.log10(total / _LARGEST_CAPACITY)))
