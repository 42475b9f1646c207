"""Changing one variable at a time, in compiled code: the base of local search and of sampling."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
from numba import njit

from mln.network.problem import Problem
from mln.support.arrays import NO_INTS, Floats, Ints, offsets

F = TypeVar("F", bound=Callable[..., Any])


# Counting references to a State's arrays would take longer than a move, so nothing may allocate.
_OPTIONS: Any = {"_nrt": False, "nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def compiled(function: F) -> F:
    """A function that Python calls."""
    try:
        return cast(F, njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:  # Numba has no folder to write its cache in, so each run compiles
        return cast(F, njit(**_OPTIONS)(function))


def inlined(function: F) -> F:
    """A function that only compiled code calls. It compiles sooner, and a call costs nothing."""
    options = {"forceinline": True, "no_cpython_wrapper": True, **_OPTIONS}
    return cast(F, njit(**options)(function))


def spliced(function: F) -> F:
    """The same for a long function with one caller, which is then compiled once and not twice."""
    return cast(F, njit(inline="always", **_OPTIONS)(function))


class State(NamedTuple):
    """An assignment, with all that is needed to update its cost in time with the change's reach."""

    values: Ints
    sizes: Ints
    starts: Ints
    margin: Ints  # by node: the literals that hold, less those needed; for a slot, 0 or -1
    truth: Ints
    soft: Floats  # by node: how the finite cost changes when it turns true
    hard: Ints  # by node: how the number of broken hard formulas changes when it turns true
    reader_starts: Ints
    readers: Ints  # node after node: its gates, as literals that are negated where it is
    table_starts: Ints
    tables: Ints  # variable after variable: its tables
    strides: Ints  # and its stride in each
    entries: Ints  # by table: the place in `costs` of its current entry
    costs: Floats
    stack: Ints


def state_of(problem: Problem, values: Ints) -> tuple[State, int]:
    """The state, and how many hard formulas it breaks."""
    circuit = problem.circuit
    truth = circuit.evaluate(problem.starts + values)
    if_true = np.concatenate([problem.unary, problem.gate_costs[:, 0]])
    if_false = np.concatenate([np.zeros(circuit.inputs), problem.gate_costs[:, 1]])
    hard = np.isinf(if_true).astype(np.int64) - np.isinf(if_false)
    broken = int(np.isinf(np.where(truth[:-1], if_true, if_false)).sum())
    nodes = circuit.literals >> 1
    readers = 2 * (circuit.inputs + circuit.gate_of) + (circuit.literals & 1)

    variables, tables, strides, entries = [NO_INTS], [NO_INTS], [NO_INTS], [NO_INTS]
    count = first = 0
    for batch in problem.tables:
        length, *shape = batch.costs.shape
        steps = np.cumprod([1, *shape[::-1]])[::-1]
        variables.append(batch.scopes.ravel())
        tables.append(np.repeat(count + np.arange(length), len(shape)))
        strides.append(np.tile(steps[1:], length))
        entries.append(first + steps[0] * np.arange(length) + values[batch.scopes] @ steps[1:])
        count, first = count + length, first + batch.costs.size
    order = np.concatenate(variables).argsort(kind="stable")
    state = State(
        values=values.copy(),
        sizes=np.ascontiguousarray(problem.sizes),
        starts=np.ascontiguousarray(problem.starts),
        margin=np.concatenate([truth[: circuit.inputs] - 1, circuit.counts(truth) - circuit.need]),
        truth=truth[:-1].astype(np.int64),
        soft=np.where(hard == 0, if_true, 0) - np.where(hard == 0, if_false, 0),
        hard=hard,
        reader_starts=offsets(np.bincount(nodes, minlength=circuit.nodes)),
        readers=readers[nodes.argsort(kind="stable")],
        table_starts=offsets(np.bincount(np.concatenate(variables), minlength=len(values))),
        tables=np.concatenate(tables)[order],
        strides=np.concatenate(strides)[order],
        entries=np.concatenate(entries),
        costs=np.concatenate([np.zeros(0), *(batch.costs.ravel() for batch in problem.tables)]),
        stack=np.zeros(2 * len(circuit.literals) + 2, np.int64),
    )
    return state, broken


@inlined
def change(state: State, variable: int, value: int) -> tuple[float, int]:
    """Set a variable. Returns the change in finite cost, and in broken hard formulas."""
    soft, hard, step = 0.0, 0, value - state.values[variable]
    for i in range(state.table_starts[variable], state.table_starts[variable + 1]):
        table = state.tables[i]
        soft -= state.costs[state.entries[table]]
        state.entries[table] += step * state.strides[i]
        soft += state.costs[state.entries[table]]
    state.stack[0] = state.starts[variable] + state.values[variable]
    state.stack[1] = state.starts[variable] + value
    state.margin[state.stack[0]] = -1
    state.margin[state.stack[1]] = 0
    state.values[variable], height = value, 2
    while height:
        height -= 1
        node = state.stack[height]
        turn = (state.margin[node] >= 0) - state.truth[node]
        if turn:
            state.truth[node] += turn
            soft += turn * state.soft[node]
            hard += turn * state.hard[node]
            for i in range(state.reader_starts[node], state.reader_starts[node + 1]):
                gate = state.readers[i] >> 1
                state.margin[gate] += -turn if state.readers[i] & 1 else turn
                if (state.margin[gate] >= 0) != state.truth[gate]:
                    state.stack[height] = gate
                    height += 1
    return soft, hard
