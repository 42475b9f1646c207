"""A training world as a learner sees it: features, inference and loss, and nothing of solvers."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mln.inference import relaxation as lazy
from mln.inference.cost import UNLABELLED, gold_values, hard_violations
from mln.inference.cutting import nearest_world
from mln.language.weights import ABSENT
from mln.network.circuit import TRUE
from mln.network.network import Network
from mln.network.problem import Problem
from mln.solving import chain
from mln.support.arrays import Bools, Floats, Ints

_ROUNDS = 2  # of cutting planes for soft formulas: a step needs a bad rival, not the very worst
_DAMPING = 2 / 3  # chosen by cross-validation on composition rules


@dataclass(frozen=True, eq=False)
class Example:
    network: Network
    gold: Ints
    broken: int  # the ground hard formulas that the gold breaks

    @classmethod
    def of(cls, network: Network) -> "Example":
        """Hard groundings that the evidence alone breaks are counted, and then forgotten."""
        hard = [
            replace(h, rows=h.rows[h.literals != TRUE], literals=h.literals[h.literals != TRUE])
            for h in network.hard
        ]
        example = cls(replace(network, hard=hard), gold_values(network.atoms), 0)
        if not any(formula.hard for formula in network.program.formulas):
            return example
        free = Problem.free(network.atoms.sizes, network.circuit)
        values = (
            example._decode(free, None, clamped=True)
            if not example.labelled.all()
            else example.gold
        )
        return replace(example, broken=hard_violations(network, network.atoms.starts + values))

    @cached_property
    def labelled(self) -> Bools:
        return np.asarray(self.gold != UNLABELLED)

    def predict(self, weights: Floats) -> Ints:
        return self._decode(self.network.problem(weights, hard=False), weights)

    def rivals(self, weights: Floats) -> tuple[Ints, Ints]:
        """The best world that agrees with the gold, and the best when each mistake earns 1."""
        problem = self.network.problem(weights, hard=False)
        handicap = np.zeros(len(problem.unary))
        handicap[(problem.starts + self.gold)[self.labelled]] = 1
        guess = self._decode(replace(problem, unary=problem.unary + handicap), weights)
        if self.labelled.all():
            return self.gold, guess
        return self._decode(problem, weights, clamped=True) if self.loss(guess) else guess, guess

    def loss(self, values: Ints) -> int:
        """The number of labelled variables that have a wrong value."""
        return int(((values != self.gold) & self.labelled).sum())

    def difference(self, values: Ints, others: Ints) -> tuple[Ints, Floats]:
        """Places in the weights, and how much more `values` violates each than `others` does.

        A lazy formula has many groundings for each variable, and would swamp every step. So its
        count is divided by a power of their number: a learning rate of its own.
        """
        network = self.network
        places, amounts = network.difference(values, others)
        if waiting := {f: place for f, place in network.lazy.items() if place != ABSENT}:
            mine, theirs = (
                network.circuit.evaluate(network.atoms.starts + v) for v in (values, others)
            )
            sizes = dict(zip(network.program.formulas, network.groundings, strict=True))
            counts = [
                (lazy.violations(network, f, mine) - lazy.violations(network, f, theirs))
                / (sizes[f] + 1) ** _DAMPING
                for f in waiting
            ]
            places, amounts = np.append(places, list(waiting.values())), np.append(amounts, counts)
        return places, amounts

    def _decode(self, soft: Problem, weights: Floats | None, *, clamped: bool = False) -> Ints:
        """The best world that keeps the hard formulas, or the best of all if none does."""
        network, problem = self.network, soft.clamp(self.gold) if clamped else soft
        if weights is None:
            weights = np.zeros(max(network.lazy.values(), default=0) + 1)
        return nearest_world(network, weights, problem, chain.quick, _ROUNDS)
