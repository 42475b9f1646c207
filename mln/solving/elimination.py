"""Variable elimination, for the components in which no table grows past a cap.

The order, and with it the size of every table, is worked out before any table is built.
A gate that another gate reads takes part as a variable with the values false and true.
"""

import heapq
import itertools
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np

from mln.network.costs import Costs
from mln.network.problem import Problem
from mln.support.arrays import Bools, Ints, sum_by
from mln.support.deadline import Deadline

MAX_TABLE = 50_000
MAX_ENTRIES = 100_000_000  # in all the tables together
_MAX_AXES = 32
_STEP, _BETWEEN_CHECKS = 200, 1_000_000  # work, counted in entries of a table

Scope = list[int]
T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Buckets:
    """Each eliminated vertex's table, over that vertex and then some that are eliminated later."""

    solved: Bools  # the variables of the components that fitted; lone ones are among them
    scopes: dict[int, Scope]  # in the order of elimination
    tables: dict[int, Costs]


class _Pace:
    """Looks at the clock once in a while, so that a small problem is never cut short."""

    def __init__(self, deadline: Deadline) -> None:
        self.deadline = deadline
        self.work = 0

    def count(self, entries: int) -> None:
        self.work += _STEP + entries
        if self.work > _BETWEEN_CHECKS:
            self.work = 0
            self.deadline.check("eliminating variables")

    def over(self, items: Iterable[T]) -> Iterator[T]:
        rest = iter(items)
        while some := list(itertools.islice(rest, 1000)):
            self.count(_STEP * len(some))
            yield from some


def solve(problem: Problem, deadline: Deadline) -> tuple[Bools, Ints]:
    """The variables of the components that fit, and the best values for those."""
    buckets = eliminate(problem, partial(np.minimum.reduce, axis=0), MAX_TABLE, deadline)
    values = problem.cheapest_values.tolist()
    values += [0] * len(problem.circuit)
    for vertex, scope in reversed(buckets.scopes.items()):
        values[vertex] = buckets.tables[vertex][:, *map(values.__getitem__, scope[1:])].argmin()
    return buckets.solved, np.array(values[: len(problem.sizes)], np.int64)[buckets.solved]


def eliminate(
    problem: Problem, remove_first_axis: Callable[[Costs], Costs], cap: int, deadline: Deadline
) -> Buckets:
    """If time runs out first, this raises `NoAnswerError`."""
    pace = _Pace(deadline)
    sizes = problem.sizes.tolist() + [2] * len(problem.circuit)
    hopeful = ~_hopeless(problem, cap)
    factors = list(pace.over(_factors(problem, hopeful)))
    neighbours, stuck = _order([scope for scope, _ in factors], sizes, cap, pace)
    if stuck:
        hopeful &= ~np.isin(problem.components, problem.components[stuck])
        neighbours = {vertex: others for vertex, others in neighbours.items() if hopeful[vertex]}
    rank = {vertex: number for number, vertex in enumerate(neighbours)}
    waiting: dict[int, list[tuple[Scope, Costs]]] = {vertex: [] for vertex in rank}
    for scope, costs in pace.over(factors):
        if scope[0] in rank:
            ordered = sorted(scope, key=rank.__getitem__)
            table = costs(scope) if callable(costs) else costs
            waiting[ordered[0]].append((ordered, table.transpose(*map(scope.index, ordered))))

    starts, scopes, tables = problem.starts.tolist(), {}, {}
    for vertex, others in neighbours.items():
        scope = scopes[vertex] = [vertex, *sorted(others, key=rank.__getitem__)]
        is_gate, first = vertex >= len(starts), starts[vertex] if vertex < len(starts) else 0
        total = (
            np.zeros(2, problem.unary.dtype)
            if is_gate
            else problem.unary[first : first + sizes[vertex]]
        )
        total = total.reshape(-1, *[1] * len(others))
        for covered, table in waiting.pop(vertex):
            if len(covered) < len(scope):
                total = total + table.reshape([sizes[v] if v in covered else 1 for v in scope])
            else:
                total = total + table
        tables[vertex] = total
        pace.count(total.size)
        if others:
            waiting[scope[1]].append((scope[1:], remove_first_axis(total)))
    return Buckets(hopeful[: len(starts)], scopes, tables)


def _hopeless(problem: Problem, cap: int) -> Bools:
    """The vertices of components that a gate's width or their density rules out at a glance."""
    circuit, count = problem.circuit, len(problem.sizes)
    if len(circuit.literals) < 200 and circuit.widths.max(initial=0) < _MAX_AXES:
        return np.zeros(count + len(circuit), bool)
    labels, vertices = problem.components, problem.vertex_of[circuit.literals >> 1]
    bits = np.log2(np.concatenate([problem.sizes, np.full(len(circuit), 2)]))
    gate, vertex = np.divmod(np.unique(circuit.gate_of * len(bits) + vertices), len(bits))
    too_wide = sum_by(gate, bits[vertex], len(circuit)) > np.log2(cap)
    # A graph's width is at least its number of edges for each vertex.
    edges = np.unique((vertex[:-1] * len(bits) + vertex[1:])[gate[:-1] == gate[1:]]) // len(bits)
    vertices_in = np.bincount(labels[np.concatenate([np.ones(count, bool), circuit.inner])])
    ruled_out: Bools = (
        sum_by(labels[edges], bits[edges], len(vertices_in)) > vertices_in * np.log2(cap) / 2
    )
    ruled_out[labels[count:][too_wide]] = True
    return ruled_out[labels]


def _factors(
    problem: Problem, hopeful: Bools
) -> Iterator[tuple[Scope, Costs | Callable[[Scope], Costs]]]:
    """Each table with its scope. A gate's table is built only once it is known to be needed."""
    for tables in problem.tables:
        kept = hopeful[tables.scopes[:, 0]]
        yield from zip(tables.scopes[kept].tolist(), tables.costs[kept], strict=True)
    circuit, count = problem.circuit, len(problem.sizes)
    if not hopeful[count:].any():
        return
    vertices, starts = problem.vertex_of[circuit.literals >> 1].tolist(), circuit.starts.tolist()
    for gate in hopeful[count:].nonzero()[0].tolist():
        scope = list(dict.fromkeys(vertices[starts[gate] : starts[gate + 1]]))
        yield (
            scope + [count + gate] * bool(circuit.inner[gate]),
            partial(_gate_table, problem, gate),
        )


def _gate_table(problem: Problem, gate: int, scope: Scope) -> Costs:
    circuit, count = problem.circuit, len(problem.sizes)
    inputs = scope[:-1] if circuit.inner[gate] else scope
    rows = {vertex: [0] * (problem.sizes[vertex] if vertex < count else 2) for vertex in inputs}
    need = circuit.need[gate]
    for literal in circuit.literals[circuit.starts[gate] : circuit.starts[gate + 1]].tolist():
        node, negated = divmod(literal, 2)
        vertex = problem.vertex_of[node]
        rows[vertex][node - problem.starts[vertex] if vertex < count else 1] += 1 - 2 * negated
        need -= negated
    total = np.zeros((), int)
    for row in rows.values():
        total = np.add.outer(total, row)
    costs = problem.gate_costs[gate, ::-1]  # when false, and when true
    if circuit.inner[gate]:
        costs = np.where(np.eye(2, dtype=bool), costs, np.inf)  # by its truth, and its own value
    return costs[(total >= need).astype(np.int64)]


def _order(
    scopes: list[Scope], sizes: list[int], cap: int, pace: _Pace
) -> tuple[dict[int, set[int]], list[int]]:
    """Fewest neighbours first: each vertex's neighbours as it goes, and those that cannot go."""
    graph: dict[int, set[int]] = {}
    for scope in pace.over(scopes):
        for vertex in scope:
            graph.setdefault(vertex, set()).update(scope)
    queue = [(len(clique), vertex) for vertex, clique in graph.items()]
    heapq.heapify(queue)
    order, room = {}, MAX_ENTRIES
    while queue and queue[0][0] <= _MAX_AXES:
        degree, vertex = heapq.heappop(queue)
        clique = graph.get(vertex)  # a vertex counts among its own neighbours
        if clique is None or len(clique) != degree:
            continue
        size = math.prod(map(sizes.__getitem__, clique))
        if size > min(cap, room):
            continue
        room -= size
        pace.count(degree * degree)
        clique.remove(vertex)
        order[vertex] = graph.pop(vertex)
        for other in clique:
            graph[other] |= clique
            graph[other].remove(vertex)
            heapq.heappush(queue, (len(graph[other]), other))
    return order, list(graph)
