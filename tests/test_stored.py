"""What users stored with a release opens, whole, in this one. Never rewrite stored/."""

import json

import pytest

import mln
import temporal
from tests.conftest import EXAMPLES, ROOT

STORED = ROOT / "tests/stored"


def test_a_model_of_format_1_still_gives_its_labels():
    model, gold = (
        temporal.load_model(STORED / "1.model"),
        temporal.read(EXAMPLES / "harbour.tml").documents[0],
    )
    assert model.label(gold, relabel=True) == gold


def test_a_timeline_of_format_1_loses_nothing():
    data = json.loads((STORED / "1.json").read_text())
    assert temporal.to_data(temporal.from_data(data)).items() >= data.items()


def test_a_learned_program_of_format_1_still_gives_its_answer():
    program = mln.load(STORED / "1.mln")
    evidence = mln.read_evidence(program, EXAMPLES / "smokers/friends.db")
    assert mln.infer(program, evidence, "Smokes,Cancer").cost == pytest.approx(2.042)
