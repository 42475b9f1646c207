"""The shipped formula files, and the user's own."""

import re
from pathlib import Path

import pytest

import mln
import temporal
from temporal.facts import Analysis


def test_the_papers_formulas_are_all_there_with_their_numbers():
    sources = temporal.load_formulas("document").sources
    numbers = {
        name: list(map(int, re.findall(r"=> .*// \((\d+)\)", text)))
        for name, text in sources.items()
    }
    assert numbers["local.mln"] == [1, 1]
    assert numbers["sentence.mln"] == [3, 4, 6, 7, 8, 9, 10, 11]
    assert numbers["document.mln"] == [12, 13]


def test_the_sentence_model_ties_no_two_sentences_together(harbour):
    def sentences_by_component(name):
        model = temporal.train([harbour], name)
        network = model.decode(harbour.unlabelled()).network
        analysis = Analysis.of(harbour)
        keys = [key for name in network.atoms.hidden for key in network.local_costs(name)]
        components = network.problem(model.program.weights.values).components
        groups = [
            [key for key, other in zip(keys, components, strict=True) if other == c]
            for c in set(components)
        ]
        return [
            {analysis.sentence(mention) for key in group for mention in key}
            for group in groups
            if len(group) > 1
        ]

    assert sorted(map(sorted, sentences_by_component("sentence"))) == [[0], [1], [2]]
    assert sentences_by_component("document") == [{0, 1, 2}]


def test_a_formula_over_an_unknown_fact_is_refused(run):
    Path("bad.mln").write_text(
        '#include "local.mln"\nmood(mention, word)\nmood(e, +m) => e2d(e, +r)\n'
    )
    assert (
        "bad.mln:3:1: no document has facts for mood"
        in run("tlink train harbour --formulas bad.mln -o m").err
    )


def test_the_engine_finds_the_shipped_formulas_that_a_file_includes(run):
    assert run("mln check mine.mln").status == 0


@pytest.mark.parametrize(("time_types", "label"), [([("T", "DATE")], "BEFORE"), ([], "AFTER")])
def test_formula_10_gives_one_label_to_events_that_share_a_time_expression(time_types, label):
    sentence = temporal.load_formulas("sentence")
    (shared_time,) = [one for one in sentence.formulas if one.predicates >= {"argument", "e2d"}]
    text = f"""#include "facts.mln"
        relation = {{BEFORE, OVERLAP, AFTER}}
        e2d(mention, relation!) for taskD
        5 e2d(Came, BEFORE)
        1 e2d(Left, AFTER)
        1 {shared_time}"""
    program = mln.parse(text, includes=sentence.sources)
    evidence = mln.Evidence(program)
    evidence.add("taskD", ["Came", "Left"])
    evidence.add("argument", [("Came", "T", "AM-TMP"), ("Left", "T", "AM-TMP")])
    evidence.add("type", time_types)
    assert mln.infer(program, evidence, "e2d").rows("e2d") == [("Came", "BEFORE"), ("Left", label)]
