"""Ground formulas, as a circuit with one kind of gate: "at least k of these literals hold".

The nodes are the inputs (one slot for each value of each variable), then the gates. The literal
`2 * node` says that the node is true, and `literal ^ 1` is any literal's negation. A gate only
reads earlier nodes, and never a constant. A disjunction is the negation of a conjunction.

With the slots 0 to 3 for the atoms P and Q, `P => Q` is violated when the gate "at least 2 of the
literals 2 and 7" is true: slot 1, P, is true, and slot 3, Q, is not.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mln.support.arrays import NO_INTS, Bools, Ints, offsets, owners, ranges, run_starts

TRUE = -2
FALSE = -1


def constant(truth: Bools | bool) -> Ints:
    return FALSE - np.asarray(truth, np.int64)


def holds(literals: Ints, truth: Bools) -> Bools:
    """The literals' values, given the result of `Circuit.evaluate`."""
    return truth.take(literals >> 1, axis=-1) ^ (literals & 1).astype(bool)


def renumbered(literals: Ints, is_kept: Bools) -> Ints:
    """In the circuit that keeps only these nodes."""
    numbers = np.append(np.cumsum(is_kept) - 1, -1)  # the last is for the constants
    return 2 * numbers[literals >> 1] + (literals & 1)


@dataclass(frozen=True, eq=False)
class Circuit:
    inputs: int
    need: Ints  # how many of each gate's literals must hold
    widths: Ints  # how many literals each gate has
    literals: Ints  # gate after gate

    def __len__(self) -> int:
        return len(self.need)

    @property
    def nodes(self) -> int:
        return self.inputs + len(self)

    @cached_property
    def starts(self) -> Ints:
        return offsets(self.widths)

    @cached_property
    def gate_of(self) -> Ints:
        """The gate that each element of `literals` belongs to."""
        return owners(self.widths)

    @cached_property
    def inner(self) -> Bools:
        """Which gates are read by another gate."""
        read = np.zeros(self.nodes, bool)
        read[self.literals >> 1] = True
        return read[self.inputs :]

    @cached_property
    def levels(self) -> Ints:
        """Each gate's distance from the inputs: 1 if it reads nothing else."""
        level = np.repeat([0, 1], [self.inputs, len(self)])
        while self.inner.any():
            deeper = 1 + np.maximum.reduceat(level[self.literals >> 1], self.starts[:-1])
            if np.array_equal(deeper, level[self.inputs :]):
                break
            level[self.inputs :] = deeper
        return level[self.inputs :]

    @property
    def depth(self) -> int:
        return int(self.levels.max(initial=0))

    def keep(self, nodes: Bools) -> "Circuit":
        """Only these nodes, which must include all that their gates read."""
        gates = nodes[self.inputs :]
        literals = renumbered(self.literals[gates[self.gate_of]], nodes)
        inputs = int(nodes[: self.inputs].sum())
        return Circuit(inputs, self.need[gates], self.widths[gates], literals)

    def inputs_under(self, literals: Ints) -> Ints:
        """Those that the literals read, directly or through gates. They may repeat."""
        nodes = literals[literals >= 0] >> 1
        while len(gates := nodes[nodes >= self.inputs] - self.inputs):
            read = self.literals[ranges(self.starts[gates], self.widths[gates])] >> 1
            nodes = np.append(nodes[nodes < self.inputs], read)
        return nodes

    def moved(self, literals: Ints, nodes: int) -> Ints:
        """Its literals, once so many new nodes stand between its inputs and its gates."""
        return np.where(literals < 2 * self.inputs, literals, literals + 2 * nodes)

    def counts(self, truth: Bools) -> Ints:
        """How many of each gate's literals hold."""
        return np.bincount(self.gate_of[holds(self.literals, truth)], minlength=len(self))

    def evaluate(self, true_slots: Ints) -> Bools:
        """The value of every node, then a last True that stands for the constants."""
        truth = np.zeros(self.nodes + 1, bool)
        truth[true_slots] = True
        truth[-1] = True
        for _ in range(self.depth):
            truth[self.inputs : -1] = self.counts(truth) >= self.need
        return truth


class CircuitBuilder:
    """Adds gates a batch at a time, folding constants away.

    A batch is given as `literals` and, for each of them, the `row` whose gate it belongs to.
    The result has one literal for each of the batch's `size` rows.
    """

    def __init__(self, start: Circuit | int) -> None:
        circuit = Circuit(start, NO_INTS, NO_INTS, NO_INTS) if isinstance(start, int) else start
        self.inputs = circuit.inputs
        self.nodes = circuit.nodes
        self.entries = len(circuit.literals)
        self._batches = [(circuit.need, circuit.widths, circuit.literals)]

    def build(self) -> Circuit:
        need, widths, literals = (np.concatenate(part) for part in zip(*self._batches, strict=True))
        return Circuit(self.inputs, need, widths, literals)

    def conjoin(self, *columns: Ints) -> Ints:
        """For each row, the conjunction of its literal in every column."""
        undecided = [column for column in columns if (column != TRUE).any()] or [columns[0]]
        if len(undecided) == 1:
            return undecided[0]
        if len(undecided) == 2:
            return self._both(*undecided)
        size = len(columns[0])
        row = np.repeat(np.arange(size), len(undecided))
        return self.all_of(row, np.column_stack(undecided).ravel(), size)

    def all_of(self, row: Ints, literals: Ints, size: int) -> Ints:
        result = np.full(size, TRUE)
        result[row[literals == FALSE]] = FALSE
        undecided = (literals >= 0) & (result[row] == TRUE)
        span = 2 * self.nodes + 2
        keys = np.sort(row[undecided] * span + literals[undecided])
        keys = keys[run_starts(keys)]
        row, literals = np.divmod(keys, span)
        follows_its_negation = (keys[1:] ^ keys[:-1]) == 1
        result[row[1:][follows_its_negation]] = FALSE
        widths = np.bincount(row, minlength=size) * (result == TRUE)
        is_alone = widths[row] == 1
        result[row[is_alone]] = literals[is_alone]
        has_several = widths > 1
        widths = widths[has_several]
        result[has_several] = self._add(widths, widths, literals[has_several[row]])
        return result

    def at_least(self, need: Ints | int, row: Ints, literals: Ints, size: int) -> Ints:
        need = need - np.bincount(row[literals == TRUE], minlength=size)
        undecided = literals >= 0
        row = row[undecided]
        literals = literals[undecided]
        widths = np.bincount(row, minlength=size)
        result = constant(need <= 0)
        counts = (need > 1) & (need < widths)

        # To need all is a conjunction, and to need one is a conjunction of negations, negated.
        is_plain = (need > 0) & (need <= widths) & ~counts
        flips = (need < widths).astype(np.int64)
        taken = is_plain[row]
        conjunctions = self.all_of(row[taken], literals[taken] ^ flips[row[taken]], size)
        result[is_plain] = (conjunctions ^ flips)[is_plain]

        taken = counts[row]
        in_order = literals[taken][np.argsort(row[taken], kind="stable")]
        result[counts] = self._add(need[counts], widths[counts], in_order)
        return result

    def _both(self, first: Ints, second: Ints) -> Ints:
        """As `all_of` would give it, but with nothing to sort."""
        low = np.minimum(first, second)
        high = np.maximum(first, second)
        is_false = (low == FALSE) | (low ^ high == 1)
        result = np.where(is_false, FALSE, high)
        rows = ((low >= 0) & (low < high) & ~is_false).nonzero()[0]
        widths = np.full(len(rows), 2)
        result[rows] = self._add(widths, widths, np.column_stack([low[rows], high[rows]]).ravel())
        return result

    def _add(self, need: Ints, widths: Ints, literals: Ints) -> Ints:
        self._batches.append((need, widths, literals))
        self.nodes += len(need)
        self.entries += len(literals)
        return 2 * np.arange(self.nodes - len(need), self.nodes)
