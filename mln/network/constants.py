"""The constants of one type in a batch of worlds, numbered from zero in each world.

The program's constants come first, then the world's own names, then the whole numbers in their
order. The last number, `radix - 1`, is for a constant that the world does not have.

So a number means something only beside its world, and a world's constants keep their order
whichever batch it is in.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mln.language.codes import LARGEST_NATURAL, Codebook, Shared, as_integer, as_natural
from mln.support.arrays import Bools, Ints, distinct, offsets

_SPARSEST = 4  # whole numbers are ranked if the largest is this many times their count
_FEW = 1024


class Constants:
    """`codebooks` has one for each world that has names, and `columns` all the codes in use."""

    def __init__(
        self, shared: Shared, codebooks: Sequence[Codebook | None], columns: Sequence[Ints]
    ) -> None:
        self.shared = shared
        self._codebooks = codebooks
        self._own_counts = [len(book.own) if book else 0 for book in codebooks]
        self._base = len(shared.names) + max(self._own_counts)
        largest = max([int(np.maximum.reduce(column)) for column in columns], default=-1)
        self._is_ranked = largest > _SPARSEST * sum(map(len, columns)) + _FEW
        if self._is_ranked:
            self.naturals = distinct(np.concatenate(columns))
            self.naturals = self.naturals[self.naturals >= 0]
        else:
            self.naturals = np.arange(largest + 1)
        self.radix = self._base + len(self.naturals) + 1

    def numbers(self, codes: Ints) -> Ints:
        """Of codes that are in use."""
        if not len(self.naturals):
            return ~codes
        if self._is_ranked:
            codes = np.where(codes < 0, codes, self.naturals.searchsorted(codes))
        return self._by_code[codes] if self._base else codes

    def numbers_in(self, world: int, codes: Ints) -> Ints:
        """Of any codes of that world."""
        codes = self.shared.codes_of(codes)
        is_name = (codes < 0) & (~codes < len(self.shared.names) + self._own_counts[world])
        if is_name.all():
            return ~codes
        ranks = self.naturals.searchsorted(codes)
        is_natural = (codes >= 0) & (np.append(self.naturals, -1)[ranks] == codes)
        numbers = np.where(is_natural, self._base + ranks, self.radix - 1)
        return np.where(is_name, ~codes, numbers)

    def named(self, world: int, names: Sequence[str]) -> Ints:
        """The numbers that these names have in a world."""
        codebook = self._codebooks[world] or Codebook(self.shared)
        unused = np.iinfo(np.int64).max
        codes = [unused if code is None else code for code in map(codebook.peek, names)]
        return self.numbers_in(world, np.array(codes, np.int64))

    def number_by_world(self, name: str) -> Ints:
        """The number that one name has in each world."""
        if as_natural(name) is not None:
            return self.named(0, [name]).repeat(len(self._codebooks))
        worlds = range(len(self._codebooks))
        return np.concatenate([self.named(world, [name]) for world in worlds])

    @cached_property
    def names(self) -> NDArray[Any]:
        """The program's, then each world's own, then the whole numbers."""
        names = list(self.shared.names)
        for codebook, count in zip(self._codebooks, self._own_counts, strict=True):
            names += codebook.own[:count] if codebook else ()
        names += map(str, self.naturals.tolist())
        return np.array(names, object)

    def places(self, worlds: Ints, numbers: Ints) -> Ints:
        """Where these constants stand in `names`."""
        if len(self._codebooks) == 1 or self._base == len(self.shared.names):
            return numbers
        shifts = np.where(numbers < len(self.shared.names), 0, self._own_starts[worlds])
        if len(self.naturals):
            shifts[numbers >= self._base] = self._own_starts[-1] - max(self._own_counts)
        return numbers + shifts

    def spelt(self, worlds: Ints, numbers: Ints) -> list[str]:
        return self.names[self.places(worlds, numbers)].tolist()

    @cached_property
    def integers(self) -> tuple[NDArray[Any], Bools]:
        """The value of each of the `names`, and whether it has one."""
        if not self._base:
            return self.naturals, np.ones(len(self.naturals), bool)
        names = self.names[: len(self.names) - len(self.naturals)]
        values = [as_integer(name) for name in names]
        has_value = np.array([value is not None for value in values], bool)
        known = [value or 0 for value in values]
        fits = all(abs(value) <= LARGEST_NATURAL for value in known)
        return (
            np.concatenate([np.array(known, np.int64 if fits else object), self.naturals]),
            np.concatenate([has_value, np.ones(len(self.naturals), bool)]),
        )

    def twins(self, worlds: Ints, numbers: Ints) -> list[str]:
        """Two of these distinct constants that are one integer in one world, or else none."""
        if not self._base:  # all are whole numbers, spelt in the usual way
            return []
        values, has_value = self.integers
        places = self.places(worlds, numbers)
        rows = has_value[places].nonzero()[0]
        _, ranks = np.unique(values[places[rows]], return_inverse=True)
        keys = worlds[rows] * len(values) + ranks
        distinct_keys, counts = np.unique(keys, return_counts=True)
        repeated = distinct_keys[counts > 1]
        if not len(repeated):
            return []
        twins = rows[keys == repeated[0]][:2]
        return self.names[places[twins]].tolist()

    @cached_property
    def as_naturals(self) -> Ints:
        """For each number, the whole number that it stands for in every world, or else -1."""
        naturals = np.full(self.radix, -1)
        naturals[self._base : -1] = self.naturals
        own, codes = self.shared.naturals
        naturals[~codes] = own
        return naturals

    @cached_property
    def _by_code(self) -> Ints:
        """The whole numbers' numbers, and then the names', which negative codes reach."""
        codes = self.shared.codes_of(self.naturals)
        of_naturals = np.where(codes < 0, ~codes, np.arange(self._base, self.radix - 1))
        return np.concatenate([of_naturals, np.arange(self._base)[::-1]])

    @cached_property
    def _own_starts(self) -> Ints:
        return offsets(np.array(self._own_counts))
