"""Which links and dates contradict each other, and what is kept of them."""

import itertools
from dataclasses import replace

import pytest

import temporal
from temporal.algebra import relations
from temporal.consistency.order import KnownOrder
from tests.links.samples import HOLDS, INTERVALS, SCHEMES, adversarial, graph


@pytest.mark.parametrize("labels", SCHEMES)
def test_a_triangle_is_contradictory_exactly_when_no_intervals_fit_it(labels):
    def fitting(one, other):
        return [label for label in labels if HOLDS[label](one, other)]

    possible = set()
    for a, b, c in itertools.product(INTERVALS, repeat=3):
        possible.update(itertools.product(fitting(a, b), fitting(b, c), fitting(a, c)))
    for first, second, third in itertools.product(labels, repeat=3):
        document = graph(3, [("e0", "e1", first), ("e1", "e2", second), ("e0", "e2", third)])
        assert temporal.is_contradictory(document) == ((first, second, third) not in possible)


def test_a_cycle_of_four_is_seen_though_no_triangle_shows_it():
    links = [
        ("e0", "e1", "BEFORE"),
        ("e1", "e2", "BEFORE"),
        ("e2", "e3", "BEFORE"),
        ("e3", "e0", "BEFORE"),
    ]
    assert temporal.is_contradictory(
        graph(4, [*links, ("e0", "e2", "VAGUE"), ("e1", "e3", "VAGUE")])
    )


@pytest.mark.parametrize("seed", range(20))
def test_the_kept_part_of_contradictory_links_is_maximal(seed):
    document, scores = adversarial(seed, relations.DENSE, events=5, pairs=16)
    document = replace(
        temporal.label_by_scores(document, scores),
        date=None,
        times=[replace(t, value="P1D") for t in document.times],
    )
    dropped = [document.links[number] for number in KnownOrder.of(document).dropped]
    kept = [link for link in document.links if link not in dropped]
    assert not temporal.is_contradictory(replace(document, links=kept))
    assert all(
        temporal.is_contradictory(replace(document, links=[*kept, link])) for link in dropped
    )
