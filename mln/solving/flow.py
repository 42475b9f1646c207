"""A minimum cut with capacities of any size, from SciPy's maximum flow, which has 32 bits."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order, maximum_flow

from mln.network.costs import Costs
from mln.solving import worker
from mln.support.arrays import Bools, Ints, offsets, run_starts
from mln.support.deadline import Deadline

_MANY_EDGES = 500_000  # for which SciPy may take seconds, and must be kept to a time limit
_LARGEST_CAPACITY = 2**29  # an edge may carry its reverse's flow too


class Edges(NamedTuple):
    tails: Ints
    heads: Ints
    capacities: Costs  # whole numbers


def minimum_cut(edges: Edges, source: int, sink: int, known_cut: int, deadline: Deadline) -> Bools:
    """Which vertices lie on the source's side. The sink is the last vertex."""
    find_side = partial(_source_side, _both_ways(edges, sink + 1), source, sink, known_cut)
    if len(edges.tails) > _MANY_EDGES and deadline.left < math.inf:
        return worker.call(find_side, deadline, "finding a minimum cut")
    return find_side()


def _both_ways(edges: Edges, count: int) -> Edges:
    """Each edge once and in order, and its reverse too."""
    keys = np.concatenate([edges.tails * count + edges.heads, edges.heads * count + edges.tails])
    capacities = np.concatenate([edges.capacities, np.zeros_like(edges.capacities)])
    order = keys.argsort()
    firsts = run_starts(keys[order])
    tails, heads = np.divmod(keys[order][firsts], count)
    return Edges(tails, heads, np.add.reduceat(capacities[order], firsts))


def _source_side(edges: Edges, source: int, sink: int, cut: int) -> Bools:
    """Each round pushes a flow in coarse units, until a cut has no room left at all."""
    tails, heads, room = edges
    count = sink + 1
    starts = offsets(np.bincount(tails, minlength=count))
    while True:
        unit = 1
        while 2 * cut > unit * _LARGEST_CAPACITY:
            unit *= 10  # typed weights are multiples of a power of ten
        coarse = np.minimum(room // unit, _LARGEST_CAPACITY).astype(np.int32)
        graph = sparse.csr_array((coarse, heads, starts), shape=(count, count))
        flow = maximum_flow(graph, source, sink).flow
        reached = breadth_first_order((graph - flow) > 0, source, return_predecessors=False)
        side = np.zeros(count, bool)
        side[reached] = True
        room = room - flow[tails, heads].astype(room.dtype) * unit
        cut = int(room[side[tails] & ~side[heads]].sum())
        if not cut:
            return side
