"""Why an atom has its value: the formulas for and against it, and the best world without it."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from mln.circuit import TRUE, CircuitBuilder
from mln.deadline import Deadline, as_deadline
from mln.errors import Error, Location
from mln.explaining.conflict import ConflictError, Culprit
from mln.grounding import joins
from mln.grounding.atoms import AtomTable
from mln.grounding.evaluation import Evaluator
from mln.grounding.grounder import Grounder
from mln.grounding.joins import Bindings
from mln.grounding.plan import plan, shape_of
from mln.inference import solve
from mln.language import logic
from mln.language.logic import GroundAtom
from mln.language.program import Formula
from mln.network import Network
from mln.world import AtomLike, LazyConstraints, Solution, World, as_atom


@dataclass(frozen=True)
class Reason:
    """A ground formula whose truth turns on the atom, with all other atoms as they are."""

    formula: str
    weight: float  # infinite for a hard formula
    supports: bool  # whether the world costs less, by this formula, when the atom is true
    at: Location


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
        raise Error(
            f"{atom} is not decided by the formulas: {source} makes it {str(literal == TRUE).lower()}"
        )
    best = solve(network, fixed=fixed, constraints=constraints, time_limit=deadline.share(0.5))
    value, opposite, conflict = atom in best, None, []
    try:
        flipped = {**(fixed or {}), atom: not value}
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


def _reasons(
    atoms: AtomTable, atom: GroundAtom, with_it: AtomTable, without: AtomTable
) -> Iterator[Reason]:
    weights, deadline = atoms.program.require_weights(), Deadline()
    grounder = Grounder(atoms, weights.index, deadline)
    for number, formula in enumerate(atoms.program.formulas):
        how, found = plan(formula, shape_of(atoms), lift=False), {}
        for seed in _seeds(formula, atom, atoms):
            for rows in joins.join(atoms, how.guards, how.types, seed):
                truths = [
                    Evaluator(world, CircuitBuilder(0), formula.at, deadline).literals(
                        formula.body, rows
                    )
                    for world in (with_it, without)
                ]
                turning = truths[0] != truths[1]
                if not turning.any():
                    continue
                turned, weight = rows[turning], np.full(turning.sum(), math.inf)
                if not formula.hard:
                    features = grounder.features(number, turned, np.zeros(1, np.int64))
                    weighted = (features.first >= 0).nonzero()[0]
                    weight[:] = 0
                    if len(weighted):
                        weight[weighted] = features[weighted].weigh(weights.values)[:, 0]
                for row in weight.nonzero()[0]:
                    constants = turned.named(row, atoms)
                    supports = bool((truths[0][turning][row] == TRUE) == (weight[row] > 0))
                    reason = Reason(
                        formula.text(constants), float(weight[row]), supports, formula.at
                    )
                    found[frozenset(constants.items())] = reason
        yield from found.values()


def _seeds(formula: Formula, atom: GroundAtom, atoms: AtomTable) -> Iterator[Bindings]:
    """For each place where the formula may name the atom or a rival label, the bindings it takes."""
    free = {id(variable) for variable in logic.free_variables(formula.body)}
    for pattern in logic.atoms_in(formula.body):
        if pattern.predicate == atom.predicate:
            keys = atoms.program.predicates[atom.predicate].keys
            pairs = ((pattern.terms[position], atom.arguments[position]) for position in keys)
            yield Bindings(
                1, {t.name: np.array([atoms.number(c)]) for t, c in pairs if id(t) in free}
            )
