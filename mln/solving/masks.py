"""Scores such as -1e9, which are written only to rule labels out, need no exact arithmetic.

Say that a variable's values cost 0.3, 1e9 and 0.8, and nothing else costs much. With 0, 1000 and
0.5 in their place the costs fit in floats, and each world is cheaper by the same amount for each
mask that it takes. So a best world is best at the true costs too, if it takes as few masks as any
world can. Mostly it takes none. Where hard formulas force some, a second problem counts them.

A table's entries, such as a chain's transitions, are capped in the same way.
"""

import math
from typing import NamedTuple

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
from mln.solving import sharing
from mln.solving.answer import Answer, Solver
from mln.solving.chaining import joined
from mln.solving.presolve import prune
from mln.support.arrays import Bools, Floats, Ints
from mln.support.deadline import Deadline

_CAP = LARGEST_FLOAT_WEIGHT
_SMALLEST_REST = 1e-9  # the range of the other costs, for which a cap is as good as a mask
_LARGEST_REST = _CAP / 10
_MOST_COUNT = 10  # the most caps that stand for one mask
_FEW_SIZES = 10


class _Masks(NamedTuple):
    """Each is a few times the least of them, and a rest."""

    counts: Ints
    capped: Floats  # with the cap for the least
    is_cut: Bools  # whether the rest was lowered too

    @classmethod
    def of(cls, costs: Costs) -> "_Masks":
        least = costs.min()
        slack = int(_LARGEST_REST) * UNIT
        multiples = np.minimum((costs + slack) // least, _MOST_COUNT)
        rests = as_floats(costs - multiples * least)
        counts = multiples.astype(np.int64)
        return cls(counts, _CAP * counts + np.minimum(rests, _LARGEST_REST), rests > _LARGEST_REST)


def around(solver: Solver, problem: Problem, deadline: Deadline) -> Answer:
    """The solver's answer, in floats wherever only masks call for exact costs."""
    if not is_exact(problem.unary) or problem.is_alone.all() or problem.floor == math.inf:
        return solver(problem, deadline)
    if sharing.is_worthwhile(problem):
        problem = sharing.share(problem)
    leads = _leads(problem)
    rounded = as_floats(leads)
    is_masked = (rounded > _CAP) & (rounded < math.inf)
    gate_costs = as_floats(problem.gate_costs)
    if not _are_masks(is_masked, rounded, gate_costs, len(problem.unary)):
        return solver(problem, deadline)

    masks = _Masks.of(leads[is_masked])
    rounded[is_masked] = masks.capped
    capped = _with_entries(problem, rounded, gate_costs)
    answer = solver(capped, deadline)
    if answer.bound is not None:
        lead = answer.bound - capped.floor
        return Answer(answer.values, problem.floor + _exact_bound(problem, lead, answer.bound))

    def tally(amounts: Ints | Bools) -> Problem:
        """The same worlds are forbidden in it, and the others cost only this for each mask."""
        entries = _only_infinite(rounded)
        entries[is_masked] = amounts
        return _with_entries(problem, entries, _only_infinite(gate_costs))

    counting = tally(masks.counts)
    if counting.cost(answer.values) == 0:
        return answer
    is_doubtful = _may_cost_less(solver, _without_free_factors(counting), answer.values, deadline)
    is_doubtful |= tally(masks.is_cut).component_costs(answer.values) > 0
    is_doubtful = problem.component_sums(is_doubtful) > 0
    if not is_doubtful.any():
        return answer
    part = problem.part(is_doubtful)
    again = solver(part, deadline)
    improved = Answer(part.better(again.values, answer.values[is_doubtful]), again.bound)
    return joined(problem, is_doubtful, improved, Answer(answer.values[~is_doubtful]))


def _leads(problem: Problem) -> Costs:
    """Each slot's cost above its variable's least, and then each entry's above its table's."""
    least = problem.unary[problem.best_slots(problem.unary)]
    leads = [problem.unary - least[problem.variable_of]]
    for tables in problem.tables:
        costs = tables.at(slice(None))
        entries = costs.reshape(len(costs), -1)
        leads.append((entries - entries.min(axis=1, keepdims=True)).ravel())
    return np.concatenate(leads)


def _with_entries(problem: Problem, entries: Floats, gate_costs: Floats) -> Problem:
    """The entries are in the order of `_leads`."""
    shapes = [tables.at(slice(None)).shape for tables in problem.tables]
    ends = np.cumsum([len(problem.unary), *map(math.prod, shapes)])
    unary, *flat = np.split(entries, ends[:-1])
    tables = [
        Tables.of(old.scopes, costs.reshape(shape))
        for old, costs, shape in zip(problem.tables, flat, shapes, strict=True)
    ]
    return problem.with_costs(unary, gate_costs, tables)


def _are_masks(is_masked: Bools, leads: Floats, gate_costs: Floats, slots: int) -> bool:
    """Whether the large costs stand apart, and few are likely to be paid."""
    if not is_masked.any():
        return False
    rests = np.where(is_masked, 0, leads)
    ties = np.append(rests[slots:], abs(gate_costs))
    others = np.append(rests[:slots], ties)
    if finite_part(ties).max(initial=0) > _LARGEST_REST:
        return False
    if ((others > 0) & (others < _SMALLEST_REST)).any():
        return False
    if is_masked[slots:].any():
        stands_apart = 0 < finite_part(others).max() <= _LARGEST_REST
        return stands_apart and _have_few_sizes(leads[is_masked])
    return not is_infinite(ties).any() or _have_few_sizes(leads[is_masked])


def _have_few_sizes(masks: Floats) -> bool:
    """Large scores that vary widely are no masks. Where others can force them, they are paid."""
    if masks.max() <= _MOST_COUNT * masks.min():
        return True
    return len(np.unique(np.rint(masks / _CAP))) <= _FEW_SIZES


def _without_free_factors(problem: Problem) -> Problem:
    tables = []
    for some in problem.tables:
        costs = some.at(slice(None))
        matters = np.broadcast_to(costs.reshape(len(costs), -1).any(axis=1), len(some.scopes))
        tables.append(some.only(np.flatnonzero(matters)))
    fewer = Problem(
        problem.sizes, problem.unary, problem.circuit, problem.gate_costs, by_shape(tables)
    )
    return prune(fewer)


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


def _exact_bound(problem: Problem, lead: float, bound: float) -> float:
    """A bound's lead over the floor, a little lower for the float's rounding."""
    if not math.isfinite(bound):
        return bound
    return like(problem.unary, np.array([lead - 1e-12 * (abs(bound) + abs(lead))])).item()
