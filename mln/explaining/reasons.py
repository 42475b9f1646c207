"""The ground formulas that bear on an atom, with their weights."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mln.grounding import guards, joins
from mln.grounding.evaluation import is_true
from mln.grounding.plan import plan, situation_of
from mln.grounding.weights import WeightFinder
from mln.inference.world import World
from mln.language import logic
from mln.language.logic import GroundAtom
from mln.language.program import Formula
from mln.network.atoms import AtomTable
from mln.network.bindings import Bindings
from mln.network.network import Network
from mln.support.arrays import Floats
from mln.support.deadline import Deadline
from mln.support.errors import Location


@dataclass(frozen=True)
class Reason:
    """A ground formula whose truth turns on the atom, with all other atoms as they are."""

    formula: str
    weight: float  # infinite for a hard formula
    supports: bool  # whether the world costs less, by this formula, when the atom is true
    at: Location

    def __str__(self) -> str:
        weight = "hard" if math.isinf(self.weight) else f"{self.weight:.4g}"
        return f"{weight:>8}  {self.formula}    ({self.at})"


class _Grounding(NamedTuple):
    formula: Formula
    rows: Bindings
    row: int
    weight: float

    def reason(self, atoms: AtomTable, *, supports: bool) -> Reason:
        constants = self.rows.named(self.row, self.formula.types, atoms.batch)
        return Reason(self.formula.text(constants), self.weight, supports, self.formula.at)


def reasons_for(
    atom: GroundAtom, atoms: AtomTable, with_it: AtomTable, without: AtomTable
) -> Iterator[Reason]:
    """The groundings whose truth differs between two tables in which every atom is known."""
    situation = situation_of(atoms)
    finder = WeightFinder(atoms, atoms.program.require_weights().index)
    for number, formula in enumerate(atoms.program.formulas):
        join = plan(number, formula, situation).join
        found = {}
        for seed in _seeds(formula, atom, atoms):
            for rows in joins.join(atoms, join.guards, join.types, seed):
                holds = is_true(formula, with_it, rows, Deadline())
                turns = holds != is_true(formula, without, rows, Deadline())
                weights = _weights(finder, number, rows)
                for row in (turns & (weights != 0)).nonzero()[0]:
                    key = tuple(rows.columns[name][row] for name in formula.types)
                    grounding = _Grounding(formula, rows, row, float(weights[row]))
                    supports = bool(holds[row] == (weights[row] > 0))
                    found[key] = grounding.reason(atoms, supports=supports)
        yield from found.values()


def local_reasons(
    network: Network, solution: World, predicate: str, limit: int = 3
) -> dict[tuple[str, ...], list[Reason]]:
    """For every decided label of a predicate, the strongest formulas on that label alone."""
    atoms = network.atoms
    declared = network.program.predicate(predicate)
    situation = situation_of(atoms)
    finder = WeightFinder(atoms, network.program.require_weights().index)
    best = atoms.under(solution.values)
    found = defaultdict(list)
    for number, formula in enumerate(network.program.formulas):
        atom = _only_hidden_atom(formula, atoms)
        if formula.hard or atom is None or atom.predicate != predicate:
            continue
        join = plan(number, formula, situation).join
        for rows in joins.join(best, guards.both(join.guards, ((atom,),)), join.types):
            weights = _weights(finder, number, rows)
            gains = np.where(is_true(formula, best, rows, Deadline()), weights, -weights)
            columns = rows.arguments(atom, atoms.batch, declared.keys)
            keys = atoms.batch.spelt(columns, declared.key_types)
            for row in (gains > 0).nonzero()[0].tolist():
                found[keys[row]].append(_Grounding(formula, rows, row, float(weights[row])))
    return {
        key: [
            grounding.reason(atoms, supports=True)
            for grounding in heapq.nlargest(limit, groundings, key=lambda g: abs(g.weight))
        ]
        for key, groundings in found.items()
    }


def _only_hidden_atom(formula: Formula, atoms: AtomTable) -> logic.Atom | None:
    """If it has just one, and that is outside any quantifier."""
    hidden = [atom for atom in logic.atoms_in(formula.body) if atom.predicate in atoms.variables]
    is_only = len(hidden) == 1 and hidden[0] in logic.atoms_in(formula.body, quantified=False)
    return hidden[0] if is_only else None


def _weights(finder: WeightFinder, number: int, rows: Bindings) -> Floats:
    """Of some groundings of one formula."""
    program = finder.atoms.program
    if program.formulas[number].hard:
        return np.full(rows.size, math.inf)
    weights = np.zeros(rows.size)
    features = finder.features(number, rows)
    if len(weighted := (features.first >= 0).nonzero()[0]):
        weights[weighted] = features[weighted].weigh(program.require_weights().values)[0]
    return weights


def _seeds(formula: Formula, atom: GroundAtom, atoms: AtomTable) -> Iterator[Bindings]:
    """For each place where the formula may name the atom or a rival label, the bindings."""
    free = logic.free_variables(formula.body)
    for pattern in logic.atoms_in(formula.body):
        if pattern.predicate == atom.predicate:
            names = {
                pattern.terms[position].name: atom.arguments[position]
                for position in atoms.program.predicates[atom.predicate].keys
                if any(pattern.terms[position] is variable for variable in free)
            }
            yield Bindings.of_names(names, formula.types, atoms.batch)
