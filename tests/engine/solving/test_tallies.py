"""Counts over a few labelled variables, which elimination takes as chains of tallies."""

import itertools

import numpy as np
import pytest

import mln
from mln.solving import schedule

PROGRAM = """
label = {Other, First, Second, Third}
Score(item, label) real
Label(item, label!)
1 Label(i, x) * Score(i, x)
ATMOST 1 i Label(i, First).
ATMOST 2 i Label(i, Second).
"""


def marginals(scores):
    program = mln.parse(PROGRAM)
    evidence = mln.Evidence(program)
    evidence.add("Score", values=scores)
    return mln.marginals(program, evidence, "Label").array("Label")


def test_tallies_give_exact_probabilities():
    scores = np.random.default_rng(0).normal(size=(7, 4))
    items = np.arange(7)
    expected = np.zeros(scores.shape)
    for labels in itertools.product(range(4), repeat=7):
        if labels.count(1) <= 1 and labels.count(2) <= 2:
            expected[items, labels] += np.exp(scores[items, labels].sum())
    assert marginals(scores) == pytest.approx(expected / expected[0].sum())


def test_a_count_takes_no_table_over_all_its_variables(monkeypatch):
    chosen = []

    def watched(*arguments):
        chosen.append(schedule.schedule_of(*arguments))
        return chosen[-1]

    monkeypatch.setattr("mln.solving.elimination.schedule_of", watched)
    marginals(np.zeros((9, 4)))
    assert max(one.entries for one in chosen) < 4**9 / 10
