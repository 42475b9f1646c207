"""The corpora that say when events happened, in one form."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import corpora
import labelled

from temporal import Document, Timex
from temporal.algebra import dates
from temporal.algebra.dates import FAR_FUTURE, FAR_PAST
from temporal.dating.anchors.lessons import Truth
from temporal.dating.anchors.stretches import ALWAYS, Stretch

_EVENT_TIME = re.compile(r"beginPoint=(.*)endPoint=(.*)")
_DAY = r"\d{4}-\d\d-\d\d"
_NEWS_DATES = labelled.FOLDER.parent / "news-dates.txt"

Ends = tuple[Stretch, Stretch]  # where an event's first day and its last day lie


class Gold(NamedTuple):
    at: int  # the offset of the event's word
    truth: Truth
    is_stated: bool = False  # by its own sentence
    rank: float | None = None
    ends: Ends | None = None


@dataclass(frozen=True)
class Case:
    """A text with the dates of some of its events."""

    name: str
    source: str  # the article that it is from
    genre: str
    text: str
    date: str | None
    golds: Sequence[Gold]
    times: Sequence[Timex] | None = None  # if the corpus gives their values


def excerpts(path: Path) -> list[Case]:
    """Those of dated-events.jsonl."""
    cases = []
    for record in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
        golds = [_excerpt_gold(event) for event in record["events"]]
        name, genre, text, date = (record[key] for key in ("id", "genre", "text", "date"))
        cases.append(Case(name, record["source"], genre, text, date, golds))
    return cases


def _excerpt_gold(event: Mapping) -> Gold:
    stretch = Stretch(dates.first_moment(event["from"]), dates.last_moment(event["to"]))
    return Gold(event["at"], Truth(stretch), event["stated"], event.get("rank"))


def written_texts() -> list[Case]:
    """Those of data/texts."""
    return [_written(text) for text in labelled.texts()]


def _written(text: labelled.Labelled) -> Case:
    document = text.document
    golds = []
    for event in document.events:
        label = text.labels[event.id]
        start = _moment(document, label.earliest, "start", FAR_PAST)
        end = _moment(document, label.latest, "end", FAR_FUTURE)
        truth = Truth(Stretch(start, end) if start < end else ALWAYS)
        golds.append(Gold(event.start, truth, rank=label.rank))
    name = document.name
    return Case(name, name, text.genre, document.text, document.date, golds, document.times)


def _moment(document: Document, side: labelled.Side | None, end: str, far: int) -> int:
    if side is None:
        return far
    time = document.mentions.get(side.time or "") or Timex("", 0, 0, value=side.value)
    period = document.period(time)
    if period is None:
        return far
    if side.outside:  # the event starts after the period, or ends before it
        return period.end if end == "start" else period.start
    return period.start if end == "start" else period.end


def event_time(data: Path, names: Iterable[str]) -> list[Case]:
    """The documents of TimeBank-Dense that have these names."""
    values = {}
    for line in (data / "eventtime/event-times_normalized.tab").read_text().splitlines():
        name, _, _, _, event, _, _, value = line.split("\t")
        values[name, event] = value
    documents = corpora.named(corpora.timeml(data, "TBAQ-cleaned/TimeBank"), names)
    return [_news(document, _event_time_ends(document, values)) for document in documents]


def _event_time_ends(document: Document, values: Mapping[tuple[str, str], str]) -> dict[str, Ends]:
    ends = {}
    for event in document.events:
        value = values.get((document.name, event.id), "")
        if re.search(_DAY, value):
            points = _EVENT_TIME.fullmatch(value)
            first, last = points.groups() if points else (value, value)
            ends[event.id] = _event_time_days(first), _event_time_days(last)
    return ends


def _event_time_days(value: str) -> Stretch:
    """A day, or bounds such as after1998-01-01before1998-01-08, which hold those days."""
    if re.fullmatch(_DAY, value):
        return _days(value, value)
    after = re.search(f"after({_DAY})", value)
    before = re.search(f"before({_DAY})", value)
    return _days(after[1] if after else "", before[1] if before else "")


def labelled_news(data: Path) -> list[Case]:
    """The articles that data/news-dates.txt labels."""
    lines = map(str.split, _NEWS_DATES.read_text(encoding="utf-8").splitlines())
    labels = {name: dict(one.split("=") for one in its_labels) for name, *its_labels in lines}
    folders = ("TBAQ-cleaned/TimeBank", "TBAQ-cleaned/AQUAINT")
    articles = [document for folder in folders for document in corpora.timeml(data, folder)]
    cases = []
    for document in corpora.named(articles, labels):
        date = str(document.date)[:10]
        own = labels[document.name]
        cases.append(_news(document, {name: _labelled_ends(own[name], date) for name in own}))
    return cases


def _labelled_ends(label: str, date: str) -> Ends:
    points = label.replace("~", "..D/D..").replace("D", date).split("/")
    bounds = [point.split("..") for point in points]
    days = [_days(its_bounds[0], its_bounds[-1]) for its_bounds in bounds]
    return days[0], days[-1]


def _days(first: str, last: str) -> Stretch:
    """An end is open if its day is empty, or is not in the calendar."""
    start = dates.period(first)
    end = dates.period(last)
    return Stretch(start.start if start else FAR_PAST, end.end if end else FAR_FUTURE)


def _news(document: Document, ends: Mapping[str, Ends]) -> Case:
    events = [event for event in document.events if event.id in ends]
    date = str(document.date)[:10]
    golds = [_news_gold(event.start, *ends[event.id]) for event in events]
    return Case(document.name, document.name, "news", document.text, date, golds, document.times)


def _news_gold(at: int, first: Stretch, last: Stretch) -> Gold:
    stretch = Stretch(first.start, last.end)
    if stretch.length <= 0:
        stretch = ALWAYS
    is_ongoing = first.end <= last.start + dates.DAY and stretch == ALWAYS
    return Gold(at, Truth(stretch, is_ongoing=is_ongoing), ends=(first, last))
