"""The documents that the event tagger learns from. An empty attribute teaches nothing."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import corpora
import labelled
import verb_forms

from temporal import Document, Event

LINES = labelled.FOLDER.parent / "lines.txt"
_MARK = re.compile(r"\[([^][|]+)\|([a-z]+)\]")
_PARSED_SILVER = 800  # documents, since parsing is slow. The rest teach events and classes.


def documents(data: Path, without_fold: int | None = None) -> list[Document]:
    """Careful labels count several times as much as the silver data's.

    TimeBank-Dense stays unseen, so that its predicted attributes are fair. So does one fold of
    data/texts, if it is named.
    """
    dense = corpora.timebank_dense(data)
    unseen = [document.name for document in dense.known + dense.test]

    def read(folder: str) -> list[Document]:
        return corpora.without(corpora.timeml(data, folder), unseen)

    timebank = read("TBAQ-cleaned/TimeBank")
    aquaint = list(map(verb_forms.described, read("TBAQ-cleaned/AQUAINT")))
    silver = read("silver")
    parsed = list(map(verb_forms.described, silver[:_PARSED_SILVER]))
    unparsed = [
        _without(document, pos="", aspect="", polarity="") for document in silver[_PARSED_SILVER:]
    ]
    texts = [
        _without(verb_forms.described(text.document), cls="")
        for text in labelled.texts()
        if labelled.fold(text.document.name) != without_fold
    ]
    return 2 * (timebank + aquaint) + 3 * texts + 6 * list(lines()) + parsed + unparsed


def lines() -> Iterator[Document]:
    for number, line in enumerate(LINES.read_text(encoding="utf-8").splitlines(), 1):
        text, *pieces = _MARK.split(line)
        events = []
        for word, form, after in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
            event = Event(f"e{len(events) + 1}", len(text), len(text) + len(word), cls="")
            events.append(_with_form(event, form.upper()))
            text += word + after
        yield Document(text, events, name=f"line-{number}")


def _with_form(event: Event, form: str) -> Event:
    if form in ("NOUN", "ADJECTIVE"):
        return replace(event, pos=form, polarity="")
    return replace(event, tense=form, polarity="")


def _without(document: Document, **blanks: str) -> Document:
    return replace(document, events=[replace(event, **blanks) for event in document.events])
