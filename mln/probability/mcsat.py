"""MC-SAT (Poon and Domingos 2006), with an inner step that keeps the distribution exactly.

Each sample makes some of the satisfied soft gates hard, each with probability 1 - exp(-weight),
and then moves among the worlds that keep all hard gates. Costs on single variables and tables stay
soft. The usual SampleSAT is only near uniform; the moves here all satisfy detailed balance:

- one variable changes;
- a few variables that hard gates tie together wander, through broken gates if need be, and are
  put back unless they soon reach a world that breaks none;
- such a cluster, of any size, shifts all its values at once.

A heavy formula is nearly always made hard, so it could never be traded for another. Every second
sample therefore makes the same moves with all soft gates left soft.
"""

import math

import numpy as np
from numba import njit

from mln.arrays import Floats, Ints, offsets
from mln.deadline import Deadline
from mln.problem import Problem
from mln.solving.moves import State, change, compiled, state_of

_BURN_IN = 0.1
_WANDERERS = 6


def probabilities(
    problem: Problem, start: Ints, samples: int, seed: int, deadline: Deadline
) -> tuple[Floats, int]:
    """Each slot's share of the samples, and how many there were. `start` must be feasible."""
    circuit, count = problem.circuit, len(problem.sizes)
    state, _ = state_of(problem, start)
    gates = slice(circuit.inputs, None)
    change_if_true, always = state.soft[gates].copy(), state.hard[gates].copy()
    chance, direction = -np.expm1(-abs(change_if_true)), np.sign(change_if_true).astype(np.int64)
    ends = problem.vertex_of[circuit.literals >> 1], count + circuit.gate_of
    tails, heads = np.concatenate(ends), np.concatenate(ends[::-1])
    first = offsets(np.bincount(tails, minlength=count + len(circuit)))
    neighbours = heads[tails.argsort(kind="stable")]
    random, totals, taken = np.random.default_rng(seed), np.zeros(circuit.inputs), 0
    burning = deadline.share(2 * _BURN_IN)
    for number in range(-int(_BURN_IN * samples), samples):
        if number < 0 and burning.expired:
            continue
        drawn = random.random(len(circuit)) < chance
        sliced = drawn & ((change_if_true < 0) == state.truth[gates]) & (number % 2 == 0)
        state.hard[gates] = always + direction * sliced
        state.soft[gates] = change_if_true * (number % 2)
        ties = circuit.inner | (always != 0) | (drawn if number % 2 else sliced)
        passable = np.concatenate([np.ones(count, bool), ties])
        _move(state, first, neighbours, passable, int(random.integers(2**32)))
        if number >= 0:
            totals += state.truth[: circuit.inputs]
            taken += 1
            if deadline.expired:
                break
        deadline.report(f"MC-SAT: {taken:,} of {samples:,} samples")
    return totals / taken, taken


@njit(cache=True)
def _move(state: State, first: Ints, neighbours: Ints, passable: Ints, seed: int) -> None:
    np.random.seed(seed)  # noqa: NPY002 - Numba's own generator
    count = len(state.values)
    cluster, saved = np.empty(count, np.int64), np.empty(count, np.int64)
    queue, seen = np.empty(len(passable), np.int64), np.full(len(passable), -1)
    for variable in range(count):
        cluster[0] = variable
        _wander(state, cluster[:1], saved, 1)
        if _draw() < 0.5:
            limit = 2 / (1 - _draw())  # heavy-tailed: a cluster of any size gets its turn
            size = _grow(variable, limit, count, first, neighbours, passable, queue, seen, cluster)
            if size > 1:
                few = min(size, _WANDERERS)
                _wander(state, cluster[:few], saved, 3 * few)
                _shift(state, cluster[:size], saved)


@compiled
def _draw() -> float:
    return np.random.random()  # noqa: NPY002


@compiled
def _grow(
    variable: int,
    limit: float,
    count: int,
    first: Ints,
    neighbours: Ints,
    passable: Ints,
    queue: Ints,
    seen: Ints,
    cluster: Ints,
) -> int:
    """Gather variables breadth first along hard gates. The current values play no part."""
    queue[0], seen[variable], head, tail, size = variable, variable, 0, 1, 1
    while head < tail:
        start, degree = first[queue[head]], first[queue[head] + 1] - first[queue[head]]
        turn, head = int(_draw() * degree), head + 1
        for i in range(degree):
            other = neighbours[start + (i + turn) % degree]
            if seen[other] != variable and passable[other]:
                seen[other], queue[tail], tail = variable, other, tail + 1
                if other < count:
                    cluster[size], size = other, size + 1
                    if size + 1 > limit:
                        return size
    return size


@compiled
def _wander(state: State, variables: Ints, saved: Ints, steps: int) -> None:
    """Metropolis steps in which a broken gate costs 1, ending at the first world with none."""
    for i in range(len(variables)):
        saved[i] = state.values[variables[i]]
    broken = 0
    for _ in range(steps):
        variable = variables[int(_draw() * len(variables))]
        old = state.values[variable]
        soft, hard = change(state, variable, int(_draw() * state.sizes[variable]))
        if soft + hard > -math.log(1 - _draw()):
            change(state, variable, old)
        else:
            broken += hard
        if not broken:
            return
    for i in range(len(variables)):
        change(state, variables[i], saved[i])


@compiled
def _shift(state: State, variables: Ints, saved: Ints) -> None:
    """Turn every value by one step, of a length and direction that are as likely as the reverse."""
    step = (1 + int(_draw() * (state.sizes[variables[0]] - 1))) * (1 if _draw() < 0.5 else -1)
    cost, broken = 0.0, 0
    for i in range(len(variables)):
        saved[i] = state.values[variables[i]]
        soft, hard = change(state, variables[i], (saved[i] + step) % state.sizes[variables[i]])
        cost, broken = cost + soft, broken + hard
    if broken or cost > -math.log(1 - _draw()):
        for i in range(len(variables)):
            change(state, variables[i], saved[i])
