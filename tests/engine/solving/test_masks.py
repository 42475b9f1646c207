"""Scores such as -1e9 are capped, where that leaves the best world as it is."""

import itertools
import math
import os
from dataclasses import replace

import numpy as np
import pytest

from mln.network.circuit import CircuitBuilder
from mln.network.cost_tables import Tables
from mln.network.costs import UNIT, is_exact
from mln.solving import dispatch, masks
from mln.solving.answer import Answer
from mln.support.deadline import Deadline
from tests.engine.solving.graphs import exact, graph, is_same, least

SEEDS = range(int(os.environ.get("MLN_TEST_SEEDS", "80")) // 3)


def masked(seed, kind, share=0.3):
    problem = graph(seed, 7, 9, kind)
    is_masked = np.random.default_rng(seed).random(len(problem.unary)) < share
    return exact(replace(problem, unary=np.where(is_masked, 1e9, problem.unary)))


def forced(seed, masks, spread):
    """Masks are added to scores of this spread, and tables and gates forbid many pairs."""
    rng = np.random.default_rng(seed)
    problem = graph(seed, 6, 6, "random", sizes=[2, 3])
    for tables in problem.tables:
        tables.costs[rng.random(tables.costs.shape) < 0.25] = np.inf
    slots = len(problem.unary)
    unary = spread * problem.unary + rng.choice(masks, slots) * (rng.random(slots) < 0.5)
    problem = exact(replace(problem, unary=unary))
    builder = CircuitBuilder(problem.circuit)
    gates = builder.conjoin(*2 * rng.integers(slots, size=(2, 2)))
    return problem.charge(gates, np.array([np.inf, UNIT], object), builder.build())


def with_masked_tables(seed, masks, share, kind="random"):
    rng = np.random.default_rng(seed)
    problem = graph(seed, 7, 10, kind)
    for costs in [problem.unary, *(tables.costs for tables in problem.tables)]:
        costs[:] += rng.choice(masks, costs.shape) * (rng.random(costs.shape) < share)
    return exact(problem)


def solved(problem):
    """The answer, and for each problem that the solver got, whether its costs were exact."""
    kinds = []

    def solver(part, deadline):
        kinds.append(is_exact(part.unary))
        return dispatch.solver_named("highs")(part, deadline)

    return masks.around(solver, problem, Deadline()), kinds


def all_equal(unary):
    """Of two-valued variables."""
    count = len(unary) // 2
    same = np.where(np.eye(2), 0, np.inf)[None]
    chain = Tables.of(np.arange(count - 1)[:, None] + [0, 1], same)
    free = graph(0, count, 0, "random", sizes=[2])
    return exact(replace(free, unary=np.array(unary), tables=[chain]))


@pytest.mark.parametrize("kind", ["random", "whole", "hard"])
def test_masked_problems_get_their_least_cost(kind):
    for seed in SEEDS:
        problem = masked(seed, kind, share=0.5)
        answer = dispatch.automatic(problem, Deadline())
        assert answer.bound is None or least(problem) == math.inf
        assert is_same(problem.cost(answer.values), least(problem), "wide")


@pytest.mark.parametrize("spread", [1, 40, 400])
@pytest.mark.parametrize("masks", [[1e9], [1e9, 2e9], [1e9, 1.5e9], [1500, 2950, 9000]])
def test_masks_that_must_be_paid_are_paid_least(masks, spread):
    for seed in SEEDS:
        problem = forced(seed, masks, spread)
        worlds = map(np.array, itertools.product(*map(range, problem.sizes)))
        expected = min(map(problem.cost, worlds))
        answer = dispatch.automatic(problem, Deadline())
        assert answer.bound is None or expected == math.inf
        assert is_same(problem.cost(answer.values), expected, "wide")


def test_masks_that_can_be_avoided_need_only_floats():
    _, kinds = solved(masked(0, "random"))
    assert kinds == [False]


def test_a_mask_that_hard_formulas_force_is_paid_at_its_true_cost():
    answer, kinds = solved(all_equal([1.5e9, 0, 0, 1e9]))
    assert answer.values.tolist() == [1, 1]
    assert answer.bound is None
    assert not any(kinds)


def test_a_paid_mask_that_is_no_multiple_of_the_least_needs_exact_costs():
    answer, kinds = solved(all_equal([0, 1e9, 1.7e9, 0, 0, 1.5e9]))
    assert answer.values.tolist() == [0, 0, 0]
    assert kinds[-1]


def test_other_costs_that_outweigh_the_cap_do_not_buy_a_mask():
    problem = all_equal([0, 1e9, 600, 0, 600, 0])
    answer, kinds = solved(problem)
    assert answer.values.tolist() == [0, 0, 0]
    assert kinds[-1]


def test_large_scores_that_vary_under_hard_formulas_are_no_masks():
    scores = np.random.default_rng(0).normal(size=40) * 1e6
    _, kinds = solved(all_equal(scores))
    assert kinds == [True]


def test_masks_of_two_sizes_under_hard_formulas_need_only_floats():
    answer, kinds = solved(all_equal([0.5, 1e9, 0, 1e4, 1, 0]))
    assert answer.values.tolist() == [0, 0, 0]
    assert kinds == [False]


def test_masks_in_tables_that_can_be_avoided_need_only_floats():
    problem = with_masked_tables(0, [1e4, 1e9], 0.1)
    answer, kinds = solved(problem)
    assert is_same(problem.cost(answer.values), least(problem), "wide")
    assert kinds == [False]


@pytest.mark.parametrize("share", [0.2, 0.7])
@pytest.mark.parametrize("masks", [[1e9], [1e9, 1e4], [1e9, 1.5e9], [1500, 2950, 9000]])
def test_masks_in_tables_are_paid_least(masks, share):
    for seed in SEEDS:
        problem = with_masked_tables(seed, masks, share, "hard" if seed % 2 else "random")
        answer = dispatch.automatic(problem, Deadline())
        assert answer.bound is None or least(problem) == math.inf
        assert is_same(problem.cost(answer.values), least(problem), "wide")


def test_a_large_graph_keeps_one_table_for_all_that_are_alike():
    problem = graph(0, 200, 6000, "agreement", sizes=[3])
    (tables,) = problem.tables
    problem.unary[0] = 1e9
    problem = exact(replace(problem, tables=[Tables(tables.scopes, tables.costs.copy())]))
    seen = []

    def solver(part, _):
        seen.extend(part.tables)
        return Answer(part.cheapest_values)

    masks.around(solver, problem, Deadline())
    assert [(some.is_shared, is_exact(some.costs)) for some in seen] == [(True, False)]


@pytest.mark.parametrize("problem", [masked(0, "random"), with_masked_tables(0, [1e9], 0.1)])
def test_a_bound_at_the_capped_costs_holds_at_the_true_ones(problem):
    answer = masks.around(
        lambda capped, _: Answer(capped.cheapest_values, least(capped)), problem, Deadline()
    )
    assert least(problem) - UNIT // 10**6 < answer.bound <= least(problem)
