"""Scores such as -1e9, which are written only to rule labels out, need no exact arithmetic.

Say that a variable's values cost 0.3, 1e9 and 0.8, and no table or gate costs much. With 0, 1000
and 0.5 in their place the costs fit in floats, and each world is cheaper by the same amount for
each mask that it takes. So a best world is best at the true costs too, if it takes as few masks as
any world can. Mostly it takes none. Where hard formulas force some, a second problem counts them.
"""

import math
from dataclasses import replace

import numpy as np

from mln.network.cost_tables import Tables, by_shape
from mln.network.costs import (
    LARGEST_FLOAT_WEIGHT,
    UNIT,
    Costs,
    as_floats,
    finite_part,
    is_exact,
    is_infinite,
    like,
)
from mln.network.problem import Problem
from mln.solving.answer import Answer, Solver
from mln.solving.chaining import joined
from mln.solving.presolve import prune
from mln.support.arrays import Bools, Floats, Ints
from mln.support.deadline import Deadline

_CAP = LARGEST_FLOAT_WEIGHT
_SMALLEST_REST = 1e-9  # the range of the other costs, for which a cap is as good as a mask
_LARGEST_REST = _CAP / 10
_ALIKE = 10  # the most that one mask may be of another


def around(solver: Solver, problem: Problem, deadline: Deadline) -> Answer:
    """The solver's answer, in floats wherever only masks call for exact costs."""
    if not is_exact(problem.unary) or problem.is_impossible or problem.is_alone.all():
        return solver(problem, deadline)
    least = problem.unary[problem.best_slots(problem.unary)]
    leads = problem.unary - least[problem.variable_of]
    rounded = problem.with_costs(leads, problem.gate_costs, problem.tables).in_floats()
    is_masked = (rounded.unary > _CAP) & (rounded.unary < math.inf)
    if not _are_masks(is_masked, rounded):
        return solver(problem, deadline)

    counts = _only_infinite(rounded.unary)
    capped = rounded.unary.copy()
    is_cut = np.zeros(len(leads), bool)
    counts[is_masked], capped[is_masked], is_cut[is_masked] = _capped(leads[is_masked])
    answer = solver(replace(rounded, unary=capped), deadline)
    if answer.bound is not None:
        shift = problem.constant + least.sum()
        return Answer(answer.values, shift + _exact_bound(problem, answer.bound))
    taken = problem.starts + answer.values
    if not is_masked[taken].any():
        return answer

    is_wasteful = _may_cost_less(solver, _counting(counts, rounded), answer.values, deadline)
    is_doubtful = problem.component_sums(is_wasteful | is_cut[taken]) > 0
    if not is_doubtful.any():
        return answer
    part = problem.part(is_doubtful)
    again = solver(part, deadline)
    improved = Answer(part.better(again.values, answer.values[is_doubtful]), again.bound)
    return joined(problem, is_doubtful, improved, Answer(answer.values[~is_doubtful]))


def _are_masks(is_masked: Bools, rounded: Problem) -> bool:
    """Whether the large costs stand apart. Under hard formulas, large scores that vary do not."""
    tables = (some.at(slice(None)).ravel() for some in rounded.tables)
    ties = abs(np.concatenate([rounded.gate_costs.ravel(), *tables]))
    others = np.append(ties, rounded.unary[~is_masked])
    if not is_masked.any() or finite_part(ties).max() > _LARGEST_REST:
        return False
    if ((others > 0) & (others < _SMALLEST_REST)).any():
        return False
    masks = rounded.unary[is_masked]
    return bool(ties.max() < math.inf or masks.max() <= _ALIKE * masks.min())


def _capped(masks: Costs) -> tuple[Ints, Floats, Bools]:
    """Each is a few times the least of them, and a rest.

    This gives those counts, the same costs with the cap for the least, and which rests were cut.
    """
    least = masks.min()
    slack = int(_LARGEST_REST) * UNIT
    counts = np.minimum((masks + slack) // least, _ALIKE)
    rests = as_floats(masks - counts * least)
    counts = counts.astype(np.int64)
    return counts, _CAP * counts + np.minimum(rests, _LARGEST_REST), rests > _LARGEST_REST


def _counting(counts: Floats, problem: Problem) -> Problem:
    """The same worlds are forbidden in it, and the others cost only these counts."""
    tables = []
    for some in problem.tables:
        is_hard = is_infinite(some.costs).reshape(len(some.scopes), -1).any(axis=1)
        hard = some.only(np.flatnonzero(is_hard))
        tables.append(Tables(hard.scopes, _only_infinite(hard.costs)))
    gate_costs = _only_infinite(problem.gate_costs)
    return prune(Problem(problem.sizes, counts, problem.circuit, gate_costs, by_shape(tables)))


def _only_infinite(costs: Floats) -> Floats:
    return np.where(is_infinite(costs), np.inf, 0)


def _may_cost_less(solver: Solver, problem: Problem, values: Ints, deadline: Deadline) -> Bools:
    """The variables of the components in which these values are not proved best."""
    pays = problem.component_costs(values) > 0
    part = problem.part(pays)
    best = solver(part, deadline)
    if best.bound is None:
        pays[pays] = part.component_costs(best.values) < part.component_costs(values[pays])
    return pays


def _exact_bound(problem: Problem, bound: float) -> float:
    """A little lower, for the float's rounding."""
    if not math.isfinite(bound):
        return bound
    return like(problem.unary, np.array([bound - 1e-12 * abs(bound)])).item()
