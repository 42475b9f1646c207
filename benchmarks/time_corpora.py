"""The texts whose times have values or references, and the model of times that learns from them."""

import html
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import corpora
import labelled

from temporal import Document, Timex
from temporal.algebra import dates
from temporal.facts import Tokens
from temporal.mentions.tagger import shipped_tagger
from temporal.mentions.times import TimeModel, training
from temporal.mentions.times.reading import Reading

_WIKIWARS_DATE = "2009-12-19"
_TIMEX2 = re.compile(r"<TIMEX2(?: [^>]*?\bval=\"(?P<value>[^\"]*)\")?[^>]*>|</TIMEX2>")
_YEAR = re.compile(r"\b\d{3,4}\b")
_SENTENCE = re.compile(r"(?<![^\n ])[A-Z][^.!?]{20,200}[.!?]")
_AROUND = 365 * dates.DAY
_EXCERPT = 1_200  # characters, at least


def wikiwars(data: Path) -> list[Document]:
    """Named as their files are, such as 01_WW2. Times may lie inside others."""
    return [_article(path) for path in sorted((data / "wikiwars").glob("*.key.xml"))]


def _article(path: Path) -> Document:
    marked = path.read_text(encoding="utf-8").partition("<TEXT>")[2].partition("</TEXT>")[0]
    text = ""
    done = 0
    open_times = []
    times = []
    for tag in _TIMEX2.finditer(marked):
        text += html.unescape(marked[done : tag.start()])
        done = tag.end()
        if tag[0] != "</TIMEX2>":
            open_times.append((len(text), tag["value"] or ""))
            continue
        start, value = open_times.pop()
        times.append(Timex(f"t{len(times) + 1}", start, len(text), value=value))
    text += html.unescape(marked[done:])
    return Document(text, (), times, (), _WIKIWARS_DATE, path.name.partition(".")[0])


def excerpts(article: Document) -> Iterator[Document]:
    """Runs of paragraphs, each of which states a year, though maybe only after its first dates."""
    start = 0
    while (end := article.text.find("\n", start + _EXCERPT)) >= 0:
        if _YEAR.search(article.text, start, end):
            yield _part(article, start, end)
        start = end


def notes(document: Document) -> Iterator[Document]:
    """Its sentences that state no year and speak only of the months around its date."""
    today = dates.period(document.date or "")
    for sentence in _SENTENCE.finditer(document.text):
        part = _part(document, *sentence.span())
        periods = [period for time in part.times if (period := dates.period(time.value))]
        if not (today and periods) or _YEAR.search(part.text):
            continue
        if all(abs(period.start - today.start) < _AROUND for period in periods):
            yield part


def _part(document: Document, start: int, end: int) -> Document:
    inside = [time for time in document.times if start <= time.start and time.end <= end]
    times = [replace(time, start=time.start - start, end=time.end - start) for time in inside]
    return Document(document.text[start:end], (), times, (), document.date, document.name)


def news(data: Path) -> list[Document]:
    """TimeBank and AQUAINT, without the test documents of TimeBank-Dense."""
    return corpora.without(corpora.timeml(data, "TBAQ-cleaned"), corpora.DENSE_TEST)


def readings(documents: Sequence[Document]) -> list[Reading]:
    """With the events that the tagger finds, as the model meets them in plain text."""
    tokens = [Tokens.of(document.text) for document in documents]
    events = shipped_tagger().find_all(tokens)
    return list(map(Reading.of, tokens, events, [document.date for document in documents]))


@cache
def lessons(data: Path) -> list[training.Lesson]:
    """Each labelled text comes again without its date, since many users have none.

    WikiWars counts three times, as the only narratives that people wrote.
    """
    articles = wikiwars(data)
    written = [text.document for text in labelled.texts()]
    complete = [*3 * articles, *news(data), *written]
    variants = [excerpt for article in articles for excerpt in excerpts(article)]
    variants += [note for document in written for note in notes(document)][::3]
    variants += [replace(document, date=None) for document in written if document.date]
    return [
        training.Lesson(reading, document, marks_all)
        for documents, marks_all in ((complete, True), (variants, False))
        for reading, document in zip(readings(documents), documents, strict=True)
    ]


def time_model(data: Path, without: Collection[str] = ()) -> TimeModel:
    """`without` names the documents to leave out, such as 01_WW2, wsj_0006 or mail-07."""
    return training.train([one for one in lessons(data) if one.gold.name not in without])
