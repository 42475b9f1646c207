"""A graph of orders between numbered points, and the one search for paths in it.

An edge says that its first point is not after its second, or if it is strict, that it is before.
A path is strict if any of its edges is. The orders can all hold exactly when no cycle is strict.

    0 < 1,  1 <= 2,  2 <= 1     can hold: 1 and 2 coincide, and the path from 0 to 2 is strict
    the same, and 2 <= 0        cannot: 0 < 1 <= 2 <= 0, so these edges are a knot

Many edges at once are a table: an integer array with a row for each, and `Edge`'s columns.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Container, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
import rustworkx

from temporal.support.arrays import Ints

FIRST, SECOND, STRICT, CAUSE = range(4)
AXIOM = -1  # the cause of an edge that holds whatever the links and dates are


class Edge(NamedTuple):
    first: int
    second: int
    strict: int  # 1 or 0
    cause: int = AXIOM  # the number of what it comes from


def as_table(edges: Iterable[tuple[int, int, int, int]]) -> Ints:
    return np.array(list(edges), np.int64).reshape(-1, len(Edge._fields))


def as_edges(table: Ints) -> list[Edge]:
    return list(map(Edge._make, table.tolist()))


class Path(NamedTuple):
    """A shorter path with one more edge, or just a point to start from."""

    end: int
    strict: int = 0
    last: Edge | None = None
    shorter: "Path | None" = None

    def edges(self) -> list[Edge]:
        backwards = []
        path = self
        while path.last and path.shorter:
            backwards.append(path.last)
            path = path.shorter
        return backwards[::-1]


class Graph:
    def __init__(self, edges: Iterable[Edge] = ()) -> None:
        self._leaving: dict[int, list[Edge]] = defaultdict(list)
        for edge in edges:
            self._leaving[edge.first].append(edge)

    def add(self, edge: Edge) -> None:
        self._leaving[edge.first].append(edge)

    def remove(self, edge: Edge) -> None:
        self._leaving[edge.first].remove(edge)

    def paths(
        self, starts: Iterable[int], *, stops: Container[int] = (), avoid: Container[int] = ()
    ) -> Iterator[Path]:
        """A shortest path to each point in reach, and a shortest strict one if that is another.

        They come by length, beginning with the starts themselves. A path goes no further than one
        of the `stops`, and every arrival there is given. No path enters a point to `avoid`.
        """
        strictest = dict.fromkeys(starts, 0)
        waiting = deque(map(Path, strictest))
        yield from waiting
        while waiting:
            path = waiting.popleft()
            for edge in self._leaving.get(path.end, ()):
                point = edge.second
                strict = path.strict or edge.strict
                if point in stops:
                    yield Path(point, strict, edge, path)
                elif strictest.get(point, -1) < strict and point not in avoid:
                    strictest[point] = strict
                    waiting.append(Path(point, strict, edge, path))
                    yield waiting[-1]

    def shortest_path(self, start: int, end: int, *, strict: bool = False) -> list[Edge] | None:
        for path in self.paths([start]):
            if path.end == end and (path.strict or not strict):
                return path.edges()
        return None

    def first_to_reach(self, starts: Iterable[int]) -> dict[int, int]:
        """For each point in reach, the first of these starts that leads to it."""
        origins: dict[int, int] = {}
        for start in starts:
            for path in self.paths([start], avoid=origins):
                origins.setdefault(path.end, start)
        return origins


def parts(table: Ints) -> Ints:
    """For each point, the number of its strongly connected part. Those of a part must coincide."""
    graph: rustworkx.PyDiGraph[None, None] = rustworkx.PyDiGraph()
    graph.extend_from_edge_list(_ends(table))
    part_of = [0] * len(graph)
    for number, points in enumerate(rustworkx.strongly_connected_components(graph)):
        for point in points:
            part_of[point] = number
    return np.array(part_of, np.int64)


def parts_in_order(table: Ints, part_of: Ints, key: Callable[[int], Any]) -> list[int]:
    """The parts in an order that the edges allow. Of those that could be next, the least is."""
    by_key = sorted(range(int(part_of.max()) + 1), key=key)
    rank_of = np.argsort(by_key)[part_of]
    between = rank_of[table[:, [FIRST, SECOND]]]
    graph: rustworkx.PyDiGraph[Any, None] = rustworkx.PyDiGraph()
    graph.add_nodes_from(range(len(by_key)))
    graph.extend_from_edge_list(_ends(between[between[:, FIRST] != between[:, SECOND]]))
    ranks = rustworkx.lexicographical_topological_sort(graph, key="{:010}".format)  # it needs text
    return [by_key[rank] for rank in ranks]


def knots(table: Ints) -> list[Ints]:
    """The edges of each strongly connected part that has a strict one, and so cannot hold."""
    part_of = parts(table)
    part = part_of[table[:, FIRST]]
    inside = part == part_of[table[:, SECOND]]
    is_knot = np.zeros(len(part_of), bool)
    is_knot[part[inside & (table[:, STRICT] == 1)]] = True
    rows = (inside & is_knot[part]).nonzero()[0]
    if not len(rows):
        return []
    rows = rows[part[rows].argsort(kind="stable")]
    limits = np.diff(part[rows]).nonzero()[0] + 1
    return np.split(table[rows], limits)


def shortest_cycle(knot: Ints) -> list[Edge]:
    """A shortest strict cycle of a knot. It starts with a strict edge."""
    edges = as_edges(knot)
    graph = Graph(edges)
    cycles = (
        [edge, *(graph.shortest_path(edge.second, edge.first) or ())]
        for edge in edges
        if edge.strict
    )
    return min(cycles, key=len)


def _ends(table: Ints) -> list[tuple[int, int]]:
    return list(zip(table[:, FIRST].tolist(), table[:, SECOND].tolist(), strict=True))
