"""Gates as the tables that elimination takes.

A gate that another gate reads takes part as a vertex with the values false and true. A wide gate's
table would be too large, so it becomes a chain of tallies: each is a new vertex that holds the
count so far. "At most one verb" then costs a chain of tags little more than its transitions do.
"""

import itertools
import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mln.support.arrays import Ints

Scope = list[int]
Amounts = tuple[int, ...]  # what each value of a vertex adds to a count

# What an entry of a table holds: the gate's cost when true or when false, infinity, or zero.
IF_TRUE, IF_FALSE, NEVER, FREE = range(4)
_FEW_INPUTS = 5


class Threshold(NamedTuple):
    """True if the amounts for its inputs' values add up to `need`."""

    need: int
    amounts: tuple[Amounts, ...]
    is_read: bool  # then its table has a last axis for its own value


class Tally(NamedTuple):
    """Its last vertex must be the sum of the others' amounts, or `top` if that is less."""

    top: int
    amounts: tuple[Amounts, ...]


class GateFactor(NamedTuple):
    gate: int
    scope: Scope
    table: Threshold | Tally


def factors_of(
    gates: list[list[int]],
    literals: list[list[int]],
    sizes: list[int],
    widest: int,
    *,
    tally_counts: bool,
) -> Iterator[GateFactor]:
    """For the gates of a `Shape`. The sizes of their vertices are added to the variables'.

    A gate is wide if its table has over `widest` entries. With `tally_counts`, so is any count.
    """
    first_gate = len(sizes)
    sizes += [2] * len(gates)
    rest = iter(literals)
    for gate, (true_literals, width, is_read) in enumerate(gates):
        need = true_literals
        by_vertex: dict[int, list[int]] = {}
        for vertex, value, negated in itertools.islice(rest, width):
            by_vertex.setdefault(vertex, [0] * sizes[vertex])[value] += -1 if negated else 1
            need -= negated
        amounts = {vertex: tuple(some) for vertex, some in by_vertex.items()}
        is_wide = math.prod(map(len, amounts.values())) > widest
        if len(amounts) > 2 and (is_wide or (tally_counts and is_count(true_literals, width))):
            tallies, amounts, need = _tallied(amounts, need, sizes)
            yield from (GateFactor(gate, scope, tally) for scope, tally in tallies)
        scope = [*amounts, first_gate + gate] if is_read else list(amounts)
        yield GateFactor(gate, scope, Threshold(need, tuple(amounts.values()), bool(is_read)))


def is_count(need: int, width: int) -> bool:
    """Whether a gate is neither an "or" nor an "and"."""
    return 1 < need < width


def entries_of(table: Threshold | Tally) -> Ints:
    is_small = len(table.amounts) <= _FEW_INPUTS
    return _kept_entries(table) if is_small else _entries(table)


def _entries(table: Threshold | Tally) -> Ints:
    total = np.zeros((), int)
    for amounts in table.amounts:
        total = np.add.outer(total, amounts)
    if isinstance(table, Tally):
        is_sum = np.minimum(total, table.top)[..., None] == np.arange(table.top + 1)
        return np.where(is_sum, FREE, NEVER)
    is_true = total >= table.need
    if table.is_read:
        return np.where(is_true[..., None], [NEVER, IF_TRUE], [IF_FALSE, NEVER])
    return np.where(is_true, IF_TRUE, IF_FALSE)


_kept_entries = lru_cache(maxsize=256)(_entries)


def _tallied(
    amounts: dict[int, Amounts], need: int, sizes: list[int]
) -> tuple[list[tuple[Scope, Tally]], dict[int, Amounts], int]:
    """The tallies, and the same threshold on the last of them.

    They count up from the least sum or down from the greatest, whichever takes fewer values.
    """
    needed_gains = need - sum(map(min, amounts.values()))
    fatal_losses = sum(map(max, amounts.values())) - need + 1
    counts_losses = fatal_losses < needed_gains
    top = max(min(needed_gains, fatal_losses), 1)
    counts = tuple(range(top + 1))
    tallies = []
    so_far: dict[int, Amounts] = {}
    for vertex, own in sorted(amounts.items()):
        base = max(own) if counts_losses else min(own)
        steps = tuple([abs(amount - base) for amount in own])
        inputs = {**so_far, vertex: steps}
        tallies.append(([*inputs, len(sizes)], Tally(top, tuple(inputs.values()))))
        so_far = {len(sizes): counts}
        sizes.append(top + 1)
    if counts_losses:
        return tallies, {len(sizes) - 1: tuple(-count for count in counts)}, 1 - fatal_losses
    return tallies, so_far, needed_gains
