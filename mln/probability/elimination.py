"""Exact marginals by variable elimination: sums going up, and conditionals coming down."""

import numpy as np

from mln.network.costs import Costs, as_floats, finite_part, from_floats, is_exact
from mln.network.problem import Problem
from mln.solving.elimination import eliminate
from mln.support.arrays import Bools, Floats
from mln.support.deadline import Deadline

MAX_TABLE = 2**22
_MAX_EXACT_TABLE = 2**18  # of Python's integers, which are larger and slower


def probabilities(problem: Problem, deadline: Deadline) -> tuple[Bools, Floats]:
    """The variables of the components that fit, and for every slot of those its probability."""
    cap = _MAX_EXACT_TABLE if is_exact(problem.unary) else MAX_TABLE
    buckets = eliminate(problem, _soft_minimum, cap, deadline)
    result = _alone(problem)
    beliefs = buckets.tables  # each table of costs gives way to its scope's joint probabilities
    for vertex, scope in reversed(buckets.scopes.items()):
        deadline.check("eliminating variables")
        beliefs[vertex] = _odds(beliefs[vertex], _soft_minimum(beliefs[vertex]))
        if len(scope) > 1:
            parent = scope[1]
            others = (axis for axis, v in enumerate(buckets.scopes[parent]) if v not in scope)
            beliefs[vertex] *= beliefs[parent].sum(axis=tuple(others))
        if vertex < len(problem.sizes):
            own = beliefs[vertex].reshape(problem.sizes[vertex], -1).sum(axis=1)
            result[problem.starts[vertex] :][: len(own)] = own
    return buckets.solved, result


def _alone(problem: Problem) -> Floats:
    """Each slot's probability, by its variable's own costs."""
    if not len(problem.unary):
        return np.zeros(0)
    least = problem.unary[problem.best_slots(problem.unary)]
    odds = _odds(problem.unary, least[problem.variable_of])
    return odds / np.add.reduceat(odds, problem.starts)[problem.variable_of]


def _odds(costs: Costs, least: Costs) -> Floats:
    return np.exp(as_floats(finite_part(least) - costs))


def _soft_minimum(costs: Costs) -> Costs:
    """Along the first axis, the one cost that is as probable as all of them together."""
    if not is_exact(costs):
        return np.asarray(-np.logaddexp.reduce(-costs, axis=0))
    least = costs.min(axis=0, keepdims=True)
    total = np.maximum(_odds(costs, least).sum(axis=0, keepdims=True), 1)
    return (least - from_floats(np.log(total)))[0, ...]
