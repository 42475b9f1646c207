"""Simulated annealing: a good world early, with no proof. Only a deadline varies its result."""

import math

import numpy as np

from mln.network.problem import Problem
from mln.solving.moves import State, change, compiled, state_of
from mln.support.arrays import Floats, Ints
from mln.support.deadline import Deadline

_STAGES = 100
_WORK = 2_000_000_000  # literals visited in a search that no deadline cuts short
_MAX_SWEEPS = 20_000
_GRACE = 0.2  # seconds to look for any answer when time is already up


def anneal(problem: Problem, start: Ints, deadline: Deadline, sweeps: int | None = None) -> Ints:
    """Values that are, in every component, no worse than `start`."""
    in_floats = problem.above_floor()
    state, _ = state_of(in_floats, start)
    random = np.random.default_rng(0)
    spreads = [np.ptp(t.costs.reshape(len(t.scopes), -1), axis=1) for t in in_floats.tables]
    ties = abs(np.concatenate([state.soft[problem.circuit.inputs :], *spreads]))
    scales = ties[ties > 0] if ties.any() else abs(state.soft[state.soft != 0])
    hottest = float(np.median(scales)) if len(scales) else 1.0
    # In the end no finite gain may pay for a broken hard formula.
    harshest = float(abs(state.soft).sum() + ties.sum()) + hottest
    size = len(start) + len(state.readers) + len(state.tables)
    sweeps = sweeps or min(_MAX_SWEEPS, _WORK // size + 1)
    _sweep(state, np.zeros((0, 2)), 1.0, 1.0)  # compiles, so that the schedule's clock starts after
    clock, seconds = Deadline(), max(deadline.left, _GRACE)
    best, checked = start, 0.0
    for done in range(sweeps):
        progress = max(done / sweeps, clock.elapsed / seconds)
        if progress >= 1 or (deadline.expired and clock.elapsed > _GRACE):
            break
        penalty = 4 * hottest * (harshest / hottest) ** progress**2
        _sweep(state, random.random((len(start), 2)), hottest * 0.05**progress, penalty)
        if progress - checked >= 1 / _STAGES and progress > 0.5:
            best, checked = problem.better(best, state.values), progress
            cost = problem.as_float(problem.cost(best))
            deadline.report(f"searching locally: cost {cost:.6g} in this part")
        deadline.report("searching locally", quiet=4)
    for _ in range(5):
        _sweep(state, random.random((len(start), 2)), 0.0, 4 * harshest)
    return problem.better(best, state.values)


@compiled
def _sweep(state: State, draws: Floats, temperature: float, penalty: float) -> None:
    """Offer each variable another value, by Metropolis's rule."""
    for variable in range(len(draws)):
        old, size = state.values[variable], state.sizes[variable]
        soft, hard = change(
            state, variable, (old + 1 + int(draws[variable, 0] * (size - 1))) % size
        )
        if soft + penalty * hard > -temperature * math.log(1 - draws[variable, 1]):
            change(state, variable, old)
