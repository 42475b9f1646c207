"""The rows of a lifted formula's join, grouped so that each group's tables have one pattern.

A row's *signature* is what the evidence says of its sites and parts, and which of the others fall
on the same variable.
"""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mln.grounding.evaluation import Evaluator
from mln.grounding.plan import Join
from mln.language import logic
from mln.network.bindings import Bindings
from mln.network.circuit import TRUE
from mln.support.arrays import Ints, distinct_rows, groups_of

KNOWN = -1


class Signature(NamedTuple):
    shape: tuple[int, ...]  # of the table
    axes: tuple[int, ...]  # for each site and then each part: its variable's axis, or KNOWN
    values: tuple[int, ...]  # its known label or truth, or else the value that makes a part true


class _Found(NamedTuple):
    """A site or a part, row by row."""

    variables: Ints  # or KNOWN
    values: Ints  # as in a signature
    may_differ: bool = True  # in its value, or in being known


def by_signature(
    join: Join, evaluator: Evaluator, rows: Bindings
) -> Iterator[tuple[Signature, Bindings, Ints]]:
    """Each signature, with its rows and their tables' variables, in increasing order."""
    looked_up = [_look_up_site(site, evaluator, rows) for site in join.sites]
    looked_up += [_look_up_part(part, evaluator, rows) for part in join.parts]
    variables = [found.variables for found in looked_up]
    values = [found.values for found in looked_up]
    mixed = [found for found in looked_up if found.may_differ]
    marks = [found.values for found in mixed] + [found.variables == KNOWN for found in mixed]
    marks += [np.sign(one - other) + 1 for one, other in itertools.combinations(variables, 2)]
    varying = [mark for mark in marks if np.count_nonzero(mark != mark[0])]
    if not varying:
        signature, scopes = _alike(variables, values, evaluator.atoms.sizes)
        yield signature, rows, scopes
        return
    _, combination_of = distinct_rows(np.array(varying, np.int64).T)
    for group in groups_of(combination_of):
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


def _look_up_site(site: logic.Atom, evaluator: Evaluator, rows: Bindings) -> _Found:
    choices = evaluator.atoms.choices[site.predicate]
    keys = rows.arguments(site, evaluator.atoms.batch, choices.predicate.keys)
    codes = choices.codes[choices.keys.find(keys)]
    if len(evaluator.atoms.variables[site.predicate]) == choices.keys.size:
        return _Found(codes, np.zeros(rows.size, np.int64), may_differ=False)
    return _Found(np.maximum(codes, KNOWN), np.maximum(~codes, 0))


def _look_up_part(part: logic.Expression, evaluator: Evaluator, rows: Bindings) -> _Found:
    atoms = evaluator.atoms
    literals = evaluator.literals(part, rows)
    variables = np.full(rows.size, KNOWN)
    values = (literals == TRUE).astype(np.int64)
    if len(unknown := (literals >= 0).nonzero()[0]):
        slots = literals[unknown] >> 1
        variables[unknown] = atoms.variable_of[slots]
        values[unknown] = slots - atoms.starts[variables[unknown]]
    return _Found(variables, values)
