"""A program's weights: one flat vector, and the index that says what each place in it means."""

from dataclasses import dataclass, field
from functools import cached_property

from mln.support.arrays import Floats

Key = tuple[str, ...]
ABSENT = -1


@dataclass
class Blocks:
    """Where one formula's blocks of weights start."""

    starts: dict[Key, int] = field(default_factory=dict)
    default: int = ABSENT  # for a key that is not listed; without it, such a key has weight zero
    dimension: int = 0  # 1, or the length of the formula's vectors; 0 until that is known


@dataclass(eq=False)
class FeatureIndex:
    """The blocks of every formula. While `growing`, each new key gets a block of its own."""

    formulas: list[Blocks]
    size: int = 0
    growing: bool = False

    def allocate(self, length: int) -> int:
        self.size += length
        return self.size - length

    def start(self, formula: int, key: Key, length: int) -> int:
        """The start of a key's block of `length` weights, or ABSENT."""
        blocks = self.formulas[formula]
        if self.growing and key not in blocks.starts:
            blocks.starts[key] = self.allocate(length)
        return blocks.starts.get(key, blocks.default)


@dataclass(frozen=True, eq=False)
class Weights:
    index: FeatureIndex
    values: Floats

    @cached_property
    def largest(self) -> float:
        return float(abs(self.values).max(initial=0))
