"""What the dating model learns from. No test document is among it."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import corpora
import dated
import tdg

from temporal import Document, Event, Timex
from temporal.algebra import relations
from temporal.algebra.dates import DAY, FAR_FUTURE, FAR_PAST
from temporal.dating.anchors.lessons import Lesson, Truth
from temporal.dating.anchors.stretches import ALWAYS, Stretch
from temporal.facts import Analysis
from temporal.languages import tokens
from temporal.mentions.tagger import shipped_tagger
from temporal.pipeline import stages

_REAL_WEIGHT = 2  # real texts with every event's dates are few
_PASSAGES = (1, 2, 3)  # their sentences
_WITHIN = ("IS_INCLUDED", "DURING", "SIMULTANEOUS")


def lessons(data: Path) -> list[Lesson]:
    """All but those of the excerpts, which are cross-validated."""
    written = dated.written_texts()
    dense = corpora.timebank_dense(data)
    known = dated.event_time(data, [document.name for document in dense.known])
    dense_names = [document.name for document in dense.known + dense.test]
    timebank = corpora.without(corpora.timeml(data, "TBAQ-cleaned/TimeBank"), dense_names)
    return [
        *of_written_texts([*written, *passages(written)]),
        *_REAL_WEIGHT * of_news([*known, *dated.labelled_news(data)]),
        *of_tdg(tdg.articles(data, "train")),
        *map(of_timebank, timebank),
    ]


def of_excerpts(cases: Sequence[dated.Case]) -> list[Lesson]:
    return _REAL_WEIGHT * of_cases(cases)


def passages(cases: Sequence[dated.Case]) -> Iterator[dated.Case]:
    """A few sentences of each text alone, which often lack the times that date their events."""
    rng = random.Random(0)
    for case in cases:
        starts = [sentence[0][0] for sentence in tokens.sentences(case.text)] + [len(case.text)]
        for length in _PASSAGES:
            first = rng.randrange(max(len(starts) - length, 1))
            yield _cut(case, starts[first], starts[min(first + length, len(starts) - 1)])


def _cut(case: dated.Case, start: int, end: int) -> dated.Case:
    golds = [gold._replace(at=gold.at - start) for gold in case.golds if start <= gold.at < end]
    inside = [time for time in case.times or () if start <= time.start and time.end <= end]
    times = [replace(time, start=time.start - start, end=time.end - start) for time in inside]
    return replace(case, text=case.text[start:end], golds=golds, times=times)


def of_cases(cases: Sequence[dated.Case]) -> list[Lesson]:
    """With the events that the tagger finds, and with the corpus's own times if it has any."""
    found = stages.find_all([stages.Text(case.text, case.date, case.name) for case in cases])
    return [_of_case(case, one.document) for case, one in zip(cases, found, strict=True)]


def _of_case(case: dated.Case, document: Document) -> Lesson:
    if case.times is not None:
        times = [replace(time, id=f"gold-{time.id}") for time in case.times]
        document = replace(document, times=times)
    return _lesson(document, {gold.at: gold.truth for gold in case.golds})


def of_news(cases: Sequence[dated.Case]) -> list[Lesson]:
    """Those labelled in EventTime's way."""
    return of_cases([replace(case, golds=list(map(_so_far, case.golds))) for case in cases])


def _so_far(gold: dated.Gold) -> dated.Gold:
    """What began at a known time and goes on is dated up to the day that it is known to reach."""
    first, last = gold.ends
    goes_on = last.end == FAR_FUTURE and FAR_PAST < first.start < last.start
    if not goes_on:
        return gold
    return gold._replace(truth=Truth(Stretch(first.start, last.start + DAY), may_be=("ONGOING",)))


def of_written_texts(cases: Sequence[dated.Case]) -> Iterator[Lesson]:
    """EventTime dates what is only supposed, and has states that go on. Their news does neither."""
    for case, lesson in zip(cases, of_cases(cases), strict=True):
        yield lesson._replace(corpus="written") if case.genre == "news" else lesson


def of_tdg(articles: Sequence[tdg.Article]) -> Iterator[Lesson]:
    """It gives no values, so its times have ours."""
    texts = [stages.Text(one.text, one.date, one.name, one.sentences) for one in articles]
    for article, (document, _) in zip(articles, stages.find_all(texts), strict=True):
        truths = {}
        for edge in article.edges:
            if edge.kind == "Event" and (truth := _by_edge(document, edge)):
                truths[edge.child[0]] = truth
        yield _lesson(document, truths, "TDG")


def _by_edge(document: Document, edge: tdg.Edge) -> Truth | None:
    if edge.parent == tdg.DATE:
        return _by_label(document, document.dct, edge.label.upper())
    if edge.parent is None or edge.label != "included":
        return None
    start, end = edge.parent
    time = next((time for time in document.times if time.start < end and start < time.end), None)
    return time and _by_label(document, time, "IS_INCLUDED")


def of_timebank(gold: Document) -> Lesson:
    gold = replace(gold, date=str(gold.date)[:10])
    truths = {}
    for link in gold.links:
        event, time = gold.mentions[link.source], gold.mentions[link.target]
        label = link.relation or relations.VAGUE
        if isinstance(event, Timex):
            event, time, label = time, event, relations.converse(label)
        if isinstance(event, Event) and isinstance(time, Timex):
            truth = _by_label(gold, time, label)
            if truth and (event.start not in truths or label in _WITHIN):
                truths[event.start] = truth
    return _lesson(replace(shipped_tagger().redescribe(gold), links=()), truths, "TimeBank")


def _by_label(document: Document, time: Timex, label: str) -> Truth | None:
    """What an event's link to a time says of its date. "Before the date" leaves much open."""
    stretch = _stretch(document, time)
    if stretch is None:
        return None
    if time.id != document.date_id:
        return Truth(stretch) if label in _WITHIN else None
    if label in (*_WITHIN, "OVERLAP"):
        return Truth(stretch, may_be=("ONGOING",))
    return {
        "BEFORE": Truth(Stretch(FAR_PAST, stretch.end), is_narrowest=False),
        "AFTER": Truth(Stretch(stretch.start, FAR_FUTURE), is_narrowest=False),
        "INCLUDES": Truth(ALWAYS, is_ongoing=True),
    }.get(label)


def _stretch(document: Document, time: Timex) -> Stretch | None:
    stretch = Stretch.of_time(document, time)
    return None if stretch == ALWAYS else stretch.in_whole_days()


def _lesson(document: Document, truths: Mapping[int, Truth], corpus: str | None = None) -> Lesson:
    """`truths` are by the events' offsets."""
    by_id = {event.id: truths[event.start] for event in document.events if event.start in truths}
    return Lesson(Analysis.of(document), by_id, corpus)
