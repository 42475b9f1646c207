"""Words in which the names of events and times stay apart, so that a page can link them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from temporal.algebra import relations
from temporal.chronology import time_in_words
from temporal.document import Document, Link
from temporal.support.resources import shipped_table

_WORDS = shipped_table("reasons")
_RELATIONS = _WORDS["relations"]
COUNTING = frozenset(_WORDS["times"]["counting"].split())
_LONGEST_NAME = 80  # characters


class Name(NamedTuple):
    mention: str  # its id
    words: str


@dataclass(frozen=True)
class Wording:
    parts: tuple[str | Name, ...] = ()

    def __str__(self) -> str:
        return "".join(part if isinstance(part, str) else part.words for part in self.parts)

    def __bool__(self) -> bool:
        return bool(self.parts)


class Reason(NamedTuple):
    sentence: Wording
    confidence: float | None = None
    formulas: Sequence[tuple[float, str]] = ()  # each after its weight
    steps: Sequence[Wording] = ()  # the links from which it follows


def worded(pattern: str, *fillers: str | Wording) -> Wording:
    """The pattern with a filler in place of each `{}`."""
    first, *rest = pattern.split("{}")
    parts: list[str | Name] = [first]
    for filler, following in zip(fillers, rest, strict=True):
        parts += [filler] if isinstance(filler, str) else filler.parts
        parts.append(following)
    return Wording(tuple(filter(None, parts)))


def joined(joint: str, items: Iterable[Wording]) -> Wording:
    fillers = list(items)
    return worded(joint.join(["{}"] * len(fillers)), *fillers)


def named(document: Document, mention: str) -> Wording:
    """An event or a time in the text's own words. The document's date has none, nor any place."""
    words = document.words(mention)
    if mention == document.date_id:
        value = f" ({time_in_words(document.dct)})" if document.date else ""
        return Wording((words + value,))
    if len(words) > _LONGEST_NAME:
        words = words[:_LONGEST_NAME] + "…"
    return worded("'{}'", Wording((Name(mention, words),)))


def as_seen_from(mention: str, link: Link) -> tuple[str, str]:
    """How one end of a link stands to the other, in words, and the other's id."""
    label = link.relation or relations.VAGUE
    if mention == link.source:
        return _RELATIONS.get(label, label), link.target
    label = relations.converse(label)
    return _RELATIONS.get(label, label), link.source


def capitalised(words: str) -> str:
    return words[:1].upper() + words[1:]
