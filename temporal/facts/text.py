"""A text's tokens, words and sentences. They are found once, and every later stage shares them."""

import itertools
from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from temporal.document import Span
from temporal.languages import tokens

if TYPE_CHECKING:
    from spacy.tokens import Doc

_PLAIN_QUOTES = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"'})


def normalise(word: str) -> str:
    """Lower case, and one spelling for quotes."""
    if word in ("``", "''"):
        return '"'
    lower = word.lower()
    return lower if lower.isascii() else lower.translate(_PLAIN_QUOTES)


@dataclass(frozen=True, eq=False)
class Tokens:
    """Tokens are numbered through the whole text."""

    text: str
    offsets: Sequence[Span]  # of each token
    words: Sequence[str]  # each token, normalised
    sentence_of: Sequence[int]  # each token's sentence
    sentences: Sequence[range]  # each sentence's tokens

    @classmethod
    def of(cls, text: str, sentences: Sequence[Sequence[Span]] | None = None) -> "Tokens":
        """`sentences` has the offsets of each sentence's tokens, if they are already known."""
        if sentences is None:
            sentences = tokens.sentences(text)
        offsets = [span for sentence in sentences for span in sentence]
        limits = itertools.accumulate(map(len, sentences), initial=0)
        return cls(
            text,
            offsets,
            words=[normalise(text[start:end]) for start, end in offsets],
            sentence_of=[number for number, sentence in enumerate(sentences) for _ in sentence],
            sentences=[range(first, stop) for first, stop in itertools.pairwise(limits)],
        )

    def sentence_at(self, token: int) -> range:
        return self.sentences[self.sentence_of[token]]

    def find(self, words: Container[str]) -> list[int]:
        """The tokens that are one of these words."""
        return [token for token, word in enumerate(self.words) if word in words]

    def parse(self, pipeline: str) -> "Doc":
        """These very tokens and sentences, after a spaCy pipeline has tagged and parsed them."""
        from spacy.tokens import Doc  # noqa: PLC0415 - slow to import

        nlp = tokens.load_pipeline(pipeline)
        written = [self.text[start:end] or "_" for start, end in self.offsets]
        firsts = {sentence.start for sentence in self.sentences}
        starts_sentence: list[bool | int | None] = [i in firsts for i in range(len(written))]
        with tokens.spacy_lock:
            return nlp(Doc(nlp.vocab, written, sent_starts=starts_sentence))
