"""One world's share of a batch's network, for a learner that takes the worlds one at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from mln.network.atoms import AtomTable
from mln.network.bindings import Bindings
from mln.network.circuit import Circuit
from mln.network.network import HardFormulas, Network
from mln.support.arrays import Ints, groups_of, ranges


def split(network: Network, tables: Sequence[AtomTable]) -> Iterator[Network]:
    """A network for each world's own table of atoms. There must be no bundled formulas.

    The parts' hard formulas forget their constants, and their `groundings` are the whole batch's.
    """
    atoms = network.atoms
    count = len(tables)
    circuit = network.circuit
    gates = groups_of(_worlds_of_gates(network), count)
    own = _own_literals(atoms, circuit, gates)
    labelled = [groups_of(atoms.world_of[some.scopes[:, 0]], count) for some in network.labelled]
    penalties = [groups_of(some.worlds, count) for some in network.penalties]
    hard = [groups_of(some.rows.worlds, count) for some in network.hard]
    for world, table in enumerate(tables):
        widths = circuit.widths[gates[world]]
        literals = own[circuit.literals[ranges(circuit.starts[gates[world]], widths)]]
        yield replace(
            network,
            atoms=table,
            circuit=Circuit(table.slots, circuit.need[gates[world]], widths, literals),
            labelled=[
                replace(some[rows], scopes=some.scopes[rows] - atoms.first_variables[world])
                for some, groups in zip(network.labelled, labelled, strict=True)
                if len(rows := groups[world])
            ],
            penalties=[
                replace(some[rows], literals=own[some.literals[rows]], worlds=0 * rows)
                for some, groups in zip(network.penalties, penalties, strict=True)
                if len(rows := groups[world])
            ],
            hard=[
                HardFormulas(some.formula, Bindings(len(rows)), own[some.literals[rows]])
                for some, groups in zip(network.hard, hard, strict=True)
                if len(rows := groups[world])
            ],
        )


def _worlds_of_gates(network: Network) -> Ints:
    circuit = network.circuit
    worlds = np.zeros(circuit.nodes, np.int64)
    worlds[: circuit.inputs] = network.atoms.world_of[network.atoms.variable_of]
    for _ in range(circuit.depth):
        worlds[circuit.inputs :] = worlds[circuit.literals[circuit.starts[:-1]] >> 1]
    return worlds[circuit.inputs :]


def _own_literals(atoms: AtomTable, circuit: Circuit, gates: Sequence[Ints]) -> Ints:
    """For each literal, and at the end the two constants, what it is in its own world."""
    slot_counts = np.diff(atoms.first_slots)
    nodes = np.empty(circuit.nodes + 1, np.int64)
    nodes[: circuit.inputs] = ranges(0 * slot_counts, slot_counts)
    gate_counts = np.array(list(map(len, gates)))
    nodes[circuit.inputs + np.concatenate(gates)] = ranges(slot_counts, gate_counts)
    nodes[-1] = -1
    return (2 * nodes[:, None] + np.arange(2)).ravel()
