"""A problem laid out for the sampler's moves."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mln.network.problem import Problem
from mln.solving.moves import State, state_of
from mln.solving.presolve import merge_pairs, prune
from mln.support.arrays import Bools, Floats, Ints, offsets, sum_by

Short = NDArray[np.int32]  # for the long arrays, so that more of them stays in the cache

_STRONG = 2.0  # a cost that one variable alone seldom gets past
_LARGEST_COUPLING = 1e3  # sums of larger ones would drift, as they are added and taken away


class Couplings(NamedTuple):
    """The costs of two slots together. Most moves are refused, and these make refusing free."""

    starts: Ints  # by slot
    others: Short
    costs: Floats
    fields: Floats  # by slot: what it would cost together with the slots that are true


class Ties(NamedTuple):
    """A graph of the variables, then the gates and tables, with only the strong ones' edges."""

    starts: Ints
    neighbours: Short
    queue: Ints  # these three are room for a search
    seen: Ints
    cluster: Ints
    odds: Floats  # room for one variable's values


def laid_out(problem: Problem, values: Ints) -> tuple[State, Couplings, Ties]:
    """The state has all the costs but the couplings."""
    problem = merge_pairs(problem)
    circuit = problem.circuit
    is_coupling = _is_coupling(problem)
    first = circuit.starts[:-1][is_coupling]
    slots = circuit.literals[first] >> 1  # `merge_pairs` leaves the first literal positive
    others, negated = np.divmod(circuit.literals[first + 1], 2)
    costs = problem.gate_costs[is_coupling, 0]
    rest = replace(
        problem,
        unary=problem.unary + sum_by(slots, costs * negated, circuit.inputs),  # x(1 - y) = x - xy
        gate_costs=np.where(is_coupling[:, None], 0, problem.gate_costs),
    )
    state, _ = state_of(prune(rest), values)
    couplings = _couplings(slots, others, costs * (1 - 2 * negated), state.truth[: circuit.inputs])
    return state, couplings, _ties(problem)


def _is_coupling(problem: Problem) -> Bools:
    """The gates that `merge_pairs` made, unless they are heavy or lie within one variable."""
    circuit = problem.circuit
    if_true, if_false = problem.gate_costs.T
    is_pair = (circuit.widths == 2) & (circuit.levels == 1) & ~circuit.inner
    first = circuit.starts[:-1]
    one = problem.vertex_of[circuit.literals[first] >> 1]
    other = problem.vertex_of[circuit.literals[first + 1] >> 1]
    return is_pair & (if_true <= _LARGEST_COUPLING) & (if_false == 0) & (one != other)


def _couplings(ones: Ints, others: Ints, costs: Floats, truth: Ints) -> Couplings:
    """Each coupling is listed under both of its slots."""
    slots = np.append(ones, others)
    partners = np.append(others, ones)
    costs = np.tile(costs, 2)
    order = slots.argsort(kind="stable")
    return Couplings(
        starts=offsets(np.bincount(slots, minlength=len(truth))),
        others=partners[order].astype(np.int32),
        costs=costs[order],
        fields=sum_by(slots, costs * truth[partners], len(truth)),
    )


def _ties(problem: Problem) -> Ties:
    circuit = problem.circuit
    variables = len(problem.sizes)
    is_strong = circuit.inner | (problem.gate_costs.max(axis=1, initial=0) >= _STRONG)
    kept = is_strong[circuit.gate_of]
    tails = [problem.vertex_of[circuit.literals[kept] >> 1]]
    heads = [variables + circuit.gate_of[kept]]
    vertices = variables + len(circuit)
    for tables in problem.tables:
        largest = tables.costs.reshape(len(tables.scopes), -1).max(axis=1)
        scopes = tables.scopes[largest >= _STRONG]
        tails.append(scopes.ravel())
        heads.append(vertices + np.arange(len(scopes)).repeat(scopes.shape[1]))
        vertices += len(scopes)
    ends = np.concatenate(tails + heads)
    other_ends = np.concatenate(heads + tails)
    return Ties(
        starts=offsets(np.bincount(ends, minlength=vertices)),
        neighbours=other_ends[ends.argsort(kind="stable")].astype(np.int32),
        queue=np.zeros(vertices, np.int64),
        seen=np.zeros(vertices, np.int64),
        cluster=np.zeros(variables, np.int64),
        odds=np.zeros(problem.sizes.max()),
    )
