"""A `Problem`: the costs that a network has under given weights. It is all that solvers see."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from mln.network.circuit import TRUE, Circuit
from mln.network.cost_tables import Tables
from mln.network.costs import UNIT, Costs, as_floats, finite_part, is_exact, is_infinite
from mln.support.arrays import (
    NO_INTS,
    Bools,
    Floats,
    Ints,
    connected_components,
    offsets,
    owners,
    sum_by,
)

_MANY_SLOTS = 2_000


@dataclass(frozen=True, eq=False)
class Problem:
    """Choose a value for each variable at the least cost. An infinite cost forbids."""

    sizes: Ints  # each variable's number of values
    unary: Costs  # the cost of each slot: the variables' values, one after another
    circuit: Circuit
    gate_costs: Costs  # a row for each gate: its cost when true, and when false
    tables: Sequence[Tables] = ()
    constant: float = 0

    @classmethod
    def free(cls, sizes: Ints, circuit: Circuit, kind: DTypeLike = float) -> "Problem":
        """The problem in which nothing costs anything yet."""
        return cls(
            sizes, np.zeros(circuit.inputs, kind), circuit, np.zeros((len(circuit), 2), kind)
        )

    @cached_property
    def notes(self) -> dict[object, Any]:
        """Where solvers keep what they have worked out from the structure, and not the costs."""
        return {}

    def with_costs(self, unary: Costs, gate_costs: Costs, tables: Sequence[Tables]) -> "Problem":
        """With the same scopes and no constant, so what is known of the structure holds."""
        other = Problem(self.sizes, unary, self.circuit, gate_costs, tables)
        for name in ("notes", "starts", "variable_of", "components", "is_alone"):
            vars(other)[name] = getattr(self, name)
        return other

    @cached_property
    def starts(self) -> Ints:
        """Each variable's first slot."""
        return offsets(self.sizes)[:-1]

    @cached_property
    def variable_of(self) -> Ints:
        return owners(self.sizes)

    @cached_property
    def vertex_of(self) -> Ints:
        """For each node, its vertex in the graph of the variables followed by the gates."""
        return np.concatenate([self.variable_of, len(self.sizes) + np.arange(len(self.circuit))])

    def charge(
        self, literals: Ints, costs: Costs | float, circuit: Circuit | None = None
    ) -> "Problem":
        """With each cost to pay when its literal holds, in a circuit that may have grown."""
        circuit = self.circuit if circuit is None else circuit
        costs = np.broadcast_to(np.asarray(costs, self.unary.dtype), literals.shape)
        slots = circuit.inputs
        totals = sum_by(literals - TRUE, costs, 2 * circuit.nodes - TRUE)  # the constants first
        paid = totals[-TRUE:].reshape(-1, 2)
        gate_costs = paid[slots:]
        gate_costs[: len(self.circuit)] += self.gate_costs
        unary = self.unary + paid[:slots, 0]
        if (unless := paid[:slots, 1]).any():  # "not this value" is "any of the others"
            unary += self._sum_of_others(finite_part(unless))
            if (is_required := is_infinite(unless)).any():
                unary[self._sum_of_others(is_required.astype(float)) > 0] = np.inf
        constant = self.constant + totals[0]
        return Problem(self.sizes, unary, circuit, gate_costs, self.tables, constant)

    def clamp(self, values: Ints) -> "Problem":
        """With each variable held at its value, unless that is negative."""
        held = (values >= 0)[self.variable_of]
        held[(self.starts + values)[values >= 0]] = False
        return replace(self, unary=np.where(held, np.inf, self.unary))

    def cost(self, values: Ints) -> float:
        return self.constant + self._vertex_costs(values).sum()

    def costs_by(self, group_of: Ints, groups: int, values: Ints) -> Costs:
        """The cost of each group of variables, without the constant. None splits a component."""
        return sum_by(self._vertex_groups(group_of), self._vertex_costs(values), groups)

    def grouped(self, group_of: Ints) -> "Problem":
        """The same problem, in which each such group counts as one component."""
        other = replace(self)
        vars(other)["components"] = self._vertex_groups(group_of)
        return other

    def as_float(self, cost: float) -> float:
        """One of this problem's costs, as users count it."""
        return float(cost / UNIT if is_exact(self.unary) else cost)

    def in_floats(self) -> "Problem":
        """With exact costs rounded."""
        if not is_exact(self.unary):
            return self
        tables = [Tables.of(some.scopes, as_floats(some.at(slice(None)))) for some in self.tables]
        return self.with_costs(as_floats(self.unary), as_floats(self.gate_costs), tables)

    def above_floor(self) -> "Problem":
        """With every term's least cost at zero, and in floats. All worlds shift alike."""
        unary = self.unary - self.unary[self.best_slots(self.unary)][self.variable_of]
        gate_costs = self.gate_costs - self.gate_costs.min(axis=1, keepdims=True)
        tables = []
        for batch in self.tables:
            least = batch.costs.min(axis=tuple(range(1, batch.costs.ndim)), keepdims=True)
            tables.append(Tables(batch.scopes, as_floats(batch.costs - least)))
        return Problem(self.sizes, as_floats(unary), self.circuit, as_floats(gate_costs), tables)

    def component_costs(self, values: Ints) -> Costs:
        """For each variable, the cost of its whole component."""
        labels = self.components
        return sum_by(labels, self._vertex_costs(values), 0)[labels[: len(self.sizes)]]

    def better(self, values: Ints, others: Ints) -> Ints:
        """In each component, whichever of the two assignments costs less."""
        return np.where(self.component_costs(others) < self.component_costs(values), others, values)

    @property
    def is_impossible(self) -> bool:
        """Whether a single term already forbids every assignment: the `floor` is infinite."""
        some_value = np.logical_or.reduceat(self.unary < np.inf, self.starts)
        gates = np.minimum(*self.gate_costs.T)
        return bool(self.constant == np.inf or not some_value.all() or is_infinite(gates).any())

    @property
    def floor(self) -> float:
        """A cost that no assignment can beat: the sum of every term's least value."""
        tables = sum(batch.least_costs.sum() for batch in self.tables)
        least = self.unary[self.best_slots(self.unary)].sum() + self.gate_costs.min(axis=1).sum()
        return self.constant + least + tables

    @property
    def cheapest_values(self) -> Ints:
        """Each variable's best value by its own costs alone."""
        return self.best_slots(self.unary) - self.starts

    @property
    def size(self) -> int:
        """The number of its slots, literals and table entries."""
        entries = sum(tables.costs.size for tables in self.tables)
        return len(self.unary) + len(self.circuit.literals) + entries

    def best_slots(self, costs: Costs) -> Ints:
        """Each variable's first slot of least cost."""
        if not len(costs):
            return self.starts
        if len(costs) > _MANY_SLOTS and self.sizes.min() == self.sizes.max():
            return self.starts + costs.reshape(len(self.sizes), -1).argmin(axis=1)
        least = np.minimum.reduceat(costs, self.starts)[self.variable_of]
        slots = np.where(costs == least, np.arange(len(costs)), len(costs))
        return np.minimum.reduceat(slots, self.starts)

    @cached_property
    def components(self) -> Ints:
        """The number of the connected component of each variable, then of each gate."""
        sources = [len(self.sizes) + self.circuit.gate_of]
        targets = [self.vertex_of[self.circuit.literals >> 1] if len(self.circuit) else NO_INTS]
        for tables in self.tables:
            sources.append(tables.scopes[:, 1:].ravel())
            targets.append(tables.scopes[:, :-1].ravel())
        count = len(self.sizes) + len(self.circuit)
        return connected_components(count, np.concatenate(sources), np.concatenate(targets))

    @cached_property
    def is_alone(self) -> Bools:
        """Which variables have no costs but their own."""
        if not (self.tables or len(self.circuit)):
            return np.ones(len(self.sizes), bool)
        return np.asarray(np.bincount(self.components)[self.component_of] == 1)

    @property
    def component_of(self) -> Ints:
        """Each variable's. `components` goes on with the gates'."""
        return self.components[: len(self.sizes)]

    @property
    def component_sizes(self) -> Ints:
        """For each variable, how many variables its component has."""
        return np.bincount(self.component_of)[self.component_of]

    @property
    def is_read(self) -> Bools:
        """Which variables a gate reads."""
        return self.is_read_by(np.ones(len(self.circuit), bool))

    def is_read_by(self, gates: Bools) -> Bools:
        nodes = self.circuit.literals[gates[self.circuit.gate_of]] >> 1
        is_read = np.zeros(len(self.sizes), bool)
        is_read[self.variable_of[nodes[nodes < self.circuit.inputs]]] = True
        return is_read

    def component_sums(self, amounts: Ints | Bools) -> Floats:
        """For each variable, the sum of these amounts over the variables of its component."""
        return sum_by(self.component_of, amounts, 0)[self.component_of]

    def add_to_slots(self, unary: Costs, variables: Ints, costs: Costs) -> None:
        """Add a row of `costs` to each of these variables' slots in `unary`. They may repeat."""
        slots = self.starts[variables, None] + np.arange(costs.shape[1])
        np.add.at(unary, slots.ravel(), costs.ravel())

    def part(self, variables: Bools) -> "Problem":
        """The problem over some whole components, without the constant."""
        if variables.all():
            return replace(self, constant=0) if self.constant else self
        circuit = self.circuit
        slots = variables[self.variable_of]
        nodes = np.concatenate([slots, np.zeros(len(circuit), bool)])
        for _ in range(circuit.depth):
            nodes[circuit.inputs :] = nodes[circuit.literals[circuit.starts[:-1]] >> 1]
        gate_costs = self.gate_costs[nodes[circuit.inputs :]]
        tables = self.tables_over(variables)
        return Problem(
            self.sizes[variables], self.unary[slots], circuit.keep(nodes), gate_costs, tables
        )

    def split(self, small_enough: int = 0) -> Iterator[tuple[Ints, "Problem"]]:
        """Each component, or group of them that is small enough, with its variables' numbers here.

        Halving keeps the work near linear.
        """
        labels = self.component_of
        if not labels.any() or self.size <= small_enough:
            yield np.arange(len(labels)), self
            return
        lower = labels <= labels.max() // 2
        for half in (lower, ~lower):
            numbers = half.nonzero()[0]
            for variables, component in self.part(half).split(small_enough):
                yield numbers[variables], component

    def tables_over(self, variables: Bools) -> list[Tables]:
        """The tables of these variables, which are numbered anew."""
        number = np.cumsum(variables) - 1
        return [
            Tables(number[tables.scopes[kept]], tables.only(kept).costs)
            for tables in self.tables
            if len(kept := variables[tables.scopes[:, 0]].nonzero()[0])
        ]

    def _vertex_groups(self, group_of: Ints) -> Ints:
        if not len(self.circuit):
            return group_of
        by_component = np.zeros(len(self.components), np.int64)
        by_component[self.component_of] = group_of
        return by_component[self.components]

    def _vertex_costs(self, values: Ints) -> Costs:
        slots = self.starts + values
        costs = self.unary[slots]
        for tables in self.tables:
            costs += sum_by(tables.scopes[:, 0], tables.entries(values), len(costs))
        if not len(self.circuit):
            return costs
        truth = self.circuit.evaluate(slots)[self.circuit.inputs : -1]
        return np.concatenate([costs, np.where(truth, *self.gate_costs.T)])

    def _sum_of_others(self, by_slot: Costs) -> Costs:
        return np.add.reduceat(by_slot, self.starts).repeat(self.sizes) - by_slot
