"""The corpus of temporal dependency graphs: news, with an edge from each mention to its parent."""

import re
from pathlib import Path
from typing import NamedTuple

from temporal.algebra import dates
from temporal.document import Span

_SPELLINGS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "``": '"', "''": '"'}
_NO_SPACE_BEFORE = re.compile(r"[,.;:!?)\]%]|'s|n't|'")
_NO_PARENT = "-1_-1_-1"


class Edge(NamedTuple):
    child: Span
    kind: str  # the child's: Event or Timex
    parent: Span | None  # DATE for the article's date
    label: str  # before, after, overlap, included or Depend-on


DATE: Span = (0, 0)


class Article(NamedTuple):
    name: str
    date: str | None
    text: str  # without its date
    sentences: list[list[Span]]
    edges: list[Edge]


def articles(data: Path, part: str) -> list[Article]:
    """Those of "train" or "dev"."""
    written = (data / f"tdg/{part}.txt").read_text(encoding="utf-8").split("filename:")[1:]
    return [_article(one.strip(), f"tdg-{part}-{number}") for number, one in enumerate(written)]


def _article(written: str, name: str) -> Article:
    head, _, edges = written.partition("\nEDGE_LIST\n")
    heading, date, *lines = head.split("\n")
    paragraphs = re.search(r"<paragraph:([\d_]+)>", heading)
    starts = set(map(int, paragraphs[1].split("_"))) if paragraphs else set()
    text = ""
    sentences: list[list[Span]] = []
    for number, line in enumerate(lines, 1):
        text += "\n\n" if text and number in starts else ""
        sentences.append([])
        for token in line.split(" "):
            word = _SPELLINGS.get(token, token)
            if text[-1:] not in "\n([" and not _NO_SPACE_BEFORE.fullmatch(word):
                text += " "
            sentences[-1].append((len(text), len(text) + len(word)))
            text += word

    def span(place: str) -> Span | None:
        if place == _NO_PARENT:
            return None
        sentence, first, last = map(int, place.split("_"))
        if sentence == 0:
            return DATE
        return sentences[sentence - 1][first][0], sentences[sentence - 1][last][1]

    rows = [line.split("\t") for line in edges.splitlines()]
    found = [Edge(span(child), kind, span(parent), label) for child, kind, parent, label in rows]
    found = [edge for edge in found if edge.child != DATE]
    return Article(name, dates.parse_date(date.replace(" ,", ",")), text, sentences, found)
