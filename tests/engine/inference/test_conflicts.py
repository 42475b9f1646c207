"""An explanation's formulas clash, and any fewer of them do not, by brute force."""

import itertools
import os
import re

import numpy as np
import pytest

import mln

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
