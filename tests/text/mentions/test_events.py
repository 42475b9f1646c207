"""The tagger, and the pairs that get links."""

import mln
import temporal
from temporal.facts import Tokens
from temporal.mentions import tagger
from temporal.mentions.pairs import MAX_DISTANCE
from temporal.mentions.tagger import Tagger
from tests.conftest import EXAMPLES
from tests.text.samples import STORY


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
    assert "1.2 unseen(t) => event(t)" in mln.dumps(Tagger.train(documents).events)


def test_a_tagger_learns_the_events_of_its_training_text():
    (document,) = temporal.read(EXAMPLES / "harbour.tml").documents
    trained = Tagger.train([document] * 20)
    (found,) = trained.find_all([Tokens.of(document.text)])
    assert {event.start for event in found} >= {event.start for event in document.events}
    assert len(found) < len(document.text.split()) / 2
    tenses = [event.tense for event in trained.redescribe(document).events]
    assert tenses == [event.tense for event in document.events]
