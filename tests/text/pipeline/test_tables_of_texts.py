"""Texts, dates and documents as Python's users hold them, gaps and mistakes included."""

import json
from pathlib import Path

import pytest
import spacy

import temporal

pandas = pytest.importorskip("pandas", reason="the dev extra is not installed")

TEXT = "She resigned today."
FRAME = pandas.DataFrame(
    {"id": [7, 8], "text": [TEXT, TEXT], "date": pandas.to_datetime(["2013-01-01", None])}
)


def test_columns_give_names_days_and_gaps():
    dated, undated = temporal.annotate_many(FRAME.text, FRAME.date, names=FRAME.id.values)
    assert json.loads(temporal.to_json(dated))["id"] == "7"
    assert dated.document.date == "2013-01-01"
    assert undated.document.date is None


def test_a_whole_table_is_refused():
    with pytest.raises(temporal.Error, match="one column"):
        temporal.annotate_many(FRAME[["text"]])


def test_a_bad_text_is_named_by_its_index():
    timelines = temporal.annotate_many([TEXT, None, TEXT])
    next(timelines)
    with pytest.raises(temporal.Error, match="at index 1: a text is a string"):
        next(timelines)
    assert next(timelines).events


def test_one_path_is_one_input(here):
    Path("mine.txt").write_text(TEXT)
    assert temporal.annotate_all("mine.txt", "mine.json").written == 1


@pytest.mark.parametrize("relabel", [False, True])
def test_what_is_no_document_spoils_no_other(relabel):
    document = temporal.find_mentions(TEXT, "2013-01-01")
    model = temporal.load_model("dense")
    labelled = model.label_all(
        [None, document, document], relabel=relabel, scores=[None, 0.5, None]
    )
    for cause in ("give a Document", "scores as a dict"):
        with pytest.raises(temporal.Error, match=cause):
            next(labelled)
    assert next(labelled) == model.label(document)
    with pytest.raises(temporal.Error, match="in a list"):
        model.label_all(document, relabel=relabel)


def test_the_component_sees_words_in_merged_tokens_and_beside_invisible_marks():
    nlp = spacy.blank("en")
    component = nlp.add_pipe("tlink", config={"date": "2013-01-01"})
    doc = nlp.make_doc("The explosion happened and she resigned\u200b yesterday.")
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
    doc._.dct = pandas.NA
    found = component(doc)._.timeline.document
    assert [found.words(event.id) for event in found.events] == [
        "explosion",
        "happened",
        "resigned",
    ]
    assert found.date == "2013-01-01"
