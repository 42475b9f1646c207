"""Why an atom has its value: the formulas for and against it, and the best world without it."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from mln.grounding import guards, joins
from mln.grounding.evaluation import Evaluator
from mln.grounding.grounder import Grounder
from mln.grounding.plan import plan, shape_of
from mln.inference.conflict import ConflictError, Culprit
from mln.inference.solve import solve
from mln.inference.world import AtomLike, LazyConstraints, Solution, World, as_atom
from mln.language import logic
from mln.language.logic import GroundAtom
from mln.language.program import Formula
from mln.network.atoms import AtomTable
from mln.network.bindings import Bindings
from mln.network.circuit import TRUE, CircuitBuilder
from mln.network.network import Network
from mln.support.arrays import Floats
from mln.support.deadline import Deadline, as_deadline
from mln.support.errors import Error, Location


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


@dataclass(frozen=True)
class Explanation:
    atom: GroundAtom
    value: bool
    solution: Solution
    reasons: list[Reason]  # the strongest first
    opposite: Solution | None  # the best world with the other value, if there is any
    conflict: list[Culprit]  # otherwise, what rules that out

    @property
    def changes(self) -> list[tuple[GroundAtom, bool]]:
        """The atoms that differ in the opposite world, each with its value there."""
        before, after = set(self.solution.atoms), set((self.opposite or self.solution).atoms)
        return [(atom, atom in after) for atom in sorted(before ^ after)]


def explain(
    network: Network,
    atom: AtomLike,
    *,
    fixed: Mapping[AtomLike, bool] | None = None,
    constraints: LazyConstraints | None = None,
    time_limit: Deadline | float | None = None,
) -> Explanation:
    """Solve the network, and say why the atom has the value that it gets."""
    atom, atoms, deadline = as_atom(atom), network.atoms, as_deadline(time_limit)
    if not atoms.exists(atom):
        raise Error(f"there is no atom {atom}: check its constants and its candidates")
    literal = int(atoms.literals(atom.predicate, [atom.arguments])[0])
    if literal < 0:
        source = "the evidence" if literal == TRUE else "the evidence or the closed world"
        raise Error(f"{atom} is not hidden: {source} makes it {str(literal == TRUE).lower()}")
    best = solve(network, fixed=fixed, constraints=constraints, time_limit=deadline.share(0.5))
    value, opposite, conflict = atom in best, None, []
    try:
        flipped: dict[AtomLike, bool] = {as_atom(a): truth for a, truth in (fixed or {}).items()}
        flipped[atom] = not value
        opposite = solve(network, fixed=flipped, constraints=constraints, time_limit=deadline)
    except ConflictError as error:
        conflict = error.culprits

    variable = atoms.variable_of[literal >> 1]
    true_value = (literal >> 1) - atoms.starts[variable]
    rival = (opposite or best).values[variable] if value else best.values[variable]
    worlds = []
    for chosen in (true_value, (rival + (rival == true_value)) % atoms.sizes[variable]):
        values = best.values.copy()
        values[variable] = chosen
        worlds.append(atoms.under(World(atoms, values).truth))
    reasons = sorted(_reasons(atoms, atom, *worlds), key=lambda reason: -abs(reason.weight))
    return Explanation(atom, value, best, reasons, opposite, conflict)


def local_reasons(
    network: Network, solution: World, predicate: str, limit: int = 3
) -> dict[tuple[str, ...], list[Reason]]:
    """For every decided label of a predicate, the strongest formulas on that label alone."""
    atoms, declared = network.atoms, network.program.predicate(predicate)
    best, found = atoms.under(solution.truth), defaultdict(list)
    for number, formula in enumerate(network.program.formulas):
        hidden = [atom for atom in logic.atoms_in(formula.body) if atom.predicate in atoms.open]
        if (
            formula.hard
            or len(hidden) != 1
            or hidden[0] not in logic.atoms_in(formula.body, quantified=False)
            or hidden[0].predicate != predicate
        ):
            continue
        how = plan(formula, shape_of(atoms), lift=False)
        for rows in joins.join(best, guards.both(how.guards, ((hidden[0],),)), how.types):
            holds = (
                Evaluator(best, CircuitBuilder(0), formula.at, Deadline()).literals(
                    formula.body, rows
                )
                == TRUE
            )
            weights = _weights(atoms, number, rows)
            keys = atoms.names[
                rows.matrix([hidden[0].terms[i] for i in declared.keys], atoms)
            ].tolist()
            for row in (weights * (2 * holds - 1) > 0).nonzero()[0].tolist():
                found[tuple(keys[row])].append((float(weights[row]), formula, rows, row))
    return {
        key: [
            Reason(formula.text(rows.named(row, atoms)), weight, True, formula.at)
            for weight, formula, rows, row in heapq.nlargest(
                limit, entries, key=lambda entry: abs(entry[0])
            )
        ]
        for key, entries in found.items()
    }


def _reasons(
    atoms: AtomTable, atom: GroundAtom, with_it: AtomTable, without: AtomTable
) -> Iterator[Reason]:
    for number, formula in enumerate(atoms.program.formulas):
        how, found = plan(formula, shape_of(atoms), lift=False), {}
        for seed in _seeds(formula, atom, atoms):
            for rows in joins.join(atoms, how.guards, how.types, seed):
                holds, holds_without = (
                    Evaluator(world, CircuitBuilder(0), formula.at, Deadline()).literals(
                        formula.body, rows
                    )
                    == TRUE
                    for world in (with_it, without)
                )
                weights = _weights(atoms, number, rows)
                for row in ((holds != holds_without) & (weights != 0)).nonzero()[0]:
                    constants, supports = (
                        rows.named(row, atoms),
                        bool(holds[row] == (weights[row] > 0)),
                    )
                    reason = Reason(
                        formula.text(constants), float(weights[row]), supports, formula.at
                    )
                    found[frozenset(constants.items())] = reason
        yield from found.values()


def _weights(atoms: AtomTable, number: int, rows: Bindings) -> Floats:
    """The weights of some groundings of one formula."""
    if atoms.program.formulas[number].hard:
        return np.full(rows.size, math.inf)
    weights, result = atoms.program.require_weights(), np.zeros(rows.size)
    features = Grounder(atoms, weights.index, Deadline()).features(
        number, rows, np.zeros(1, np.int64)
    )
    if len(weighted := (features.first >= 0).nonzero()[0]):
        result[weighted] = features[weighted].weigh(weights.values)[:, 0]
    return result


def _seeds(formula: Formula, atom: GroundAtom, atoms: AtomTable) -> Iterator[Bindings]:
    """For each place where the formula may name the atom or a rival label, the bindings."""
    free = {id(variable) for variable in logic.free_variables(formula.body)}
    for pattern in logic.atoms_in(formula.body):
        if pattern.predicate == atom.predicate:
            keys = atoms.program.predicates[atom.predicate].keys
            pairs = ((pattern.terms[position], atom.arguments[position]) for position in keys)
            yield Bindings(
                1, {t.name: np.array([atoms.number(c)]) for t, c in pairs if id(t) in free}
            )
