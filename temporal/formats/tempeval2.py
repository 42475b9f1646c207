"""A TempEval-2 folder: tab-separated files, each about all the documents."""

import logging
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import mln
from temporal.algebra import dates, relations
from temporal.document import Document, Event, Link, Span, Timex
from temporal.formats import tsv

log = logging.getLogger("temporal")

TOKENS = "base-segmentation.tab"
LINK_FILES = {
    "C": "tlinks-timex-event.tab",
    "D": "tlinks-dct-event.tab",
    "E": "tlinks-main-events.tab",
    "F": "tlinks-subordinated-events.tab",
}
_LABEL_COLUMN = 3
# An Event's field, by the name that the files give it.
_EVENT_FIELDS = {
    "class": "cls",
    "tense": "tense",
    "aspect": "aspect",
    "polarity": "polarity",
    "pos": "pos",
    "modality": "modality",
}


class _Place(NamedTuple):
    sentence: int
    token: int


@dataclass
class _Extent:
    """A mention's tokens and attributes."""

    tokens: list[Span] = field(default_factory=list)
    attributes: dict[str, str] = field(default_factory=dict)

    @property
    def span(self) -> Span:
        """From the first token to the last, even if some between them are not part of it."""
        return min(self.tokens)[0], max(self.tokens)[1]


class _Draft:
    """One document, as the files tell of it in turn.

    Its text has a space between tokens, and a line for each sentence.
    """

    def __init__(self, words: Mapping[_Place, str]) -> None:
        self.spans: dict[_Place, Span] = {}
        self.sentences: dict[int, list[Span]] = defaultdict(list)
        self.extents: dict[str, dict[str, _Extent]] = {"event": {}, "timex": {}}
        self.links: list[Link] = []
        lines: dict[int, list[str]] = defaultdict(list)
        start = 0
        for place, word in sorted(words.items()):
            end = start + len(word)
            self.spans[place] = start, end
            self.sentences[place.sentence].append((start, end))
            lines[place.sentence].append(word)
            start = end + 1
        self.text = "\n".join(map(" ".join, lines.values()))

    def document(self, name: str, date: str | None) -> Document:
        events = [_event(*item) for item in self.extents["event"].items()]
        times = [_time(*item) for item in self.extents["timex"].items()]
        sentences = list(self.sentences.values())
        return Document(self.text, events, times, self.links, date, name, sentences)


def read(folder: Path) -> list[Document]:
    drafts = _read_tokens(folder)
    for kind in ("event", "timex"):
        _read_extents(folder, kind, drafts)
        _read_attributes(folder, kind, drafts)
    _read_links(folder, drafts)
    known_dates = _read_dates(folder)
    if undated := [name for name in drafts if name not in known_dates]:
        log.warning(
            "%s: no dct*.txt gives a date for %d documents, such as %s",
            folder,
            len(undated),
            undated[0],
        )
    return [draft.document(name, known_dates.get(name)) for name, draft in drafts.items()]


def files(folder: Path) -> list[Path]:
    """The folder's tables, and its dates even if they lie above it."""
    tables = sorted(filter(Path.is_file, folder.glob("*.tab")))
    return [*_date_files(folder), *tables]


def labelled_files(folder: Path, documents: Sequence[Document]) -> dict[str, bytes]:
    """The contents of the `files`, with the labels of the documents that were read from them."""
    contents = {path.name: path.read_bytes() for path in files(folder)}
    links = [link for document in documents for link in document.links]
    for task, file in LINK_FILES.items():
        lines = contents[file].splitlines(keepends=True)
        for link in links:
            if link.task == task and link.at is not None:
                row = link.at.line - 1
                lines[row] = _with_label(lines[row], link.relation)
        contents[file] = b"".join(lines)
    return contents


def _with_label(line: bytes, label: str | None) -> bytes:
    """A label that stays keeps its spelling, and a new one keeps the spaces around it."""
    columns = line.split(b"\t")
    written = columns[_LABEL_COLUMN]
    if relations.parse(written.decode()) != label:
        columns[_LABEL_COLUMN] = re.sub(rb"\S.*\S", (label or "NONE").encode(), written)
    return b"\t".join(columns)


def _read_tokens(folder: Path) -> dict[str, _Draft]:
    words: dict[str, dict[_Place, str]] = defaultdict(dict)
    for at, (name, sentence, token, word) in tsv.rows(folder / TOKENS, 4):
        if words[name].setdefault(_place(sentence, token, at), word) != word:
            raise mln.Error(f"token {token} of sentence {sentence} is given twice", at)
    return {name: _Draft(its_words) for name, its_words in words.items()}


def _read_extents(folder: Path, kind: str, drafts: Mapping[str, _Draft]) -> None:
    for at, (name, sentence, token, _, mention, _) in tsv.rows(folder / f"{kind}-extents.tab", 6):
        draft = _draft_of(name, drafts, at)
        span = draft.spans.get(_place(sentence, token, at))
        if span is None:
            raise mln.Error(f"{name} has no token {token} in sentence {sentence}", at)
        draft.extents[kind].setdefault(mention, _Extent()).tokens.append(span)


def _read_attributes(folder: Path, kind: str, drafts: Mapping[str, _Draft]) -> None:
    for at, (name, *_, mention, _, key, value) in tsv.rows(folder / f"{kind}-attributes.tab", 8):
        extent = _draft_of(name, drafts, at).extents[kind].get(mention)
        if extent is None:
            raise mln.Error(f"{kind}-extents.tab has no {mention} in {name}", at)
        if value:
            extent.attributes[key.lower()] = value.upper()


def _read_links(folder: Path, drafts: Mapping[str, _Draft]) -> None:
    for task, file in LINK_FILES.items():
        for at, (name, source, target, label) in tsv.rows(folder / file, 4):
            draft = _draft_of(name, drafts, at)
            draft.links.append(Link(source, target, relations.parse(label, at), task, at=at))


def _read_dates(folder: Path) -> dict[str, str]:
    known: dict[str, str] = {}
    for path in _date_files(folder):
        for at, (name, spelling) in tsv.rows(path, 2):
            date = dates.parse_date(spelling)
            if date is None:
                cause = f"{spelling!r} is not a date, or reads two ways; write it like 19980108"
                raise mln.Error(cause, at)
            if known.setdefault(name, date) != date:
                raise mln.Error(f"{name} already has the date {known[name]}", at)
    return known


def _date_files(folder: Path) -> list[Path]:
    """The release keeps the dates inside the training folder, but above the test folders."""
    return sorted(folder.glob("dct*.txt")) or sorted(folder.resolve().parent.glob("dct*.txt"))


def _draft_of(name: str, drafts: Mapping[str, _Draft], at: mln.Location) -> _Draft:
    if name not in drafts:
        raise mln.Error(f"{TOKENS} has no document {name}{mln.support.nearest(name, drafts)}", at)
    return drafts[name]


def _place(sentence: str, token: str, at: mln.Location) -> _Place:
    if not re.fullmatch(r"\d{1,9} \d{1,9}", f"{sentence} {token}"):
        cause = f"expected the numbers of a sentence and a token, not {sentence!r} and {token!r}"
        raise mln.Error(cause, at)
    return _Place(int(sentence), int(token))


def _event(name: str, extent: _Extent) -> Event:
    given = extent.attributes
    fields: dict[str, Any] = {
        ours: given[theirs] for theirs, ours in _EVENT_FIELDS.items() if theirs in given
    }
    start, end = extent.span
    return Event(name, start, end, **fields)


def _time(name: str, extent: _Extent) -> Timex:
    given = extent.attributes
    value = given.get("value") or given.get("val") or "XXXX-XX-XX"
    return Timex(name, *extent.span, given.get("type", "DATE"), value)
