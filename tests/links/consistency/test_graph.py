"""The search for paths and knots, against the closure of a matrix."""

import itertools
import random

import numpy as np
import pytest

from temporal.consistency.graph import (
    Edge,
    Graph,
    as_table,
    knots,
    parts,
    parts_in_order,
    shortest_cycle,
)

POINTS = range(7)
NO_PATH, WEAK, STRICT = -1, 0, 1


@pytest.fixture(params=range(20))
def edges(request):
    rng = random.Random(request.param)
    pairs = rng.sample(list(itertools.permutations(POINTS, 2)), 9)
    loops = [Edge(point, point, 0) for point in POINTS]  # so that every point is in the graph
    return loops + [Edge(*pair, strict=int(rng.random() < 0.3)) for pair in pairs]


def closure(edges):
    """For each two points, the strongest kind of path from the first to the second."""
    kinds = np.full((len(POINTS), len(POINTS)), NO_PATH)
    for edge in edges:
        kinds[edge.first, edge.second] = edge.strict
    for _, middle, first, second in itertools.product(range(2), POINTS, POINTS, POINTS):
        halves = kinds[first, middle], kinds[middle, second]
        if NO_PATH not in halves:
            kinds[first, second] = max(kinds[first, second], *halves)
    return kinds


def is_chain(edges):
    return all(one.second == other.first for one, other in itertools.pairwise(edges))


def test_a_strict_path_is_found_wherever_there_is_one(edges):
    kinds = closure(edges)
    for start, end in itertools.product(POINTS, repeat=2):
        weak = Graph(edges).shortest_path(start, end)
        strict = Graph(edges).shortest_path(start, end, strict=True)
        assert (weak is not None) == (kinds[start, end] >= WEAK)
        assert (strict is not None) == (kinds[start, end] == STRICT)
        if strict:
            assert is_chain(strict)
            assert any(edge.strict for edge in strict)


def test_knots_hold_exactly_the_points_on_strict_cycles(edges):
    found = knots(as_table(edges))
    knotted = {point for knot in found for point in knot[:, 0].tolist()}
    assert knotted == set((closure(edges).diagonal() == STRICT).nonzero()[0].tolist())
    for cycle in map(shortest_cycle, found):
        assert cycle[0].strict
        assert is_chain([*cycle, cycle[0]])


def test_each_point_is_claimed_by_the_first_start_that_reaches_it(edges):
    kinds = closure(edges)
    origins = Graph(edges).first_to_reach([3, 1, 5])
    for point in POINTS:
        reaching = (start for start in (3, 1, 5) if kinds[start, point] != NO_PATH)
        assert origins.get(point) == next(reaching, None)


def test_parts_come_in_an_order_that_the_edges_allow(edges):
    table = as_table(edges)
    part_of = parts(table)
    order = parts_in_order(table, part_of, key=lambda part: part)
    assert sorted(order) == sorted(set(part_of.tolist()))
    for edge in edges:
        assert order.index(part_of[edge.first]) <= order.index(part_of[edge.second])
