"""Peeling, branching and ascent, against brute force on small graphs and HiGHS on larger ones."""

import itertools
import math
import os
from dataclasses import replace

import numpy as np
import pytest

from mln.network.circuit import CircuitBuilder
from mln.network.cost_tables import Tables
from mln.network.costs import UNIT
from mln.network.problem import Problem
from mln.solving import ascent, branching, dispatch, peeling, sharing, width
from mln.solving.edges import blocks_of, with_gates_as_edges
from mln.solving.messages import Messages
from mln.solving.split import Split
from mln.support.deadline import Deadline
from tests.engine.solving.graphs import KINDS, exact, graph, is_same, least

SEEDS = range(int(os.environ.get("MLN_TEST_SEEDS", "80")) // 8)
HIGHS = dispatch.solver_named("highs")


def assert_proved(problem, answer, expected, kind):
    if expected == math.inf:
        assert answer.bound == math.inf or problem.cost(answer.values) == math.inf
        assert answer.bound in (None, math.inf)
    else:
        assert answer.bound is None
        assert is_same(problem.cost(answer.values), expected, kind)


def with_pair_gates(problem, costs, denied=0.5):
    """A gate for each cost, on a value of one variable and a value of another, or its denial."""
    rng = np.random.default_rng(len(problem.unary))
    builder = CircuitBuilder(problem.circuit)
    ends = np.array([rng.choice(len(problem.sizes), 2, replace=False) for _ in costs]).T
    first, second = 2 * (problem.starts[ends] + rng.integers(problem.sizes[ends]))
    gates = builder.conjoin(first, second ^ (rng.random(len(costs)) < denied))
    return problem.charge(gates, np.array(costs, problem.unary.dtype), builder.build())


@pytest.fixture
def no_elimination(monkeypatch):
    """Of the cores that ascent hands on, which in graphs this small would leave HiGHS nothing."""
    monkeypatch.setattr(ascent, "_exactly", lambda solver, core, deadline: solver(core, deadline))


def expired():
    return Deadline(0)


@pytest.mark.parametrize("kind", KINDS)
def test_peeling_keeps_the_best_world(kind):
    for seed in SEEDS:
        problem = graph(seed, 8, 10, kind)
        rng = np.random.default_rng(seed)
        scope = np.sort(rng.choice(8, 3, replace=False))
        triple = rng.integers(3, size=(1, *problem.sizes[scope])).astype(problem.unary.dtype)
        problem = replace(problem, tables=[*problem.tables, Tables(scope[None], triple)])
        peeled = peeling.peel(problem)
        values = peeled.restore(dispatch.automatic(peeled.problem, Deadline()).values)
        assert is_same(least(peeled.problem), least(problem), kind)
        assert is_same(problem.cost(values), least(problem), kind)


def test_peeling_leaves_a_dense_part():
    problem = graph(0, 5, 10, "random", sizes=[3])
    scopes = np.array([[0, 5], [1, 5], [5, 6]])
    free = replace(graph(0, 7, 0, "random", sizes=[3]), tables=problem.tables)
    hung = replace(free, tables=[*free.tables, Tables(scopes, np.ones((3, 3, 3)))])
    assert peeling.peel(hung).problem.is_alone.tolist() == [False] * 5 + [True] * 2


def test_relations_that_are_tied_to_each_other_are_peeled_too():
    rng = np.random.default_rng(0)
    problem = graph(0, 5, 10, "random", sizes=[3])
    triples = Tables(np.array([[0, 1, 5], [0, 1, 6]]), rng.normal(size=(2, 3, 3, 3)))
    pair = Tables(np.array([[5, 6]]), rng.normal(size=(1, 3, 3)))
    problem = replace(graph(0, 7, 0, "random", sizes=[3]), tables=[*problem.tables, triples, pair])
    peeled = peeling.peel(problem)
    values = peeled.restore(HIGHS(peeled.problem, Deadline()).values)
    assert peeled.problem.is_alone.tolist() == [False] * 5 + [True] * 2
    assert problem.cost(values) == pytest.approx(least(problem))


def test_gates_over_two_labels_become_edges_of_the_same_cost():
    for seed in SEEDS:
        rng = np.random.default_rng(seed)
        problem = with_pair_gates(graph(seed, 12, 25, "random"), [*rng.normal(size=29), np.inf])
        tabled = with_gates_as_edges(5, problem)
        worlds = rng.integers(problem.sizes, size=(20, 12))
        assert [*map(tabled.cost, worlds)] == pytest.approx([*map(problem.cost, worlds)])
        assert not len(tabled.circuit)


def test_common_tables_are_shared_at_the_same_cost(monkeypatch):
    monkeypatch.setattr(sharing, "_MANY_EDGES", 100)
    rng = np.random.default_rng(0)
    problem = graph(0, 30, 300, "random", sizes=[3])
    (tables,) = problem.tables
    tables.costs[:130] = tables.costs[0]
    tables.costs[130:280] = tables.costs[0].T
    shared = sharing.share(problem)
    worlds = rng.integers(3, size=(5, 30))
    assert [len(some.scopes) for some in shared.tables if some.is_shared] == [130, 150]
    assert [*map(shared.cost, worlds)] == pytest.approx([*map(problem.cost, worlds)])


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "wide"])
def test_branching_finds_the_least_cost(kind):
    for seed in SEEDS:
        problem = graph(seed, 9, 30, kind)
        assert branching.fits(problem).all()
        assert_proved(problem, branching.solve(HIGHS, problem, Deadline()), least(problem), kind)


@pytest.mark.parametrize("work", [0, 10**9])
@pytest.mark.parametrize("edges", [0, 6])
def test_branching_takes_gates_on_pairs(edges, work, monkeypatch):
    monkeypatch.setattr(branching, "_BRIEF_WORK", work)
    for seed in SEEDS:
        costs = [*np.random.default_rng(seed).normal(size=50), *[np.inf] * (seed % 4 * 4)]
        problem = with_pair_gates(graph(seed, 6, edges, "random", sizes=[2, 3]), costs)
        worlds = map(np.array, itertools.product(*map(range, problem.sizes)))
        expected = min(map(problem.cost, worlds))
        assert branching.fits(problem).all()
        assert_proved(problem, branching.solve(HIGHS, problem, Deadline()), expected, "random")


def test_branching_on_gates_that_is_cut_short_gives_a_true_bound():
    costs = np.random.default_rng(0).normal(size=2500)
    problem = with_pair_gates(graph(0, 22, 0, "random", sizes=[3, 4]), costs)
    best = problem.cost(branching.solve(HIGHS, problem, Deadline()).values)
    answer = branching.solve(HIGHS, problem, expired())
    assert problem.floor < answer.bound <= best <= problem.cost(answer.values)


def test_branching_leaves_gates_that_only_keep_values_apart():
    problem = with_pair_gates(graph(0, 8, 0, "random"), [1] * 60, denied=0)
    assert not branching.fits(problem).any()


def test_branching_leaves_a_gate_whose_cost_a_float_would_lose():
    problem = exact(graph(0, 8, 0, "random"))
    assert branching.fits(with_pair_gates(problem, [UNIT] * 60)).all()
    assert not branching.fits(with_pair_gates(problem, [UNIT] * 59 + [10**9 * UNIT])).any()


def test_branching_hands_on_a_sparse_graph_that_takes_long(monkeypatch):
    monkeypatch.setattr(branching, "_BRIEF_WORK", 0)
    problem = graph(0, 16, 40, "random", sizes=[3])
    handed_on = []

    def highs(component, deadline):
        handed_on.append(component)
        return HIGHS(component, deadline)

    expected = problem.cost(dispatch.automatic(problem, Deadline()).values)
    assert_proved(problem, branching.solve(highs, problem, Deadline()), expected, "random")
    assert len(handed_on) == 1


def test_branching_leaves_costs_that_a_float_would_lose():
    assert not branching.fits(graph(0, 9, 30, "wide")).any()


@pytest.mark.parametrize("kind", ["random", "whole"])
def test_branching_that_is_cut_short_gives_a_true_bound(kind):
    problem = graph(0, 22, 231, kind, sizes=[3, 4])
    best = problem.cost(branching.solve(HIGHS, problem, Deadline()).values)
    answer = branching.solve(HIGHS, problem, expired())
    assert problem.floor < answer.bound <= best <= problem.cost(answer.values)


@pytest.mark.parametrize("kind", KINDS)
def test_a_split_bounds_every_world_after_any_messages(kind):
    for seed in SEEDS:
        problem = graph(seed, 7, 12, kind)
        if problem.floor == math.inf:
            continue
        blocks = blocks_of(problem)
        messages = Messages(problem.in_floats(), blocks_of(problem.in_floats()))
        for rounds in (3, 8):
            messages.ascend(rounds, Deadline())
            split = Split(problem, blocks, messages)
            assert split.bound <= least(problem) or is_same(split.bound, least(problem), kind)
        assert is_same(least(split.relaxed(np.ones(7, bool))), least(problem), kind)
        part = least(split.relaxed(np.arange(7) % 3 > 0))
        assert part <= least(problem) or is_same(part, least(problem), kind)


@pytest.mark.parametrize("kind", KINDS)
def test_ascent_finds_the_least_cost(kind):
    for seed in SEEDS:
        problem = graph(seed, 8, 14, kind)
        assert_proved(problem, ascent.solve(HIGHS, problem, Deadline()), least(problem), kind)


@pytest.mark.parametrize("kind", KINDS)
def test_a_tangled_core_is_solved_by_messages_of_its_own(kind, monkeypatch):
    monkeypatch.setattr(ascent, "_FIRST_ROUNDS", 1)
    monkeypatch.setattr(ascent, "_SMALL_CORE", 1)
    monkeypatch.setattr(width, "_WIDEST_FENCE", 0)
    monkeypatch.setattr(ascent, "_LARGEST_EASY_CORE", 1)
    for seed in SEEDS:
        problem = graph(seed, 9, 24, kind)
        assert_proved(problem, ascent.solve(HIGHS, problem, Deadline()), least(problem), kind)


def test_links_that_make_all_nodes_alike_need_no_integer_program():
    nodes = np.arange(60 * 60).reshape(60, 60)
    across = np.column_stack([nodes[:, :-1].ravel(), nodes[:, 1:].ravel()])
    down = np.column_stack([nodes[:-1].ravel(), nodes[1:].ravel()])
    differ = Tables.of(np.vstack([across, down]), 50 * (1 - np.eye(3))[None])
    scores = np.random.default_rng(0).normal(size=(nodes.size, 3))
    free = Problem.free(np.full(nodes.size, 3), CircuitBuilder(scores.size).build())
    problem = replace(free, unary=scores.ravel(), tables=[differ])
    answer = ascent.solve(None, problem, Deadline())
    assert_proved(problem, answer, scores.sum(axis=0).min(), "random")


@pytest.mark.parametrize("kind", KINDS)
def test_edges_that_only_ask_for_agreement_send_the_same_messages(kind):
    for seed in SEEDS:
        problem = graph(seed, 7, 12, kind, sizes=[3])
        (tables,) = problem.tables
        differing = tables.costs.max(axis=(1, 2), keepdims=True)
        potts = Tables(tables.scopes, np.where(np.eye(3), tables.costs, differing))
        for block in blocks_of(replace(problem, tables=[potts])):
            offers = problem.unary[block.tail_slots]
            expected = (block.costs + offers[:, None]).min(axis=0)
            assert block.is_potts
            assert np.array_equal(block.least_for_heads(offers), expected)


@pytest.mark.parametrize("kind", KINDS)
def test_a_larger_graph_costs_what_the_integer_program_says(kind, monkeypatch):
    monkeypatch.setattr(dispatch, "_MEDIUM_GRAPH", 10)
    monkeypatch.setattr(dispatch, "_LARGE_GRAPH", 10)
    for seed in SEEDS[: len(SEEDS) // 4]:
        problem = graph(seed, 50, 75, kind, sizes=(3, 4))
        expected = problem.cost(HIGHS(problem, Deadline()).values)
        assert_proved(problem, dispatch.automatic(problem, Deadline()), expected, kind)


@pytest.mark.usefixtures("no_elimination")
def test_a_core_that_is_not_eliminated_goes_to_the_integer_program(monkeypatch):
    monkeypatch.setattr(ascent, "_SMALL_CORE", 0)
    problem = graph(1, 30, 55, "random", sizes=[3])
    expected = problem.cost(dispatch.automatic(problem, Deadline()).values)
    assert_proved(problem, ascent.solve(HIGHS, problem, Deadline()), expected, "random")


def test_a_few_gates_in_a_graph_are_kept():
    for seed in SEEDS[:3]:
        problem = graph(seed, 40, 60, "agreement", sizes=[3])
        builder = CircuitBuilder(problem.circuit)
        slots = problem.starts[:5] + dispatch.automatic(problem, Deadline()).values[:5]
        several = builder.at_least(2, np.zeros(5, int), 2 * slots, 1)
        problem = problem.charge(several, math.inf, builder.build())
        expected = problem.cost(HIGHS(problem, Deadline()).values)
        assert_proved(problem, ascent.solve(HIGHS, problem, Deadline()), expected, "agreement")


@pytest.mark.parametrize("kind", ["random", "hard", "wide"])
@pytest.mark.usefixtures("no_elimination")
def test_ascent_that_is_cut_short_gives_a_true_bound(kind):
    problem = graph(3, 30, 50, kind, sizes=(4, 5))
    best = problem.cost(dispatch.automatic(problem, Deadline()).values)
    answer = ascent.solve(HIGHS, problem, expired())
    assert answer.bound <= best <= problem.cost(answer.values)
    assert best < math.inf


@pytest.mark.usefixtures("no_elimination")
def test_where_messages_find_no_world_another_solver_gets_the_whole_problem():
    free = graph(0, 9, 0, "random", sizes=[3])
    cliques = [pair for a in range(6) for pair in itertools.combinations(range(a, a + 4), 2)]
    differ = np.where(np.eye(3), np.inf, 0)[None]
    problem = replace(free, tables=[Tables.of(np.unique(cliques, axis=0), differ)])
    assert ascent.solve(HIGHS, problem, Deadline()).bound == math.inf
