"""The formulas for any pair are learned by likelihood."""

from pathlib import Path

import pytest

import mln
import temporal


def composition_weights(model):
    entries = zip(model.program.formulas, mln.weights_to_data(model.program), strict=True)
    return [entry["values"] for formula, entry in entries if "composes" in formula.predicates]


@pytest.fixture
def gold(here):
    return temporal.read("harbour.tml").documents


@pytest.mark.parametrize("formulas", ["dense", "matres"])
def test_composition_keeps_its_written_weights(gold, formulas):
    assert composition_weights(temporal.train(gold, formulas)) == [[[0.1]]] * 3


def test_the_model_is_stored_whole(gold):
    model = temporal.train(gold, "dense")
    temporal.save_model(model, "m.model")
    loaded = temporal.load_model("m.model")
    assert mln.dumps(loaded.program) == mln.dumps(model.program)
    assert loaded.label(gold[0], relabel=True) == gold[0]


@pytest.mark.parametrize(
    ("options", "by_perceptron"),
    [("dense", False), ("dense --epochs 3", True), ("mine.mln", True)],
)
def test_epochs_or_a_formula_of_the_users_own_bring_the_perceptron(run, options, by_perceptron):
    Path("mine.mln").write_text('#include "dense.mln"\nrel(a, b, +x) ^ pair(a, c) => rel(a, c, +y)')
    result = run(f"tlink train harbour.tml -o m.model --formulas {options}")
    assert result.status == 0
    assert ("epoch 1 of" in result.err) == by_perceptron
