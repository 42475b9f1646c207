"""The pairs of mentions that a model asks about, as arrays of the mentions' numbers."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

import mln
from temporal.document import Document, Link
from temporal.facts.analysis import NOWHERE, Analysis
from temporal.support.arrays import Bools, Ints


@dataclass(frozen=True, eq=False)
class Pairs:
    document: Document
    first: Ints
    second: Ints

    def __len__(self) -> int:
        return len(self.first)

    def __iter__(self) -> Iterator[tuple[str, str]]:
        """Each pair by its ids."""
        ids = self.document.mention_ids
        for first, second in zip(self.first.tolist(), self.second.tolist(), strict=True):
            yield ids[first], ids[second]

    def __getitem__(self, chosen: Bools | Ints | slice) -> "Pairs":
        return Pairs(self.document, self.first[chosen], self.second[chosen])

    def where_both(self, is_chosen: Bools) -> "Pairs":
        """`is_chosen` has an entry for each mention."""
        return self[is_chosen[self.first] & is_chosen[self.second]]

    def agreeing(self, values: Mapping[str, Hashable]) -> Bools:
        """For each pair, whether both its mentions have a value here, and it is the same."""
        distinct = {value: code for code, value in enumerate(values.values())}
        ids = self.document.mention_ids
        codes = np.array([distinct[values[name]] if name in values else -1 for name in ids])
        first_codes = codes[self.first]
        return (first_codes >= 0) & (first_codes == codes[self.second])

    def facts(self, *values: mln.Coded | Sequence[str]) -> mln.Columns:
        """A row for each pair: its two mentions, and then these columns."""
        ids = self.document.mention_ids
        return mln.Columns(mln.Coded(self.first, ids), mln.Coded(self.second, ids), *values)


@dataclass(frozen=True, eq=False)
class AskedPairs:
    """The pairs that a model wants facts about, with all else that those facts depend on."""

    analysis: Analysis
    pairs: Pairs
    labels: tuple[str, ...] = ()  # the model's
    known: Sequence[Link] = ()  # the links that come labelled

    @cached_property
    def worded(self) -> Pairs:
        """Those whose mentions both have tokens."""
        return self.pairs.where_both(self.analysis.places.start != NOWHERE)

    @cached_property
    def close(self) -> Pairs:
        """Those within one sentence."""
        sentence = self.analysis.places.sentence
        return self.worded[sentence[self.worded.first] == sentence[self.worded.second]]

    @cached_property
    def gaps(self) -> tuple[Ints, Ints]:
        """For each close pair, where the tokens between its mentions start and stop."""
        places = self.analysis.places
        start = np.minimum(places.stop[self.close.first], places.stop[self.close.second])
        stop = np.maximum(places.start[self.close.first], places.start[self.close.second])
        return start, np.maximum(start, stop)
