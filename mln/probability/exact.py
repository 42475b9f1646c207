"""Exact marginals by variable elimination: sums going up, and conditionals coming down."""

import numpy as np

from mln.arrays import Bools, Floats
from mln.problem import Problem
from mln.solving.elimination import eliminate

MAX_TABLE = 2**22


def probabilities(problem: Problem) -> tuple[Bools, Floats]:
    """The variables of the components that fit, and for every slot of those its probability."""
    buckets = eliminate(problem, _soft_minimum, MAX_TABLE)
    result = np.zeros(len(problem.unary))
    if len(result):
        odds = np.exp(
            problem.unary[problem.best_slots(problem.unary)][problem.variable_of] - problem.unary
        )
        result = odds / np.add.reduceat(odds, problem.starts)[problem.variable_of]
    beliefs = (
        buckets.tables
    )  # each table of costs gives way to the joint probabilities of its scope
    for vertex, scope in reversed(buckets.scopes.items()):
        least = _soft_minimum(beliefs[vertex])
        beliefs[vertex] = np.exp(np.where(np.isinf(least), 0, least) - beliefs[vertex])
        if len(scope) > 1:
            others = (
                axis for axis, other in enumerate(buckets.scopes[scope[1]]) if other not in scope
            )
            beliefs[vertex] *= beliefs[scope[1]].sum(axis=tuple(others))
        if vertex < len(problem.sizes):
            own = beliefs[vertex].reshape(problem.sizes[vertex], -1).sum(axis=1)
            result[problem.starts[vertex] :][: len(own)] = own
    return buckets.solved, result


def _soft_minimum(costs: Floats) -> Floats:
    return np.asarray(-np.logaddexp.reduce(-costs, axis=0))
