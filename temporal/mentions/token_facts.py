"""The facts of `formulas/tokens.mln`, for many texts at once.

All their tokens stand in one row, with a marker at both ends of each sentence. No formula looks
past a marker, so one world can hold any number of texts.

    position   0       1     2     3  4       5       6   7     8
    token      <edge>  Rain  fell  .  <edge>  <edge>  It  rose  <edge>
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

import mln
from temporal.facts import Tokens
from temporal.facts.text import normalise
from temporal.languages.english import lexicon, stemmer
from temporal.support.arrays import Ints

_REACH = 2  # how many tokens to each side the formulas look
_LONGEST_VERB_GROUP = 5
_LONGEST_WORD = 40
_LONGEST_SHAPE = 4
_EDGE = "<edge>"


class _Form(NamedTuple):
    """What is known of a token by itself."""

    word: str
    stem: str
    ending: str
    short_ending: str
    shape: str


_PREDICATES = ("word", "stem", "ending", "shortEnding", "shape")  # of each part of a _Form
_MARKER = _Form(_EDGE, _EDGE, _EDGE, _EDGE, _EDGE)


class TokenRow:
    def __init__(self, texts: Sequence[Tokens]) -> None:
        self.positions: list[Ints] = []  # for each text, those of its tokens
        length = 0
        for text in texts:
            markers_before = 2 * np.array(text.sentence_of, np.int64) + 1
            self.positions.append(length + markers_before + np.arange(len(text.words)))
            length += len(text.words) + 2 * len(text.sentences)

        # A token has a code for its spelling, and one for its auxiliaries. A marker's are 0.
        self._spelling_at = np.zeros(length, np.int64)
        self._group_at = np.zeros(length, np.int64)
        spellings: dict[str, int] = {}
        groups: dict[str, int] = {}
        for text, positions in zip(texts, self.positions, strict=True):
            written = [text.text[start:end] for start, end in text.offsets]
            self._spelling_at[positions] = _codes(written, spellings)
            self._group_at[positions] = _codes(_verb_groups(text.words), groups)
        self._forms = [_MARKER, *map(_form, spellings)]
        self._groups = ["", *groups]

    def candidates(self) -> Ints:
        """The tokens that may be events: no number, sign or function word."""
        words = (form.word for form in self._forms)
        may_be_event = [word[:1].isalpha() and word not in lexicon.FUNCTION_WORDS for word in words]
        return np.array(may_be_event)[self._spelling_at].nonzero()[0]

    def evidence(self, program: mln.Program, targets: Ints) -> mln.Evidence:
        """A world in which these tokens are to be tagged. A token's number is its position."""
        near = np.unique(targets[:, None] + np.arange(-_REACH, _REACH + 1))
        near = near[(near >= 0) & (near < len(self._spelling_at))]
        evidence = mln.Evidence(program)
        evidence.add("token", targets)
        evidence.add("next", self._neighbours(near))
        spellings = self._spelling_at[near]
        for predicate, names in zip(_PREDICATES, zip(*self._forms, strict=True), strict=True):
            evidence.add(predicate, mln.Columns(near, mln.Coded(spellings, names)))
        groups = mln.Coded(self._group_at[targets], self._groups)
        evidence.add("auxiliaries", mln.Columns(targets, groups))
        return evidence

    def _neighbours(self, positions: Ints) -> Ints:
        """The pairs among these that follow each other in a sentence."""
        pairs = np.column_stack([positions[:-1], positions[1:]])
        are_adjacent = pairs[:, 1] == pairs[:, 0] + 1
        are_both_markers = ~self._spelling_at[pairs].any(axis=1)
        return pairs[are_adjacent & ~are_both_markers]


def _codes(names: Sequence[str], known: dict[str, int]) -> list[int]:
    """Each name's number, from 1. New names are added to those known."""
    return [known.setdefault(name, len(known) + 1) for name in names]


def _verb_groups(words: Sequence[str]) -> list[str]:
    return [
        lexicon.verb_group(reversed(words[max(number - _LONGEST_VERB_GROUP, 0) : number]))
        for number in range(len(words))
    ]


@lru_cache(maxsize=50_000)
def _form(written: str) -> _Form:
    word = re.sub(r"\d", "9", normalise(written)[:_LONGEST_WORD])
    return _Form(word, stemmer.stem(word), word[-3:], word[-2:], _shape(written[:1] + word[1:]))


def _shape(word: str) -> str:
    """Such as Xx for "Rain", and 9,9 for "1,200"."""
    kinds = "".join(map(_kind, word))
    return re.sub(r"(.)\1+", r"\1", kinds)[:_LONGEST_SHAPE]


def _kind(character: str) -> str:
    if character.isupper():
        return "X"
    if character.isalpha():
        return "x"
    return "9" if character.isdigit() else character
