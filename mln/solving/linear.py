"""A problem as an integer linear program. It is the tight one: a table's entries sum to its slots.

Rows are first written over the circuit's nodes. One affine map then turns nodes into columns, so
a true-or-false variable is one column, and a hard gate none.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from mln.network.costs import Costs, finite_part, is_infinite
from mln.network.problem import Problem
from mln.support.arrays import Bools, Floats, Ints

_Rows = tuple[
    sparse.csr_array, Floats, bool
]  # the left sides, the right sides, and whether they are equal


@dataclass(frozen=True, eq=False)
class LinearProgram:
    """Minimise `costs @ x + offset`, with `matrix @ x` and `x` each between their bounds."""

    problem: Problem
    costs: Costs
    offset: float
    matrix: sparse.csr_array
    row_lower: Floats
    row_upper: Floats
    lower: Floats
    upper: Floats
    integer: Bools
    nodes: Ints  # that the first columns stand for; the others are the tables' entries

    def values(self, columns: Floats) -> Ints:
        """Each variable's value with the largest share in a solution."""
        problem = self.problem
        shares = np.full(problem.circuit.nodes, 0.5)
        shares[self.nodes] = columns[: len(self.nodes)]
        return problem.best_slots(-shares[: problem.circuit.inputs]) - problem.starts

    def columns(self, values: Ints) -> Floats:
        """The solution that stands for these values."""
        parts = [self.problem.circuit.evaluate(self.problem.starts + values)[self.nodes]]
        for tables in self.problem.tables:
            chosen = np.zeros(tables.costs.shape, bool)
            chosen[np.arange(len(chosen)), *values[tables.scopes].T] = True
            parts.append(chosen.ravel())
        return np.concatenate(parts).astype(float)

    def fractional(self, columns: Floats) -> Bools:
        """The variables of the components in which a solution is not whole."""
        labels = self.problem.components
        broken = (self.integer & (abs(columns - np.rint(columns)) > 1e-7)).nonzero()[0]
        their_labels = labels[self.problem.vertex_of[self.nodes[broken]]]
        return np.isin(labels[: len(self.problem.sizes)], their_labels)


def linear_program(problem: Problem) -> LinearProgram:
    """The problem must have a finite `floor`."""
    circuit = problem.circuit
    if_true, if_false = problem.gate_costs.T
    size = circuit.nodes + sum(tables.costs.size for tables in problem.tables)
    blocks = [_choice_rows(problem, size), *_gate_rows(problem, size), *_table_rows(problem, size)]
    left = sparse.vstack([matrix for matrix, _, _ in blocks], format="csr")
    right = np.concatenate([sides for _, sides, _ in blocks])
    equal = np.repeat(
        [is_equal for _, _, is_equal in blocks], [len(sides) for _, sides, _ in blocks]
    )

    falses = problem.starts[problem.sizes == 2]
    is_column, fixed = np.ones(size, bool), np.zeros(size)
    is_column[falses], fixed[falses] = False, 1
    is_column[circuit.inputs : circuit.nodes] = ~is_infinite(if_true + if_false)
    fixed[circuit.inputs : circuit.nodes] = is_infinite(if_false)
    sources, column_of = is_column.nonzero()[0], np.cumsum(is_column) - 1
    signs = np.repeat([1.0, -1.0], [len(sources), len(falses)])
    places = np.append(sources, falses), np.append(column_of[sources], column_of[falses + 1])
    to_columns = sparse.csr_array((signs, places), shape=(size, len(sources)))

    unary, if_true, if_false = map(finite_part, (problem.unary, if_true, if_false))
    costs = np.concatenate([unary, if_true - if_false, *(t.costs.ravel() for t in problem.tables)])
    lower, upper, integer = np.zeros(size), np.ones(size), np.zeros(size, bool)
    upper[: circuit.inputs] = ~is_infinite(problem.unary)
    lower[falses + 1] = is_infinite(problem.unary[falses])
    integer[: circuit.inputs] = True
    integer[circuit.inputs : circuit.nodes] = circuit.need < circuit.widths
    right = right - left @ fixed
    costs[falses + 1] -= costs[falses]
    is_settled = is_column & (lower == upper)  # then its cost is no part of any choice
    always_paid = (fixed == 1) | (is_settled & (lower == 1))
    return LinearProgram(
        problem,
        costs=np.where(is_settled, 0, costs)[sources],
        offset=problem.constant + if_false.sum() + costs[always_paid].sum(),
        matrix=left @ to_columns,
        row_lower=np.where(equal, right, -np.inf),
        row_upper=right,
        lower=lower[sources],
        upper=upper[sources],
        integer=integer[sources],
        nodes=sources[sources < circuit.nodes],
    )


def _matrix(
    rows: Ints, columns: Ints, data: Ints | int, shape: tuple[int, int]
) -> sparse.csr_array:
    return sparse.csr_array(
        (np.broadcast_to(data, rows.shape).astype(float), (rows, columns)), shape
    )


def _choice_rows(problem: Problem, size: int) -> _Rows:
    """A variable takes exactly one value."""
    slots = np.arange(problem.circuit.inputs)
    matrix = _matrix(problem.variable_of, slots, 1, (len(problem.sizes), size))[problem.sizes != 2]
    return matrix, np.ones(matrix.shape[0]), True


def _gate_rows(problem: Problem, size: int) -> Iterator[_Rows]:
    """A gate is tied to its literals only in the direction in which its cost pulls."""
    circuit = problem.circuit
    if_true, if_false = problem.gate_costs.T
    gates, shape = np.arange(len(circuit)), (len(circuit), size)
    nodes, negated = np.divmod(circuit.literals, 2)
    total = _matrix(circuit.gate_of, nodes, 1 - 2 * negated, shape)
    negations = np.bincount(circuit.gate_of, negated, len(circuit))

    rises = (circuit.inner | (if_true > if_false)) & ~is_infinite(if_false)
    slack = _matrix(gates, circuit.inputs + gates, circuit.widths - circuit.need + 1, shape)
    yield (total - slack)[rises], (circuit.need - 1.0 - negations)[rises], False

    falls = (circuit.inner | (if_false > if_true)) & ~is_infinite(if_true)
    counts = falls & (circuit.need < circuit.widths)
    needed = _matrix(gates, circuit.inputs + gates, circuit.need, shape)
    yield (needed - total)[counts], negations[counts].astype(float), False

    each = (falls & ~counts)[circuit.gate_of].nonzero()[0]  # a conjunction implies each literal
    rows, shape = np.arange(len(each)), (len(each), size)
    literal = _matrix(rows, nodes[each], 1 - 2 * negated[each], shape)
    gate = _matrix(rows, circuit.inputs + circuit.gate_of[each], 1, shape)
    yield gate - literal, negated[each].astype(float), False


def _table_rows(problem: Problem, size: int) -> Iterator[_Rows]:
    first = problem.circuit.nodes
    for tables in problem.tables:
        table, *values = np.indices(tables.costs.shape).reshape(tables.costs.ndim, -1)
        for axis, length in enumerate(tables.costs.shape[1:]):
            slots = (problem.starts[tables.scopes[:, axis], None] + np.arange(length)).ravel()
            shape = len(slots), size
            entries = _matrix(
                table * length + values[axis], first + np.arange(len(table)), 1, shape
            )
            yield (
                entries - _matrix(np.arange(len(slots)), slots, 1, shape),
                np.zeros(len(slots)),
                True,
            )
        first += tables.costs.size
