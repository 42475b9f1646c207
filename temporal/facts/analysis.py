"""A document's mentions placed on its tokens, and the pairs of them that a model asks about."""

import bisect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from temporal.document import Document, Event, Link, Mention, Timex
from temporal.facts.text import Tokens

if TYPE_CHECKING:
    from spacy.tokens import Doc

M = TypeVar("M", bound=Mention)


@dataclass(frozen=True, eq=False)
class Analysis:
    """Where a document's mentions stand among its tokens. Its links play no part here."""

    document: Document
    tokens: Tokens
    pipeline: str | None = None  # the spaCy pipeline that tags and parses it, if any

    @classmethod
    def of(cls, document: Document, pipeline: str | None = None) -> "Analysis":
        return cls(document, Tokens.of(document.text, document.sentences), pipeline)

    @cached_property
    def spans(self) -> Mapping[str, range]:
        """The tokens of each mention that has any, in the text's order."""
        starts = [start for start, _ in self.tokens.offsets]
        ends = [end for _, end in self.tokens.offsets]
        spans = {}
        for name, mention in self.document.mentions.items():
            first = bisect.bisect_right(ends, mention.start)
            stop = bisect.bisect_left(starts, mention.end)
            if mention.start < mention.end and first < stop:
                spans[name] = range(first, stop)
        return dict(sorted(spans.items(), key=lambda item: item[1].start))

    @cached_property
    def events(self) -> list[Event]:
        """Those that have tokens, in the text's order."""
        return self._placed(self.document.events)

    @cached_property
    def times(self) -> list[Timex]:
        """Those that have tokens, in the text's order."""
        return self._placed(self.document.times)

    @cached_property
    def parse(self) -> "Doc | None":
        if self.pipeline is None or not self.tokens.offsets:
            return None
        return self.tokens.parse(self.pipeline)

    @cached_property
    def heads(self) -> dict[str, int]:
        """Each mention's main token: the top of its tree if there is a parse, or else its last."""
        doc = self.parse
        if doc is not None and doc.has_annotation("DEP"):
            return {name: doc[span.start : span.stop].root.i for name, span in self.spans.items()}
        return {name: span[-1] for name, span in self.spans.items()}

    def sentence(self, mention: str) -> int | None:
        if mention not in self.spans:
            return None
        return self.tokens.sentence_of[self.spans[mention].start]

    def same_sentence(self, first: str, second: str) -> bool:
        return first in self.spans and self.sentence(first) == self.sentence(second)

    def before(self, mention: str, count: int) -> list[str]:
        """The last words of the sentence before the mention, the nearest first."""
        start = self.spans[mention].start
        sentence = self.tokens.sentences[self.tokens.sentence_of[start]]
        return list(self.tokens.words[max(start - count, sentence.start) : start][::-1])

    def after(self, mention: str, count: int) -> list[str]:
        stop = self.spans[mention].stop
        sentence = self.tokens.sentences[self.tokens.sentence_of[stop - 1]]
        return list(self.tokens.words[stop : min(stop + count, sentence.stop)])

    def between(self, first: str, second: str) -> range:
        one, other = self.spans[first], self.spans[second]
        return range(min(one.stop, other.stop), max(one.start, other.start))

    def by_sentence(self, mentions: Sequence[M]) -> dict[int | None, list[M]]:
        groups: dict[int | None, list[M]] = {}
        for mention in mentions:
            groups.setdefault(self.sentence(mention.id), []).append(mention)
        return groups

    def _placed(self, mentions: Sequence[M]) -> list[M]:
        placed = [mention for mention in mentions if mention.id in self.spans]
        return sorted(placed, key=lambda mention: mention.start)


@dataclass(frozen=True, eq=False)
class AskedPairs:
    """The pairs of mentions that a model wants facts about."""

    analysis: Analysis
    pairs: Sequence[tuple[str, str]] = ()
    labels: tuple[str, ...] = ()  # the model's
    links: Sequence[Link] = ()  # the labelled ones are facts about the rest

    @cached_property
    def worded_pairs(self) -> list[tuple[str, str]]:
        spans = self.analysis.spans
        return [(a, b) for a, b in self.pairs if a in spans and b in spans]

    @cached_property
    def close_pairs(self) -> list[tuple[str, str]]:
        return [pair for pair in self.worded_pairs if self.analysis.same_sentence(*pair)]


Row = tuple[str, ...]
FACTS: dict[str, Callable[[AskedPairs], Iterable[Row]]] = {}
F = TypeVar("F", bound=Callable[[Analysis], Iterable[Row]])
P = TypeVar("P", bound=Callable[[AskedPairs], Iterable[Row]])


def fact(name: str) -> Callable[[F], F]:
    """Offer a function's rows about mentions to formulas, as the predicate of this name."""

    def register(function: F) -> F:
        FACTS[name] = lambda asked: function(asked.analysis)
        return function

    return register


def pair_fact(name: str) -> Callable[[P], P]:
    """Like `fact`, for a function that needs the pairs or the model's labels."""

    def register(function: P) -> P:
        FACTS[name] = function
        return function

    return register
