"""The integer program in HiGHS: the relaxation first, and branching only where that is fractional.

When HiGHS takes more than a moment, local search gives it a good world to start from, which is
also the answer if time runs out.
"""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from mln.network.costs import in_steps
from mln.network.problem import Problem
from mln.solving import local, tiers
from mln.solving.answer import Answer, Outcome, Result
from mln.solving.highs import REACH, Highs
from mln.solving.linear import LinearProgram, linear_program
from mln.support.arrays import Bools, Floats, Ints
from mln.support.deadline import Deadline

_PATIENCE = 0.1, 10.0  # the share of the time left, and the most seconds, before local search
_SEARCH_SHARE = 0.6


def solve(problem: Problem, deadline: Deadline) -> Answer:
    program = linear_program(problem)
    costs, step = in_steps(program.costs)
    values, bound = problem.cheapest_values, problem.floor
    unproved = np.ones(len(values), bool)
    searched = False
    if abs(costs).max() <= REACH:  # past that, the relaxation's optimum would prove nothing
        relaxation = Highs(replace(program, costs=costs.astype(float), offset=0.0), integer=False)
        relaxed = relaxation.run(deadline.share(*_PATIENCE))
        if searched := relaxed.outcome is Outcome.STOPPED:
            values = local.search(problem, values, deadline.share(_SEARCH_SHARE))
            relaxed = relaxation.run(deadline)
        if relaxed.columns is None or relaxed.outcome is not Outcome.OPTIMAL:
            return Answer(values, max(relaxed.bound, bound))
        unproved, rounded = program.fractional(relaxed.columns), program.values(relaxed.columns)
        values = np.where(unproved, problem.better(rounded, values), rounded)
        bound = program.offset + step * math.floor(relaxed.bound)
    if unproved.any() and not searched:
        bound = max(bound, _branch(problem, values, unproved, deadline.share(*_PATIENCE)))
        if unproved.any() and bound < math.inf:
            rest, searching = problem.part(unproved), deadline.share(_SEARCH_SHARE)
            values[unproved] = local.search(rest, values[unproved], searching)
    if unproved.any() and bound < math.inf:
        bound = max(bound, _branch(problem, values, unproved, deadline))
    return Answer(values, bound if unproved.any() else None)


def _branch(problem: Problem, values: Ints, unproved: Bools, deadline: Deadline) -> float:
    """Solve the unproved components one by one, updating both arrays, and bound the whole."""
    numbers = unproved.nonzero()[0]
    rest = problem.part(unproved)
    bound = problem.constant + problem.part(~unproved).cost(values[~unproved]) + rest.floor
    for variables, component in rest.split():
        if deadline.expired:
            break
        own = numbers[variables]
        program = linear_program(component)
        answer = tiers.minimise(program, values[own], partial(_run, deadline), REACH)
        if answer.bound == math.inf:
            return math.inf
        values[own] = answer.values
        unproved[own] = answer.bound is not None
        least = component.cost(answer.values) if answer.bound is None else answer.bound
        bound += least - component.floor
    return bound


def _run(deadline: Deadline, program: LinearProgram, start: Floats | None) -> Result:
    highs = Highs(program, integer=True)
    if start is not None:
        highs.start_from(start)
    return highs.run(deadline)
