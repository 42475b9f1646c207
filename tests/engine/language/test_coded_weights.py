"""Weights as data whose keys are columns of numbers."""

import json

import pytest

import mln

FORMULAS = "Has(doc, word, word)\nSpam(doc)\nHas(d, +a, +b) => Spam(d)\nSpam(d)"


def world(program, *spam):
    evidence = mln.Evidence(program)
    evidence.add("Has", [("A", "free", "cash"), ("B", "free", "time"), ("C", "more", "cash")])
    if spam:
        evidence.add("Spam", spam)
    return evidence


@pytest.fixture
def learned():
    program = mln.parse(FORMULAS)
    return mln.learn(program, [world(program, "A", "C")], "Spam")


def test_coded_weights_read_back_as_the_same_program(learned):
    data = json.loads(json.dumps(mln.weights_to_data(learned, coded=True)))
    assert "codes" in data[0]["keys"]
    read = mln.with_weights(mln.parse(FORMULAS), data)
    assert sorted(mln.infer(read, world(read), "Spam").rows("Spam")) == [("A",), ("C",)]
    assert mln.weights_to_data(read) == mln.weights_to_data(learned)


@pytest.mark.parametrize("code", [-1, 9])
def test_a_code_that_is_no_place_among_the_names_is_refused(learned, code):
    data = mln.weights_to_data(learned, coded=True)
    data[0]["keys"]["codes"][0][0] = code
    with pytest.raises(mln.Error, match="do not fit"):
        mln.with_weights(learned, data)
