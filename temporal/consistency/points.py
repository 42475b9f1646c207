"""Links and dates as orders between end points.

They can be laid on one time line exactly when no strict order lies on a cycle. Triangles of links
do not show that: a cycle of four, or one beside a VAGUE link, escapes them.
"""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

import networkx as nx
import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from temporal.algebra import dates, relations
from temporal.document import Document, Link, Timex

Point = tuple[str, int] | datetime  # a mention's start (0) or end (1), or a moment of the calendar
Cause = Link | Timex | None  # a link, a time's value, or the nature of time itself


class Edge(NamedTuple):
    first: Point
    second: Point
    strict: bool
    cause: Cause = None


def ends_of(source: str, target: str) -> list[Point]:
    """A pair's four end points, as `relations.Order` numbers them."""
    return [(end, side) for end in (source, target) for side in (0, 1)]


def edges_of(cause: Link | Timex) -> list[Edge]:
    if isinstance(cause, Link):
        points = ends_of(cause.source, cause.target)
        orders = relations.MEANINGS[cause.relation or relations.VAGUE]
        return [Edge(points[o.first], points[o.second], o.strict, cause) for o in orders]
    period = dates.period(cause.value) if cause.type in ("DATE", "TIME") else None
    if period is None:
        return []
    inside = [
        Edge(period.start, (cause.id, 0), False, cause),
        Edge((cause.id, 1), period.end, False, cause),
    ]
    return inside + [Edge(edge.second, edge.first, False, cause) for edge in inside if period.exact]


def times_of(document: Document) -> list[Timex]:
    """The date, then the other times."""
    return [document.dct, *document.times]


def axioms(document: Document) -> list[Edge]:
    """Every start is before its end, and the calendar runs forward."""
    ends = (point for time in times_of(document) for edge in edges_of(time) for point in edge[:2])
    moments = sorted({point for point in ends if isinstance(point, datetime)})
    intervals = [Edge((name, 0), (name, 1), True) for name in document.mentions]
    return intervals + [Edge(*pair, True) for pair in itertools.pairwise(moments)]


def graph_of(edges: Iterable[Edge]) -> "nx.DiGraph[Point]":
    """Of parallel edges, a strict one is kept, and else the first."""
    kept: dict[tuple[Point, Point], Edge] = {}
    for edge in edges:
        if kept.setdefault(edge[:2], edge).strict < edge.strict:
            kept[edge[:2]] = edge
    graph: nx.DiGraph[Point] = nx.DiGraph()
    graph.add_edges_from((*ends, {"edge": edge}) for ends, edge in kept.items())
    return graph


def knots(edges: Sequence[Edge]) -> list[list[Edge]]:
    """The edges of each strongly connected part that has a strict one."""
    if not edges:
        return []
    numbers: dict[Point, int] = {}
    ends = [numbers.setdefault(point, len(numbers)) for edge in edges for point in edge[:2]]
    first, second = np.array(ends).reshape(-1, 2).T
    # This runs once for every round of cutting planes, and SciPy is many times faster at it.
    matrix = sparse.coo_array((np.ones(len(edges)), (first, second)), (len(numbers),) * 2)
    part = connected_components(matrix.tocsr(), connection="strong")[1]
    inside: dict[int, list[Edge]] = {}
    for number in (part[first] == part[second]).nonzero()[0].tolist():
        inside.setdefault(part[first[number]], []).append(edges[number])
    return [knot for knot in inside.values() if any(edge.strict for edge in knot)]


def cycles(knot: Sequence[Edge]) -> Iterator[list[Edge]]:
    """For each strict edge of a knot, a shortest cycle that starts with it."""
    graph = graph_of(knot)
    for edge in knot:
        if edge.strict:
            yield [edge, *path(graph, edge.second, edge.first)]


def path(graph: "nx.DiGraph[Point]", start: Point, end: Point) -> list[Edge]:
    points = nx.bidirectional_shortest_path(graph, start, end)
    return [graph[first][second]["edge"] for first, second in itertools.pairwise(points)]
