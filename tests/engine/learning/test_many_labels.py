"""Formulas over pairs of labels stay tables, however many the labels are."""

import tracemalloc
from weakref import WeakValueDictionary

import numpy as np
import pytest

import mln
from mln.grounding import patterns
from mln.learning import worlds

TAGGER = """
Next(token, token)
Word(token, word)
Gap(token) real
Shape(token) vector
Tag(token, tag!)
Word(t, +w) ^ Tag(t, +x)
Next(t, u) ^ Tag(t, +x) ^ Tag(u, +y)
"""
OTHERS = """
Next(t, u) ^ Word(t, +w) ^ Tag(t, +x) => Tag(u, +y)
Next(t, u) ^ Tag(t, +x) ^ Tag(u, y) ^ x != y * Gap(t)
Next(t, u) ^ Tag(t, +x) ^ Tag(u, +y) * Shape(u)
Next(t, u) ^ Tag(u, T1) => !Tag(t, T0).
"""


def tagger(labels, more=""):
    return mln.parse(f"tag = {{{', '.join(f'T{n}' for n in range(labels))}}}" + TAGGER + more)


def sentences(program, count, length):
    random = np.random.default_rng(0)
    for _ in range(count):
        evidence = mln.Evidence(program)
        evidence.add("Next", [(token, token + 1) for token in range(length - 1)])
        evidence.add("Word", list(enumerate(random.integers(3, size=length))))
        evidence.add("Gap", values=random.normal(size=length))
        evidence.add("Shape", values=random.normal(size=(length, 2)))
        evidence.add("Tag", values=random.integers(1, len(program.domains["tag"]), size=length))
        yield evidence


@pytest.mark.parametrize("method", mln.METHODS)
def test_sparse_patterns_learn_what_matrices_do(method, monkeypatch):
    def learned():
        program = tagger(4, OTHERS)
        epochs = 1 if method in ("perceptron", "mira") else None
        training = list(sentences(program, 3, 4))
        return mln.learn(program, training, "Tag", method=method, epochs=epochs, rate=0.125)

    with_matrices = learned()
    monkeypatch.setattr(patterns, "_SMALL_MATRIX", 0)
    monkeypatch.setattr(patterns, "_BY_OUTLINE", WeakValueDictionary())
    assert learned().weights.values == pytest.approx(with_matrices.weights.values, abs=0.01)


def test_likelihood_is_the_same_in_smaller_batches(monkeypatch):
    program = tagger(4, OTHERS)
    training = list(sentences(program, 5, 4))
    whole = mln.learn(program, training, "Tag", method="likelihood")
    monkeypatch.setattr(worlds, "_TABLES_AT_ONCE", 100)
    in_pieces = mln.learn(program, training, "Tag", method="likelihood")
    assert in_pieces.weights.values == pytest.approx(whole.weights.values, abs=0.01)


@pytest.mark.parametrize("method", mln.METHODS)
def test_a_hundred_labels_take_little_memory(method):
    rules = (f"Next(t, u) ^ Tag(u, T{n}) => !Tag(t, T0).\n" for n in range(100))
    program = tagger(100, "".join(rules))
    training = list(sentences(program, 20, 10))
    tracemalloc.start()
    try:
        learned = mln.learn(program, training, "Tag", method=method, epochs=1)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert learned.weights.values.any()
    assert peak < 150e6
