"""Events' dates from plain text, beside the nearest time in the sentence, ours and HeidelTime's.

An event is *wrong* if its bounds share no day with the gold's. It is *dated* if it is not wrong,
and its bounds are at most twice as far apart as the gold's, plus two days. If it is not found, it
is neither.
"""

import argparse
import bisect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import corpora
import dated
import dating_lessons
import harness
import labelled
import ordered
import ordering
import time_corpora
from dated import Case, Gold
from heidel import heideltime

import temporal
from temporal import Document, Event, Timeline
from temporal.algebra import dates
from temporal.algebra.dates import DAY, FAR_FUTURE, FAR_PAST
from temporal.dating.anchors.dater import Dater
from temporal.dating.anchors.stretches import ALWAYS, Stretch
from temporal.dating.order.linking import link_all
from temporal.dating.outline import Outline
from temporal.facts import Analysis
from temporal.mentions.tagger import shipped_tagger
from temporal.pipeline import stages

SURE = 0.9
_CONFIDENCES = (0.0, 0.6, 0.8, SURE, 0.97)  # the least of each band


class Answer(NamedTuple):
    first_day: Stretch  # in which the event starts
    last_day: Stretch
    confidence: float = 0.0

    @property
    def days(self) -> Stretch:
        return Stretch(self.first_day.start, self.last_day.end)


class Judged(NamedTuple):
    gold: Gold
    answer: Answer

    @property
    def is_wrong(self) -> bool:
        return not self.answer.days.meets(self.gold.truth.stretch)

    @property
    def is_dated(self) -> bool:
        days = self.answer.days
        is_narrow = days.length - DAY <= 2 * (self.gold.truth.stretch.length - DAY) + 2 * DAY
        return days.is_closed and is_narrow and not self.is_wrong

    @property
    def is_exact(self) -> bool:
        return self.gold.ends == (self.answer.first_day, self.answer.last_day)


_NO_ANSWER = Answer(ALWAYS, ALWAYS)
Answers = Mapping[Event, Answer]


def ours(timeline: Timeline) -> Answers:
    return {event: _answer(timeline, event) for event in timeline.document.events}


def _answer(timeline: Timeline, event: Event) -> Answer:
    earliest, latest, begun_by, lasted_to = timeline.bounds(event.id)
    first_day = _days(earliest, begun_by if latest is None else latest)
    last_day = _days(lasted_to if earliest is None else earliest, latest)
    return Answer(first_day, last_day, event.confidence or 0.0)


def _days(first: str | None, last: str | None) -> Stretch:
    start = dates.first_moment(first) if first else FAR_PAST
    end = dates.last_moment(last) if last else FAR_FUTURE
    return Stretch(start, end).in_whole_days()


def nearest_time(document: Document) -> Answers:
    """The baseline: each event lies within the nearest time of its sentence that has a date."""
    placed = replace(document, times=list(filter(document.period, document.times)), links=())
    answers = {}
    for name, time in Analysis.of(placed).nearest_times.items():
        days = Stretch(*placed.period(time)[:2]).in_whole_days()
        answers[placed.mentions[name]] = Answer(days, days)
    return answers


def by_heideltime(case: Case, document: Document) -> Answers:
    """It finds only times, so it gets our events. It is told whether a text is news."""
    times = heideltime(case.text, case.date, narrative=case.genre not in ("news", "other"))
    return nearest_time(replace(document, times=times, links=()))


def judged(cases: Sequence[Case], all_answers: Iterable[Answers]) -> list[Judged]:
    rows = []
    for case, answers in zip(cases, all_answers, strict=True):
        by_offset = {
            at: answers[event] for event in answers for at in range(event.start, event.end)
        }
        rows += [Judged(gold, by_offset.get(gold.at, _NO_ANSWER)) for gold in case.golds]
    return rows


def share(rows: Sequence[Judged], holds: Callable[[Judged], bool]) -> float:
    return mean(map(holds, rows)) if rows else 0.0


def dated_and_wrong(rows: Sequence[Judged]) -> tuple[float, float]:
    return share(rows, lambda row: row.is_dated), share(rows, lambda row: row.is_wrong)


def annotated(cases: Sequence[Case], arguments: argparse.Namespace) -> list[Timeline]:
    found = stages.find_all([stages.Text(case.text, case.date, case.name) for case in cases])
    return list(stages.timelines_of(found, _pair_model(arguments)))


def cross_validated(cases: Sequence[Case], arguments: argparse.Namespace) -> list[Timeline]:
    """Each excerpt gets models of times and dates that have seen nothing of its source article."""
    common = dating_lessons.lessons(arguments.data)
    model = _pair_model(arguments)
    timelines = {}
    for fold in range(labelled.FOLDS):
        seen = [case for case in cases if labelled.fold(case.source) != fold]
        unseen = [case for case in cases if labelled.fold(case.source) == fold]
        articles = [Path(case.source).stem for case in unseen]  # those of WikiWars have such names
        time_model = time_corpora.time_model(arguments.data, without=articles)
        dater = Dater.train(common + dating_lessons.of_excerpts(seen))
        texts = [stages.Text(case.text, case.date, case.name) for case in unseen]
        outlines = [Outline(found.analysis) for found in stages.find_all(texts, time_model)]
        for timeline in link_all(dater.date_all(outlines), outlines, model):
            timelines[timeline.document.name] = timeline
    return [timelines[case.name] for case in cases]


def _pair_model(arguments: argparse.Namespace) -> temporal.Model | None:
    return arguments.model and temporal.load_model(arguments.model)


def systems(
    cases: Sequence[Case], timelines: Sequence[Timeline], *, alone: bool
) -> dict[str, list[Judged]]:
    documents = [timeline.document for timeline in timelines]
    answers = {
        "ours": map(ours, timelines),
        "the nearest time in the sentence": map(nearest_time, documents),
    }
    if not alone:
        answers["the same, with HeidelTime's times"] = map(by_heideltime, cases, documents)
    return {name: judged(cases, its_answers) for name, its_answers in answers.items()}


def excerpt_tables(arguments: argparse.Namespace, report: harness.Report) -> None:
    cases = dated.excerpts(arguments.excerpts)
    timelines = cross_validated(cases, arguments)
    results = systems(cases, timelines, alone=arguments.alone)
    rows = [
        (name, *dated_and_wrong(all_), *dated_and_wrong([r for r in all_ if r.gold.is_stated]))
        for name, all_ in results.items()
    ]
    header = ("", "dated", "wrong", "stated: dated", "stated: wrong")
    report.table(arguments.excerpts.name, header, rows)
    genre_table(report, cases, results["ours"])
    confidence_table(report, results["ours"])
    order = ordering.shares(list(map(ordered.ranked, cases)), timelines)
    report.figures(order=order.ours, order_of_telling=order.telling)


def genre_table(report: harness.Report, cases: Sequence[Case], results: Sequence[Judged]) -> None:
    by_genre: dict[str, list[Judged]] = {}
    genres = (case.genre for case in cases for _ in case.golds)
    for genre, row in zip(genres, results, strict=True):
        by_genre.setdefault(genre, []).append(row)
    rows = [(genre, len(some), *dated_and_wrong(some)) for genre, some in by_genre.items()]
    report.table("Ours, by genre", ("", "events", "dated", "wrong"), rows)


def confidence_table(report: harness.Report, results: Sequence[Judged]) -> None:
    bands: dict[float, list[Judged]] = {least: [] for least in _CONFIDENCES}
    for row in results:
        if row.answer.confidence:
            bands[_CONFIDENCES[bisect.bisect(_CONFIDENCES, row.answer.confidence) - 1]].append(row)
    named = {f"from {least}": some for least, some in bands.items()}
    named[f"all from {SURE}"] = [row for row in results if row.answer.confidence >= SURE]
    rows = [
        (
            name,
            len(some) / len(results),
            mean(r.answer.confidence for r in some),
            *dated_and_wrong(some),
        )
        for name, some in named.items()
        if some
    ]
    report.table("Ours, by confidence", ("", "share", "mean confidence", "dated", "wrong"), rows)


def with_gold_mentions(cases: Sequence[Case], arguments: argparse.Namespace) -> Iterable[Timeline]:
    """The published systems were given the events and the times."""
    golds = {gold.name: gold for gold in corpora.timebank_dense(arguments.data).test}
    found = []
    for case in cases:
        document = shipped_tagger().redescribe(replace(golds[case.name], date=case.date, links=()))
        analysis = Analysis.of(document)
        document = replace(document, events=analysis.events, times=analysis.times)
        found.append(stages.Found(document, Analysis.of(document)))
    return stages.timelines_of(found, _pair_model(arguments))


def event_time_table(arguments: argparse.Namespace, report: harness.Report) -> None:
    cases = dated.event_time(arguments.data, corpora.DENSE_TEST)
    timelines = annotated(cases, arguments)
    results = systems(cases, timelines, alone=arguments.alone)
    given = with_gold_mentions(cases, arguments)
    results["ours, given the events and times"] = judged(cases, map(ours, given))
    rows = [
        (name, share(some, lambda row: row.is_exact), share(some, lambda row: row.is_wrong))
        for name, some in results.items()
    ]
    report.table("EventTime's test documents", ("", "exact", "wrong"), rows)


def run(arguments: argparse.Namespace, report: harness.Report) -> None:
    if arguments.excerpts:
        excerpt_tables(arguments, report)
    if not arguments.development:
        event_time_table(arguments, report)


def options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", help="a pair model, to vote on the links")
    parser.add_argument("--excerpts", type=Path, metavar="FILE", help="dated-events.jsonl")
    parser.add_argument("--development", action="store_true", help="without the test set")
    parser.add_argument("--alone", action="store_true", help="without HeidelTime, which is slow")


if __name__ == "__main__":
    harness.main(run, __doc__, options)
