"""Label variables are not enumerated: a grounding becomes one table over the labels' variables.

Which entries of the table violate which of its weights depends only on the grounding's signature:
the truth of its evidence, and how its hidden atoms fall on variables. So the formula is evaluated
once for each signature, however many groundings share it.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from typing import Any

import numpy as np

from mln.grounding.evaluation import OPERATORS, Evaluator
from mln.language import logic
from mln.language.program import Formula, Predicate
from mln.network.bindings import Bindings
from mln.network.circuit import TRUE
from mln.network.factors import Pattern
from mln.support.arrays import Ints, distinct_rows

MAX_PATTERN = 2**22  # entries times combinations of labels; past it, labels are enumerated
_KNOWN = -1


@dataclass(frozen=True, eq=False)
class Lifting:
    """The label variables of a formula that stay unbound, and the parts that are looked up."""

    formula: Formula
    names: tuple[str, ...]
    parts: tuple[logic.Expression, ...]
    label_of: Mapping[logic.Expression, str]  # for the parts whose label is one of `names`
    columns: Ints  # the place in the formula's block of each combination of their `+` labels
    entries: int  # in the largest table


def lifting(
    formula: Formula,
    predicates: Mapping[str, Predicate],
    hidden: Sequence[str],
    sizes: Mapping[str, int],
) -> Lifting | None:
    """How to lift the formula, if it can be. `sizes` is by predicate, for those with variables."""
    names, parts = set(formula.label_domains), list(_parts(formula.body))
    for part in parts:
        used = {variable.name for variable in logic.free_variables(part)}
        if isinstance(part, logic.Quantified):
            if any(atom.predicate in sizes for atom in logic.atoms_in(part)):
                return None
            names -= used
        elif isinstance(part, logic.Atom) and part.predicate not in hidden:
            names -= used
    comparisons = [part for part in parts if isinstance(part, logic.Comparison)]
    for part in comparisons * len(comparisons):
        used = {variable.name for variable in logic.free_variables(part)}
        if not used <= names or part.operator not in ("=", "!="):
            names -= used
    label_of: dict[logic.Expression, str] = {
        part: variable.name
        for part in parts
        for variable in logic.free_variables(part)
        if isinstance(part, logic.Atom) and variable.name in names
    }
    entries = math.prod(
        sizes.get(part.predicate, 1) for part in parts if isinstance(part, logic.Atom)
    )
    combinations = math.prod(len(formula.label_domains[name]) for name in names)
    if formula.hard or not label_of or entries * combinations > MAX_PATTERN or len(parts) > 24:
        return None
    looked_up = [
        part
        for part in parts
        if part in label_of or not any(v.name in names for v in logic.free_variables(part))
    ]
    block = np.arange(formula.width).reshape(
        [len(formula.label_domains[n]) for n in formula.labels]
    )
    columns = np.ravel(block[tuple(slice(None) if n in names else 0 for n in formula.labels)])
    in_order = sorted(names, key=(*formula.labels, *formula.label_domains).index)
    return Lifting(
        formula, tuple(in_order), tuple(dict.fromkeys(looked_up)), label_of, columns, entries
    )


def tables(
    lifted: Lifting, evaluator: Evaluator, rows: Bindings
) -> Iterator[tuple[Ints, Ints, Pattern]]:
    """For each signature that leaves something open: its rows, their scopes, and their pattern."""
    parts = [part for part in lifted.parts if part not in evaluator.certain]
    looked_up = np.array([_look_up(part, lifted, evaluator, rows) for part in parts])
    variables, values = looked_up[:, 0].T, looked_up[:, 1].T
    ranks = _ranks(variables)
    signatures = np.concatenate([ranks, values], axis=1)
    if (signatures == signatures[0]).all():
        groups = [np.arange(rows.size)]
    else:
        number = distinct_rows(signatures + 1)[1]
        groups = np.split(number.argsort(kind="stable"), np.bincount(number).cumsum()[:-1])
    for group in groups:
        rank, value = ranks[group[0]].tolist(), values[group[0]].tolist()
        scopes = variables[group][:, [rank.index(axis) for axis in range(max(rank) + 1)]]
        shape = tuple(evaluator.atoms.sizes[scopes[0]].tolist())
        if pattern := _pattern(lifted, tuple(parts), tuple(zip(rank, value, strict=True)), shape):
            yield group, scopes, pattern


def _parts(expression: logic.Expression) -> Iterator[logic.Expression]:
    """The atoms, comparisons and quantifiers that the connectives join."""
    if isinstance(expression, logic.Not):
        yield from _parts(expression.body)
    elif isinstance(expression, logic.Connective):
        for operand in expression.operands:
            yield from _parts(operand)
    else:
        yield expression


def _look_up(
    part: logic.Expression, lifted: Lifting, evaluator: Evaluator, rows: Bindings
) -> tuple[Ints, Ints]:
    """For each row: a variable and the value that makes the part true, or _KNOWN and the fact."""
    atoms = evaluator.atoms
    if isinstance(part, logic.Atom) and part in lifted.label_of:
        keys = [part.terms[position] for position in atoms.program.predicates[part.predicate].keys]
        codes = atoms.blocks[part.predicate](rows.matrix(keys, atoms))
        return np.maximum(codes, _KNOWN), np.maximum(~codes, 0)
    literals = evaluator.literals(part, rows)
    variables, values = np.full(rows.size, _KNOWN), (literals == TRUE).astype(np.int64)
    slots = literals[literals >= 0] >> 1
    variables[literals >= 0] = atoms.variable_of[slots]
    values[literals >= 0] = slots - atoms.starts[atoms.variable_of[slots]]
    return variables, values


def _ranks(variables: Ints) -> Ints:
    """Each variable's place among the distinct variables of its row; _KNOWN stays as it is."""
    if variables.shape[1] == 1:
        return np.minimum(variables, 0)
    ordered = np.sort(variables, axis=1)
    counted = (ordered >= 0) & (np.diff(ordered, axis=1, prepend=_KNOWN) > 0)
    ranks: Ints = ((ordered[:, None, :] <= variables[:, :, None]) & counted[:, None, :]).sum(axis=2)
    return ranks - 1


@lru_cache(maxsize=4096)
def _pattern(
    lifted: Lifting,
    parts: tuple[logic.Expression, ...],
    signature: tuple[tuple[int, int], ...],
    shape: tuple[int, ...],
) -> Pattern | None:
    """The formula on a grid with an axis for each variable of the table and each lifted label."""
    domains = [lifted.formula.label_domains[name] for name in lifted.names]
    grid = (*shape, *map(len, domains))
    axes = np.indices(grid, sparse=True)
    label_axes = dict(zip(lifted.names, axes[len(shape) :], strict=True))
    states = dict.fromkeys(lifted.parts, (_KNOWN, 1)) | dict(zip(parts, signature, strict=True))

    def truth(expression: logic.Expression) -> Any:
        if expression in states:
            rank, value = states[expression]
            if expression in lifted.label_of:
                label = label_axes[lifted.label_of[expression]]
                return (value if rank == _KNOWN else axes[rank]) == label
            return np.bool_(value) if rank == _KNOWN else axes[rank] == value
        match expression:
            case logic.Comparison(operator, terms):
                domain = lifted.formula.label_domains[logic.free_variables(expression)[0].name]
                sides = (
                    label_axes[t.name] if isinstance(t, logic.Variable) else domain.index(t.name)
                    for t in terms
                )
                return OPERATORS[operator](*sides)
            case logic.Connective(operator, operands):
                return reduce(_CONNECTIVES[operator], map(truth, operands))
        assert isinstance(expression, logic.Not)
        return ~truth(expression.body)

    # The `+` labels come first, so the last axis runs over formulas that share a weight.
    violated = ~np.broadcast_to(truth(lifted.formula.body), grid)
    violated = violated.reshape(math.prod(shape), len(lifted.columns), -1)
    undecided = violated.any(axis=0) & ~violated.all(axis=0)
    if not undecided.any():
        return None
    counts = np.vstack([(violated & undecided).sum(axis=2), undecided.sum(axis=1)])
    return _shared(shape, counts.astype(float).tobytes())


@lru_cache(maxsize=4096)
def _shared(shape: tuple[int, ...], counts: bytes) -> Pattern:
    """Equal patterns are one object, so that different formulas' tables are scored together."""
    matrix = np.frombuffer(counts).reshape(math.prod(shape) + 1, -1)
    return Pattern(shape, matrix[:-1], matrix[-1])


_CONNECTIVES: dict[str, Any] = {
    "^": np.logical_and,
    "v": np.logical_or,
    "=>": np.less_equal,
    "<=>": np.equal,
}
