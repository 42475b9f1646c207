"""Which entries of a table violate which of a formula's groundings, for rows of one signature."""

import itertools
import math
from collections.abc import Hashable
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from mln.grounding.comparisons import OPERATORS
from mln.grounding.connectives import Connectives, is_undecided
from mln.grounding.expansion import ANY, Mention, Regions, violated_regions
from mln.grounding.lifting import Lifting
from mln.grounding.plan import Bundle, Join
from mln.grounding.signatures import KNOWN, Signature
from mln.language import logic
from mln.network.circuit import CircuitBuilder, constant
from mln.network.patterns import Margin, Pattern, SparsePattern
from mln.support.arrays import Bools, Ints, offsets

_SMALL_MATRIX = 50_000  # entries times weights
_BY_OUTLINE: WeakValueDictionary[Hashable, Pattern | SparsePattern] = WeakValueDictionary()


class _Leaves(NamedTuple):
    """What a formula's leaves are in rows of one signature."""

    lifted: Lifting
    axes: tuple[int, ...]  # by leaf: that of its variable, or KNOWN
    values: Ints  # by leaf and grounding: the value that makes it true, or else its truth

    def form(self) -> Hashable:
        """A pattern depends only on this and the values, and many formulas have the same."""
        return _outline(self.lifted.formula.body, self.lifted.leaves), self.axes


@lru_cache(maxsize=4096)
def of_formula(lifted: Lifting, join: Join, signature: Signature) -> Pattern | SparsePattern | None:
    """With a column for each weight. None if the evidence decides every grounding."""
    leaves = _leaves(lifted, join, signature)
    # The `+` labels come first, so the groundings that share a weight stand together.
    sharing = lifted.combinations // len(lifted.columns)
    outline = leaves.form(), leaves.values.tobytes(), signature.shape, sharing
    if known := _BY_OUTLINE.get(outline):
        return known
    regions, matters = _evaluate([leaves], signature.shape)
    if not matters.any():
        return None
    pattern = _as_matrix_if_small(_sparse(signature.shape, regions, matters).shared_by(sharing))
    if isinstance(pattern, Pattern):
        counts = np.vstack([pattern.violated, pattern.groundings])
        pattern = _shared(signature.shape, counts.tobytes())
    _BY_OUTLINE[outline] = pattern
    return pattern


@lru_cache(maxsize=256)
def of_bundle(bundle: Bundle, signature: Signature) -> Pattern | SparsePattern | None:
    """With a column for each grounding. None if none of them can matter."""
    every = [_leaves(lifted, bundle.join, signature) for lifted in bundle.liftings]
    runs = itertools.groupby(every, _Leaves.form)
    evaluated = [_evaluate(list(alike), signature.shape) for _, alike in runs]
    matters = np.concatenate([some for _, some in evaluated])
    if not matters.any():
        return None
    firsts = offsets(np.array([len(some) for _, some in evaluated]))
    renumbered = [
        own._replace(groundings=first + own.groundings)
        for (own, _), first in zip(evaluated, firsts, strict=False)
    ]
    regions = Regions(*(np.concatenate(parts, axis=-1) for parts in zip(*renumbered, strict=True)))
    return _as_matrix_if_small(_sparse(signature.shape, regions, matters))


def _as_matrix_if_small(pattern: SparsePattern) -> Pattern | SparsePattern:
    is_small = math.prod(pattern.shape) * len(pattern.groundings) <= _SMALL_MATRIX
    return pattern.as_matrix() if is_small else pattern


def _evaluate(alike: list[_Leaves], shape: tuple[int, ...]) -> tuple[Regions, Bools]:
    """For formulas of one form: where the groundings that matter are violated, and which do."""
    lifted, axes, _ = alike[0]
    body = lifted.formula.body
    values = np.concatenate([leaves.values for leaves in alike], axis=1)
    size = values.shape[1]
    states = list(zip(lifted.leaves, axes, values, strict=True))
    mentions = {leaf: Mention(axis, own) for leaf, axis, own in states if axis != KNOWN}
    known = {leaf: own.astype(bool) for leaf, axis, own in states if axis == KNOWN}
    regions = violated_regions(body, mentions, known, len(shape), size)

    starts = offsets(np.array(shape, np.int64))
    literals = {leaf: constant(truth) for leaf, truth in known.items()}
    literals |= {leaf: 2 * (starts[axis] + own) for leaf, (axis, own) in mentions.items()}
    connectives = Connectives(CircuitBuilder(int(starts[-1])), literals.__getitem__, size)
    matters = is_undecided(connectives.violations(body))  # exactly where a gate would be made
    if lifted.formula.hard:  # it matters even if the evidence alone breaks it
        matters[regions.groundings] = True
    return regions.where(matters[regions.groundings]), matters


def _leaves(lifted: Lifting, join: Join, signature: Signature) -> _Leaves:
    states = zip(signature.axes, signature.values, strict=True)
    state_of = dict(zip([*join.sites, *join.parts], states, strict=True))
    state_of |= {atom: (KNOWN, truth) for atom, truth in lifted.switches}
    axes = []
    values = np.empty((len(lifted.leaves), lifted.combinations), np.int64)
    for place, leaf in enumerate(lifted.leaves):
        if leaf in lifted.sites:
            site, label = lifted.sites[leaf]
            axis, given = state_of[site]
            values[place] = label == given if axis == KNOWN else label
        elif leaf in state_of or leaf in join.certain:
            axis, values[place] = state_of.get(leaf, (KNOWN, True))
        else:
            assert isinstance(leaf, logic.Comparison)
            axis = KNOWN
            values[place] = OPERATORS[leaf.operator](*lifted.compared(leaf))
        axes.append(axis)
    return _Leaves(lifted, tuple(axes), values)


def _outline(expression: logic.Expression, leaves: list[logic.Expression]) -> Hashable:
    """The connectives, with each leaf's place in its stead."""
    if isinstance(expression, logic.Not):
        return "!", _outline(expression.body, leaves)
    if isinstance(expression, logic.Connective):
        operands = [_outline(operand, leaves) for operand in expression.operands]
        return expression.operator, *operands
    return leaves.index(expression)


def _sparse(shape: tuple[int, ...], regions: Regions, matters: Bools) -> SparsePattern:
    """The regions that are confined on the same axes make one margin."""
    is_confined = regions.values != ANY
    kinds = (1 << np.arange(len(shape))) @ is_confined
    margins = []
    for kind in sorted(set(kinds.tolist())):
        own = regions.where(kinds == kind)
        own_shape = tuple(size if kind >> axis & 1 else 1 for axis, size in enumerate(shape))
        entries = np.zeros(len(own.counts), np.int64)
        for size, values in zip(own_shape, own.values, strict=True):
            entries = entries * size + np.maximum(values, 0)
        order = entries.argsort(kind="stable")
        counts = own.counts[order].astype(float)
        margins.append(Margin(own_shape, entries[order], own.groundings[order], counts))
    return SparsePattern(shape, margins, matters.astype(float))


@lru_cache(maxsize=4096)
def _shared(shape: tuple[int, ...], counts: bytes) -> Pattern:
    """Equal patterns are one object, so that different formulas' tables are scored together."""
    matrix = np.frombuffer(counts).reshape(math.prod(shape) + 1, -1)
    return Pattern(shape, matrix[:-1], matrix[-1])
