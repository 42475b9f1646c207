"""Cutting planes: the groundings of lazy formulas that an answer violates, by a join with it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from mln.grounding import joins
from mln.grounding.evaluation import Evaluator
from mln.grounding.grounder import MAX_ENTRIES, is_undecided
from mln.grounding.plan import having
from mln.language.logic import Variable
from mln.language.program import Formula
from mln.language.weights import ABSENT
from mln.network.atoms import AtomTable
from mln.network.bindings import Bindings
from mln.network.circuit import FALSE, TRUE, CircuitBuilder
from mln.network.costs import Costs
from mln.network.network import HardFormulas, Network
from mln.network.problem import Problem
from mln.support.arrays import NO_INTS, Bools, Ints, row_keys
from mln.support.deadline import Deadline
from mln.support.errors import TooLargeError

_ROUND = 200_000  # groundings of a hard formula that one round adds, give or take a chunk


def groundings_with(
    formula: Formula, truth: bool, world: AtomTable, deadline: Deadline
) -> Iterator[Bindings]:
    """The groundings that have this truth value in a world where every atom is known."""
    evaluator = Evaluator(world, CircuitBuilder(0), formula.at, deadline)
    for rows in joins.join(world, having(formula, truth, world.program.predicates), formula.types):
        deadline.check(f"checking {formula.at}")
        found = rows[evaluator.literals(formula.body, rows) == (TRUE if truth else FALSE)]
        if found.size:
            yield found


def violations(network: Network, formula: Formula, truth: Bools) -> int:
    """How many groundings of a lazy formula are false, given the truth of the slots."""
    world = network.atoms.under(truth)
    return sum(rows.size for rows in groundings_with(formula, False, world, Deadline()))


@dataclass
class Relaxation:
    """A problem that holds some groundings of the lazy formulas. Its costs are never too high."""

    network: Network
    weights: Costs
    problem: Problem
    keep_hard: bool = True
    forgive: bool = False  # groundings that the evidence alone breaks, as in a training world

    def __post_init__(self) -> None:
        self.hard: list[HardFormulas] = []
        self._added: dict[Formula, Ints] = {}

    def tighten(self, truth: Bools, deadline: Deadline) -> bool:
        """Add what a world violates. Afterwards the problem gives that world its true cost."""
        if not self.network.lazy:
            return False
        atoms, builder = self.network.atoms, CircuitBuilder(self.problem.circuit)
        world = atoms.under(truth)
        kind, constant = self.problem.unary.dtype, self.problem.constant
        literals, costs = [NO_INTS], [np.zeros(0, kind)]
        added, hard = dict(self._added), list(self.hard)  # kept only if this finishes in time
        for formula, place in self.network.lazy.items():
            weight = 0 if place == ABSENT else self.weights[place]
            if formula.hard and self.keep_hard:
                weight = math.inf
            evaluator, count = Evaluator(atoms, builder, formula.at, deadline), 0
            for rows in groundings_with(formula, weight < 0, world, deadline) if weight else ():
                found = (
                    self._hard(formula, rows, evaluator, hard)
                    if formula.hard
                    else self._soft(formula, rows, evaluator, added)
                )
                literals.append(found.ravel())
                costs.append(np.full(found.size, weight, kind))
                constant -= len(found) * min(weight, 0)
                if builder.entries > MAX_ENTRIES:
                    cause = (
                        f"cutting planes for {formula} passed the limit of {MAX_ENTRIES:,} entries"
                    )
                    raise TooLargeError(cause, formula.at)
                if formula.hard and (count := count + len(found)) > _ROUND:
                    break
        self._added, self.hard = added, hard
        if not len(charged := np.concatenate(literals)):
            return False
        problem = replace(self.problem, constant=constant)
        self.problem = problem.charge(charged, np.concatenate(costs), builder.build())
        return True

    def _hard(
        self, formula: Formula, rows: Bindings, evaluator: Evaluator, hard: list[HardFormulas]
    ) -> Ints:
        literals = evaluator.violations(formula.body, rows)
        row, way = (literals >= 0 if self.forgive else literals != FALSE).nonzero()
        hard.append(HardFormulas(formula, rows[row], literals[row, way]))
        return literals[row, way]

    def _soft(
        self, formula: Formula, rows: Bindings, evaluator: Evaluator, added: dict[Formula, Ints]
    ) -> Ints:
        """A soft grounding may stay violated, and must not be charged twice."""
        atoms = self.network.atoms
        keys = row_keys(rows.matrix([Variable(name) for name in formula.types], atoms), atoms.radix)
        known = added.get(formula, keys[:0])
        new = known.searchsorted(keys) == known.searchsorted(keys, "right")
        added[formula] = np.sort(np.concatenate([known, keys[new]]), kind="stable")
        literals = evaluator.violations(formula.body, rows[new])
        return literals[is_undecided(literals)]
