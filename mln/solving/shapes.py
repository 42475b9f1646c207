"""The components of a problem, grouped by shape, so that each group can be solved in step.

Two components have the same shape if they differ only in their costs. All the sentences of one
length in a tagging problem do.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mln.network.problem import Problem
from mln.support.arrays import Bools, Ints, offsets, ranges


class Shape(NamedTuple):
    """A component, in numbers of its own: its variables from 0, and then its gates.

    The fields are the bytes of integer arrays, so that a shape can be a key.
    """

    arities: tuple[int, ...]  # of each kind of table
    sizes: bytes
    gates: bytes  # for each: how many literals it needs and has, and whether a gate reads it
    literals: bytes  # for each: a vertex, its value, and whether it is negated
    scopes: tuple[bytes, ...]  # for each kind of table


@dataclass(frozen=True, eq=False)
class Group:
    """Each array has a column for each component, and a row for each of the shape's items."""

    shape: Shape
    variables: Ints
    gates: Ints
    tables: list[Ints]  # for each kind

    def __len__(self) -> int:
        return self.variables.shape[1]

    def pieces(self, most: int) -> Iterator["Group"]:
        for first in range(0, len(self), most):
            some = slice(first, first + most)
            tables = [rows[:, some] for rows in self.tables]
            yield Group(self.shape, self.variables[:, some], self.gates[:, some], tables)


class _Items:
    """Variables, gates or tables, in the order of their components."""

    def __init__(self, component_of: Ints, components: int) -> None:
        self.order = component_of.argsort(kind="stable")
        self.counts = np.bincount(component_of, minlength=components)
        self.starts = offsets(self.counts)

    def ranks(self) -> Ints:
        """Each item's number in its own component."""
        ranks = np.empty_like(self.order)
        ranks[self.order] = np.arange(len(ranks)) - self.starts[:-1].repeat(self.counts)
        return ranks

    def describe(self, rows: Ints, components: Ints) -> list[bytes]:
        """For each of these components, its items' rows."""
        return _slices(rows[self.order], self.starts, components)

    def of(self, components: Ints) -> Ints:
        return self.order[self.starts[components] + np.arange(self.counts[components[0]])[:, None]]


def groups(problem: Problem, wanted: Bools) -> Iterator[Group]:
    """Of the wanted components, but for those that are a variable and nothing else."""
    labels = problem.components
    count = len(problem.sizes)
    variables = _Items(labels[:count], len(wanted))
    gates = _Items(labels[count:], len(wanted))
    tables = [_Items(labels[some.scopes[:, 0]], len(wanted)) for some in problem.tables]
    components = (wanted & (variables.counts + gates.counts > 1)).nonzero()[0]
    own_numbers = variables.ranks()
    descriptions = zip(
        variables.describe(problem.sizes, components),
        *_describe_gates(problem, gates, variables, own_numbers, components),
        *(
            items.describe(own_numbers[some.scopes], components)
            for items, some in zip(tables, problem.tables, strict=True)
        ),
        strict=True,
    )
    alike = defaultdict(list)
    for component, description in zip(components.tolist(), descriptions, strict=True):
        alike[description].append(component)
    arities = tuple(some.scopes.shape[1] for some in problem.tables)
    for (sizes, their_gates, literals, *scopes), members in alike.items():
        shape = Shape(arities, sizes, their_gates, literals, tuple(scopes))
        some = np.array(members)
        yield Group(shape, variables.of(some), gates.of(some), [items.of(some) for items in tables])


def _describe_gates(
    problem: Problem, gates: _Items, variables: _Items, own_numbers: Ints, components: Ints
) -> tuple[list[bytes], list[bytes]]:
    circuit = problem.circuit
    if not len(circuit):
        return [b""] * len(components), [b""] * len(components)
    first_gates = variables.counts[problem.components[len(problem.sizes) :]]
    vertices = np.concatenate([own_numbers[problem.variable_of], first_gates + gates.ranks()])
    values = np.ones(circuit.nodes, np.int64)
    values[: circuit.inputs] = np.arange(circuit.inputs) - problem.starts[problem.variable_of]
    widths = circuit.widths[gates.order]
    nodes, negated = np.divmod(circuit.literals[ranges(circuit.starts[gates.order], widths)], 2)
    literals = np.column_stack([vertices[nodes], values[nodes], negated])
    return (
        gates.describe(np.column_stack([circuit.need, circuit.widths, circuit.inner]), components),
        _slices(literals, offsets(widths)[gates.starts], components),
    )


def _slices(rows: Ints, starts: Ints, segments: Ints) -> list[bytes]:
    everything = rows.tobytes()
    bounds = starts * (len(everything) // max(len(rows), 1))
    pairs = zip(bounds[segments].tolist(), bounds[segments + 1].tolist(), strict=True)
    return [everything[start:end] for start, end in pairs]
