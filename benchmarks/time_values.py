"""Times and their values, beside HeidelTime's. The corpora are cross-validated."""

import argparse
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import harness
import labelled
import spans
import time_corpora
from heidel import heideltime

import temporal
from temporal import Document, Timex
from temporal.mentions.times.finding import times_of

_YEAR_MONTH_OR_DAY = re.compile(r"(BC)?\d{4}(-\d\d){0,2}")
_CALENDAR_VALUE = re.compile(r"(BC)?\d+(?!\d|.*X)")
_ZONE = re.compile(r"(?<=:\d\d)(Z|[-+]\d\d(:?\d\d)?)$")


def cross_validated(data: Path, documents: Sequence[Document]) -> list[Document]:
    """Each with the times of a model that learned from the other folds."""
    found = {}
    for fold in range(labelled.FOLDS):
        unseen = [document for document in documents if labelled.fold(document.name) == fold]
        model = time_corpora.time_model(data, {document.name for document in unseen})
        readings = time_corpora.readings(unseen)
        times = map(times_of, readings, model.decide_all(readings))
        found |= {document.name: with_times(document, next(times)) for document in unseen}
    return [found[document.name] for document in documents]


def with_times(document: Document, times: Sequence[Timex]) -> Document:
    return Document(document.text, (), times, (), document.date, document.name)


def verdicts(gold: Document, found: Document) -> Iterator[tuple[Timex, str]]:
    """For each gold time that names a year, a month or a day: right, wrong or neither."""
    for time in gold.times:
        if not _YEAR_MONTH_OR_DAY.fullmatch(time.value):
            continue
        given = [one.value for one in found.times if one.start < time.end and time.start < one.end]
        if time.value in given:
            yield time, "right"
        else:
            yield time, "wrong" if any(map(_CALENDAR_VALUE.match, given)) else "neither"


def right_and_wrong(
    gold: Sequence[Document], found: Sequence[Document]
) -> tuple[int, float, float]:
    counts = Counter(
        verdict for pair in zip(gold, found, strict=True) for _, verdict in verdicts(*pair)
    )
    return counts.total(), counts["right"] / counts.total(), counts["wrong"] / counts.total()


def without_zones(document: Document) -> Document:
    times = [replace(time, value=_ZONE.sub("", time.value)) for time in document.times]
    return with_times(document, times)


def scores(gold: Sequence[Document], found: Sequence[Document]) -> tuple[float, ...]:
    gold = list(map(without_zones, gold))
    found = list(map(without_zones, found))
    extents = spans.quality(gold, found, "times").f1
    values = spans.quality(gold, found, "times", "value").f1
    return *right_and_wrong(gold, found), extents, values


def corpus_table(arguments: argparse.Namespace, report: harness.Report) -> None:
    articles = time_corpora.wikiwars(arguments.data)
    corpora = {
        "WikiWars": articles,
        "TimeBank and AQUAINT": time_corpora.news(arguments.data),
        "model-written texts": [text.document for text in labelled.texts()],
    }
    everything = [document for documents in corpora.values() for document in documents]
    ours = {document.name: document for document in cross_validated(arguments.data, everything)}
    rows = [
        (name, *scores(gold, [ours[document.name] for document in gold]))
        for name, gold in corpora.items()
    ]
    if not arguments.alone:
        theirs = [with_times(one, heideltime(one.text, one.date, True)) for one in articles]
        rows.insert(1, ("WikiWars, by HeidelTime", *scores(articles, theirs)))
    header = ("", "years, months and days", "right", "wrong", "times' F1", "values' F1")
    report.table("Values, by cross-validation", header, rows)


def is_solved(case: dict, times: Sequence[Timex]) -> bool:
    return [_ZONE.sub("", time.value) for time in times] == case["values"]


def case_table(arguments: argparse.Namespace, report: harness.Report) -> None:
    cases = list(map(json.loads, arguments.cases.read_text(encoding="utf-8").splitlines()))
    systems = {"ours": lambda text, date: temporal.find_mentions(text, date).times}
    if not arguments.alone:
        systems["HeidelTime"] = lambda text, date: heideltime(text, date, False)
    rows = [
        (name, len(cases), sum(is_solved(case, find(case["text"], case["date"])) for case in cases))
        for name, find in systems.items()
    ]
    report.table("Short texts", ("", "texts", "with just the right values"), rows)


def run(arguments: argparse.Namespace, report: harness.Report) -> None:
    corpus_table(arguments, report)
    if arguments.cases:
        case_table(arguments, report)


def options(parser: argparse.ArgumentParser) -> None:
    lines = "JSON lines, each with a text, its date and its times' values"
    parser.add_argument("--cases", type=Path, metavar="FILE", help=lines)
    parser.add_argument("--alone", action="store_true", help="without HeidelTime, which is slow")


if __name__ == "__main__":
    harness.main(run, __doc__, options)
