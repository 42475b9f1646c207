"""Tokens and sentences, from spaCy, as offsets into the text exactly as it was given."""

import re
import threading
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

import mln
from temporal.document import Span
from temporal.languages import tokenizing
from temporal.languages.english.tokenizer import tokenize
from temporal.languages.language import ENGLISH, Language
from temporal.languages.sentences import split_sentences

if TYPE_CHECKING:
    from spacy.language import Language as Pipeline

MAX_CHARACTERS = 1_000_000
_SEPARATING = r"\s\ufeff\u200b\x00-\x1f\ud800-\udfff"
_SEPARATORS = re.compile(f"[{_SEPARATING}]")
_WORD = re.compile(f"[^{_SEPARATING}]+")
_FOOTNOTE = re.compile(r"(?<=\S)\[(?:\d{1,3}|[a-z]|note \d\d?|citation needed)\]")
_LONG_RUN = re.compile(r"(?<!\S)\S{200,}")
# A pipeline's caches and string store change as it runs, so threads take turns.
spacy_lock = threading.Lock()


def sentences(
    text: str, language: Language = ENGLISH, events: Sequence[Span] = ()
) -> list[list[Span]]:
    """Each sentence's tokens. The events are a guide to those where there are no spaces."""
    check_text(text)
    plain = _SEPARATORS.sub(" ", text)
    # spaCy would read "ended.[3]" as one word, and so miss both the word and the full stop.
    plain = _FOOTNOTE.sub(lambda mark: " " * len(mark[0]), plain)
    # The tokenizer takes quadratic time over a long run of signs, so that is read as one word.
    if language.has_spaces:
        plain = _LONG_RUN.sub(lambda run: "x" * len(run[0]), plain)
    with spacy_lock:
        if language is ENGLISH:
            return split_sentences(tokenize(plain), text)
        return split_sentences(tokenizing.tokenize(plain, language, events), text)


def without_separators(given: Sequence[Sequence[Span]], text: str) -> list[list[Span]]:
    """Another tokenizer's tokens, split where they hold a space or an invisible separator."""
    split = (
        [word.span() for token in sentence for word in _WORD.finditer(text, *token)]
        for sentence in given
    )
    return [sentence for sentence in split if sentence]


def check_text(text: object) -> None:
    if not isinstance(text, str):
        raise mln.Error(f"a text is a string, not {text!r:.40}")
    if len(text) > MAX_CHARACTERS:
        raise mln.TooLargeError(
            f"the text has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}"
        )


@cache
def load_pipeline(name: str) -> "Pipeline":
    """A trained spaCy pipeline, by name or path."""
    import spacy  # noqa: PLC0415 - slow to import, and documents may bring their own tokens

    try:
        return spacy.load(name, exclude=["ner", "tlink"])
    except (OSError, ValueError):
        raise mln.Error(
            f"cannot load the spaCy pipeline {name}; get it with: python -m spacy download {name}"
        ) from None
