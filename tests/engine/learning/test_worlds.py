"""Training worlds are grounded in batches, whatever they need."""

import itertools

import pytest

import mln
from mln.inference import stream
from mln.learning import worlds

CLUSTERS = """
Item(item)
Alike(item, item)
Same(item, item)
Alike(x, y) ^ Same(x, y)
Same(x, y)
Same(x, y) => Same(y, x).
0.5 Same(x, y) ^ Same(y, z) => Same(x, z)
"""


def clustered(program, size):
    pairs = [pair for pair in itertools.product(range(size), repeat=2) if sum(pair) % 2 == 0]
    evidence = mln.Evidence(program)
    evidence.add("Item", range(size))
    evidence.add("Alike", pairs[::2])
    evidence.add("Same", pairs)
    return evidence


def test_worlds_that_need_cutting_planes_are_grounded_together(monkeypatch):
    networks = []
    network_of = worlds.network_of

    def recorded(*arguments, **options):
        networks.append(network_of(*arguments, **options))
        return networks[-1]

    monkeypatch.setattr(worlds, "network_of", recorded)
    program = mln.parse(CLUSTERS)
    training = [clustered(program, size) for size in (4, 5, 4)]
    together = mln.learn(program, training, "Same", epochs=2)
    (network,) = networks
    assert network.lazy

    monkeypatch.setattr(stream, "_MOST_WORLDS", 1)
    alone = mln.learn(program, training, "Same", epochs=2)
    assert together.weights.values == pytest.approx(alone.weights.values)
