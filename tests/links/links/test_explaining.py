"""Why a link got its label."""

from dataclasses import replace

import numpy as np
import pytest

import mln
import temporal
from temporal import Document, Event, Link
from temporal.algebra import relations
from temporal.neural.link_scores import LinkScores
from temporal.neural.student.trained import Student
from temporal.reports.explanations import explanation_text
from tests.links.samples import graph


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
    chain = {"'stopped' (e4) BEFORE 'said' (e2)", "'said' (e2) BEFORE 'inspected' (e5)"}
    assert found.link.relation == "BEFORE"
    assert found.preferred == "AFTER"
    assert set(found.ruled_out_by) == chain
    assert set(found.implied_by) == chain
    assert any(reason.supports and "composes" in reason.formula for reason in found.reasons)


@pytest.fixture
def texts_read(monkeypatch):
    """The shipped student now says BEFORE if it can read "next", and else VAGUE."""
    lengths = []

    def scores(student, document, analysis):
        lengths.append(len(analysis.tokens.words))
        choice = "BEFORE" if "next" in analysis.tokens.words else relations.VAGUE
        row = [0.75 if label == choice else 0.05 for label in student.labels]
        return LinkScores(document, student.labels, np.log([row] * len(document.links)))

    monkeypatch.setattr(Student, "scores", scores)
    return lengths


def story(more=""):
    text = f"Mara knocked. Next she left.{more}"
    return Document(text, [Event("e1", 5, 12), Event("e2", 23, 27)], [], [Link("e1", "e2")])


def explained(document, model="dense", **options):
    link = document.links[0]
    found = temporal.explain(
        temporal.load_model(model), document, link.source, link.target, **options
    )
    return explanation_text(found)


def test_the_students_part_is_told_in_words(texts_read):
    text = explained(story())
    assert "That is, 'knocked' is before 'left'." in text
    assert "gives BEFORE 75%, " in text
    assert "For BEFORE, it leans most on 'Next'." in text
    assert "Those scores are the only reason for BEFORE." in text
    assert text.count("studentScore") == 1


def test_the_words_are_sought_in_a_short_part_of_a_long_text(texts_read):
    assert "leans most on 'Next'." in explained(story(" It was quiet." * 200))
    whole, *parts = texts_read
    assert whole > 800
    assert len(parts) < 30
    assert max(parts) < 60


def test_scores_that_lose_are_said_to_be_overruled(texts_read):
    text = explained(story(), scores={("e2", "e1"): {"BEFORE": 50, "AFTER": 20}})
    assert "Your scores are AFTER 50 and BEFORE 20." in text
    assert "Those scores are the main reason for AFTER." in text
    assert "Those scores favour BEFORE over AFTER, but are overruled." in text


def test_an_encoders_scores_are_given_as_probabilities(texts_read):
    class Encoder:
        def scores(self, *_):
            return {("e1", "e2"): {"BEFORE": np.log(0.999), "AFTER": np.log(0.001)}}

    model = replace(temporal.load_model("dense"), encoder=Encoder())
    text = explanation_text(temporal.explain(model, story(), "e1", "e2"))
    assert "The encoder, a language model that has learned from examples, gives BEFORE 100%" in text
    assert "the encoder's scores, score(a, b, r)" in text


def test_the_shipped_student_leans_on_words_of_the_text(here):
    (gold,) = temporal.read("harbour.tml").documents
    found = temporal.explain(temporal.load_model("dense"), gold.unlabelled(), "e4", "e5")
    (opinion,) = found.opinions
    assert opinion.words
    assert all(word in gold.text for word in opinion.words)


def test_a_link_that_the_formulas_read_from_its_other_end_says_so():
    text = explained(graph(0, [("t2", "t1", None)], ["2019", "2021"]))
    assert "gives " in text
    assert "The formulas name t1 before t2, so their labels are reversed." in text


def test_a_link_that_no_formula_decides_is_not_said_to_be_forced():
    text = explained(graph(0, [("t1", "t2", None)], ["PAST_REF", "P2D"]), "document")
    assert "is left open" in text
    assert "The model has no formulas for such a link" in text


def test_scores_are_not_the_main_reason_where_others_only_cancel_out(texts_read):
    found = temporal.explain(temporal.load_model("dense"), story(), "e1", "e2")
    place = mln.Location("mine.mln", 1)
    others = [mln.Reason("for", 9, True, place), mln.Reason("against", 9, False, place)]
    text = explanation_text(replace(found, reasons=[*found.reasons, *others]))
    assert "Other reasons do so even more." in text


def test_an_outright_formulas_fact_is_put_in_words(here):
    (gold,) = temporal.read("harbour.tml").documents
    found = temporal.explain(temporal.load_model("dense"), gold.unlabelled(), "e4", "e5")
    text = explanation_text(found)
    assert 'attached("e4", "e5", AFTER) => rel("e4", "e5", AFTER)' in text
    assert "says that b hangs on a" in text
    assert "clauseOrder" not in text
