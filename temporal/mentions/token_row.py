"""The tokens of many texts in one row, with a marker at both ends of each sentence.

position   0       1     2     3  4       5       6   7     8
token      <edge>  Rain  fell  .  <edge>  <edge>  It  rose  <edge>

Nothing looks past a marker, so one world can hold any number of texts.
"""

import itertools
from collections.abc import Iterable, Sequence
from functools import cached_property
from operator import attrgetter

import numpy as np

import mln
from temporal.facts import Tokens
from temporal.languages.characters import characters
from temporal.languages.english import lexicon
from temporal.languages.english.word_traits import (
    PREFIXES,
    TIME_NAMES,
    TIME_WORDS,
    Traits,
    capitalised,
    traits,
)
from temporal.support.arrays import Bools, Ints

EDGE = "<edge>"
_MARKER = Traits(EDGE, EDGE, EDGE, EDGE, EDGE, EDGE)
_BEFORE_A_CAPITAL = frozenset(':"-–—')
_SHORTEST_TITLE_WORD = 4  # shorter ones may be in lower case
_LONGEST_HEADING = 20  # tokens
_STOPS = frozenset(".?!")


class TokenRow:
    def __init__(self, texts: Sequence[Tokens]) -> None:
        self.positions: list[Ints] = []  # for each text, those of its tokens
        length = 0
        for text in texts:
            markers_before = 2 * np.array(text.sentence_of, np.int64) + 1
            self.positions.append(length + markers_before + np.arange(len(text.words)))
            length += len(text.words) + 2 * len(text.sentences)

        self.is_attached = np.zeros(length, bool)  # no space comes before it
        is_capitalised = np.zeros(length, bool)
        for text, positions in zip(texts, self.positions, strict=True):
            offsets = np.fromiter(itertools.chain.from_iterable(text.offsets), np.int64)
            starts, ends = offsets.reshape(-1, 2).T
            self.is_attached[positions[1:]] = starts[1:] == ends[:-1]
            is_capitalised[positions] = np.char.isupper(characters(text.text)[starts])

        words = coded([EDGE, *itertools.chain.from_iterable(text.words for text in texts)])
        self._traits = [_MARKER, *map(traits, words.names[1:])]
        self._code_at = np.zeros(length, np.int64)  # a place in `_traits`
        self._code_at[np.concatenate([np.zeros(0, np.int64), *self.positions])] = words.codes[1:]
        self._columns: dict[str, mln.Coded] = {}
        self.is_edge = self._code_at == 0
        self.sentence_at = self.last(self.is_edge)  # the position of its first marker
        self._read_capitals(is_capitalised)

    def __len__(self) -> int:
        return len(self._code_at)

    def column(self, trait: str) -> mln.Coded:
        """One of the `Traits` at every position. A marker's has the code 0."""
        if trait not in self._columns:
            own = coded(list(map(attrgetter(trait), self._traits)))
            self._columns[trait] = mln.Coded(own.codes[self._code_at], own.names)
        return self._columns[trait]

    def having(self, trait: str, values: Iterable[str]) -> Bools:
        column = self.column(trait)
        is_wanted = np.fromiter(map(frozenset(values).__contains__, column.names), bool)
        return is_wanted[column.codes]

    @cached_property
    def may_be_event(self) -> Bools:
        by_itself = np.array([one.may_be_event for one in self._traits])[self._code_at]
        before_a_pronoun = np.roll(self.having("word", lexicon.PRONOUNS - {"you"}), -1)
        is_inverted = self.having("role", ["Do"]) & before_a_pronoun  # "only then did she go"
        return by_itself & ~self.is_prefix & ~is_inverted

    @cached_property
    def is_interposed(self) -> Bools:
        return np.array([one.is_interposed for one in self._traits])[self._code_at]

    @cached_property
    def is_hyphen(self) -> Bools:
        """Within a word, as in "well-known"."""
        return self.having("word", ["-"]) & self.is_attached & np.roll(self.is_attached, -1)

    @cached_property
    def is_prefix(self) -> Bools:
        """As "re" is in "re-elected"."""
        return self.having("word", PREFIXES) & np.roll(self.is_hyphen, -1)

    @cached_property
    def is_time(self) -> Bools:
        """Whether each token looks like part of a date. The times are not yet found."""
        is_named = self.having("word", TIME_NAMES) & self.having("shape", ["Xx"])
        return self.having("role", ["Time"]) | self.having("word", TIME_WORDS) | is_named

    def last(self, marked: Bools) -> Ints:
        """For each position, the nearest before it that is marked or is a marker."""
        places = np.where(marked | self.is_edge, np.arange(len(self)), 0)
        return np.append(0, np.maximum.accumulate(places))[:-1]

    def following(self, marked: Bools) -> Ints:
        """For each position, the nearest after it that is marked or is a marker."""
        end = len(self) - 1
        places = np.where(marked | self.is_edge, np.arange(len(self)), end)
        return np.append(np.minimum.accumulate(places[::-1])[::-1], end)[1:]

    @cached_property
    def in_heading(self) -> Bools:
        """Whether each token's sentence is short, and has no full stop."""
        is_short = self.in_sentence(~self.is_edge) <= _LONGEST_HEADING
        return is_short & (self.in_sentence(self.having("word", _STOPS)) == 0)

    def in_sentence(self, marked: Bools) -> Ints:
        """For each token, how many in its sentence are marked."""
        return np.bincount(self.sentence_at[marked], minlength=len(self))[self.sentence_at]

    def _read_capitals(self, is_capitalised: Bools) -> None:
        """A capital marks a name, except in a title and where a sentence or an item starts."""
        letters = [len(one.word) if one.word.isalpha() else 0 for one in self._traits]
        letters_at = np.array(letters)[self._code_at]
        is_long = letters_at >= _SHORTEST_TITLE_WORD
        long_words = self.in_sentence(is_long)
        in_title = (long_words > 1) & (self.in_sentence(is_long & is_capitalised) == long_words)
        is_first = self.is_edge[self.last((letters_at > 1) | is_capitalised)]
        follows_sign = np.roll(self.having("word", _BEFORE_A_CAPITAL), 1)
        is_first |= follows_sign & ~np.roll(self.is_hyphen, 1)
        self._restyle(is_capitalised & in_title, "Title")
        self._restyle(is_capitalised & ~in_title & is_first, "First")
        self._restyle(is_capitalised & ~in_title & ~is_first, "Xx")

    def _restyle(self, marked: Bools, shape: str) -> None:
        """Give these tokens traits of their own. Only the column of words is in use before."""
        old_codes, which = np.unique(self._code_at[marked], return_inverse=True)
        self._code_at[marked] = len(self._traits) + which
        self._traits += [capitalised(self._traits[code], shape) for code in old_codes.tolist()]


def coded(values: Sequence[str]) -> mln.Coded:
    """The names are in the order of their first use."""
    numbers = dict(zip(dict.fromkeys(values), itertools.count()))
    return mln.Coded(np.fromiter(map(numbers.__getitem__, values), np.int64), list(numbers))
