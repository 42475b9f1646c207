"""An explanation's formulas clash, and any fewer of them do not, by brute force."""

import itertools
import os
import re

import numpy as np
import pytest

import mln
from mln.inference.minimal import minimal_clash
from mln.network.circuit import CircuitBuilder
from mln.network.problem import Problem
from mln.solving import dispatch

SEEDS = range(int(os.environ.get("MLN_TEST_SEEDS", "80")) // 4)
NODES = 5
COLOURING = mln.parse("""
colour = {Red, Blue}
Edge(node, node)
Colour(node, colour!)
Edge(a, b) ^ Colour(a, c) => !Colour(b, c).
""")
BAN = re.compile(r"Colour\((\d), (\w+)\) => !Colour\((\d),")


def can_be_kept(bans):
    worlds = itertools.product(COLOURING.domains["colour"], repeat=NODES)
    return any(
        not any(world[int(a)] == colour == world[int(b)] for a, colour, b in bans)
        for world in worlds
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_no_formula_of_a_conflict_can_be_left_out(seed):
    pairs = np.array(list(itertools.combinations(range(NODES), 2)))
    evidence = mln.Evidence(COLOURING)
    evidence.add(
        "Edge", np.random.default_rng(seed).permutation(pairs)[:7]
    )  # too many for two sides
    with pytest.raises(mln.ConflictError) as raised:
        mln.infer(COLOURING, evidence, "Colour")
    bans = [ban for culprit in raised.value.culprits for ban in BAN.findall(culprit.text)]
    assert not can_be_kept(bans)
    assert all(map(can_be_kept, itertools.combinations(bans, len(bans) - 1)))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_clash_of_random_clauses_is_minimal(seed):
    rng = np.random.default_rng(seed)
    sizes = rng.integers(2, 4, size=6)
    builder = CircuitBuilder(int(sizes.sum()))
    first, second, third = rng.integers(2 * sizes.sum(), size=(3, 90))
    pairs = builder.conjoin(first, second)
    literals = np.append(pairs[:60], builder.conjoin(pairs[60:] ^ 1, third[60:]))
    base = Problem.free(sizes, builder.build()).charge(np.array([0]), np.inf)
    worlds = list(map(np.array, itertools.product(*map(range, sizes))))

    def has_a_world(places):
        problem = base.charge(literals[list(places)], np.inf)
        return any(problem.cost(world) < np.inf for world in worlds)

    found = minimal_clash(base, literals, mln.Deadline())
    assert not has_a_world(found)
    assert all(map(has_a_world, itertools.combinations(found, len(found) - 1)))


def test_a_long_chain_takes_few_solves_and_its_evidence_is_shown(monkeypatch):
    solves = []
    solve = dispatch.automatic
    monkeypatch.setattr(dispatch, "automatic", lambda *given: solves.append(1) or solve(*given))
    program = mln.parse("time = {1, ..., 300}\nOn(time)\nOn(t) => On(t + 1).")
    with pytest.raises(mln.ConflictError) as raised:
        mln.infer(program, mln.parse_evidence(program, "On(1)\n!On(300)"), "On")
    assert len(raised.value.culprits) == 301
    assert len(solves) < 30
    assert "... and 261 more ..." in str(raised.value)
    assert "!On(300)    (evidence" in str(raised.value)
