"""Which entries of a table violate which of a formula's groundings.

That depends only on a row's *signature*: what the evidence says of its sites and parts, and which
of the others fall on the same variable. So a formula is evaluated once for each signature, on a
circuit of its own whose variables are the table's axes.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mln.grounding.connectives import Connectives, is_undecided
from mln.grounding.evaluation import OPERATORS, Evaluator
from mln.grounding.lifting import Conjunction, Lifting
from mln.grounding.plan import Bundle, Join
from mln.language import logic
from mln.network.bindings import Bindings
from mln.network.circuit import TRUE, CircuitBuilder, constant
from mln.network.factors import Diagonal, Pattern
from mln.support.arrays import Bools, Ints, distinct_rows, groups_of, offsets

KNOWN = -1


class Signature(NamedTuple):
    shape: tuple[int, ...]  # of the table
    axes: tuple[int, ...]  # for each site and then each part: its variable's axis, or KNOWN
    values: tuple[int, ...]  # its known label or truth, or else the value that makes a part true


def by_signature(
    join: Join, evaluator: Evaluator, rows: Bindings
) -> Iterator[tuple[Signature, Bindings, Ints]]:
    """Each signature, with its rows and their tables' variables, in increasing order."""
    looked_up = [_look_up_site(site, evaluator, rows) for site in join.sites]
    looked_up += [_look_up_part(part, evaluator, rows) for part in join.parts]
    variables = [column for column, _ in looked_up]
    values = [column for _, column in looked_up]
    marks = values + [column == KNOWN for column in variables]
    marks += [np.sign(one - other) + 1 for one, other in itertools.combinations(variables, 2)]
    varying = [mark for mark in marks if np.count_nonzero(mark != mark[0])]
    if not varying:
        signature, scopes = _alike(variables, values, evaluator.atoms.sizes)
        yield signature, rows, scopes
        return
    for group in groups_of(distinct_rows(np.array(varying, np.int64).T)[1]):
        their_variables = [column[group] for column in variables]
        their_values = [column[group[:1]] for column in values]
        signature, scopes = _alike(their_variables, their_values, evaluator.atoms.sizes)
        yield signature, rows[group], scopes


def _alike(variables: list[Ints], values: list[Ints], sizes: Ints) -> tuple[Signature, Ints]:
    """The signature that some rows share, and their scopes."""
    example = [int(column[0]) for column in variables]
    scope = sorted(set(example) - {KNOWN})
    signature = Signature(
        shape=tuple([int(sizes[variable]) for variable in scope]),
        axes=tuple([KNOWN if variable == KNOWN else scope.index(variable) for variable in example]),
        values=tuple([int(column[0]) for column in values]),
    )
    scopes = np.array([variables[example.index(variable)] for variable in scope], np.int64)
    return signature, scopes.reshape(len(scope), len(variables[0])).T


@lru_cache(maxsize=4096)
def of_formula(lifted: Lifting, join: Join, signature: Signature) -> Pattern | None:
    """With a column for each weight. None if the evidence decides every grounding."""
    violated, undecided = _evaluate(lifted, join, signature)
    if not undecided.any():
        return None
    counts = np.vstack([violated & undecided, undecided])
    # The `+` labels come first, so the last axis runs over groundings that share a weight.
    counts = counts.reshape(len(counts), len(lifted.columns), -1).sum(axis=2)
    return _shared(signature.shape, counts.astype(float).tobytes())


@lru_cache(maxsize=256)
def of_bundle(bundle: Bundle, signature: Signature) -> Pattern | Diagonal | None:
    """With a column for each grounding. None if none of them can matter."""
    first = bundle.liftings[0]
    if first.conjunction:
        is_decided = not signature.shape and bundle.places is not None
        return None if is_decided else _diagonal(first, bundle.join, signature)
    evaluated = [_evaluate(lifted, bundle.join, signature) for lifted in bundle.liftings]
    violated = np.hstack([some for some, _ in evaluated])
    matters = np.concatenate([undecided for _, undecided in evaluated])
    if bundle.places is None:  # a hard formula matters even if the evidence alone breaks it
        matters |= violated.any(axis=0)
    if not matters.any():
        return None
    return Pattern(signature.shape, (violated & matters).astype(float), matters.astype(float))


def _diagonal(lifted: Lifting, join: Join, signature: Signature) -> Diagonal:
    label_at = dict(lifted.sites.values())
    is_open = np.ones(lifted.combinations, bool)
    on_axis: dict[int, list[Ints | int]] = defaultdict(list)
    for site, axis, known in zip(join.sites, signature.axes, signature.values, strict=True):
        if axis == KNOWN:
            is_open &= label_at[site] == known
        else:
            on_axis[axis].append(label_at[site])
    can_hold = is_open.copy()
    entries = np.zeros(lifted.combinations, np.int64)
    for axis, size in enumerate(signature.shape):
        label, *others = on_axis[axis]
        entries = entries * size + label
        for other in others:  # two sites on one variable must want the same label
            can_hold &= other == label
    columns = can_hold.nonzero()[0]
    in_order = columns[entries[columns].argsort()]
    is_negated = lifted.conjunction is Conjunction.NEGATED
    return Diagonal(signature.shape, in_order, is_open.astype(float), is_negated)


def _look_up_site(site: logic.Atom, evaluator: Evaluator, rows: Bindings) -> tuple[Ints, Ints]:
    choices = evaluator.atoms.choices[site.predicate]
    keys = rows.arguments(site, evaluator.atoms.batch, choices.predicate.keys)
    codes = choices.codes[choices.keys.find(keys)]
    return np.maximum(codes, KNOWN), np.maximum(~codes, 0)


def _look_up_part(
    part: logic.Expression, evaluator: Evaluator, rows: Bindings
) -> tuple[Ints, Ints]:
    atoms = evaluator.atoms
    literals = evaluator.literals(part, rows)
    variables = np.full(rows.size, KNOWN)
    values = (literals == TRUE).astype(np.int64)
    if len(unknown := (literals >= 0).nonzero()[0]):
        slots = literals[unknown] >> 1
        variables[unknown] = atoms.variable_of[slots]
        values[unknown] = slots - atoms.starts[variables[unknown]]
    return variables, values


def _evaluate(lifted: Lifting, join: Join, signature: Signature) -> tuple[Bools, Bools]:
    """By entry and combination of labels, whether it is violated; and by combination, undecided."""
    starts = offsets(np.array(signature.shape, np.int64))
    states = zip(signature.axes, signature.values, strict=True)
    state_of = dict(zip([*join.sites, *join.parts], states, strict=True))
    state_of |= {atom: (KNOWN, truth) for atom, truth in lifted.switches}

    def literals(leaf: logic.Expression) -> Ints:
        if leaf in lifted.sites:
            site, label = lifted.sites[leaf]
            axis, known = state_of[site]
            return constant(label == known) if axis == KNOWN else 2 * (starts[axis] + label)
        if leaf in state_of or leaf in join.certain:
            axis, value = state_of.get(leaf, (KNOWN, True))
            return constant(bool(value)) if axis == KNOWN else 2 * (starts[axis] + value)
        assert isinstance(leaf, logic.Comparison)
        return constant(OPERATORS[leaf.operator](*lifted.compared(leaf)))

    builder = CircuitBuilder(int(starts[-1]))
    size = lifted.combinations
    connectives = Connectives(builder, lambda leaf: np.full(size, literals(leaf)), size)
    violations = connectives.violations(lifted.formula.body)
    entries = math.prod(signature.shape)
    true_slots = starts[:-1] + np.indices(signature.shape).reshape(-1, entries).T
    holds = builder.build().holds_in_each(violations, true_slots)
    return np.asarray(holds.any(axis=2)), is_undecided(violations)


@lru_cache(maxsize=4096)
def _shared(shape: tuple[int, ...], counts: bytes) -> Pattern:
    """Equal patterns are one object, so that different formulas' tables are scored together."""
    matrix = np.frombuffer(counts).reshape(math.prod(shape) + 1, -1)
    return Pattern(shape, matrix[:-1], matrix[-1])
