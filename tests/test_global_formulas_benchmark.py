"""benchmarks/global_formulas.py never lets a link's own label decide it."""

import global_formulas
import pytest
from global_formulas import Experiment, Fold, Learning

import temporal
from temporal import Document, Event, Link

STACKED = Learning(method="likelihood", out_of_fold=True)


def story(name, label):
    events = [Event("e1", 4, 8), Event("e2", 16, 20), Event("e3", 25, 30)]
    links = [Link("e1", "t0", "BEFORE", "D"), Link("e1", "e2", label, "F")]
    return Document("She said prices rose and slid.", events, (), links, "2021-03-10", name)


@pytest.fixture
def stories():
    """One for each fold."""
    return [story(name, "AFTER") for name in "abcde"]


def test_only_events_with_no_link_to_the_date_get_a_hidden_one():
    document = story("a", "AFTER")
    links = global_formulas.with_hidden_dates(document).links
    assert links[:2] == document.links
    assert links[2:] == [Link("e2", "t0", task="D"), Link("e3", "t0", task="D")]


def test_hidden_links_are_not_scored(stories):
    score = Experiment(stories, 0).score(Learning(hidden_dates=True), global_formulas.by_marginals)
    assert len(score.answers) == 10
    assert score.accuracy == 1


def test_a_held_out_label_reaches_neither_the_scores_nor_the_weights(stories):
    changed = [story("a", "BEFORE"), *stories[1:]]
    folds = Experiment(stories, 0).folds(STACKED)
    changed_folds = Experiment(changed, 0).folds(STACKED)
    weights = [fold.model.program.weights.values.tolist() for fold in folds]
    changed_weights = [fold.model.program.weights.values.tolist() for fold in changed_folds]
    assert folds[0].scores == changed_folds[0].scores
    assert weights[0] == changed_weights[0]
    assert weights[1] != changed_weights[1]


def test_the_oracle_is_not_told_the_label_that_it_decides(stories):
    model = temporal.train(stories, "document")
    odd = story("a", "BEFORE")
    (labelled,) = global_formulas.oracle(Fold(model, [odd], None))
    assert labelled.links == stories[0].links
