"""Constants as integer codes, so that evidence in arrays never has to become text.

Each type has its own codes. With `tag = {Noun, Verb}` and evidence that brings `Other` and `7`:

    Noun  Verb  Other  7
    ~0    ~1    ~2     7

Names count down from ~0, the program's first. A whole number is its own code, even if the
program names it too.
"""

from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property

import numpy as np

from mln.support.arrays import NO_INTS, Ints

_DIGITS = 18
LARGEST_NATURAL = 10**_DIGITS - 1


def as_natural(name: str) -> int | None:
    """The number 0, 1, 2... that the name spells in the usual way, if it does."""
    if name.isdigit() and name.isascii() and len(name) <= _DIGITS:
        return int(name) if name[0] != "0" or name == "0" else None
    return None


def as_integer(name: str) -> int | None:
    """The value by which a name is compared, however it is padded."""
    return int(Decimal(name)) if name.removeprefix("-").isdecimal() else None  # int() limits digits


class Shared:
    """The constants of one type that a program names, and so every world has."""

    def __init__(self, names: tuple[str, ...]) -> None:
        self.names = names
        self.places = {name: place for place, name in enumerate(names)}

    def codes_of(self, naturals: Ints) -> Ints:
        own, codes = self.naturals
        if not len(own):
            return naturals
        nearest = np.minimum(own.searchsorted(naturals), len(own) - 1)
        return np.where(own[nearest] == naturals, codes[nearest], naturals)

    @cached_property
    def naturals(self) -> tuple[Ints, Ints]:
        """Those of the names that are whole numbers, in order, and their codes."""
        numbers = ((as_natural(name), ~place) for name, place in self.places.items())
        pairs = sorted(pair for pair in numbers if pair[0] is not None)
        naturals, codes = np.array(pairs, np.int64).reshape(-1, 2).T.copy()
        return naturals, codes


class Codebook(dict[str, int]):
    """One world's codes for the names of one type. Looking up a new name gives it a code."""

    def __init__(self, shared: Shared) -> None:
        super().__init__()
        self.shared = shared
        self.own: list[str] = []  # the names that are not the program's
        self.last_names: Sequence[str] | None = None  # of a coded column, which the next may share
        self.last_codes = NO_INTS

    def __missing__(self, name: str) -> int:
        is_plainly_new = name not in self.shared.places and not name.isdigit()
        code = None if is_plainly_new else self.peek(name)
        if code is None:
            code = ~(len(self.shared.names) + len(self.own))
            self.own.append(name)
        self[name] = code
        return code

    def peek(self, name: str) -> int | None:
        """The code of a name, unless it is new."""
        if name in self.shared.places:
            return ~self.shared.places[name]
        natural = as_natural(name)
        return self.get(name) if natural is None else natural

    def codes_of(self, names: Sequence[str]) -> Ints:
        return np.fromiter(map(self.__getitem__, names), np.int64, len(names))

    def name_of(self, code: int) -> str:
        if code >= 0:
            return str(code)
        shared = self.shared.names
        return shared[~code] if ~code < len(shared) else self.own[~code - len(shared)]

    def copy(self) -> "Codebook":
        other = Codebook(self.shared)
        other.update(self)
        other.own = list(self.own)
        return other
