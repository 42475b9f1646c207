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


def test_score_says_when_it_reads_the_gold_more_coarsely(run):
    assert "coarser" not in run("tlink score harbour.tml harbour.tml").out
    labelled = run("tlink label harbour.tml --model document --relabel -o coarse.tml")
    assert "are not TimeML's; the model dense has its own" in labelled.err
    assert "read as coarser ones: 2" in run("tlink score harbour.tml coarse.tml").out


@pytest.mark.parametrize(("given", "foreign"), [("harbour", "dense"), ("harbour.tml", "document")])
def test_label_warns_only_of_another_formats_labels(run, given, foreign):
    assert "are not" not in run(f"tlink label {given} --relabel -o own").err
    assert "are not" in run(f"tlink label {given} --relabel --model {foreign} -o other").err


@pytest.mark.parametrize("sides", ["harbour harbour.tml", "harbour.tml harbour"])
def test_two_formats_are_not_scored_against_each_other(run, sides):
    assert "score files of one format" in run(f"tlink score {sides}").err
