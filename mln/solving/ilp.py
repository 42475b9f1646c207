"""The integer program in HiGHS: the relaxation first, and branching only where that is fractional.

Say that a problem has a hundred components, and the relaxation, which lets a column lie between 0
and 1, comes out whole in all but two. Then 98 are proved at once, and HiGHS branches on the other
two, one at a time.

When HiGHS takes more than a moment, local search gives it a good world to start from, which is
also the answer if time runs out. A large problem that only forbids starts with local search, since
any world that it finds is a best one.
"""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from mln.network.costs import finite_part, in_steps
from mln.network.problem import Problem
from mln.solving import local, tiers
from mln.solving.answer import Answer, Outcome, Result
from mln.solving.highs import REACH, Highs
from mln.solving.linear import LinearProgram, linear_program
from mln.support.arrays import Floats, Ints
from mln.support.deadline import Deadline
from mln.support.errors import NoAnswerError

_MOMENT = 0.1, 10.0  # the share of the time left, and the most seconds, before local search
_SATISFYING_MOMENT = 0.1, 1.0  # the same, where local search can prove a world best
_SEARCH_SHARE = 0.6
_PIECE = 10_000  # a problem's size, past which the relaxation slows down faster than it grows
_VAST = 1_000_000  # a component's size
_VAST_SHARE = 0.95  # of the time, since it takes a while to hand back so many values
_FEW_SWEEPS = 5
_MANY_VARIABLES = 1_000  # with fewer, as in a puzzle, HiGHS is done before Numba has loaded
_SATISFYING_SWEEPS = 30, 300
_SATISFYING_TIME = 0.5, 2.0  # as in `_MOMENT`
_GRACE = 0.35  # seconds, in which HiGHS hands in what it has


def solve(problem: Problem, deadline: Deadline) -> Answer:
    progress = _Progress(problem)
    if progress.only_forbids and len(problem.sizes) > _MANY_VARIABLES:
        progress.values = _satisfying(problem, deadline.share(*_SATISFYING_TIME))
        if problem.cost(progress.values) < math.inf:
            return Answer(progress.values)
    if deadline.left == math.inf or not _has_vast_component(problem):
        progress.advance(deadline)
        return progress.answer
    if problem.cost(progress.values) == math.inf:
        share = deadline.share(_SEARCH_SHARE)
        progress.values = local.search(problem, progress.values, share, _FEW_SWEEPS)
    early = Answer(progress.values.copy(), progress.bound)
    try:
        deadline.share(_VAST_SHARE).wait_for(progress.advance, "solving an integer program", _GRACE)
    except NoAnswerError:
        return Answer(problem.better(early.values, progress.values.copy()), early.bound)
    return progress.answer


def _only_forbids(problem: Problem) -> bool:
    if finite_part(problem.unary).any() or finite_part(problem.gate_costs).any():
        return False
    return not any(tables.have_costs.any() for tables in problem.tables)


def _satisfying(problem: Problem, deadline: Deadline) -> Ints:
    """A longer search follows only if the short one leaves a hard formula broken."""
    values = problem.cheapest_values
    for sweeps in _SATISFYING_SWEEPS:
        values = local.search(problem, values, deadline, sweeps)
        if problem.cost(values) < math.inf or deadline.expired:
            break
    return values


def _has_vast_component(problem: Problem) -> bool:
    """To set up its program may take all the time, so a world is found before that."""
    if problem.size <= _VAST:
        return False
    largest_share = np.bincount(problem.components).max() / len(problem.components)
    return bool(largest_share * problem.size > _VAST)


class _Progress:
    """The best values so far, which of them are not yet proved, and a bound on the least cost."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.values = problem.cheapest_values
        self.unproved = np.ones(len(self.values), bool)
        self.bound = problem.floor
        self.has_searched = False
        self.only_forbids = _only_forbids(problem)

    @property
    def is_open(self) -> bool:
        """Whether there is something left to prove. An infinite bound means no world at all."""
        return bool(self.unproved.any()) and self.bound < math.inf

    @property
    def answer(self) -> Answer:
        return Answer(self.values, self.bound if self.unproved.any() else None)

    def moment(self, deadline: Deadline) -> Deadline:
        """The time that HiGHS gets before local search."""
        return deadline.share(*(_SATISFYING_MOMENT if self.only_forbids else _MOMENT))

    def advance(self, deadline: Deadline) -> None:
        if not self.relax(deadline):
            return
        if self.is_open and not self.has_searched:
            self.branch(self.moment(deadline))
            if self.is_open:
                self.search(deadline)
        if self.is_open:
            self.branch(deadline)

    def relax(self, deadline: Deadline) -> bool:
        """Prove the components whose relaxation is whole.

        False if one is infeasible, if time ran out, or if local search has proved them all.
        """
        pieces = replace(self.problem, constant=0).split(_PIECE)
        return all(self._relax(variables, piece, deadline) for variables, piece in pieces)

    def _relax(self, variables: Ints, piece: Problem, deadline: Deadline) -> bool:
        program = linear_program(piece, count_rivals=True)
        costs, step = in_steps(program.costs)
        if abs(costs).max() > REACH:  # the relaxation's optimum would prove nothing
            return True
        highs = Highs(replace(program, costs=costs.astype(float), offset=0.0), integer=False)
        result = highs.run(deadline if self.has_searched else self.moment(deadline))
        if result.outcome is Outcome.STOPPED and not self.has_searched:
            self.search(deadline)
            if not self.is_open:
                return False
            result = highs.run(deadline)
        if result.columns is None or result.outcome is not Outcome.OPTIMAL:
            self.bound = math.inf if result.outcome is Outcome.INFEASIBLE else self.bound
            return False
        rounded = program.values(result.columns)
        unproved = program.fractional(result.columns)
        better = piece.better(rounded, self.values[variables])
        self.unproved[variables] = unproved
        self.values[variables] = np.where(unproved, better, rounded)
        self.bound += program.offset + step * math.floor(result.bound) - piece.floor
        return True

    def search(self, deadline: Deadline) -> None:
        """Improve the unproved values by local search."""
        rest = self.problem.part(self.unproved)
        start = self.values[self.unproved]
        found = local.search(rest, start, deadline.share(_SEARCH_SHARE))
        self.values[self.unproved] = found
        self.has_searched = True
        if rest.cost(found) <= rest.floor:
            self.unproved[:] = False

    def branch(self, deadline: Deadline) -> None:
        """Solve the unproved components one by one. Each that is tried raises the bound."""
        numbers = self.unproved.nonzero()[0]
        rest = self.problem.part(self.unproved)
        proved_cost = self.problem.part(~self.unproved).cost(self.values[~self.unproved])
        bound = self.problem.constant + proved_cost + rest.floor
        for variables, component in rest.split():
            if deadline.expired:
                break
            own = numbers[variables]
            program = linear_program(component, count_rivals=True)
            answer = tiers.minimise(program, self.values[own], partial(_run, deadline), REACH)
            if answer.bound == math.inf:
                self.bound = math.inf
                return
            self.values[own] = answer.values
            self.unproved[own] = answer.bound is not None
            least = component.cost(answer.values) if answer.bound is None else answer.bound
            bound += least - component.floor
        self.bound = max(self.bound, bound)


def _run(deadline: Deadline, program: LinearProgram, start: Floats | None) -> Result:
    highs = Highs(program, integer=True)
    if start is not None:
        highs.start_from(start)
    return highs.run(deadline)
