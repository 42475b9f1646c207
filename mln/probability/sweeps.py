"""The sampler's moves, in compiled code. Each keeps its rung's distribution exactly.

A ladder has one world on each rung. A rung multiplies the soft costs by its `coldness`, and charges
its `penalty` for each broken hard formula. The last rung is the true distribution. There are three
kinds of move:

- one variable draws a new value, given all the others;
- variables that strong formulas tie together, or else all, turn their values by the same step;
- two neighbouring rungs swap their worlds.
"""

import math
from typing import NamedTuple

import numpy as np

from mln.arrays import Floats, Ints, offsets
from mln.problem import Problem
from mln.solving.moves import State, change, compiled, inlined

FORBIDDING = 1e100  # a penalty that no gain can pay
_STRONG = 2.5  # a cost that one variable alone seldom gets past
_TIED_SHARE = 0.5  # of the tied variables, that start a cluster in one sweep
_ALL_SHARE = 0.1  # of the sweeps, in which all variables turn


class Ties(NamedTuple):
    """A graph of the variables, then the gates and tables, with only the strong ones' edges."""

    starts: Ints
    neighbours: Ints
    queue: Ints  # these three are room for a search
    seen: Ints
    cluster: Ints
    odds: Floats  # room for one variable's values


class Ladder(NamedTuple):
    worlds: Ints  # a row of values for each rung
    costs: Floats  # of each of them
    broken: Ints
    is_fresh: Ints  # whether it has been on the first rung since it was last on the last
    coldness: Floats
    penalty: Floats
    refusals: Floats  # for each rung but the last: the sum of its chances not to swap with the next


def ties_of(problem: Problem) -> Ties:
    circuit, count = problem.circuit, len(problem.sizes)
    is_strong = circuit.inner | (problem.gate_costs.max(axis=1, initial=0) >= _STRONG)
    kept = is_strong[circuit.gate_of]
    tails, heads = [problem.vertex_of[circuit.literals[kept] >> 1]], [count + circuit.gate_of[kept]]
    vertices = count + len(circuit)
    for tables in problem.tables:
        scopes = tables.scopes[tables.costs.reshape(len(tables.scopes), -1).max(axis=1) >= _STRONG]
        tails.append(scopes.ravel())
        heads.append(vertices + np.arange(len(scopes)).repeat(scopes.shape[1]))
        vertices += len(scopes)
    one, other = np.concatenate(tails + heads), np.concatenate(heads + tails)
    return Ties(
        starts=offsets(np.bincount(one, minlength=vertices)),
        neighbours=other[one.argsort(kind="stable")],
        queue=np.zeros(vertices, np.int64),
        seen=np.zeros(vertices, np.int64),
        cluster=np.zeros(count, np.int64),
        odds=np.zeros(problem.sizes.max()),
    )


@compiled
def climb(state: State, ties: Ties, ladder: Ladder, rounds: int, totals: Floats, seed: int) -> int:
    """Sweep every rung and offer swaps, so many times. Returns how many fresh worlds came down.

    `totals` gains each slot's probability given the other variables, and then the cost, on the last
    rung. That varies less than the slot's truth, and has the same mean.
    """
    np.random.seed(seed)  # noqa: NPY002 - Numba's own generator
    last, arrivals = len(ladder.worlds) - 1, 0
    for number in range(rounds):
        for rung in range(last + 1):
            _sweep(state, ties, ladder, rung, totals)
        totals[-1] += ladder.costs[last]
        ladder.is_fresh[0] = True
        # Taking even and odd pairs in turn carries a world along the ladder, with no random walk.
        for rung in range(last):
            chance = _chance_to_swap(ladder, rung)
            ladder.refusals[rung] += 1 - chance
            if (rung + number) % 2 == 0 and _draw() < chance:
                _swap(ladder, rung)
        arrivals += ladder.is_fresh[last]
        ladder.is_fresh[last] = False
    return arrivals


@inlined
def _sweep(state: State, ties: Ties, ladder: Ladder, rung: int, totals: Floats) -> None:
    world, coldness, penalty = ladder.worlds[rung], ladder.coldness[rung], ladder.penalty[rung]
    for variable in range(len(world)):
        if state.values[variable] != world[variable]:
            change(state, variable, world[variable])
    for variable in range(len(world)):
        _redraw(state, variable, coldness, penalty, ties.odds)
        if rung == len(ladder.worlds) - 1:
            for value in range(state.sizes[variable]):
                totals[state.starts[variable] + value] += ties.odds[value]
        if ties.starts[variable] < ties.starts[variable + 1] and _draw() < _TIED_SHARE:
            _turn(state, ties.cluster[: _grow(ties, variable)], coldness, penalty)
    if _draw() < _ALL_SHARE:
        for variable in range(len(world)):
            ties.cluster[variable] = variable
        _turn(state, ties.cluster, coldness, penalty)
    for variable in range(len(world)):
        world[variable] = state.values[variable]
    ladder.costs[rung], ladder.broken[rung] = _measure(state)


@inlined
def _redraw(state: State, variable: int, coldness: float, penalty: float, odds: Floats) -> None:
    """Leaves the chance of each value in `odds`."""
    old, size = state.values[variable], state.sizes[variable]
    cost, broken, least, total = 0.0, 0, 0.0, 0.0
    odds[old] = 0
    for value in range(size):
        if value != old:
            soft, hard = change(state, variable, value)
            cost += soft
            broken += hard
            odds[value] = coldness * cost + penalty * broken
            least = min(least, odds[value])
    for value in range(size):
        odds[value] = 1.0 if odds[value] == least else math.exp(least - odds[value])
        total += odds[value]
    chosen, left = old, _draw()
    for value in range(size):
        odds[value] /= total
        if 0 <= left < odds[value]:
            chosen = value
        left -= odds[value]
    if chosen != state.values[variable]:
        change(state, variable, chosen)


@inlined
def _grow(ties: Ties, variable: int) -> int:
    """Gather a cluster, breadth first, and give its size. The current values play no part."""
    limit = max(2, 1 / (1 - _draw()))  # heavy-tailed: mostly two, but any size gets its turn
    ties.queue[0] = ties.cluster[0] = variable
    ties.seen[variable] = True
    head, tail, size = 0, 1, 1
    while head < tail and size + 1 <= limit:
        start = ties.starts[ties.queue[head]]
        degree = ties.starts[ties.queue[head] + 1] - start
        first = int(_draw() * degree)
        head += 1
        for i in range(degree):
            other = ties.neighbours[start + (first + i) % degree]
            if not ties.seen[other] and size + 1 <= limit:
                ties.seen[other] = True
                ties.queue[tail] = other
                tail += 1
                if other < len(ties.cluster):
                    ties.cluster[size] = other
                    size += 1
    for i in range(tail):
        ties.seen[ties.queue[i]] = False
    return size


@inlined
def _turn(state: State, variables: Ints, coldness: float, penalty: float) -> None:
    """By Metropolis's rule, with a step that is as likely as its reverse."""
    step = 1 + int(_draw() * (state.sizes[variables[0]] - 1))
    step = step if _draw() < 0.5 else -step
    cost, broken = _turn_by(state, variables, step)
    if coldness * cost + penalty * broken > -math.log(1 - _draw()):
        _turn_by(state, variables, -step)


@inlined
def _turn_by(state: State, variables: Ints, step: int) -> tuple[float, int]:
    cost, broken = 0.0, 0
    for variable in variables:
        value = (state.values[variable] + step) % state.sizes[variable]
        soft, hard = change(state, variable, value)
        cost += soft
        broken += hard
    return cost, broken


@inlined
def _measure(state: State) -> tuple[float, int]:
    """The finite cost, and the number of broken hard formulas."""
    cost, broken = 0.0, 0
    for node in range(len(state.truth)):
        cost += (state.truth[node] - (state.soft[node] < 0)) * state.soft[node]
        broken += (state.truth[node] - (state.hard[node] < 0)) * state.hard[node]
    for entry in state.entries:
        cost += state.costs[entry]
    return cost, broken


@inlined
def _chance_to_swap(ladder: Ladder, rung: int) -> float:
    colder = rung + 1
    soft = (ladder.coldness[colder] - ladder.coldness[rung]) * (
        ladder.costs[rung] - ladder.costs[colder]
    )
    hard = (ladder.penalty[colder] - ladder.penalty[rung]) * (
        ladder.broken[rung] - ladder.broken[colder]
    )
    return math.exp(-max(soft + hard, 0.0))


@inlined
def _swap(ladder: Ladder, rung: int) -> None:
    one, other = ladder.worlds[rung], ladder.worlds[rung + 1]
    for variable in range(len(one)):
        one[variable], other[variable] = other[variable], one[variable]
    fresh = ladder.is_fresh
    fresh[rung], fresh[rung + 1] = fresh[rung + 1], fresh[rung]
    # The next pair's chance is only added to `refusals`, but it must be of the worlds as they are.
    costs, broken = ladder.costs, ladder.broken
    costs[rung], costs[rung + 1] = costs[rung + 1], costs[rung]
    broken[rung], broken[rung + 1] = broken[rung + 1], broken[rung]


@inlined
def _draw() -> float:
    return np.random.random()  # noqa: NPY002
