"""Scores such as -1e9, which are written only to rule labels out, need no exact arithmetic.

Say that a variable's values cost 0.3, 1e9 and 0.8, and nothing else costs much. With 0, 1000 and
0.5 in their place the costs fit in floats, and each world is cheaper by the same amount for each
mask that it takes. So a best world is best at the true costs too, if it takes as few masks as any
world can. Mostly it takes none. Where hard formulas force some, a second problem counts them.

A table's entries, such as a chain's transitions, are capped in the same way.
"""

import math
from dataclasses import replace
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
    """Each mask is a small multiple of the least mask, plus a rest."""

    counts: Ints  # those multiples
    capped: Floats  # the same sum, with the cap in place of the least mask
    is_cut: Bools  # whether the rest was lowered too

    @classmethod
    def of(cls, costs: Costs) -> "_Masks":
        least = costs.min()
        slack = int(_LARGEST_REST) * UNIT
        multiples = np.minimum((costs + slack) // least, _MOST_COUNT)
        rests = as_floats(costs - multiples * least)
        counts = multiples.astype(np.int64)
        capped = _CAP * counts + np.minimum(rests, _LARGEST_REST)
        return cls(counts, capped, rests > _LARGEST_REST)


class _Entries(NamedTuple):
    """A problem's costs in floats, from which problems with other costs for its masks are made."""

    problem: Problem
    leads: Floats  # in the order of `_leads`
    gate_costs: Floats
    is_masked: Bools  # by lead

    def with_masks(self, costs: Floats | Ints | Bools) -> Problem:
        leads = self.leads.copy()
        leads[self.is_masked] = costs
        return _with_leads(self.problem, leads, self.gate_costs)

    def only_masks(self, costs: Ints | Bools) -> Problem:
        """The same worlds are forbidden in it, and the others pay for nothing but their masks."""
        leads = _only_infinite(self.leads)
        gate_costs = _only_infinite(self.gate_costs)
        return self._replace(leads=leads, gate_costs=gate_costs).with_masks(costs)


def around(solver: Solver, problem: Problem, deadline: Deadline) -> Answer:
    """The solver's answer, in floats wherever only masks call for exact costs."""
    if not is_exact(problem.unary) or problem.is_alone.all() or problem.floor == math.inf:
        return solver(problem, deadline)
    if sharing.is_worthwhile(problem):
        problem = sharing.share(problem)
    leads = _leads(problem)
    rounded = as_floats(leads)
    is_masked = (rounded > _CAP) & (rounded < math.inf)
    entries = _Entries(problem, rounded, as_floats(problem.gate_costs), is_masked)
    if not _are_masks(entries):
        return solver(problem, deadline)

    masks = _Masks.of(leads[is_masked])
    capped = entries.with_masks(masks.capped)
    answer = solver(capped, deadline)
    if answer.bound is not None:
        return Answer(answer.values, _exact_bound(problem, capped, answer.bound))
    counting = entries.only_masks(masks.counts)
    if counting.cost(answer.values) == 0:
        return answer

    is_wasteful = _may_cost_less(solver, _without_free_factors(counting), answer.values, deadline)
    takes_a_cut_mask = entries.only_masks(masks.is_cut).component_costs(answer.values) > 0
    is_doubtful = problem.component_sums(is_wasteful | takes_a_cut_mask) > 0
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


def _with_leads(problem: Problem, leads: Floats, gate_costs: Floats) -> Problem:
    """They are in the order of `_leads`."""
    shapes = [tables.at(slice(None)).shape for tables in problem.tables]
    ends = np.cumsum([len(problem.unary), *map(math.prod, shapes)])
    unary, *flat = np.split(leads, ends[:-1])
    tables = [
        Tables.of(old.scopes, costs.reshape(shape))
        for old, costs, shape in zip(problem.tables, flat, shapes, strict=True)
    ]
    return problem.with_costs(unary, gate_costs, tables)


def _are_masks(entries: _Entries) -> bool:
    """Whether the large costs stand apart, and few are likely to be paid."""
    if not entries.is_masked.any():
        return False
    slots = len(entries.problem.unary)
    masks = entries.leads[entries.is_masked]
    unmasked = np.where(entries.is_masked, 0, entries.leads)
    ties = np.append(unmasked[slots:], abs(entries.gate_costs))  # the tables' and gates' costs
    others = np.append(unmasked[:slots], ties)
    if finite_part(ties).max(initial=0) > _LARGEST_REST:
        return False
    if ((others > 0) & (others < _SMALLEST_REST)).any():
        return False
    has_masked_tables = entries.is_masked[slots:].any()
    if has_masked_tables:
        stands_apart = 0 < finite_part(others).max() <= _LARGEST_REST
        return stands_apart and _have_few_sizes(masks)
    has_hard_ties = is_infinite(ties).any()
    return not has_hard_ties or _have_few_sizes(masks)


def _have_few_sizes(masks: Floats) -> bool:
    """Large scores that vary widely are no masks: hard formulas or tables force many of them."""
    if masks.max() <= _MOST_COUNT * masks.min():
        return True
    return len(np.unique(np.rint(masks / _CAP))) <= _FEW_SIZES


def _without_free_factors(problem: Problem) -> Problem:
    tables = []
    for some in problem.tables:
        costs = some.at(slice(None))
        matters = costs.reshape(len(costs), -1).any(axis=1)
        rows = np.flatnonzero(np.broadcast_to(matters, len(some.scopes)))
        tables.append(some.only(rows))
    return prune(replace(problem, tables=by_shape(tables)))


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


def _exact_bound(problem: Problem, capped: Problem, bound: float) -> float:
    """As far above the true floor as it is above the capped one, less the float's rounding."""
    if not math.isfinite(bound):
        return bound
    lead = bound - capped.floor
    rounding = 1e-12 * (abs(bound) + abs(lead))
    exact_lead: float = like(problem.unary, np.array([lead - rounding])).item()
    return problem.floor + exact_lead
