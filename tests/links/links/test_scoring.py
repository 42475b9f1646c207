"""Predicted links against gold ones."""

import json
from pathlib import Path

import pytest


def test_score_counts_answers_by_kind_and_label(run):
    path = Path("harbour.tml")
    text = (
        path.read_text()
        .replace('"l3" relType="BEFORE"', '"l3" relType="AFTER"')
        .replace('"l11" relType="BEFORE"', '"l11" relType="NONE"')
    )
    Path("predicted.tml").write_text(text)
    path.write_text(path.read_text().replace("IS_INCLUDED", "BEGINS"))
    found = json.loads(run("tlink score harbour.tml predicted.tml --json").out)
    assert found["accuracy"] == 0.9
    assert found["unanswered"] == 1
    assert found["kinds"]["E-E"]["accuracy"] == 0.8
    assert found["labels"]["AFTER"] == {"precision": 0.75, "recall": 1, "f1": pytest.approx(6 / 7)}
    assert found["confusion"]["BEFORE"]["AFTER"] == 1
    assert found["contradictory_documents"] == 0
