"""A problem as counting sees it: true-or-false inputs, gates, and a cost for each literal.

A variable with two values is its second slot. Any other has all its slots, under hard gates that
want exactly one. A table becomes a conjunction for each entry whose cost is not the table's usual.
"""

from dataclasses import dataclass, replace

import numpy as np

from mln.network.circuit import Circuit, CircuitBuilder
from mln.network.costs import Costs
from mln.network.problem import Problem, Tables
from mln.support.arrays import Ints, sum_by


@dataclass(frozen=True, eq=False)
class Boolean:
    circuit: Circuit
    costs: Costs  # by literal
    nodes: Ints  # in order: all but the first slots of the variables with two values


def as_boolean(problem: Problem) -> Boolean:
    """All worlds' costs may shift alike."""
    builder, kind = CircuitBuilder(problem.circuit), problem.unary.dtype
    slots = np.arange(problem.circuit.inputs)
    gates = np.arange(len(slots), problem.circuit.nodes)
    broken = _not_exactly_one(problem, builder)
    charges = [
        (2 * slots, problem.unary),
        (2 * gates, problem.gate_costs[:, 0]),
        (2 * gates + 1, problem.gate_costs[:, 1]),
        (broken, np.full(len(broken), np.inf, kind)),
        *(_entries(tables, problem, builder) for tables in problem.tables),
    ]
    literals, costs = map(np.concatenate, zip(*charges, strict=True))
    circuit = builder.build()

    firsts = problem.starts[problem.sizes == 2]
    image = 2 * np.arange(circuit.nodes)
    image[firsts] = 2 * (firsts + 1) + 1

    def renamed(literals: Ints) -> Ints:
        return image[literals >> 1] ^ (literals & 1)

    live = literals >= 0
    return Boolean(
        replace(circuit, literals=renamed(circuit.literals)),
        sum_by(renamed(literals[live]), costs[live], 2 * circuit.nodes),
        np.delete(np.arange(circuit.nodes), firsts),
    )


def _not_exactly_one(problem: Problem, builder: CircuitBuilder) -> Ints:
    """The literals that say that a variable has no value, or several."""
    is_label = problem.sizes != 2
    slots = is_label[problem.variable_of].nonzero()[0]
    row = (np.cumsum(is_label) - 1)[problem.variable_of[slots]]
    some, several = (builder.at_least(n, row, 2 * slots, int(is_label.sum())) for n in (1, 2))
    return np.concatenate([some ^ 1, several])


def _entries(tables: Tables, problem: Problem, builder: CircuitBuilder) -> tuple[Ints, Costs]:
    """The literals of the unusual entries, and how much more each costs than the usual."""
    flat = tables.costs.reshape(len(tables.scopes), -1)
    usual = np.sort(flat, axis=1)[:, [flat.shape[1] // 2]]
    table, entry = (flat != usual).nonzero()
    values = np.unravel_index(entry, tables.costs.shape[1:])
    slots = problem.starts[tables.scopes[table]].T + values
    return builder.conjoin(*(2 * slots)), (flat - usual)[table, entry]
