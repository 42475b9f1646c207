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
    assert sorted(mln.dumps(read).split("\n")) == sorted(mln.dumps(learned).split("\n"))


def test_a_types_names_are_listed_once(learned):
    first, second = mln.weights_to_data(learned, coded=True)[0]["keys"]["names"]
    assert sorted(first) == ["cash", "free", "more", "time"]
    assert second is None


def test_columns_may_have_names_of_their_own(learned):
    data = mln.weights_to_data(learned, coded=True)
    keys = data[0]["keys"]
    keys["names"][1] = keys["names"][0][::-1]
    keys["codes"][1] = [3 - code for code in keys["codes"][1]]
    read = mln.with_weights(learned, data)
    cost = mln.infer(learned, world(learned), "Spam").cost
    assert mln.infer(read, world(read), "Spam").cost == pytest.approx(cost)


@pytest.mark.parametrize("code", [-1, 9])
def test_a_code_that_is_no_place_among_the_names_is_refused(learned, code):
    data = mln.weights_to_data(learned, coded=True)
    data[0]["keys"]["codes"][0][0] = code
    with pytest.raises(mln.Error, match="do not fit"):
        mln.with_weights(learned, data)
