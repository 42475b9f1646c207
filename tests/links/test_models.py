"""Training, storing, labelling, scoring and explaining."""

import json
import re
import zipfile
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import corpora as splits
import numpy as np
import pytest
import spacy

import mln
import temporal
from temporal import Document, Event, Link, Timex
from temporal.facts import FACTS, VALUES, Analysis, AskedPairs
from temporal.links import training
from temporal.links.evidence import EvidenceBuilder
from temporal.links.formulas import FORMULAS
from temporal.links.questions import SCOPES


@pytest.fixture
def harbour(here):
    return temporal.read("harbour").documents[0]


def test_the_declared_facts_are_those_that_python_offers():
    assert set(temporal.load_formulas("dense").predicates) == {
        *FACTS,
        *VALUES,
        *SCOPES,
        "score",
        "rel",
    }


def test_the_papers_formulas_are_all_there_with_their_numbers():
    sources = temporal.load_formulas("document").sources
    numbers = {
        name: list(map(int, re.findall(r"=> .*// \((\d+)\)", text)))
        for name, text in sources.items()
    }
    assert (numbers["local.mln"], numbers["sentence.mln"], numbers["document.mln"]) == (
        [1, 1],
        [3, 4, 6, 7, 8, 9, 10, 11],
        [12, 13],
    )


@pytest.mark.parametrize("name", ["document", "dense", "accurate"])
def test_a_shipped_model_has_todays_formulas_and_states_its_terms(name):
    model = temporal.load_model(name)
    today = temporal.load_formulas("dense" if name == "accurate" else name)
    assert list(map(str, model.program.formulas)) == list(map(str, today.formulas))
    assert "research use" in model.note or "CC BY-SA" in model.note


@pytest.mark.parametrize("formulas", [*FORMULAS, "mine.mln"])
def test_a_model_is_repeatable_self_contained_and_learns_its_document(run, formulas):
    source = "harbour.tml" if formulas in ("dense", "matres") else "harbour"
    for name in ("a.model", "b.model"):
        assert run(f"tlink train {source} --formulas {formulas} -o {name}").status == 0
    Path("mine.mln").unlink()
    assert Path("a.model").read_bytes() == Path("b.model").read_bytes()
    gold = temporal.read(source).documents
    assert (
        temporal.score(gold, [temporal.load_model("a.model").label(gold[0], relabel=True)]).accuracy
        > 0.8
    )


def test_the_sentence_model_ties_no_two_sentences_together(harbour):
    def sentences_by_component(name):
        model = temporal.train([harbour], name)
        network, analysis = model.decode(harbour.unlabelled()).network, Analysis.of(harbour)
        keys = [key for predicate in network.atoms.open for key in network.local_costs(predicate)]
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


def test_label_keeps_what_is_labelled_and_says_so(run):
    path = Path("harbour/tlinks-main-events.tab")
    path.write_text(path.read_text().replace("BEFORE", "NONE").replace("AFTER", "VAGUE"))
    assert (
        run("tlink label harbour -o out").err
        == "kept 10 links, decided 1; --relabel decides them all\n"
    )
    assert Path("out", path.name).read_text() == "harbour\te1\te2\tBEFORE\nharbour\te2\te4\tVAGUE\n"
    assert {p.name for p in Path("out").iterdir()} == {p.name for p in Path("harbour").iterdir()}
    assert run("tlink label harbour --relabel -o out").err == "kept 0 links, decided 11\n"


@pytest.mark.parametrize("name", ["document", "dense"])
def test_every_kind_of_link_gets_an_answer_from_either_model(name):
    text = '" v a,b left in 2019 or 2020'
    events, times = (
        [Event("e1", 0, 1), Event("e2", 4, 7), Event("e3", 0, 0)],
        [Timex("t1", 16, 20, value="2019"), Timex("t2", 24, 28, value="2020")],
    )
    pairs = [
        ("e2", "e1"),
        ("t1", "e1"),
        ("t0", "e2"),
        ("e3", "e1"),
        ("t2", "t1"),
        ("e1", "e1"),
        ("e2", "e1"),
    ]
    labelled = temporal.load_model(name).label(
        Document(text, events, times, [Link(*pair) for pair in pairs], "2021-01-01")
    )
    answers = [link.relation for link in labelled.links]
    assert None not in answers
    assert answers[4:] == [
        "AFTER",
        {"document": "OVERLAP", "dense": "SIMULTANEOUS"}[name],
        answers[0],
    ]


@pytest.mark.parametrize(
    ("member", "change", "cause"),
    [
        ("weights.json", lambda data: data[: len(data) // 2], "is damaged"),
        ("weights.json", lambda data: b"[]", "the weights do not fit the formulas"),
        (
            "model.json",
            lambda data: data.replace(b'"version": 1', b'"version": 2'),
            "needs a newer temporal-mln",
        ),
        ("model.json", lambda data: b"[]", "is damaged"),
        (None, lambda data: data[:-100], "is damaged"),
    ],
)
def test_a_damaged_model_is_named(run, member, change, cause):
    good = temporal.links.storage.shipped("document")
    if member is None:
        Path("m").write_bytes(change(good.read_bytes()))
    else:
        with zipfile.ZipFile(good) as source, zipfile.ZipFile("m", "w") as target:
            for name in source.namelist():
                target.writestr(
                    name, change(source.read(name)) if name == member else source.read(name)
                )
    result = run("tlink label harbour --model m -o out")
    assert result.status == 1
    assert cause in result.err


def test_a_models_printed_weights_are_a_program_that_means_the_same(run, harbour):
    run("tlink train harbour --formulas sentence --epochs 1 -o m")
    model, printed = temporal.load_model("m"), mln.parse(run("tlink weights m").out)
    evidence = model.evidence(harbour)
    assert mln.infer(printed, evidence).atoms == mln.infer(model.program, evidence).atoms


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
    assert (found["accuracy"], found["unanswered"], found["kinds"]["E-E"]["accuracy"]) == (
        0.9,
        1,
        0.8,
    )
    assert found["labels"]["AFTER"] == {"precision": 0.75, "recall": 1, "f1": pytest.approx(6 / 7)}
    assert (found["confusion"]["BEFORE"]["AFTER"], found["contradictory_documents"]) == (1, 0)


def test_explain_names_the_links_that_forced_a_label(here):
    (gold,) = temporal.read("harbour.tml").documents
    links = [Link("e4", "e2", "BEFORE"), Link("e2", "e5", "BEFORE"), Link("e4", "e5")]
    found = temporal.explain(
        temporal.load_model("dense"),
        replace(gold, links=links),
        "ei5",
        "e4",
        scores={("e4", "e5"): {"AFTER": 50, "BEFORE": 20}},
    )
    assert (found.link.relation, found.preferred) == ("BEFORE", "AFTER")
    assert (
        set(found.ruled_out_by)
        == set(found.implied_by)
        == {"'stopped' (e4) BEFORE 'said' (e2)", "'said' (e2) BEFORE 'inspected' (e5)"}
    )
    assert any(reason.supports and "composes" in reason.formula for reason in found.reasons)


def test_known_links_are_never_facts_about_themselves_in_training(here):
    (gold,) = temporal.read("harbour.tml").documents
    plain, partly = training.worlds(
        EvidenceBuilder(temporal.load_formulas("dense")), [gold], seed=0
    )
    assert plain.facts["knownShare"] == []
    assert (
        0 < len(partly.facts["pair"][0].rows) == len(partly.facts["rel"][0].rows) < len(gold.links)
    )


@pytest.mark.skipif(
    not find_spec("en_core_web_sm"), reason="spaCy's en_core_web_sm is not installed"
)
def test_a_parser_adds_dependencies_and_roles(harbour):
    asked = AskedPairs(Analysis.of(harbour, "en_core_web_sm"), [("e1", "t1")])
    assert {("e1", "t1", "AM-TMP"), ("e3", "t2", "AM-TMP"), ("e2", "e3", "A1")} <= set(
        FACTS["srl"](asked)
    )
    assert list(FACTS["dep"](asked)) == [("e1", "t1", "prep> pobj>")]
    assert list(FACTS["srl"](AskedPairs(Analysis.of(harbour)))) == []


def test_the_stacked_classifier_is_a_source_of_scores(here, monkeypatch):
    from temporal.classifier import StackedClassifier  # noqa: PLC0415

    monkeypatch.setitem(FACTS, "wnSim", lambda _: [])
    pipeline, rng = spacy.blank("en"), np.random.default_rng(0)
    for word in ("damaged", "said", "rebuild", "stopped", "inspected"):
        pipeline.vocab.set_vector(word, rng.normal(size=8).astype("float32"))
    pipeline.to_disk("vectors")
    gold = temporal.read("harbour.tml").documents
    stacked = StackedClassifier(gold * 30, str(here / "vectors"))
    scores = stacked.scores(gold[0])
    assert stacked.label(gold[0]) == gold[0]
    joint = temporal.train(gold, "dense", spacy=str(here / "vectors"), scores=[scores])
    assert joint.label(gold[0], relabel=True, scores=scores) == gold[0]


@pytest.mark.parametrize(
    ("name", "split", "least"),
    [("document", splits.tempeval2, 0.641), ("dense", splits.timebank_dense, 0.5)],
)
def test_a_shipped_model_is_consistent_and_has_not_decayed(corpora, name, split, least):
    test = split(corpora).test
    score = temporal.score(
        test, [temporal.load_model(name).label(document, relabel=True) for document in test]
    )
    assert (score.contradictory, score.unanswered) == (0, 0)
    assert score.accuracy > least


def test_training_says_which_of_the_users_formulas_never_apply(run):
    Path("own.mln").write_text(
        '#include "document.mln"\n'
        "tense(e, Past) => e2d(e, BEFORE).\n"
        "depLabel(e, +x) => e2d(e, +r)\n"
        "tense(e, PAST) => e2d(e, +r)\n"
    )
    lines = run("tlink train harbour --formulas own.mln -o m").err.splitlines()
    misspelt, unparsed = (line for line in lines if "never applies" in line)
    assert "own.mln:2" in misspelt
    assert "did you mean PAST?" in misspelt
    assert "own.mln:3" in unparsed
    assert "--spacy" in unparsed


def test_the_engine_finds_the_shipped_formulas_that_a_file_includes(run):
    assert run("mln check mine.mln").status == 0
