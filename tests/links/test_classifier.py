"""The system of Mirza and Tonelli (2016)."""

import numpy as np
import spacy

import temporal
from temporal.facts import FACTS


def test_the_stacked_classifier_is_a_source_of_scores(here, monkeypatch):
    from temporal.classifier import StackedClassifier  # noqa: PLC0415

    monkeypatch.setitem(FACTS, "wnSim", lambda _: [])
    pipeline = spacy.blank("en")
    rng = np.random.default_rng(0)
    for word in ("damaged", "said", "rebuild", "stopped", "inspected"):
        pipeline.vocab.set_vector(word, rng.normal(size=8).astype("float32"))
    pipeline.to_disk("vectors")
    gold = temporal.read("harbour.tml").documents
    stacked = StackedClassifier(gold * 30, str(here / "vectors"))
    scores = stacked.scores(gold[0])
    assert stacked.label(gold[0]) == gold[0]
    joint = temporal.train(gold, "dense", spacy=str(here / "vectors"), scores=[scores])
    assert joint.label(gold[0], relabel=True, scores=scores) == gold[0]
