"""The gates that read two variables, as cells of a table over those.

The gate for `L(a, 3) ^ L(b, 5)` is true in the one cell (3, 5). That for `L(a, 3) ^ !L(b, 5)` is
true in the rest of row 3.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mln.network.cost_tables import Tables, by_shape
from mln.network.costs import is_infinite
from mln.network.problem import Problem
from mln.support.arrays import (
    Bools,
    Ints,
    distinct_rows,
    groups_of,
    offsets,
    owners,
    ranges,
    sum_by,
)

_AT_ONCE = 10_000  # gates, whose cells then stay in the cache


class PairGates(NamedTuple):
    numbers: Ints
    ends: Ints  # a row for each gate: its two variables, in increasing order

    def only(self, kept: Ints) -> "PairGates":
        return PairGates(self.numbers[kept], self.ends.take(kept, axis=0))


class Cells(NamedTuple):
    """The joint values in which some pair gates are true."""

    owners: Ints  # each cell's gate, as its place among those
    places: Ints  # in flat tables


def pair_gates(problem: Problem) -> PairGates:
    """The conjunctions over two variables that may be false, and are true in a row at most."""
    circuit = problem.circuit
    firsts = circuit.starts[:-1]
    vertices = problem.vertex_of[circuit.literals >> 1]
    low = np.minimum.reduceat(vertices, firsts)
    high = np.maximum.reduceat(vertices, firsts)
    is_end = (vertices == low[circuit.gate_of]) | (vertices == high[circuit.gate_of])
    is_pair = np.logical_and.reduceat(is_end, firsts) & (low < high) & (high < len(problem.sizes))
    is_pair &= (circuit.need == circuit.widths) & ~circuit.inner
    is_pair &= ~is_infinite(problem.gate_costs[:, 1])
    has_two_values = np.append(problem.sizes == 2, np.zeros(len(circuit), bool))
    leaves_one_value = (circuit.literals & 1 == 0) | has_two_values[vertices]
    numbers = (is_pair & np.logical_or.reduceat(leaves_one_value, firsts)).nonzero()[0]
    return PairGates(numbers, np.column_stack([low[numbers], high[numbers]]))


def cells_of(problem: Problem, gates: PairGates, origins: Ints, strides: Ints) -> Cells:
    """The cell for the values (a, b) of a gate's ends is at its origin + (a, b) @ its strides."""
    pieces = np.array_split(np.arange(len(origins)), len(origins) // _AT_ONCE + 1)
    found = []
    for some in pieces:
        own, places = _cells(problem, gates.only(some), origins[some], strides.take(some, axis=0))
        found.append(Cells(some[own], places))
    return Cells(*map(np.concatenate, zip(*found, strict=True)))


def _cells(problem: Problem, gates: PairGates, origins: Ints, strides: Ints) -> Cells:
    """A positive literal pins its end to one value, and every gate has one.

    So a gate's cells are a row along its other end, less those that its negative literals deny.
    """
    ends, values, is_positive = _literals(problem, gates)
    firsts = np.zeros(gates.ends.size, np.int64)
    counts = problem.sizes[gates.ends.ravel()]
    firsts[ends[is_positive]] = values[is_positive]
    counts[ends[is_positive]] = 1
    is_pinned = counts[ends] == 1
    refutes_all = is_pinned & ((values == firsts[ends]) != is_positive)
    lengths = counts[::2] * counts[1::2]
    lengths[ends[refutes_all] >> 1] = 0

    starts = offsets(lengths)
    refuting = (~is_pinned & (lengths[ends >> 1] > 0)).nonzero()[0]
    is_kept = np.ones(starts[-1], bool)
    is_kept[starts[ends[refuting] >> 1] + values[refuting]] = False
    kept = is_kept.nonzero()[0]

    gate = owners(lengths)[kept]
    corners = origins + firsts[::2] * strides[:, 0] + firsts[1::2] * strides[:, 1]
    steps = np.where(counts[::2] > 1, strides[:, 0], strides[:, 1])
    return Cells(gate, (corners - steps * starts[:-1])[gate] + steps[gate] * kept)


def tabulated(problem: Problem, gates: PairGates) -> Problem:
    """The same costs, with these gates' in tables."""
    if_true, if_false = problem.gate_costs[gates.numbers].T
    gains = if_true - if_false
    batches = list(problem.tables)
    shapes, shape_of = distinct_rows(problem.sizes[gates.ends])
    for (rows, columns), members in zip(shapes.tolist(), groups_of(shape_of), strict=True):
        alike = gates.only(members)
        scopes, table_of = distinct_rows(alike.ends)
        strides = np.tile([columns, 1], (len(members), 1))
        cells = cells_of(problem, alike, table_of * rows * columns, strides)
        costs = sum_by(cells.places, gains[members][cells.owners], len(scopes) * rows * columns)
        batches.append(Tables(scopes, costs.reshape(-1, rows, columns)))
    is_kept = np.ones(problem.circuit.nodes, bool)
    is_kept[problem.circuit.inputs + gates.numbers] = False
    return replace(
        problem,
        circuit=problem.circuit.keep(is_kept),
        gate_costs=problem.gate_costs[is_kept[problem.circuit.inputs :]],
        tables=[tables.merged() for tables in by_shape(batches)],
        constant=problem.constant + if_false.sum(),
    )


def _literals(problem: Problem, gates: PairGates) -> tuple[Ints, Ints, Bools]:
    """Each literal's place in `gates.ends`, its value, and whether it is positive.

    Of two values, to deny one is to assert the other.
    """
    circuit = problem.circuit
    widths = circuit.widths[gates.numbers]
    literals = circuit.literals[ranges(circuit.starts[gates.numbers], widths)]
    variables = problem.variable_of[literals >> 1]
    values = (literals >> 1) - problem.starts[variables]
    is_negative = literals & 1 == 1
    is_turned = is_negative & (problem.sizes[variables] == 2)
    gate = owners(widths)
    is_high = variables == gates.ends[:, 1][gate]
    return 2 * gate + is_high, values ^ is_turned, ~is_negative | is_turned
