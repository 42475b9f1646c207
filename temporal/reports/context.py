"""The words around an event, by which a reader knows it."""

import re

from temporal.document import Document, Event

_WIDTH = 30  # characters on each side
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z]|\Z)|\n\s*\n")


def words_before(document: Document, event: Event) -> str:
    """The whole words just before an event, within its sentence."""
    start = max(event.start - _WIDTH, 0)
    text = document.text[start : event.start]
    if start > 0:
        text = re.sub(r"^\S*", "", text)  # a word may have been cut
    return _on_one_line(_SENTENCE_END.split(text)[-1]).lstrip()


def words_after(document: Document, event: Event) -> str:
    end = event.end + _WIDTH
    text = document.text[event.end : end]
    if end < len(document.text):
        text = re.sub(r"\S*\Z", "", text)
    return _on_one_line(_SENTENCE_END.split(text)[0]).rstrip()


def _on_one_line(text: str) -> str:
    return re.sub(r"\s+", " ", text)
