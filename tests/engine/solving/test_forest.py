"""Chains and trees, and the probabilities that elimination gives, against brute force."""

import itertools
import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import logsumexp, softmax

from mln.network.circuit import CircuitBuilder
from mln.network.cost_tables import Tables
from mln.network.problem import Problem
from mln.solving import dispatch, forest, pairs, schedule, trees
from mln.solving.beliefs import beliefs_of
from mln.support.deadline import Deadline
from tests.engine.solving.test_solvers import SEEDS, least, random_problem


@pytest.fixture(autouse=True, params=["at once", "piecemeal"])
def small_forests(request, monkeypatch):
    monkeypatch.setattr(forest, "_FEW_FACTORS", 0)
    if request.param == "piecemeal":
        monkeypatch.setattr(forest, "_KEPT_ENTRIES", 10)
        monkeypatch.setattr(trees, "_AT_ONCE", 1)
        monkeypatch.setattr(pairs, "_AT_ONCE", 2)


def costs(rng, *shape):
    return np.where(rng.random(shape) < 0.07, np.inf, rng.normal(size=shape))


def random_forest(seed, extra_edges=0):
    """Each edge has a table, or gates of two or three literals, or both."""
    rng = np.random.default_rng(seed)
    sizes = rng.choice([1, 2, 3, 3], 6)
    starts = sizes.cumsum() - sizes
    order = rng.permutation(6)
    edges = [(order[n], order[rng.integers(n)]) for n in range(1, 6) if rng.random() < 0.85]
    edges += [rng.choice(6, 2, replace=False) for _ in range(extra_edges)]
    builder = CircuitBuilder(int(sizes.sum()))
    literals = []
    scopes_by_shape = {}
    for one, other in edges:
        if rng.random() < 0.5:
            scope = sorted([one, other])
            scopes_by_shape.setdefault(tuple(sizes[scope]), []).append(scope)
        for _ in range(rng.integers(3)):
            read = np.array([one, other, *rng.choice([one, other], rng.integers(2))])
            inputs = 2 * (starts[read] + rng.integers(sizes[read]))
            inputs[0] ^= rng.integers(2) if sizes[one] == 2 else 0
            inputs[1:] ^= rng.integers(2, size=len(read) - 1)
            literals += builder.all_of(0 * read, inputs, 1).tolist()
    literals = np.array(literals, np.int64)
    problem = Problem.free(sizes, builder.build())
    problem = problem.charge(literals, costs(rng, len(literals)))
    problem = problem.charge(literals ^ 1, rng.normal(size=len(literals)))
    tables = [
        Tables(np.array(scopes), costs(rng, len(scopes), *shape))
        for shape, scopes in scopes_by_shape.items()
    ]
    return replace(problem, unary=problem.unary + costs(rng, sizes.sum()), tables=tables)


def assert_as_brute_force(problem):
    problem = replace(problem, constant=0)
    beliefs = beliefs_of(problem, Deadline(), factors=True)
    assert beliefs.solved.all()
    worlds = np.array(list(itertools.product(*map(range, problem.sizes))))
    totals = np.array([problem.cost(world) for world in worlds])
    assert beliefs.is_possible(problem).all() == (totals.min() < math.inf)
    if totals.min() == math.inf:
        return
    chances = softmax(-totals)
    nodes = chances @ np.array([problem.circuit.evaluate(problem.starts + w)[:-1] for w in worlds])
    assert beliefs.cost == pytest.approx(-logsumexp(-totals))
    assert np.append(beliefs.slots, beliefs.gates) == pytest.approx(nodes, abs=1e-9)
    for tables, found in zip(problem.tables, beliefs.tables, strict=True):
        expected = np.zeros(tables.costs.shape)
        for row, scope in enumerate(tables.scopes):
            np.add.at(expected[row], tuple(worlds[:, scope].T), chances)
        assert found == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("seed", SEEDS)
def test_trees_get_their_best_values(seed):
    problem = random_forest(seed)
    solved, values = forest.solve(problem, Deadline())
    assert solved.all()
    assert problem.cost(values) == pytest.approx(least(problem))


@pytest.mark.parametrize("seed", SEEDS[:20])
def test_what_is_no_tree_is_left_to_other_methods(seed):
    problem = random_forest(seed, extra_edges=1)
    values = dispatch.automatic(problem, Deadline()).values
    assert problem.cost(values) == pytest.approx(least(problem))


@pytest.mark.parametrize("seed", SEEDS[:40])
def test_the_beliefs_of_trees_and_loops_are_exact(seed):
    assert_as_brute_force(random_forest(seed, extra_edges=seed % 3))


@pytest.mark.parametrize("seed", SEEDS[:20])
def test_the_beliefs_of_any_gates_and_tables_are_exact(seed, monkeypatch):
    if seed % 4 < 2:  # wide gates become tallies
        monkeypatch.setattr("mln.solving.beliefs._CAP", schedule.Cap(always=1, briefly=10**6))
    assert_as_brute_force(random_problem(seed))
