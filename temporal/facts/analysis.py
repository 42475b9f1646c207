"""A document made ready for questions about its words."""

import bisect
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from temporal.document import Document, Mention
from temporal.languages import tokens

if TYPE_CHECKING:
    from spacy.tokens import Doc

M = TypeVar("M", bound=Mention)
Row = tuple[str, ...]
Fact = Callable[["Analysis"], Iterable[Row]]
FACTS: dict[str, Fact] = {}

_PLAIN = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"'})


def fact(name: str) -> Callable[[Fact], Fact]:
    """Offer a function's rows to formulas, as the predicate of this name."""
    return lambda function: FACTS.setdefault(name, function)


def normalise(word: str) -> str:
    """Lower case, and one spelling for quotes."""
    return '"' if word in ("``", "''") else word.lower().translate(_PLAIN)


class Analysis:
    """Tokens are numbered through the whole document."""

    def __init__(self, document: Document, pipeline: str | None = None) -> None:
        self.document, self.pipeline = document, pipeline
        sentences = (
            tokens.sentences(document.text) if document.sentences is None else document.sentences
        )
        self.offsets = [span for sentence in sentences for span in sentence]
        self.words = [normalise(document.text[start:end]) for start, end in self.offsets]
        self.sentence_of = [number for number, sentence in enumerate(sentences) for _ in sentence]
        self.sentences: list[range] = []
        for sentence in sentences:
            first = self.sentences[-1].stop if self.sentences else 0
            self.sentences.append(range(first, first + len(sentence)))
        starts, ends = [span[0] for span in self.offsets], [span[1] for span in self.offsets]
        spans = (
            (
                name,
                range(
                    bisect.bisect_right(ends, mention.start),
                    bisect.bisect_left(starts, mention.end),
                ),
            )
            for name, mention in document.mentions.items()
            if mention.start < mention.end
        )
        # The tokens of each mention that has any, in the text's order.
        self.spans = dict(
            sorted(((name, span) for name, span in spans if span), key=lambda item: item[1].start)
        )
        self.events = [event for event in document.events if event.id in self.spans]
        self.events.sort(key=lambda event: event.start)
        self.times = [time for time in document.times if time.id in self.spans]
        self.times.sort(key=lambda time: time.start)
        self.ask((), ())

    def ask(self, pairs: Sequence[tuple[str, str]], labels: tuple[str, ...]) -> None:
        """Say which pairs facts are wanted for, and which labels the model that asks has."""
        self.pairs, self.labels = pairs, labels
        self.worded_pairs = [(a, b) for a, b in pairs if a in self.spans and b in self.spans]
        self.close_pairs = [pair for pair in self.worded_pairs if self.same_sentence(*pair)]

    def sentence(self, mention: str) -> int | None:
        return self.sentence_of[self.spans[mention].start] if mention in self.spans else None

    def same_sentence(self, first: str, second: str) -> bool:
        return first in self.spans and self.sentence(first) == self.sentence(second)

    def before(self, mention: str, count: int) -> list[str]:
        """The last words of the sentence before the mention, the nearest first."""
        start = self.spans[mention].start
        return self.words[
            max(start - count, self.sentences[self.sentence_of[start]].start) : start
        ][::-1]

    def after(self, mention: str, count: int) -> list[str]:
        stop = self.spans[mention].stop
        return self.words[stop : min(stop + count, self.sentences[self.sentence_of[stop - 1]].stop)]

    def between(self, first: str, second: str) -> range:
        one, other = self.spans[first], self.spans[second]
        return range(min(one.stop, other.stop), max(one.start, other.start))

    def by_sentence(self, mentions: Sequence[M]) -> dict[int | None, list[M]]:
        groups: dict[int | None, list[M]] = {}
        for mention in mentions:
            groups.setdefault(self.sentence(mention.id), []).append(mention)
        return groups

    @cached_property
    def processed(self) -> "Doc | None":
        """The same tokens and sentences after the `--spacy` pipeline, if there is one."""
        if self.pipeline is None or not self.offsets:
            return None
        from spacy.tokens import Doc  # noqa: PLC0415 - slow to import

        pipeline, firsts = (
            tokens.load_pipeline(self.pipeline),
            {sentence.start for sentence in self.sentences},
        )
        words = [self.document.text[start:end] or "_" for start, end in self.offsets]
        with tokens.spacy_lock:
            return pipeline(
                Doc(pipeline.vocab, words, sent_starts=[i in firsts for i in range(len(words))])
            )

    @cached_property
    def heads(self) -> dict[str, int]:
        """Each mention's main token: the top of its tree if there is a parse, or else its last."""
        doc = self.processed
        if doc is not None and doc.has_annotation("DEP"):
            return {name: doc[span.start : span.stop].root.i for name, span in self.spans.items()}
        return {name: span[-1] for name, span in self.spans.items()}
