"""The tagger, and the pairs that get links."""

import pytest

import mln
import temporal
from temporal import Document, Event
from temporal.facts import Tokens
from temporal.mentions import tagger
from temporal.mentions.pairs import MAX_DISTANCE
from temporal.mentions.tagger import Tagger, shipped_tagger
from tests.conftest import EXAMPLES
from tests.text.samples import STORY


def events_of(text):
    (events,) = shipped_tagger().find_all([Tokens.of(text)])
    return {text[event.start : event.end]: event for event in events}


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("Aquarium reopens after flood", "reopens"),
        ("Regulator Suspends Two Brokers", "Suspends"),
        ("- Renegotiated the lease", "Renegotiated"),
        ("The nurse extubated him at noon.", "extubated"),
        ("She was re-elected in May.", "re-elected"),
        ("The siege ended.[12] Peace followed.", "ended"),
    ],
)
def test_events_are_found_outside_plain_news(text, word):
    assert word in events_of(text)


@pytest.mark.parametrize("text", ["", "Kind regards,", "Office of the Harbour Master", "12 - 14"])
def test_a_line_that_tells_nothing_has_no_events(text):
    assert events_of(text) == {}


@pytest.mark.parametrize(
    ("text", "word", "tense", "aspect"),
    [
        ("She had long since retired.", "retired", "PAST", "PERFECTIVE"),
        ("Had they paid?", "paid", "PAST", "PERFECTIVE"),
        ("He had been arrested and charged.", "charged", "PAST", "PERFECTIVE"),
        ("It had been raining.", "raining", "PAST", "PERFECTIVE_PROGRESSIVE"),
        ("It will have closed by then.", "closed", "FUTURE", "PERFECTIVE"),
        ("We are going to move.", "move", "FUTURE", "NONE"),
        ("The mill, built in 1850, closed.", "built", "PASTPART", "NONE"),
    ],
)
def test_a_verb_has_its_tense_and_aspect(text, word, tense, aspect):
    event = events_of(text)[word]
    assert event.tense == tense
    assert event.aspect == aspect


@pytest.mark.parametrize(
    ("text", "polarity"),
    [
        ("No files were deleted.", "NEG"),
        ("Nobody deleted it.", "NEG"),
        ("It had never once been deleted.", "NEG"),
        ("She did not ask, but he deleted it.", "POS"),
    ],
)
def test_a_negation_reaches_only_its_own_clause(text, polarity):
    assert events_of(text)["deleted"].polarity == polarity


def test_a_text_has_the_same_events_beside_any_other():
    texts = [Tokens.of(text) for text in ("She had not", "left and re", "", "-elected Him", STORY)]
    alone = [shipped_tagger().find_all([text])[0] for text in texts]
    assert shipped_tagger().find_all(texts) == alone


def test_an_empty_attribute_teaches_nothing():
    labelled = Document("It fell.", [Event("e1", 3, 7, cls="STATE")])
    unlabelled = Document("It fell.", [Event("e1", 3, 7, cls="")])
    trained = Tagger.train([labelled] * 5 + [unlabelled] * 20)
    assert trained.redescribe(labelled).events[0].cls == "STATE"


def test_an_endless_sentence_has_linearly_many_pairs():
    document = temporal.find_mentions("she arrived and he resigned and " * 300)
    assert len(document.events) >= 500
    assert len(document.links) <= (MAX_DISTANCE + 1) * len(document.events)


def test_a_long_text_is_tagged_in_parts_with_the_same_events(monkeypatch):
    whole = temporal.find_mentions(STORY, "2013-03-22").events
    monkeypatch.setattr(tagger, "_WORLD_SIZE", 5)
    assert temporal.find_mentions(STORY, "2013-03-22").events == whole


def test_training_keeps_the_lean_that_the_formula_file_states():
    documents = temporal.read(EXAMPLES / "harbour.tml").documents
    assert "0.8 unseen(t) => event(t)" in mln.dumps(Tagger.train(documents).events)


def test_a_tagger_learns_the_events_of_its_training_text():
    (document,) = temporal.read(EXAMPLES / "harbour.tml").documents
    trained = Tagger.train([document] * 20)
    (found,) = trained.find_all([Tokens.of(document.text)])
    assert {event.start for event in found} >= {event.start for event in document.events}
    assert len(found) < len(document.text.split()) / 2
    tenses = [event.tense for event in trained.redescribe(document).events]
    assert tenses == [event.tense for event in document.events]
