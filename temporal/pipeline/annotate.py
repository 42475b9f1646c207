"""Plain text to a timeline: find the events and times, choose the pairs, and label them jointly."""

import datetime
import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace

import mln
from temporal.algebra import dates
from temporal.dating.timeline import Timeline
from temporal.document import Document, Event, Link, Span
from temporal.facts import Analysis, Tokens
from temporal.languages import tokens
from temporal.links.decoding import Decoding
from temporal.links.model import Model
from temporal.links.storage import load_model
from temporal.mentions.tagger import shipped_tagger
from temporal.mentions.times import find_times

log = logging.getLogger("temporal")

MAX_DISTANCE = 12  # a mention is paired with this many after it at most


def annotate(
    text: str,
    date: str | datetime.date | None = None,
    *,
    model: mln.PathLike | Model = "dense",
    name: str = "text",
    reasons: bool = False,
    sentences: Sequence[Sequence[Span]] | None = None,
) -> Timeline:
    """Find a text's events and times, and put them in order. `date` is when it was written.

    With `reasons`, the timeline also keeps the strongest formulas behind each link. `sentences`
    has the offsets of each sentence's tokens, if they are already known.
    """
    labeller = model if isinstance(model, Model) else load_model(model)
    document, analysis = _analysed(text, date, name, sentences)
    decoding = labeller.decode(document, analysis=analysis)
    return Timeline(decoding.document, _reasons(decoding) if reasons else {})


def find_mentions(
    text: str,
    date: str | datetime.date | None = None,
    *,
    name: str = "text",
    sentences: Sequence[Sequence[Span]] | None = None,
) -> Document:
    """The text with its events, its times, and the links to decide."""
    document, _ = _analysed(text, date, name, sentences)
    return document


def _analysed(
    text: str,
    date: str | datetime.date | None,
    name: str,
    sentences: Sequence[Sequence[Span]] | None,
) -> tuple[Document, Analysis]:
    tokens.check_text(text)
    if sentences is None:
        sentences = tokens.sentences(text)
    bare = Document(text, date=checked_date(date), name=name, sentences=sentences)
    words = Tokens.of(text, sentences)
    events = shipped_tagger().find(words)
    times, missed_date = find_times(bare, words, events)
    if missed_date:
        log.warning("%s: it has no date (see --date), so its relative times stay unresolved", name)
    in_times = {offset for time in times for offset in range(time.start, time.end)}
    kept = (event for event in events if event.start not in in_times)
    document = replace(
        bare,
        times=times,
        events=[replace(e, id=f"e{i}") for i, e in enumerate(kept, 1)],
    )
    analysis = Analysis(document, words)
    return replace(document, links=list(_pairs(analysis))), analysis


def checked_date(date: str | datetime.date | None) -> str | None:
    value = None if date is None else dates.parse_date(str(date))
    if date is not None and value is None:
        raise mln.Error(
            f"{str(date)!r} is not a whole date, or reads two ways; write it like 2013-03-22"
        )
    return value


def _pairs(analysis: Analysis) -> Iterator[Link]:
    """As in TimeBank-Dense: within a sentence, with the next sentence, and with the date."""
    document = analysis.document
    sentence_of = analysis.tokens.sentence_of
    placed = [(name, sentence_of[span.start]) for name, span in analysis.spans.items()]
    for number, (name, sentence) in enumerate(placed):
        for other, its_sentence in placed[number + 1 : number + 1 + MAX_DISTANCE]:
            if its_sentence <= sentence + 1:
                time_first = isinstance(document.mentions[other], Event) > isinstance(
                    document.mentions[name], Event
                )
                yield Link(other, name) if time_first else Link(name, other)
        yield Link(name, document.date_id)


def _reasons(decoding: Decoding) -> dict[tuple[str, str], list[tuple[float, str]]]:
    found = {
        name: mln.local_reasons(decoding.network, decoding.solution, name)
        for name in decoding.questions.predicates
    }
    return {
        (link.source, link.target): [
            (r.weight, r.formula) for r in found[question.predicate].get(question.key, [])
        ]
        for link, question in zip(decoding.document.links, decoding.questions.by_link, strict=True)
        if question
    }
