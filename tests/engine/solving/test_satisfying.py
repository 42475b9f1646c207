"""Problems with only hard formulas, in which any world is a best one."""

import itertools
import math
from dataclasses import replace

import numpy as np
import pytest

import mln
from mln.solving import ilp
from mln.solving.answer import NO_RESULT
from mln.support.deadline import Deadline
from tests.engine.solving.graphs import graph, least

SIGNS = list(itertools.product(["", "!"], repeat=3))
CLAUSES = "T(v)\n" + "".join(
    f"C{number}(v, v, v)\nC{number}(a, b, c) => {a}T(a) v {b}T(b) v {c}T(c).\n"
    for number, (a, b, c) in enumerate(SIGNS)
)


def test_many_clauses_are_satisfied_without_cutting_planes_or_an_integer_program(monkeypatch):
    monkeypatch.delattr(ilp._Progress, "advance")
    clauses = np.random.default_rng(0).integers(1500, size=(len(SIGNS), 500, 3))
    program = mln.parse(CLAUSES)
    evidence = mln.Evidence(program)
    for number, rows in enumerate(clauses):
        evidence.add(f"C{number}", rows)
    network = mln.ground(program, evidence, "T")
    solution = mln.solve(network)
    assert not network.lazy
    assert solution.status == "optimal"
    true = [int(name) for (name,) in solution.rows("T")]
    is_positive = np.array(SIGNS)[:, None] == ""
    assert (np.isin(clauses, true) == is_positive).any(axis=2).all()


@pytest.mark.parametrize("has_costs", [False, True])
def test_local_search_proves_only_what_it_can(has_costs, monkeypatch):
    monkeypatch.setattr(ilp, "_MANY_VARIABLES", 0)
    monkeypatch.setattr(ilp, "_SATISFYING_SWEEPS", [1])
    outcomes = set()
    for seed in range(20):
        problem = graph(seed, 7, 16, "random", sizes=[3])
        (tables,) = problem.tables
        tables.costs[:] = np.where(tables.costs > 0.4, np.inf, 0)
        problem = replace(problem, unary=problem.unary * has_costs)
        answer = ilp.solve(problem, Deadline())
        expected = least(problem)
        assert answer.bound == (None if expected < math.inf else math.inf)
        assert problem.cost(answer.values) == pytest.approx(expected)
        outcomes.add(expected < math.inf)
    assert outcomes == {False, True}


def test_a_world_that_costs_the_floor_ends_the_search(monkeypatch):
    monkeypatch.setattr(ilp.Highs, "run", stopped_once())
    problem = graph(0, 12, 20, "random", sizes=[4])
    (tables,) = problem.tables
    tables.costs[:] = np.where(np.eye(4), np.inf, 0)
    problem = replace(problem, unary=0 * problem.unary)
    answer = ilp.solve(problem, Deadline())
    assert answer.bound is None
    assert problem.cost(answer.values) == problem.floor


def stopped_once():
    """In place of a run of HiGHS. A second run fails."""
    results = iter([NO_RESULT])
    return lambda *_: next(results)


def test_the_verdict_does_not_wait_long_for_its_cause(monkeypatch):
    monkeypatch.setattr("mln.inference.solve._EXPLAINING_SECONDS", 0)
    program = mln.parse("A\nB\nA v B.\n!A v B.\nA v !B.\n!A v !B.")
    with pytest.raises(mln.UnsatisfiableError, match="would take too long"):
        mln.infer(program, mln.Evidence(program), "A,B")
    with pytest.raises(mln.UnsatisfiableError, match="cannot all hold"):
        mln.infer(program, mln.Evidence(program), "A,B", time_limit=60)
