"""Learning a model from labelled documents."""

import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

import mln
import temporal
from temporal import Document, Event, Link
from temporal.links import encoder_training, training
from temporal.links.evidence import EvidenceBuilder
from temporal.links.formulas import FORMULAS, STACKED
from temporal.neural.student.trained import Student


@pytest.mark.parametrize("formulas", [*sorted(set(FORMULAS) - {STACKED}), "mine.mln"])
def test_a_model_is_repeatable_self_contained_and_learns_its_document(run, formulas):
    source = "harbour.tml" if formulas.endswith(("dense", "matres")) else "harbour"
    for name in ("a.model", "b.model"):
        assert run(f"tlink train {source} --formulas {formulas} -o {name}").status == 0
    Path("mine.mln").unlink()
    assert Path("a.model").read_bytes() == Path("b.model").read_bytes()
    gold = temporal.read(source).documents
    assert (
        temporal.score(gold, [temporal.load_model("a.model").label(gold[0], relabel=True)]).accuracy
        > 0.8
    )


def test_known_links_are_never_facts_about_themselves_in_training(here):
    (gold,) = temporal.read("harbour.tml").documents
    plain, partly = training.worlds(
        EvidenceBuilder(temporal.load_formulas("dense")), [gold], seed=0
    )
    assert not plain.facts["knownShare"]
    assert partly.facts["knownShare"]
    candidates = mln.infer(temporal.train([gold], "dense").program, partly, "rel").labels("rel")
    assert 0 < len(candidates) < len(gold.links)


def test_the_student_scores_a_document_once_for_both_its_copies(here, monkeypatch):
    scored = []
    scores = Student.scores

    def counted(student, document, analysis):
        scored.append(document.name)
        return scores(student, document, analysis)

    monkeypatch.setattr(Student, "scores", counted)
    (gold,) = temporal.read("harbour.tml").documents
    copies = training.worlds(training.builder_for("student-dense", "en", None), [gold], seed=0)
    assert [bool(copy.facts["studentScore"]) for copy in copies] == [True, True]
    assert scored == [gold.name]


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


def test_held_out_documents_are_not_trained_on():
    documents = [
        Document("x", [Event("e", 0, 1)], [], [Link("e", "t0", "BEFORE")], name=str(i % 10))
        for i in range(20)
    ]
    seen, held = encoder_training.hold_out(documents, 0)
    assert len(seen) == 16
    assert len(held) == 4
    assert not {d.name for d in seen} & {d.name for d in held}


def test_a_model_replaces_only_a_model(run):
    Path("other.tml").write_text(Path("harbour.tml").read_text())
    with zipfile.ZipFile("letter.docx", "w") as archive:
        archive.writestr("word/document.xml", "")
    for name in ("other.tml", "letter.docx"):
        before = Path(name).read_bytes()
        result = run(f"tlink train --formulas dense -o {name} harbour.tml")
        assert result.status != 0
        assert f"{name} is not a model" in result.err
        assert Path(name).read_bytes() == before
    Path("mine.model").touch()
    for _ in range(2):
        assert run("tlink train harbour.tml --formulas dense -o mine.model").status == 0


def test_training_says_which_labels_the_formulas_cannot_give(run):
    lost = run("tlink train harbour --formulas dense -o a.model").err
    assert "no label like OVERLAP" in lost
    assert "no label like" not in run("tlink train harbour.tml --formulas document -o a.model").err


def test_the_development_accuracy_is_the_one_that_score_gives(run):
    Path("dev.tml").write_text(Path("harbour.tml").read_text().replace('"AFTER"', '"BEFORE"'))
    logged = run("tlink train harbour.tml --formulas dense --dev dev.tml -o a.model").err
    gold = temporal.read("dev.tml").documents
    predicted = temporal.load_model("a.model").label_all(gold, relabel=True)
    accuracy = temporal.score(gold, predicted).accuracy
    assert accuracy < 1
    assert f"development accuracy {accuracy:.3f}" in logged


def test_formulas_over_the_student_learn_how_often_a_corpus_is_vague(here):
    (gold,) = temporal.read("harbour.tml").documents
    vague = replace(gold, links=[replace(link, relation="VAGUE") for link in gold.links])

    def vague_links(taught):
        labelled = temporal.train([taught] * 5, "student-dense").label(gold, relabel=True)
        return sum(link.relation == "VAGUE" for link in labelled.links)

    assert vague_links(gold) == 0
    assert vague_links(vague) > 2
