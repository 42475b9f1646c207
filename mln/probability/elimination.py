"""Exact marginals by variable elimination: sums going up, and conditionals coming down."""

from collections.abc import Iterator

import numpy as np

from mln.network.costs import Costs, as_floats, finite_part, from_floats, is_exact
from mln.network.problem import Problem
from mln.solving.elimination import Buckets, eliminate
from mln.solving.gates import Scope
from mln.solving.schedule import Cap
from mln.support.arrays import Bools, Floats, Ints
from mln.support.deadline import Deadline

_CAP = Cap(always=2**22, briefly=2**22)
_EXACT_CAP = Cap(always=2**18, briefly=2**18)  # Python's integers are larger and slower


def probabilities(problem: Problem, deadline: Deadline) -> tuple[Bools, Floats]:
    """The variables of the components that fit, and for every slot of those its probability.

    In a component that has no possible world, every probability is 0.
    """
    cap = _EXACT_CAP if is_exact(problem.unary) else _CAP
    result = _alone(problem)
    solved = problem.is_alone.copy()
    for buckets in eliminate(problem, _soft_minimum, cap, deadline):
        solved[buckets.variables] = True
        for variables, beliefs in _beliefs(buckets, deadline):
            result[problem.starts[variables] + np.arange(len(beliefs))[:, None]] = beliefs
    return solved, result


def _beliefs(buckets: Buckets, deadline: Deadline) -> Iterator[tuple[Ints, Floats]]:
    """Each of the shape's variables in all the components, with its values' probabilities."""
    joint: dict[int, tuple[Scope, Floats]] = {}  # by vertex, over its step's scope
    for step in reversed(buckets.schedule.steps):
        deadline.check("eliminating variables")
        vertex, *others = step.scope
        costs = buckets.tables.pop()
        beliefs = _odds(costs, _soft_minimum(costs))
        if others:
            scope, parent = joint[others[0]]
            beliefs *= parent.sum(axis=tuple(i for i, v in enumerate(scope) if v not in others))
        joint[vertex] = step.scope, beliefs
        if vertex < len(buckets.variables):
            yield buckets.variables[vertex], beliefs.sum(axis=tuple(range(1, len(step.scope))))


def _alone(problem: Problem) -> Floats:
    """Each slot's probability, by its variable's own costs."""
    if not len(problem.unary):
        return np.zeros(0)
    least = problem.unary[problem.best_slots(problem.unary)]
    odds = _odds(problem.unary, least[problem.variable_of])
    totals = np.maximum(np.add.reduceat(odds, problem.starts), 1)  # less only if all are forbidden
    return odds / totals[problem.variable_of]


def _odds(costs: Costs, least: Costs) -> Floats:
    return np.exp(as_floats(finite_part(least) - costs))


def _soft_minimum(costs: Costs) -> Costs:
    """Along the first axis, the one cost that is as probable as all of them together."""
    if not is_exact(costs):
        return np.asarray(-np.logaddexp.reduce(-costs, axis=0))
    least = costs.min(axis=0, keepdims=True)
    total = np.maximum(_odds(costs, least).sum(axis=0, keepdims=True), 1)
    return (least - from_floats(np.log(total)))[0, ...]
