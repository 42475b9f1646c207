"""The steps by which the vertices of one shape are eliminated, worked out before any table is.

For the chain 0 - 1 - 2, the first step adds vertex 0's own costs to the table over (0, 1), and
leaves a message over (1). The second adds that, and vertex 1's own costs, to the table over (1, 2).
"""

import heapq
import itertools
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, TypeVar

import numpy as np

from mln.solving.gates import GateFactor, Scope, factors_of, is_count
from mln.solving.shapes import Shape
from mln.support.arrays import Ints, owners, ranges
from mln.support.deadline import Deadline

_MAX_AXES = 32
_MAX_ENTRIES = 100_000_000  # in all the tables of a component
_FEW_ENTRIES = 3_000_000  # which take about as long as the smallest integer program
_WORTH_TALLYING = 2_000  # entries
_WORTH_KEEPING = 8_000  # bytes in a shape
_STEP = 200  # the work of one call, counted in entries of a table
_BETWEEN_CHECKS = 1_000_000

T = TypeVar("T")


class Cap(NamedTuple):
    """The most entries in a table, and the most in one whose component has few in all."""

    always: int
    briefly: int


class Term(NamedTuple):
    """Factors over the same vertices, and the index that spreads their sum over a step's table."""

    factors: list[tuple[int, tuple[int, ...]]]  # each with the order to put its axes in
    spread: tuple[slice | None, ...]


class Step(NamedTuple):
    scope: Scope  # the vertex, and then some that are eliminated later
    terms: list[Term]  # those that keep the running sum small come first


@dataclass(frozen=True, eq=False)
class Schedule:
    """Its factors are the variables' own costs, the tables, the gates, and each step's message."""

    slots: list[slice]  # of each variable
    variable_of: Ints  # each slot's
    value_of: Ints
    gates: list[GateFactor]
    steps: list[Step]
    entries: int


class Pace:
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


def schedule_of(shape: Shape, cap: Cap, pace: Pace) -> Schedule | None:
    """None if some table would be too large. One as large as a given table never is."""
    length = sum(map(len, (shape.sizes, shape.gates, shape.literals, *shape.scopes)))
    pace.count(length * 5)
    return kept_schedule(shape, cap) if length < _WORTH_KEEPING else _schedule(shape, cap, pace)


@lru_cache(maxsize=1024)
def kept_schedule(shape: Shape, cap: Cap) -> Schedule | None:
    return _schedule(shape, cap, Pace(Deadline()))


def _schedule(shape: Shape, cap: Cap, pace: Pace) -> Schedule | None:
    """Tallies make a few counts far cheaper, but many counts over the same variables dearer."""
    plain = _planned(shape, cap, pace, tally_counts=False)
    if plain is None or plain.entries < _WORTH_TALLYING:
        return plain
    if not any(is_count(need, width) for need, width, _ in _rows(shape.gates, 3)):
        return plain
    tallied = _planned(shape, cap, pace, tally_counts=True)
    return tallied if tallied and tallied.entries < plain.entries else plain


def _planned(shape: Shape, cap: Cap, pace: Pace, *, tally_counts: bool) -> Schedule | None:
    variable_sizes = np.frombuffer(shape.sizes, np.int64).tolist()
    scopes = [[variable] for variable in range(len(variable_sizes))]
    for arity, described in zip(shape.arities, shape.scopes, strict=True):
        scopes += _rows(described, arity)
    sizes = list(variable_sizes)
    largest_given = max(math.prod(map(sizes.__getitem__, scope)) for scope in pace.over(scopes))
    factors = factors_of(
        _rows(shape.gates, 3),
        _rows(shape.literals, 3),
        sizes,
        cap.always,
        tally_counts=tally_counts,
    )
    gates = list(pace.over(factors))
    scopes += [factor.scope for factor in gates]
    neighbours = _order(scopes, sizes, cap._replace(always=max(cap.always, largest_given)), pace)
    if neighbours is None:
        return None
    steps = _steps(scopes, neighbours, pace)
    entries = sum(math.prod(map(sizes.__getitem__, step.scope)) for step in steps)
    bounds = itertools.accumulate(variable_sizes, initial=0)
    slots = [slice(*pair) for pair in itertools.pairwise(bounds)]
    counts = np.array(variable_sizes)
    return Schedule(slots, owners(counts), ranges(0 * counts, counts), gates, steps, entries)


def _rows(described: bytes, width: int) -> list[list[int]]:
    return np.frombuffer(described, np.int64).reshape(-1, width).tolist() if described else []


def _order(
    scopes: list[Scope], sizes: list[int], cap: Cap, pace: Pace
) -> dict[int, set[int]] | None:
    """Fewest neighbours first: each vertex's neighbours as it goes. None if some cannot go."""
    graph: dict[int, set[int]] = {}  # a vertex counts among its own neighbours
    for scope in pace.over(scopes):
        for vertex in scope:
            graph.setdefault(vertex, set()).update(scope)
    queue = [(len(clique), vertex) for vertex, clique in graph.items()]
    heapq.heapify(queue)
    order = {}
    entries = 0
    while queue and queue[0][0] <= _MAX_AXES:
        degree, vertex = heapq.heappop(queue)
        clique = graph.get(vertex)
        if clique is None or len(clique) != degree:
            continue
        size = math.prod(map(sizes.__getitem__, clique))
        is_brief = size <= cap.briefly and entries + size <= _FEW_ENTRIES
        if not is_brief and (size > cap.always or entries + size > _MAX_ENTRIES):
            continue
        entries += size
        pace.count(degree * degree)
        clique.remove(vertex)
        order[vertex] = graph.pop(vertex)
        for other in clique:
            graph[other] |= clique
            graph[other].remove(vertex)
            heapq.heappush(queue, (len(graph[other]), other))
    return None if graph else order


def _steps(scopes: list[Scope], neighbours: dict[int, set[int]], pace: Pace) -> list[Step]:
    """Each factor waits for the first of its vertices to go."""
    rank = {vertex: number for number, vertex in enumerate(neighbours)}.__getitem__
    waiting: dict[int, list[tuple[int, Scope]]] = {vertex: [] for vertex in neighbours}
    for factor, scope in enumerate(pace.over(scopes)):
        waiting[min(scope, key=rank)].append((factor, scope))
    steps = []
    for message, (vertex, others) in enumerate(pace.over(neighbours.items()), len(scopes)):
        scope = [vertex, *sorted(others, key=rank)]
        steps.append(Step(scope, _terms(scope, waiting.pop(vertex))))
        if others:
            waiting[scope[1]].append((message, scope[1:]))
    return steps


def _terms(scope: Scope, factors: list[tuple[int, Scope]]) -> list[Term]:
    terms: dict[int, Term] = {}
    for factor, its_scope in factors:
        covered, axes, spread = _alignment(tuple(map(scope.index, its_scope)), len(scope))
        if covered not in terms:
            terms[covered] = Term([], spread)
        terms[covered].factors.append((factor, axes))
    return [terms[covered] for covered in sorted(terms)]


@lru_cache(maxsize=4096)
def _alignment(
    places: tuple[int, ...], axes: int
) -> tuple[int, tuple[int, ...], tuple[slice | None, ...]]:
    """For a factor whose axes go to these places: those as bits, their order, and their index.

    An empty order or index changes nothing. The last axis of every table is the components'.
    """
    order = sorted(range(len(places)), key=places.__getitem__)
    is_in_order = order == sorted(order)
    spread = tuple(slice(None) if axis in places else None for axis in range(axes))
    return (
        sum(1 << place for place in places),
        () if is_in_order else (*order, len(places)),
        () if len(places) == axes else spread,
    )
