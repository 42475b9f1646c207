"""The labels' meanings, against brute force over small intervals."""

import itertools

import pytest

from temporal.algebra import relations
from tests.links.samples import HOLDS, INTERVALS


@pytest.mark.parametrize("label", HOLDS)
def test_the_converse_swaps_the_ends(label):
    assert all(
        HOLDS[label](a, b) == HOLDS[relations.converse(label)](b, a)
        for a, b in itertools.product(INTERVALS, repeat=2)
    )


@pytest.mark.parametrize(
    ("finer", "dense", "tempeval2"),
    [
        ("IBEFORE", "BEFORE", "BEFORE"),
        ("BEGINS", "IS_INCLUDED", "OVERLAP"),
        ("ENDED_BY", "INCLUDES", "OVERLAP"),
        ("DURING", "IS_INCLUDED", "OVERLAP"),
        ("IDENTITY", "SIMULTANEOUS", "OVERLAP"),
        ("OVERLAP", "VAGUE", "OVERLAP"),
    ],
)
def test_a_finer_relation_becomes_the_strongest_label_that_it_entails(finer, dense, tempeval2):
    assert relations.coarsen(finer, relations.DENSE) == dense
    assert relations.coarsen(finer, relations.TEMPEVAL2) == tempeval2
