"""A model's labels are the best of those that are consistent."""

import itertools
import logging
from dataclasses import replace

import pytest

import temporal
from temporal import Model
from temporal.algebra import relations
from tests.links.samples import SCHEMES, adversarial, graph, scores_only


@pytest.mark.parametrize("seed", range(24))
def test_decoding_finds_the_best_labels_that_are_consistent(seed):
    labels = SCHEMES[seed % 3]
    document, scores = adversarial(seed, labels, events=2, pairs=4)

    def total(labelled):
        return sum(scores[link.source, link.target][link.relation] for link in labelled.links)

    def labelled_with(choice):
        pairs = zip(document.links, choice, strict=True)
        return replace(document, links=[replace(link, relation=label) for link, label in pairs])

    choices = map(labelled_with, itertools.product(labels, repeat=4))
    best_first = sorted(choices, key=total, reverse=True)
    best = next(itertools.filterfalse(temporal.is_contradictory, best_first))
    assert total(scores_only(labels).label(document, scores=scores)) == pytest.approx(total(best))


@pytest.mark.parametrize("seed", range(18))
def test_adversarial_scores_never_give_a_contradiction(seed):
    name, labels = [("dense", relations.DENSE), ("document", relations.TEMPEVAL2)][seed % 2]
    document, scores = adversarial(seed, labels, events=5, pairs=19)
    scores = {
        pair: {label: 10 * score for label, score in row.items()} for pair, row in scores.items()
    }
    assert temporal.is_contradictory(temporal.label_by_scores(document, scores))
    assert not temporal.is_contradictory(temporal.load_model(name).label(document, scores=scores))


def test_a_document_that_runs_out_of_time_is_still_consistent(monkeypatch, caplog):
    monkeypatch.setattr(Model, "patience", lambda *_: 0.01)
    document, scores = adversarial(0, relations.DENSE, events=14, pairs=130)
    assert not temporal.is_contradictory(
        scores_only(relations.DENSE).label(document, scores=scores)
    )
    assert "consistent" in caplog.text


def test_given_links_are_kept_and_outrank_the_dates_with_one_warning(caplog):
    document = graph(
        1,
        [("t1", "t2", "AFTER"), ("e0", "t2", "BEFORE"), ("e0", "t1", None)],
        ["2019", "2020"],
        "2021-01-01",
    )
    scores = {("e0", "t1"): {"AFTER": 9.0, "BEFORE": 1.0}}
    with caplog.at_level(logging.WARNING):
        labelled = scores_only(relations.DENSE).label(document, scores=scores)
    assert [link.relation for link in labelled.links] == ["AFTER", "BEFORE", "BEFORE"]
    assert len(caplog.records) == 1
    assert "'x' (t1, 2019) AFTER 'x' (t2, 2020)" in caplog.text
