"""One batch of texts through every stage: tokens, events, times, dates, corrections and links.

A text that fails gets its error in place of a result, and spoils no other.
"""

import datetime
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import mln
from temporal.algebra import dates
from temporal.corrections.spreading import corrected
from temporal.corrections.table import Correction
from temporal.dating.anchors.dater import shipped_dater
from temporal.dating.order.linking import link_all
from temporal.dating.outline import Outline
from temporal.dating.timeline import Timeline
from temporal.document import Document, Event, Span, Timex
from temporal.facts import Analysis, Tokens
from temporal.languages import tokens
from temporal.languages.identifying import check_english
from temporal.languages.language import ENGLISH, language_named
from temporal.links.model import Model
from temporal.mentions.states import dated_states
from temporal.mentions.tagger import shipped_tagger
from temporal.mentions.times import Source, TimeModel, find_times
from temporal.support.gaps import is_missing

Date = str | datetime.date | None
Sentences = Sequence[Sequence[Span]]

_MIDNIGHT = re.compile(r"[ T]00:00(:00(\.0+)?)?$")


@dataclass(frozen=True)
class Text:
    """As the user gave it, and not yet checked."""

    text: str
    date: Date = None
    name: str = "text"
    sentences: Sentences | None = None  # the offsets of their tokens, if those are known
    corrections: Sequence[Correction] = ()

    @property
    def length(self) -> int:
        return len(self.text) if isinstance(self.text, str) else 0


class Found(NamedTuple):
    document: Document  # with its mentions
    analysis: Analysis


def check_voter(model: Model) -> None:
    language = language_named(model.language)
    if language is not ENGLISH:
        raise mln.Error(f"the model is for {language.name}, but plain text must be English")


def timelines(
    batch: Sequence[Text], model: Model | None, *, reasons: bool = False
) -> Iterator[Timeline | mln.Error]:
    if model:
        check_voter(model)
    outcomes = find_all(batch)
    pairs = zip(batch, outcomes, strict=True)
    corrections = [text.corrections for text, found in pairs if isinstance(found, Found)]
    sound = [found for found in outcomes if isinstance(found, Found)]
    linked = timelines_of(sound, model, reasons=reasons, corrections=corrections)
    for outcome in outcomes:
        yield outcome if isinstance(outcome, mln.Error) else next(linked)


def timelines_of(
    batch: Sequence[Found],
    model: Model | None,
    *,
    reasons: bool = False,
    corrections: Sequence[Sequence[Correction]] = (),
) -> Iterator[Timeline | mln.Error]:
    """The events' dates come first, and the links are chosen around them."""
    outlines = [Outline(found.analysis) for found in batch]
    dated = shipped_dater().date_all(outlines)
    errors = {}
    for number, its_corrections in enumerate(corrections):
        try:
            if its_corrections:
                outlines[number], dated[number] = corrected(
                    outlines[number], dated[number], its_corrections
                )
        except mln.Error as error:
            errors[number] = error
    linked = link_all(dated, outlines, model, reasons=reasons)
    return (errors.get(number, outcome) for number, outcome in enumerate(linked))


def find_all(batch: Sequence[Text], time_model: TimeModel | None = None) -> list[Found | mln.Error]:
    """Each text's mentions."""
    outcomes: dict[int, Found | mln.Error] = {}
    sound: dict[int, Text] = {}
    for number, text in enumerate(batch):
        try:
            sound[number] = _checked(text)
        except mln.Error as error:
            outcomes[number] = error
    tokenised = [Tokens.of(text.text, text.sentences) for text in sound.values()]
    events = shipped_tagger().find_all(tokenised) if sound else []
    sources = list(map(_source, sound.values(), tokenised, events))
    times = find_times(sources, time_model) if sound else []
    for (number, text), source, its_times in zip(sound.items(), sources, times, strict=True):
        try:
            outcomes[number] = _with_times(text, source, its_times)
        except mln.Error as error:
            outcomes[number] = error
    return [outcomes[number] for number in range(len(batch))]


def checked_date(date: Date) -> str | None:
    """A table's column of dates may have gaps, and holds each day as its midnight."""
    if is_missing(date):
        return None
    spelling = date if isinstance(date, str) else _MIDNIGHT.sub("", str(date))
    value = dates.parse_date(spelling)
    if value is None:
        raise mln.Error(
            f"{str(date)!r} is not a whole date, or reads two ways; write it like 2013-03-22"
        )
    return value


def _checked(text: Text) -> Text:
    """With its date as a TIMEX3 value, and with its sentences."""
    tokens.check_text(text.text)
    check_english(text.text)
    date = checked_date(text.date)
    sentences = tokens.sentences(text.text) if text.sentences is None else text.sentences
    return replace(text, date=date, sentences=sentences)


def _source(text: Text, its_tokens: Tokens, events: Sequence[Event]) -> Source:
    date = None if text.date is None else str(text.date)
    return Source(its_tokens, events, date, text.name, is_final=not text.corrections)


def _with_times(text: Text, source: Source, times: Sequence[Timex]) -> Found:
    events = _outside(times, source.events)
    document = Document(text.text, events, times, (), source.date, text.name, text.sentences)
    analysis = Analysis(document, source.tokens)
    events = [*events, *dated_states(analysis)]
    if events == source.events:
        return Found(document, analysis)
    events.sort(key=lambda event: event.start)
    numbered = [replace(event, id=f"e{number}") for number, event in enumerate(events, 1)]
    document = replace(document, events=numbered)
    return Found(document, Analysis(document, source.tokens))


def _outside(times: Sequence[Timex], events: Sequence[Event]) -> list[Event]:
    """The events that are no part of a time, as "fall" is in "last fall"."""
    taken = {offset for time in times for offset in range(time.start, time.end)}
    return [event for event in events if event.start not in taken]
