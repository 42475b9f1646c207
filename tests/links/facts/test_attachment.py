"""What hangs on an event, and by what kind of word."""

import re

import pytest

from temporal import Document, Event, Timex
from temporal.facts import Analysis, rows_of
from temporal.facts.attachment import attached
from temporal.languages.language import language_named
from tests.links.facts.test_facts import asked_about

MARK = re.compile(r"\[([^]|]+)\|?([^]]*)\]")


def marked(sentence):
    """[word] is a past verb. A note after a bar gives NOUN, another tense, or a time's value."""
    text, *pieces = MARK.split(sentence)
    events = []
    times = []
    for words, note, after in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        place = words, len(text), len(text + words)
        if note == "NOUN":
            events.append(Event(*place, pos="NOUN"))
        elif note[:1].isdigit():
            times.append(Timex(*place, value=note))
        else:
            events.append(Event(*place, pos="VERB", tense=note or "PAST"))
        text += words + after
    return Document(text, events, times, date="2020-03-04")


def found(sentence):
    return {f"{a} {word} {b}" for a, b, word in attached(Analysis.of(marked(sentence)))}


def test_the_modules_example():
    assert found(
        "On [Monday|2020-03-02], after she [resigned], the board [met]. "
        "Then it [sold] the mill before an [audit|NOUN]."
    ) == {"met IN Monday", "met AFTER resigned", "met LATER sold", "sold BEFORE audit"}


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("She [left] the firm [yesterday|2020-03-03].", {"left IN yesterday"}),
        ("He [had] [surgery|NOUN] in [2019|2019].", {"surgery IN 2019"}),
        ("It [sank] at about [noon|2020-03-02T12:00].", {"sank IN noon"}),
        ("They [paid] prior to [Monday|2020-03-02].", {"paid BEFORE Monday"}),
        ("She [wept] during the long [trial|NOUN].", {"wept DURING trial"}),
        ("After [eating|PRESPART], we [left].", {"left AFTER eating"}),
        ("We [left] after the [talks|NOUN] [failed].", {"left AFTER failed"}),
        (
            "We [left] on [Monday|2020-03-02] before it [fell].",
            {"left IN Monday", "left BEFORE fell"},
        ),
        ("It [fell] [last year|2019].", {"fell IN last year"}),
        (
            "At [6:40|2020-03-02T06:40] on [Monday|2020-03-02] it [fell].",
            {"fell IN 6:40", "fell IN Monday"},
        ),
        ("We [ate] and then [left].", {"ate LATER left"}),
        ("We [ate] and [drank]. Later we [left].", {"drank LATER left"}),
        ("Fire [burned] the hall, which guilds had [built] in [1410|1410].", {"built IN 1410"}),
    ],
)
def test_a_phrase_hangs_on_its_own_event(sentence, expected):
    assert found(sentence) == expected


@pytest.mark.parametrize(
    "sentence",
    [
        "We [booked] a table on [Friday|2020-03-06].",
        "She [wrote] a book on [1968|1968].",
        "He [read] [Monday|2020-03-02]'s paper.",
        "He [stayed] until [Monday|2020-03-02].",
        "It [stayed] shut until after the [vote|NOUN].",
        "She [reported] the [crash|NOUN] [the next day|2020-03-03].",
        "It will not [open|FUTURE] before [May|2020-05].",
        "He [coughed] after dinner and [fainted].",
        "Prices [fell], and after the report traders [sold].",
        "The file from the archive on [Monday|2020-03-02] [came].",
        "He [came]. By then she had [left].",
        "He [came]. Ann, then a child, [hid].",
        "It [published] [2019|2019] figures.",
        "He [bought] a portrait painted in [1790|1790].",
        "She [warned] of cuts after it [closes|PRESENT].",
        "They [approved] the following [changes|NOUN].",
        "If it [failed], then someone had [lied].",
        "She [voted] on the [merger|NOUN].",
    ],
)
def test_a_phrase_that_may_mean_something_else_is_left_out(sentence):
    assert found(sentence) == set()


def test_another_language_has_none():
    document = marked("[Trabajó] hasta [2019|2019].")
    assert list(attached(Analysis.of(document, language=language_named("es")))) == []


def test_an_event_is_ordered_by_the_time_that_holds_it():
    document = marked(
        "It [shut] in [1999|1999]. It [opened] in [1950|1950], and [ran] until [1998|1998]."
    )
    pairs = [("shut", "opened"), ("shut", "ran"), ("opened", "1999"), ("shut", "t0")]
    assert set(rows_of("ownOrder", asked_about(document, pairs))) == {
        ("shut", "opened", "AFTER"),
        ("opened", "1999", "BEFORE"),
        ("shut", "t0", "BEFORE"),
    }
