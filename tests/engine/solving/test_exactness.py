""" "Optimal" means optimal, with weights from 1e-7 to 1e12, by brute force in exact arithmetic."""

import itertools
import math
import os
import random
from fractions import Fraction
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import mln
from mln.network.circuit import CircuitBuilder
from mln.network.costs import UNIT, exactly
from mln.network.problem import Problem
from mln.solving import dispatch, mincut
from mln.support.deadline import Deadline
from tests.engine.oracle import Case

SEEDS = range(int(os.environ.get("MLN_TEST_SEEDS", "80")))
SOLVERS = ["auto", "highs", "cbc"]


def wide_weights(rng, count):
    """Typed or with all their digits; in a few tiers, spread over all sizes, or nearly equal."""
    digits = rng.choice([1, 3, 16])
    exponents = rng.choice([[0, 9], [-7, 0, 11], [-7, 2], range(-7, 12)])
    weights = [
        float(f"{rng.uniform(1, 9.9):.{digits - 1}f}e{rng.choice(exponents)}") for _ in range(count)
    ]
    for number in range(1, count):
        if rng.random() < 0.3:
            weights[number] = weights[number - 1] + rng.choice([0, 0, 0.001])
    return [rng.choice([-1, 1]) * min(weight, 1e12) for weight in weights]


@cache
def solved(seed):
    case = Case(seed, weights=wide_weights)
    return case, {world: case.cost(world, Fraction) for world in case.worlds()}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("solver", SOLVERS)
def test_a_program_with_weights_of_any_size_gets_its_true_optimum(seed, solver):
    case, costs = solved(seed)
    network = mln.ground(case.program, case.evidence(), case.query, lazy=seed % 2 == 0)
    if min(costs.values()) == math.inf:
        with pytest.raises(mln.ConflictError):
            mln.solve(network, solver=solver)
    else:
        solution = mln.solve(network, solver=solver)
        assert solution.status == "optimal"
        assert costs[case.world_of(solution)] == min(costs.values())


@pytest.mark.parametrize("seed", SEEDS)
def test_exact_probabilities_survive_weights_of_any_size(seed):
    case, costs = solved(seed)
    if min(costs.values()) < math.inf:
        found = mln.marginals(case.program, case.evidence(), case.query).probabilities
        expected = case.probabilities(costs)
        assert {atom: found.get(atom, 0) for atom in expected} == pytest.approx(expected, abs=1e-9)


def tangle(seed, count=12, gates=60):
    """Conjunctions of two or three atoms, with the exact cost of every world."""
    rng = random.Random(seed)
    builder, literals = CircuitBuilder(2 * count), []
    for _ in range(gates):
        atoms = rng.sample(range(count), rng.randint(1, 3))
        literals += builder.conjoin(
            *(np.array([4 * a + 2 + rng.randrange(2)]) for a in atoms)
        ).tolist()
    formulas = wide_weights(rng, 6)
    heaviest = max(formulas, key=abs)
    weights = rng.choices(formulas, [0.3 if w == heaviest else 1 for w in formulas], k=gates)
    problem = Problem.free(np.full(count, 2), builder.build(), object)
    problem = problem.charge(np.array(literals), exactly(np.array(weights)))
    worlds = np.array(list(itertools.product((0, 1), repeat=count)))
    truth = np.array([problem.circuit.evaluate(problem.starts + world) for world in worlds])
    holds = truth[:, np.array(literals) >> 1] ^ (np.array(literals) & 1)
    return problem, (holds @ np.array([Fraction(repr(w)) * UNIT for w in weights])).min()


@pytest.mark.parametrize("seed", SEEDS[: len(SEEDS) // 4])
def test_the_integer_program_is_solved_to_the_last_digit(seed):
    problem, least = tangle(seed, count=10)
    for solver in SOLVERS:
        answer = dispatch.solver_named(solver)(problem, Deadline())
        assert answer.bound is None
        assert problem.cost(answer.values) == pytest.approx(least, rel=0, abs=UNIT // 10**10)


@pytest.mark.parametrize("seed", SEEDS[: len(SEEDS) // 2])
def test_a_minimum_cut_is_exact(seed):
    rng, count = random.Random(seed), 7
    builder, atoms = CircuitBuilder(2 * count), 4 * np.arange(count) + 2
    gates = builder.conjoin(
        np.array(rng.choices(atoms, k=14)), np.array(rng.choices(atoms, k=14)) ^ 1
    )
    weights = exactly(np.array(rng.choices(wide_weights(rng, 5), k=14 + count)))
    problem = Problem.free(np.full(count, 2), builder.build(), object)
    problem = problem.charge(gates, abs(weights[:14])).charge(atoms, weights[14:])
    least = min(problem.cost(np.array(v)) for v in itertools.product((0, 1), repeat=count))
    assert problem.cost(mincut.solve(problem, Deadline())[1]) - least <= UNIT // 10**10


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_tiny_weight_decides_between_huge_ones(solver):
    program = mln.parse("t = {A}\nP(t)\nQ(t)\n1e12 P(x) <=> Q(x)\n1e12 P(x)\n1e12 !Q(x)\n1e-7 Q(x)")
    assert mln.infer(program, mln.Evidence(program), solver=solver).rows("Q") == [("A",)]


def test_explain_shows_a_tiny_difference_beside_a_huge_cost(run):
    Path("p.mln").write_text("t = {A}\nP(t)\n1e12 P(x)\n1e12 !P(x)\n1e-7 P(x)")
    assert "(+1e-07)" in run("mln explain p.mln P(A)").out


@pytest.mark.parametrize("unrelated", ["1e12 Z(x)\n!Z(x).", "1e12 Z(x)\n1e12 !Z(x)"])
def test_an_unrelated_large_cost_does_not_stop_the_cutting_planes(unrelated):
    text = "c = {1, ..., 7}\nV(c, c) real\nR(c, c)\nZ(c)\n1 R(x, y) * V(x, y)\n"
    text += "0.5 R(x, y) ^ R(y, z) => R(x, z)\n"
    plain, burdened = mln.parse(text), mln.parse(text + unrelated)
    evidence = mln.Evidence(plain)
    pairs = list(itertools.product(range(1, 8), repeat=2))
    evidence.add("V", pairs, values=np.random.default_rng(0).normal(size=49).round(2))
    world = mln.Evidence(plain)
    world.add("R", mln.infer(burdened, evidence, "R,Z").rows("R"))
    best = mln.infer(plain, evidence, "R").cost
    assert mln.cost(plain, evidence, world, "R").cost == pytest.approx(best)
