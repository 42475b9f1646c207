"""Worlds that the user gives: their values, and what they cost."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mln.grounding.grounder import Grounder
from mln.grounding.query import Query, atoms_to_infer
from mln.inference import relaxation as lazy
from mln.inference.cutting import nearest_world
from mln.language.evidence import Evidence, check_worlds
from mln.language.program import Program
from mln.network.atoms import AtomTable
from mln.network.circuit import FALSE, TRUE
from mln.network.costs import Costs
from mln.network.given import IS_FALSE, IS_TRUE, UNKNOWN, Given, given
from mln.network.network import Network
from mln.network.problem import Problem
from mln.solving import chain
from mln.support.arrays import Bools, Ints
from mln.support.deadline import Deadline

UNLABELLED = -1


@dataclass(frozen=True)
class Score:
    cost: float  # of the soft formulas
    hard_violations: int  # ground hard formulas broken, and `!` arguments without exactly one value


def cost(program: Program, evidence: Evidence, world: Evidence, query: Query = None) -> Score:
    """Score the world in which the listed atoms, and no other hidden ones, are true.

    An answer does not list the open predicates outside its query. So those of which `world` says
    nothing take their best values.
    """
    check_worlds([world])
    weights = program.require_weights()
    atoms = atoms_to_infer(program, evidence, query)
    truth = _listed_truth(atoms, world)
    network = Grounder(atoms, weights.index, Deadline()).network()
    precise = network.precise(weights.values)
    soft = network.problem(precise, hard=False)
    if unlisted := atoms.evidence.open.difference(atoms.hidden, world.facts):
        _complete(truth, [atoms.open[name] for name in unlisted], network, precise, soft)
    slots = truth[:-1].nonzero()[0]
    misfits = int((np.bincount(atoms.variable_of[slots], minlength=len(atoms.sizes)) != 1).sum())
    if misfits:  # a table has no entry for two labels or none, but the circuit can take them
        network = Grounder(atoms, weights.index, Deadline()).network(lift=False, lazy=False)
        nodes = network.circuit.evaluate(slots)
        total: float = 0
        for penalties in network.penalties:
            weight = penalties.features.weigh(precise)
            violations = penalties.violations(nodes).astype(np.int64)
            total += (weight * violations - np.minimum(weight, 0)).sum()
    else:
        relaxation = lazy.Relaxation(network, precise, soft, keep_hard=False)
        relaxation.tighten(truth, Deadline())
        total = relaxation.problem.cost(slots - atoms.starts)
    return Score(max(soft.as_float(total), 0.0), misfits + hard_violations(network, slots))


def _listed_truth(atoms: AtomTable, world: Evidence) -> Bools:
    """Of each slot, then a last True for the constants."""
    truth = np.zeros(atoms.slots + 1, bool)
    for name in world.facts:
        facts = given(world, atoms.program.predicates[name], one_label=False)
        literals = _literals(atoms, facts)
        wrong = np.where(facts.states == IS_TRUE, FALSE, TRUE) == literals
        for row in (wrong | (facts.states == UNKNOWN)).nonzero()[0]:
            known = (
                "contradicts the evidence" if atoms.exists(facts.atom(row)) else "does not exist"
            )
            facts.refuse(row, "needs a value" if facts.states[row] == UNKNOWN else known)
        truth[literals[(literals >= 0) & (facts.states == IS_TRUE)] >> 1] = True
    plain = atoms.starts[_plain_variables(atoms)]
    truth[plain], truth[-1] = ~truth[plain + 1], True
    return truth


def _complete(
    truth: Bools, spans: Sequence[range], network: Network, weights: Costs, soft: Problem
) -> None:
    """Give these variables their best values, with all others as they are."""
    atoms, slots = network.atoms, truth[:-1].nonzero()[0]
    is_free = np.zeros(len(atoms.sizes), bool)
    for span in spans:
        is_free[span.start : span.stop] = True
    held = np.full(len(atoms.sizes), UNLABELLED)
    held[atoms.variable_of[slots]] = slots - atoms.starts[atoms.variable_of[slots]]
    held[is_free] = UNLABELLED
    best = nearest_world(network, weights, soft.clamp(held), chain.automatic)
    truth[:-1][is_free[atoms.variable_of]] = False
    truth[(atoms.starts + best)[is_free]] = True


def hard_violations(network: Network, true_slots: Ints) -> int:
    truth = network.circuit.evaluate(true_slots)
    waiting = sum(
        lazy.violations(network, formula, truth) for formula in network.lazy if formula.hard
    )
    return network.broken(true_slots) + waiting


def gold_values(atoms: AtomTable) -> Ints:
    """A training world's answer. An unlisted atom is false, and an unlisted label unknown."""
    values = np.full(len(atoms.sizes), UNLABELLED)
    for name in atoms.hidden:
        predicate, span = atoms.program.predicates[name], atoms.open[name]
        if predicate.label is None:
            values[span.start : span.stop] = 0
        facts = given(atoms.evidence, predicate)
        facts = facts[(facts.states != IS_FALSE).nonzero()[0]]
        slots = atoms.possible[name](facts.rows) >> 1
        variables, true = atoms.variable_of[slots], facts.states == IS_TRUE
        values[variables[~true]] = UNLABELLED
        values[variables[true]] = (slots - atoms.starts[variables])[true]
    return values


def _literals(atoms: AtomTable, facts: Given) -> Ints:
    numbers = np.array([atoms.number(name) for name in facts.evidence.numbers], np.int64)
    return atoms.possible[facts.predicate.name](numbers[facts.rows])


def _plain_variables(atoms: AtomTable) -> Ints:
    """The variables that stand for one atom each."""
    spans = (s for name, s in atoms.open.items() if atoms.program.predicates[name].label is None)
    return np.concatenate([np.zeros(0, np.int64), *(np.arange(s.start, s.stop) for s in spans)])
