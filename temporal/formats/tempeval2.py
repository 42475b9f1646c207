"""A TempEval-2 folder: tab-separated files with no quoting, each about all the documents."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import mln
from temporal.algebra import dates, relations
from temporal.document import Document, Event, Link, Span, Timex

log = logging.getLogger("temporal")

TOKENS = "base-segmentation.tab"
LINK_FILES = {
    "C": "tlinks-timex-event.tab",
    "D": "tlinks-dct-event.tab",
    "E": "tlinks-main-events.tab",
    "F": "tlinks-subordinated-events.tab",
}
_EVENT_FIELDS = {"class": "cls"} | {
    name: name for name in ("tense", "aspect", "polarity", "pos", "modality")
}


@dataclass
class _Draft:
    """One document, as the files tell of it in turn."""

    words: dict[tuple[int, int], str] = field(default_factory=dict)
    spans: dict[tuple[int, int], Span] = field(default_factory=dict)
    extents: dict[str, dict[str, list[Span]]] = field(
        default_factory=lambda: {"event": {}, "timex": {}}
    )
    attributes: dict[str, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))
    links: list[Link] = field(default_factory=list)

    def lay_out(self) -> tuple[str, list[list[Span]]]:
        """The text, with a space between tokens and a line for each sentence; and the sentences."""
        sentences: dict[int, list[Span]] = {}
        pieces, end = [], -1
        for place in sorted(self.words):
            pieces += [" " if place[0] in sentences else "\n", self.words[place]]
            self.spans[place] = end + 1, (end := end + 1 + len(self.words[place]))
            sentences.setdefault(place[0], []).append(self.spans[place])
        return "".join(pieces[1:]), list(sentences.values())

    def mentions(self, kind: str) -> Iterator[tuple[str, int, int, dict[str, str]]]:
        """A discontinuous extent is taken from its first token to its last."""
        for name, spans in self.extents[kind].items():
            yield name, min(spans)[0], max(spans)[1], self.attributes[name]


def read(folder: Path) -> list[Document]:
    drafts: dict[str, _Draft] = defaultdict(_Draft)
    for at, (name, sentence, token, word) in _rows(folder / TOKENS, 4):
        if drafts[name].words.setdefault(_place(sentence, token, at), word) != word:
            raise mln.Error(f"token {token} of sentence {sentence} is given twice", at)
    layouts = {name: draft.lay_out() for name, draft in drafts.items()}

    def draft_of(name: str, at: mln.Location) -> _Draft:
        if name not in layouts:
            raise mln.Error(
                f"{TOKENS} has no document {name}{mln.support.nearest(name, layouts)}", at
            )
        return drafts[name]

    for kind in ("event", "timex"):
        for at, (name, sentence, token, _, mention, _) in _rows(folder / f"{kind}-extents.tab", 6):
            span = draft_of(name, at).spans.get(_place(sentence, token, at))
            if span is None:
                raise mln.Error(f"{name} has no token {token} in sentence {sentence}", at)
            drafts[name].extents[kind].setdefault(mention, []).append(span)
        for at, (name, _, _, _, mention, _, key, value) in _rows(
            folder / f"{kind}-attributes.tab", 8
        ):
            if mention not in draft_of(name, at).extents[kind]:
                raise mln.Error(f"{kind}-extents.tab has no {mention} in {name}", at)
            if value:
                drafts[name].attributes[mention][key.lower()] = value.upper()
    for task, file in LINK_FILES.items():
        for at, (name, source, target, label) in _rows(folder / file, 4):
            draft_of(name, at).links.append(
                Link(source, target, relations.parse(label, at), task, at=at)
            )

    known = _dates(folder)
    if missing := [name for name in drafts if name not in known]:
        log.warning(
            "%s: no dct*.txt gives a date for %d documents, such as %s",
            folder,
            len(missing),
            missing[0],
        )
    return [
        _document(name, draft, *layouts[name], known.get(name)) for name, draft in drafts.items()
    ]


def files(folder: Path) -> list[Path]:
    """The folder's tables, and its dates even if they lie above it."""
    return [*_date_files(folder), *sorted(filter(Path.is_file, folder.glob("*.tab")))]


def labelled_files(folder: Path, documents: Sequence[Document]) -> dict[str, bytes]:
    """The contents of the `files`, with the labels of the documents that were read from them."""
    contents = {path.name: path.read_bytes() for path in files(folder)}
    for task, file in LINK_FILES.items():
        lines = contents[file].splitlines(keepends=True)
        for link in (link for document in documents for link in document.links):
            if link.task != task or link.at is None:
                continue
            columns = lines[link.at.line - 1].split(b"\t")
            if relations.parse(columns[3].decode()) != link.relation:
                columns[3] = re.sub(rb"\S.*\S", (link.relation or "NONE").encode(), columns[3])
                lines[link.at.line - 1] = b"\t".join(columns)
        contents[file] = b"".join(lines)
    return contents


def _document(
    name: str, draft: _Draft, text: str, sentences: list[list[Span]], date: str | None
) -> Document:
    events = [
        Event(
            mention,
            start,
            end,
            **{field: given[key] for key, field in _EVENT_FIELDS.items() if key in given},
        )
        for mention, start, end, given in draft.mentions("event")
    ]
    times = [
        Timex(
            mention,
            start,
            end,
            given.get("type", "DATE"),
            given.get("value", given.get("val", "XXXX-XX-XX")),
        )
        for mention, start, end, given in draft.mentions("timex")
    ]
    return Document(text, events, times, draft.links, date, name, sentences)


def _rows(path: Path, width: int) -> Iterator[tuple[mln.Location, list[str]]]:
    for number, line in enumerate(mln.support.read_text(path).split("\n"), 1):
        if line.strip():
            at, columns = (
                mln.Location(str(path), number),
                [column.strip() for column in line.split("\t")],
            )
            if len(columns) < width or any(columns[width:]):
                raise mln.Error(
                    f"expected {width} columns with tabs between them, not {len(columns)}", at
                )
            yield at, columns[:width]


def _place(sentence: str, token: str, at: mln.Location) -> tuple[int, int]:
    if not re.fullmatch(r"\d{1,9} \d{1,9}", f"{sentence} {token}"):
        raise mln.Error(
            f"expected the numbers of a sentence and a token, not {sentence!r} and {token!r}", at
        )
    return int(sentence), int(token)


def _date_files(folder: Path) -> list[Path]:
    """The release keeps the dates inside the training folder, but above the test folders."""
    return sorted(folder.glob("dct*.txt")) or sorted(folder.resolve().parent.glob("dct*.txt"))


def _dates(folder: Path) -> dict[str, str]:
    known: dict[str, str] = {}
    for path in _date_files(folder):
        for at, (name, spelling) in _rows(path, 2):
            date = dates.parse_date(spelling)
            if date is None:
                raise mln.Error(
                    f"{spelling!r} is not a date, or reads two ways; write it like 19980108", at
                )
            if known.setdefault(name, date) != date:
                raise mln.Error(f"{name} already has the date {known[name]}", at)
    return known
