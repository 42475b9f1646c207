"""The cutting-plane loop: solve, add what the answer violates, and solve again."""

import math
from dataclasses import dataclass, field

import numpy as np

from mln.arrays import Ints
from mln.circuit import CircuitBuilder
from mln.deadline import Deadline
from mln.grounding.lazy import Relaxation
from mln.problem import Problem
from mln.solving import chain
from mln.solving.answer import Answer, is_tight
from mln.world import Constraint, LazyConstraints, World, violations

_REPAIR_SHARE = 0.15  # of a time limit, kept back for making the last answer feasible
_REPAIR_SECONDS = 2.0


@dataclass
class Search:
    """After `run`: the best world found that keeps everything hard, its cost, and a bound."""

    relaxation: Relaxation
    lazy_constraints: LazyConstraints | None = None
    constraints: list[Constraint] = field(default_factory=list)
    values: Ints | None = None
    cost: float = math.inf
    bound: float = -math.inf

    def require(self, constraints: list[Constraint]) -> None:
        if constraints:
            problem = self.relaxation.problem
            builder = CircuitBuilder(problem.circuit)
            literals = violations(constraints, self.relaxation.network.atoms, builder)
            self.relaxation.problem = problem.charge(literals, math.inf, builder.build())
            self.constraints += constraints

    def run(self, solver: chain.Solver, deadline: Deadline, rounds: float = math.inf) -> None:
        """After `rounds`, any world that keeps everything hard will do."""
        has_cuts = bool(self.relaxation.network.lazy or self.lazy_constraints)
        solving = deadline.share(1 - _REPAIR_SHARE * has_cuts)
        last: tuple[Problem, Answer] | None = None
        while True:
            problem = self.relaxation.problem
            answer = _again(solver, problem, *last, solving) if last else solver(problem, solving)
            last = problem, answer
            relaxed = problem.cost(answer.values)
            self.bound = max(self.bound, relaxed if answer.bound is None else answer.bound)
            if self.bound == math.inf:
                return
            cost = self._try(answer.values, relaxed)
            if is_tight(self.cost, self.bound):
                self.bound = self.cost
                return
            rounds -= 1
            if rounds <= 0 and cost < math.inf:
                self.values, self.cost = answer.values, cost
                return
            if is_tight(cost, relaxed) or relaxed == math.inf or solving.expired:
                break
            deadline.report(
                f"cutting planes: {len(problem.circuit):,} gates, bound {self.bound:.6g}"
            )
        if cost == math.inf:
            self._repair(answer.values, Deadline(max(min(deadline.left, 60), _REPAIR_SECONDS)))

    def _try(self, values: Ints, cost: float | None = None) -> float:
        """Add what these values violate, keep them if they are best, and give their cost."""
        problem, world = self.relaxation.problem, World(self.relaxation.network.atoms, values)
        self.relaxation.tighten(world.truth, Deadline())
        if self.lazy_constraints:
            self.require(list(self.lazy_constraints(world)))
        if cost is None or problem is not self.relaxation.problem:
            cost = self.relaxation.problem.cost(values)
        if cost < self.cost:
            self.values, self.cost = values, cost
        return cost

    def _repair(self, values: Ints, deadline: Deadline) -> None:
        """With no time for a proof, only let true atoms turn false: that soon ends the cuts."""
        self._try(np.zeros_like(values))
        is_plain = self.relaxation.problem.sizes == 2
        while not deadline.expired:
            problem = self.relaxation.problem
            shrinking = problem.clamp(np.where(is_plain & (values == 0), 0, -1))
            values = chain.guess(shrinking, deadline.share(0.3)).values
            if problem.cost(values) == math.inf:
                values = chain.guess(problem, deadline.share(0.3)).values
            if self._try(values) < math.inf or problem is self.relaxation.problem:
                return


def _again(
    solver: chain.Solver, problem: Problem, earlier: Problem, answer: Answer, deadline: Deadline
) -> Answer:
    """Solve only the components that cuts have touched since an earlier problem was solved."""
    if answer.bound is not None or problem.constant == math.inf:
        return solver(problem, deadline)
    gates = np.ones(len(problem.circuit), bool)
    gates[: len(earlier.circuit)] = (
        problem.gate_costs[: len(earlier.circuit)] != earlier.gate_costs
    ).any(axis=1)
    touched = problem.vertex_of[np.concatenate([problem.unary != earlier.unary, gates])]
    stale = np.bincount(problem.components[touched], minlength=len(problem.components)) > 0
    stale, values = stale[problem.components[: len(problem.sizes)]], answer.values.copy()
    part = solver(problem.part(stale), deadline)
    values[stale] = part.values
    if part.bound is None:
        return Answer(values)
    return Answer(values, part.bound + problem.constant + problem.part(~stale).cost(values[~stale]))
