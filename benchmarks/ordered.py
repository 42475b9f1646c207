"""The corpora that say which event came first, each as documents with labelled links."""

import itertools
import re
from collections.abc import Iterator
from pathlib import Path

import dated
import tdg

from temporal import Document, Event, Link

# CaTeRS's labels, without the causal part that some have. Its "a OVERLAPS b" has a start first.
_CATERS_LABELS = {
    "BEFORE": ["BEFORE"],
    "OVERLAPS": ["STARTS_BEFORE", "OVERLAP"],
    "OVERLAP": ["STARTS_BEFORE", "OVERLAP"],
    "DURING": ["IS_INCLUDED"],
    "IDENTITY": ["IDENTITY"],
}
_CATERS_STORY = re.compile(r"(?:^(?!\*\*\*).+\n?)+", re.MULTILINE)
_TDG_LABELS = {"before": "BEFORE", "after": "AFTER", "overlap": "OVERLAP"}


def caters(data: Path, folder: str) -> list[Document]:
    """A document for each story of "train" or "dev"."""
    paths = sorted((data / "caters" / folder).glob("*.ann"))
    return [story for path in paths for story in _stories(path)]


def _stories(path: Path) -> Iterator[Document]:
    text = path.with_suffix(".txt").read_text(encoding="utf-8")
    events, links = _brat(path)
    for number, story in enumerate(_CATERS_STORY.finditer(text)):
        own = {
            event.id: Event(event.id, event.start - story.start(), event.end - story.start())
            for event in events
            if story.start() <= event.start and event.end <= story.end()
        }
        inside = [link for link in links if link.source in own and link.target in own]
        yield Document(story[0], list(own.values()), (), inside, name=f"{path.stem}-{number}")


def _brat(path: Path) -> tuple[list[Event], list[Link]]:
    """An event in several pieces, such as "was ... sad", is its last piece."""
    events = []
    links = []
    for line in path.read_text(encoding="utf-8").splitlines():
        name, description, *_ = line.split("\t")
        kind, *fields = description.replace(";", " ").split()
        if name.startswith("T"):
            events.append(Event(name, int(fields[-2]), int(fields[-1])))
        elif name.startswith("R"):
            source, target = (field.partition(":")[2] for field in fields)
            labels = _CATERS_LABELS.get(kind.rpartition("_")[2], [])
            links += [Link(source, target, label) for label in labels]
    return events, links


def news(data: Path, part: str) -> list[Document]:
    """TDG's edges between events, in "train" or "dev"."""
    return [_with_edges(article) for article in tdg.articles(data, part)]


def _with_edges(article: tdg.Article) -> Document:
    spans = {edge.child for edge in article.edges if edge.kind == "Event"}
    events = {span: Event(f"e{number}", *span) for number, span in enumerate(sorted(spans), 1)}
    links = [
        Link(events[edge.child].id, events[edge.parent].id, _TDG_LABELS[edge.label])
        for edge in article.edges
        if edge.child in events and edge.parent in events and edge.label in _TDG_LABELS
    ]
    return Document(article.text, list(events.values()), (), links, article.date, article.name)


def ranked(case: dated.Case) -> Document:
    """With a link for every two events that have a rank. Those of one rank overlap."""
    golds = sorted((gold for gold in case.golds if gold.rank is not None), key=lambda g: g.rank)
    events = [Event(f"e{number}", gold.at, gold.at + 1) for number, gold in enumerate(golds, 1)]
    links = [
        Link(first.id, second.id, "STARTS_BEFORE" if one.rank < other.rank else "OVERLAP")
        for (first, one), (second, other) in itertools.combinations(
            zip(events, golds, strict=True), 2
        )
    ]
    return Document(case.text, events, (), links, case.date, case.name)
