"""A program's weights: one flat vector, and the index that says what each place in it means."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from mln.support.arrays import Floats, Ints

Key = tuple[str, ...]
ABSENT = -1


@dataclass
class Blocks:
    """Where one formula's blocks of weights start."""

    starts: dict[Key, int] = field(default_factory=dict)
    default: int = ABSENT  # for a key that is not listed; without it, such a key has weight zero
    dimension: int = 0  # 1, or the length of the formula's vectors; 0 until that is known


@dataclass
class FeatureIndex:
    """The blocks of every formula. While `growing`, each new key gets a block of its own."""

    formulas: list[Blocks]
    size: int = 0
    growing: bool = False

    def allocate(self, length: int) -> int:
        self.size += length
        return self.size - length

    def locate(self, formula: int, keys: Iterable[Key], length: int) -> Ints:
        """The start of each key's block of `length` weights, or ABSENT."""
        starts, default = self.formulas[formula].starts, self.formulas[formula].default
        if self.growing:
            keys = list(keys)
            for key in keys:
                if key not in starts:
                    starts[key] = self.allocate(length)
        return np.fromiter(map(starts.get, keys, itertools.repeat(default)), np.int64)


@dataclass(frozen=True, eq=False)
class Weights:
    index: FeatureIndex
    values: Floats
