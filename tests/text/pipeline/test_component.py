"""The spaCy component."""

import shutil
from pathlib import Path

import pytest
import spacy

import temporal
from tests.conftest import ROOT
from tests.text.samples import STORY


def test_the_spacy_component_fills_spans_and_a_timeline_that_survive_saving():
    nlp = spacy.blank("en")
    nlp.add_pipe("tlink", config={"date": "2013-03-22"})
    doc = nlp.make_doc("She quit yesterday.")
    doc._.dct = "2021-01-01"
    doc = spacy.tokens.Doc(nlp.vocab).from_bytes(nlp(doc).to_bytes())
    assert [(span.text, span.id_) for span in doc.spans["events"]] == [("quit", "e1")]
    assert [(span.label_, span.kb_id_) for span in doc.spans["times"]] == [("DATE", "2020-12-31")]
    assert doc._.timeline.document.date == "2021-01-01"
    other = nlp("It ended today.")
    assert other.spans["times"][0].kb_id_ == "2013-03-22"


def test_a_saved_pipeline_holds_its_own_model(here):
    shutil.copy(ROOT / "tests/stored/1.model", "mine.model")
    nlp = spacy.blank("en")
    nlp.add_pipe("tlink", config={"model": "mine.model", "date": "2013-03-22"})
    expected = nlp(STORY)._.timeline.document.links
    nlp.to_disk("saved")
    data = nlp.to_bytes()
    Path("mine.model").unlink()
    for copy in (
        spacy.load("saved"),
        spacy.util.load_model_from_config(nlp.config).from_bytes(data),
    ):
        assert copy(STORY)._.timeline.document.links == expected
    other = spacy.load("saved", config={"components": {"tlink": {"model": "dense"}}})
    assert other.get_pipe("tlink").model is temporal.load_model("dense")


def test_a_missing_model_is_refused_when_it_is_used_and_not_when_spacy_looks_at_it(here):
    nlp = spacy.blank("en")
    component = nlp.add_pipe("tlink", config={"model": "gone.model"})
    assert all(hasattr(component, name) for name in dir(component))
    with pytest.raises(temporal.Error, match="neither a file"):
        nlp("It fell.")


def test_the_component_keeps_to_the_docs_own_sentences():
    nlp = spacy.blank("en")
    nlp.add_pipe("tlink")
    words = ["she", "resigned", "it", "rained", "he", "returned"]
    doc = nlp(spacy.tokens.Doc(nlp.vocab, words, sent_starts=[True, False] * 3))
    document = doc._.timeline.document
    pairs = {(document.words(link.source), document.words(link.target)) for link in document.links}
    assert ("resigned", "rained") in pairs
    assert ("resigned", "returned") not in pairs
    assert doc[2:].as_doc(copy_user_data=True)._.timeline is None


def test_the_component_keeps_to_the_docs_own_tokens():
    nlp = spacy.blank("en")
    nlp.add_pipe("tlink")
    doc = nlp(spacy.tokens.Doc(nlp.vocab, ["They", "double-checked", "it", "."]))
    document = doc._.timeline.document
    assert [document.words(event.id) for event in document.events] == ["double-checked"]
    assert not doc.has_annotation("SENT_START")


@pytest.mark.parametrize("batch_size", [None, 2])
def test_pipe_gives_what_annotate_gives(batch_size):
    nlp = spacy.blank("en")
    nlp.add_pipe("tlink", config={"date": "2013-03-22"})
    texts = [STORY, "", *STORY.splitlines()]
    found = [temporal.to_json(doc._.timeline) for doc in nlp.pipe(texts, batch_size=batch_size)]
    assert found == [temporal.to_json(temporal.annotate(text, "2013-03-22")) for text in texts]


def test_a_bad_doc_goes_to_the_pipelines_error_handler():
    nlp = spacy.blank("en")
    nlp.add_pipe("tlink")
    docs = [nlp.make_doc(text) for text in ("It fell.", "It rose.", "It ended.")]
    docs[1]._.dct = "soon"
    with pytest.raises(temporal.Error, match="not a whole date"):
        list(nlp.pipe(docs))
    nlp.set_error_handler(spacy.util.ignore_error)
    assert [doc.text for doc in nlp.pipe(docs)] == ["It fell.", "It ended."]
