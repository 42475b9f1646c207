"""Whether a document's links and dates fit on one time line, and what follows from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import networkx as nx

from temporal.algebra import relations
from temporal.consistency import points
from temporal.consistency.points import Edge
from temporal.document import Document, Link, Timex


@dataclass(frozen=True)
class Given:
    """A maximal consistent part of a document's labelled links and dates. Links outrank dates."""

    document: Document
    edges: list[Edge]
    dropped: list[Link | Timex]
    cycle: list[Edge]  # a shortest contradiction, if there is any

    @classmethod
    def of(cls, document: Document) -> "Given":
        causes: list[Link | Timex] = [link for link in document.links if link.relation]
        causes += points.times_of(document)
        edges = points.axioms(document) + [
            edge for cause in causes for edge in points.edges_of(cause)
        ]
        dropped: dict[int, Link | Timex] = {}
        knots = points.knots(edges)
        # Every contradiction lies within one knot, so only their edges need to be tried in turn.
        suspects: dict[int, list[Edge]] = {}
        for edge in (edge for knot in knots for edge in knot):
            suspects.setdefault(id(edge.cause), []).append(edge)
        graph = _Growing(suspects.get(id(None), []))
        for cause in causes:
            if id(cause) in suspects and not graph.add(suspects[id(cause)]):
                dropped[id(cause)] = cause
        cycle = min(points.cycles(min(knots, key=len)), key=len) if knots else []
        return cls(
            document,
            [e for e in edges if id(e.cause) not in dropped],
            list(dropped.values()),
            cycle,
        )

    def warning(self) -> str:
        steps = "".join(f"\n  {line}" for line in describe(self.document, self.cycle))
        return (
            f"{self.document.name}: the given links and dates cannot all hold. They are kept, but "
            f"{len(self.dropped)} of them will not constrain the others. One cycle:{steps}"
        )

    @cached_property
    def graph(self) -> "nx.DiGraph[points.Point]":
        return points.graph_of(self.edges)

    def implied(self, source: str, target: str, labels: Sequence[str]) -> str | None:
        """The most that follows about two mentions, in these labels."""
        ends = points.ends_of(source, target)
        known = set()
        for first, start in enumerate(ends):
            later = reach(self.graph, start)
            for second, end in enumerate(ends):
                if end in later:
                    known |= {
                        relations.Order(first, second, strict) for strict in (False, later[end])
                    }
        return relations.strongest(known, labels)


def is_contradictory(document: Document, *, dates: bool = True) -> bool:
    causes = [*document.links, *(points.times_of(document) if dates else ())]
    return bool(
        points.knots(points.axioms(document) + [e for c in causes for e in points.edges_of(c)])
    )


def describe(document: Document, edges: Sequence[Edge]) -> list[str]:
    """The links and dates behind some edges, in the text's words."""
    return list(
        dict.fromkeys(
            f"{document.describe(cause.source)} {cause.relation} {document.describe(cause.target)}"
            if isinstance(cause, Link)
            else f"the calendar places {document.describe(cause.id)}"
            for cause in (edge.cause for edge in edges)
            if cause
        )
    )


def reach(graph: "nx.DiGraph[points.Point]", start: points.Point) -> dict[points.Point, bool]:
    """The points that cannot be before `start`, and whether each must be after it."""
    later, waiting = {start: False}, [start]
    while waiting:
        point = waiting.pop()
        for other, data in graph[point].items():
            strict = later[point] or data["edge"].strict
            if later.get(other, -1) < strict:
                later[other] = strict
                waiting.append(other)
    return later


class _Growing:
    """A consistent graph that takes only the edges that keep it so."""

    def __init__(self, edges: Sequence[Edge]) -> None:
        self.graph = points.graph_of(edges)

    def add(self, edges: Sequence[Edge]) -> bool:
        graph, undo = self.graph, list[tuple[Edge, Edge | None]]()
        for edge in edges:
            graph.add_nodes_from(edge[:2])
            back = reach(graph, edge.second)
            if edge.first in back and (edge.strict or back[edge.first]):
                for added, replaced in reversed(undo):
                    graph.remove_edge(added.first, added.second)
                    if replaced:
                        graph.add_edge(added.first, added.second, edge=replaced)
                return False
            previous = graph[edge.first].get(edge.second, {}).get("edge")
            if previous is None or previous.strict < edge.strict:
                undo.append((edge, previous))
                graph.add_edge(edge.first, edge.second, edge=edge)
        return True
