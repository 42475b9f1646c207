"""Where times, and the times around events, lie from the document's day."""

import pytest

from temporal import Document, Event, Timex
from temporal.facts import Analysis, AskedPairs, rows_of
from temporal.links.questions import HiddenPredicate, ask

TEXT = "Trade slowed. On Monday prices rose. They fell over the past months. It took days to end."


def span(words):
    return TEXT.index(words), TEXT.index(words) + len(words)


def facts(name, document):
    analysis = Analysis.of(document)
    pairs = ask(document, analysis, [HiddenPredicate("rel", "pair", ())]).pairs
    return dict(rows_of(name, AskedPairs(analysis, pairs)))


DOCUMENT = Document(
    TEXT,
    [Event(word, *span(word)) for word in ("slowed", "rose", "fell", "end")],
    [
        Timex("t1", *span("Monday"), value="2020-03-02"),
        Timex("t2", *span("the past months"), "DURATION", "PXM"),
        Timex("t3", *span("days"), "DURATION", "PXD"),
    ],
    date="2020-03-02T14:26",
)


@pytest.mark.parametrize(
    ("words", "value", "era"),
    [
        ("today", "2020-03-02", "SIMULTANEOUS"),
        ("last year", "2021", "AFTER"),
        ("now", "PRESENT_REF", "Now"),
        ("two weeks ago", "P2W", "BEFORE"),
        ("the Next two weeks", "P2W", "AFTER"),
        ("two weeks", "P2W", "VAGUE"),
    ],
)
def test_a_time_is_placed_by_its_value_or_else_by_its_words(words, value, era):
    document = Document(words, times=[Timex("t1", 0, len(words), value=value)], date=DOCUMENT.date)
    assert facts("timeEra", document) == {"t0": "Date", "t1": era}


def test_an_event_has_the_era_of_the_nearest_time_in_its_sentence():
    eras = {"slowed": "None", "rose": "SIMULTANEOUS", "fell": "BEFORE", "end": "VAGUE"}
    assert facts("nearEra", DOCUMENT) == eras


def test_an_event_has_the_last_era_that_was_told():
    eras = {"slowed": "None", "rose": "SIMULTANEOUS", "fell": "SIMULTANEOUS", "end": "BEFORE"}
    assert facts("lastEra", DOCUMENT) == eras
