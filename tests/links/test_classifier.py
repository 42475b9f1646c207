"""The system of Mirza and Tonelli (2016), on its own."""

import temporal
from temporal.classifier import StackedClassifier


def test_the_stacked_classifier_is_a_source_of_scores(vectors):
    gold = temporal.read("harbour.tml").documents
    stacked = StackedClassifier(gold * 30, vectors)
    scores = stacked.scores(gold[0])
    assert stacked.label(gold[0]) == gold[0]
    joint = temporal.train(gold, "dense", spacy=vectors, scores=[scores])
    assert joint.label(gold[0], relabel=True, scores=scores) == gold[0]
