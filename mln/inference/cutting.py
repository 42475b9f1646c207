"""The cutting-plane loop: solve, add what the answer violates, and solve again."""

import math
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from mln.inference.relaxation import Relaxation
from mln.inference.world import Constraint, LazyConstraints, World, as_constraints, violations
from mln.network.circuit import CircuitBuilder
from mln.network.costs import Costs
from mln.network.network import Network
from mln.network.problem import Problem
from mln.solving import chain
from mln.solving.answer import Answer
from mln.support.arrays import Ints
from mln.support.deadline import Deadline
from mln.support.errors import NoAnswerError

_REPAIR_SHARE = 0.15  # of a time limit, kept back for making the last answer feasible
_OVERTIME = 0.8  # seconds past the limit, for the same
_LONGEST_REPAIR = 60.0
_LARGE = 50_000  # a problem of this size can keep a solver from the clock for a noticeable time
_HUGE = 2_000_000  # and for one of this size, checking an answer takes time too
_GRACE = 0.6  # seconds, for a solver to hand in what it has


@dataclass
class Search:
    """After `run`: the best world found that keeps everything hard, its cost, and a bound."""

    relaxation: Relaxation
    lazy_constraints: LazyConstraints | None = None
    constraints: list[Constraint] = field(default_factory=list)
    values: Ints | None = None
    cost: float = math.inf
    bound: float = 0  # no world of a network costs less

    def require(self, constraints: list[Constraint]) -> None:
        if constraints:
            problem = self.relaxation.problem
            builder = CircuitBuilder(problem.circuit)
            literals = violations(constraints, self.relaxation.network.atoms, builder)
            self.relaxation.problem = problem.charge(literals, math.inf, builder.build())
            self.constraints += constraints

    @property
    def is_proved(self) -> bool:
        return self.cost <= self.bound

    def run(self, solver: chain.Solver, deadline: Deadline, rounds: float = math.inf) -> None:
        """After `rounds`, any world that keeps everything hard will do."""
        has_cuts = bool(self.relaxation.network.lazy or self.lazy_constraints)
        is_huge = self.relaxation.problem.size > _HUGE
        solving = deadline.share(1 - _REPAIR_SHARE if has_cuts or is_huge else 1)
        overtime = deadline.extended(_OVERTIME)
        solver = partial(_in_time, solver)
        last: tuple[Problem, Answer] | None = None
        while True:
            problem = self.relaxation.problem
            answer = _again(solver, problem, *last, solving) if last else solver(problem, solving)
            last = problem, answer
            relaxed = problem.cost(answer.values)
            self.bound = max(self.bound, relaxed if answer.bound is None else answer.bound)
            if self.bound == math.inf:
                return
            cost = self._try(answer.values, overtime.share(0.5), relaxed)
            if self.is_proved:
                return
            rounds -= 1
            if rounds <= 0 and cost < math.inf:
                self.values, self.cost = answer.values, cost
                return
            if cost == relaxed or problem is self.relaxation.problem or solving.expired:
                break
            bound = problem.as_float(self.bound)
            deadline.report(f"cutting planes: {len(problem.circuit):,} gates, bound {bound:.6g}")
        if cost == math.inf:
            self._repair(answer.values, overtime.share(1, _LONGEST_REPAIR))

    def _try(self, values: Ints, deadline: Deadline, cost: float | None = None) -> float:
        """Add what these values violate, keep them if they are best, and give their cost.

        Values that there is no time to check count as forbidden.
        """
        problem, world = self.relaxation.problem, World(self.relaxation.network.atoms, values)
        try:
            grew = self.relaxation.tighten(world.truth, deadline)
        except NoAnswerError:
            return math.inf
        if self.lazy_constraints:
            self.require(as_constraints(self.lazy_constraints(world)))
        if cost is None or problem is not self.relaxation.problem:
            tightened = self.relaxation.problem.cost(values)
            # Constraints cost nothing unless they are broken, but a longer sum may round otherwise.
            cost = tightened if cost is None or grew or tightened == math.inf else cost
        if cost < self.cost:
            self.values, self.cost = values, cost
        return cost

    def _repair(self, values: Ints, deadline: Deadline) -> None:
        """With no time for a proof, only let true atoms turn false: that soon ends the cuts."""
        self._try(np.zeros_like(values), deadline.extended(_GRACE / 2))
        is_plain = self.relaxation.problem.sizes == 2
        while not deadline.expired:
            problem = self.relaxation.problem
            shrinking = problem.clamp(np.where(is_plain & (values == 0), 0, -1))
            values = _in_time(chain.guess, shrinking, deadline.share(0.3)).values
            if problem.cost(values) == math.inf and not deadline.expired:
                values = _in_time(chain.guess, problem, deadline.share(0.3)).values
            if self._try(values, deadline) < math.inf or problem is self.relaxation.problem:
                return


def nearest_world(
    network: Network, weights: Costs, soft: Problem, solver: chain.Solver, rounds: float = math.inf
) -> Ints:
    """The best values that keep the hard formulas, or the best of all if none do.

    `soft` is the network's problem without them.
    """
    for keep_hard in (True, False):
        is_hard = keep_hard and len(network.forbidden)
        start = soft.charge(network.forbidden, math.inf) if is_hard else soft
        search = Search(Relaxation(network, weights, start, keep_hard, forgive=True))
        search.run(solver, Deadline(), rounds)
        if search.values is not None:
            return search.values
    raise AssertionError("without hard formulas, every world is feasible")


def _in_time(solver: chain.Solver, problem: Problem, deadline: Deadline) -> Answer:
    if problem.size < _LARGE:
        return solver(problem, deadline)
    try:
        return deadline.wait_for(partial(solver, problem), "solving", _GRACE)
    except NoAnswerError:
        return Answer(problem.cheapest_values, problem.floor)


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
