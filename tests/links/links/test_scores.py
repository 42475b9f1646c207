"""A classifier's scores are read as they are meant, or refused."""

import math
from dataclasses import replace

import pytest

import temporal
from temporal import Link


@pytest.fixture
def pair(here):
    (gold,) = temporal.read("harbour.tml").documents
    return replace(gold, links=[Link("e1", "e3")])


@pytest.mark.parametrize(
    "scores",
    [
        {("e1", "e3"): {"AFTER": -0.1}},
        {("e1", "e3"): {"AFTER": -9.0, "BEFORE": -math.inf}},
        {("ei3", "ei1"): {"before": -5}},
    ],
)
def test_a_label_that_the_scores_omit_does_not_win(pair, scores):
    model = temporal.load_model("dense")
    assert model.label(pair).links[0].relation == "BEFORE"
    assert model.label(pair, scores=scores).links[0].relation == "AFTER"
    assert temporal.label_by_scores(pair, scores).links[0].relation == "AFTER"


@pytest.mark.parametrize(
    ("scores", "cause"),
    [
        ({("e1", "e99"): {"AFTER": 1}}, "has no event or time e99"),
        ({"e1": {"AFTER": 1}}, "unlike 'e1'"),
        ({("e1", "e3"): [0.1, 0.9]}, "each label's number"),
        ({("e1", "e3"): {"AFTR": 1}}, "did you mean AFTER"),
        ({("e1", "e3"): {"AFTER": math.nan}}, "not a number"),
    ],
)
def test_scores_that_fit_nothing_are_refused(pair, scores, cause):
    with pytest.raises(temporal.Error, match=cause):
        temporal.load_model("dense").label(pair, scores=scores)
    with pytest.raises(temporal.Error, match=cause):
        temporal.label_by_scores(pair, scores)


def test_training_needs_scores_for_each_document(pair):
    with pytest.raises(temporal.Error, match="one for each of the 2 documents"):
        temporal.train([pair, pair], "dense", scores=[{}])
