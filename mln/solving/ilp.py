"""The integer program in HiGHS: the relaxation first, and branching only where that is fractional.

When HiGHS takes more than a moment, local search gives it a good world to start from, which is
also the answer if time runs out.
"""

import math

import numpy as np

from mln.arrays import Bools, Ints
from mln.deadline import Deadline
from mln.problem import Problem
from mln.solving.answer import Answer, is_tight
from mln.solving.highs import Highs, Outcome
from mln.solving.linear import linear_program

_PATIENCE = 0.1, 10.0  # the share of the time left, and the most seconds, before local search


def solve(problem: Problem, deadline: Deadline) -> Answer:
    program = linear_program(problem)
    values = problem.best_slots(problem.unary) - problem.starts
    relaxation = Highs(program, integer=False)
    relaxed = relaxation.run(deadline.share(*_PATIENCE))
    searched = relaxed.outcome is Outcome.STOPPED
    if searched:
        values = _search(problem, values, deadline)
        relaxed = relaxation.run(deadline)
    if relaxed.outcome is not Outcome.OPTIMAL or relaxed.columns is None:
        return Answer(values, max(relaxed.bound, problem.floor))
    unproved, rounded = program.fractional(relaxed.columns), program.values(relaxed.columns)
    values = np.where(unproved, problem.better(rounded, values), rounded)
    bound = relaxed.bound
    if unproved.any() and not searched:
        bound = max(bound, _branch(problem, values, unproved, deadline.share(*_PATIENCE)))
        if unproved.any() and bound < math.inf:
            values[unproved] = _search(problem.part(unproved), values[unproved], deadline)
    if unproved.any() and bound < math.inf:
        bound = max(bound, _branch(problem, values, unproved, deadline))
    return Answer(
        values, bound if unproved.any() and not is_tight(problem.cost(values), bound) else None
    )


def _branch(problem: Problem, values: Ints, unproved: Bools, deadline: Deadline) -> float:
    """Solve the unproved components one by one, updating both arrays, and bound the whole."""
    numbers = unproved.nonzero()[0]
    bound = problem.constant + problem.part(~unproved).cost(values[~unproved])
    for variables, component in problem.part(unproved).split():
        if deadline.expired:
            bound += component.floor
            continue
        program, start = linear_program(component), values[numbers[variables]]
        highs = Highs(program, integer=True)
        if component.cost(start) < math.inf:
            highs.start_from(program.columns(start))
        result = highs.run(deadline)
        if result.outcome is Outcome.INFEASIBLE:
            return math.inf
        if result.columns is not None:
            values[numbers[variables]] = component.better(program.values(result.columns), start)
        unproved[numbers[variables]] = result.outcome is not Outcome.OPTIMAL
        bound += max(result.bound, component.floor)
    return bound


def _search(problem: Problem, values: Ints, deadline: Deadline) -> Ints:
    from mln.solving.annealing import anneal  # noqa: PLC0415 - Numba is slow to import

    return anneal(problem, values, deadline.share(0.6))
