"""The lazy constraints that hold a model's answers to one time line: each forbids one cycle.

The calendar and the document's date touch most of a document, so a cycle through them could wander
through any innocent part of it. They are therefore searched apart, for a path that leaves one of
their points and comes back no later. Without them, the cycles that remain are local.
"""

import itertools
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

import networkx as nx

import mln
from temporal.algebra import relations
from temporal.consistency import points
from temporal.consistency.given import Given
from temporal.consistency.points import Edge, Point
from temporal.document import Link, Timex
from temporal.links.tasks import Question


class TimelineConstraints:
    """Called with a world, it yields a constraint against each of many cycles, if there is any."""

    def __init__(
        self, given: Given, questions: Sequence[Question], labels: Mapping[str, Sequence[str]]
    ) -> None:
        self.given, self.questions, self.labels = given, questions, labels
        self.rulers = _rulers(given)
        self._edges: dict[tuple[Question, str], list[Edge]] = {}
        self._asked: dict[int, Question] = {}  # by the identity of a link that answers it

    def __call__(self, world: mln.World) -> Iterator[mln.Constraint]:
        answers, edges = {name: world.labels(name) for name in self.labels}, list(self.given.edges)
        for question in self.questions:
            if (label := answers[question.predicate][question.key]) != relations.VAGUE:
                edges += self._edges.get((question, label)) or self._answer(question, label)
        tangled = [edge for knot in points.knots(edges) for edge in knot]
        cycles = [cycle for ruler in self.rulers for cycle in _backward_paths(tangled, ruler)]
        local = [
            e
            for e in tangled
            if not any(e.first in ruler or e.second in ruler for ruler in self.rulers)
        ]
        cycles += [cycle for knot in points.knots(local) for cycle in self._short_cycles(knot)]
        yield from dict.fromkeys(map(self._cut, cycles))

    def _answer(self, question: Question, label: str) -> list[Edge]:
        link = Link(question.source, question.target, label)
        self._asked[id(link)] = question
        return self._edges.setdefault((question, label), points.edges_of(link))

    def _short_cycles(self, knot: Sequence[Edge]) -> Iterator[list[Edge]]:
        """Through each strict edge, until none is left that avoids those already found."""
        graph = points.graph_of(knot)
        for strict in (edge for edge in knot if edge.strict):
            while True:
                try:
                    rest = points.path(graph, strict.second, strict.first)
                except nx.NetworkXNoPath:
                    break
                yield [strict, *rest]
                decided = [edge for edge in rest if id(edge.cause) in self._asked]
                if not decided:
                    break
                graph.remove_edge(*decided[len(decided) // 2][:2])

    def _cut(self, cycle: Sequence[Edge]) -> mln.Constraint:
        """Not every question on the cycle may take a label that gives its edge, or a stronger one.

        Only the first edge needs to be strict.
        """
        guilty: dict[Question, Sequence[str]] = {}
        for number, edge in enumerate(cycle):
            if question := self._asked.get(id(edge.cause)):
                ends = points.ends_of(question.source, question.target)
                order = relations.Order(
                    ends.index(edge.first), ends.index(edge.second), strict=number == 0
                )
                before = guilty.get(question, self.labels[question.predicate])
                guilty[question] = [label for label in before if order in relations.implied(label)]
        atoms = sorted(question.atom(label) for question, some in guilty.items() for label in some)
        return mln.Constraint(len(guilty) - 1, tuple(atoms))


def _rulers(given: Given) -> list[dict[Point, datetime]]:
    """Points whose order is settled: the calendar's, and the date's two if it is not on that."""
    dated = [edge for edge in given.edges if isinstance(edge.cause, Timex)]
    calendar: dict[Point, datetime] = {
        p: p for edge in given.edges for p in edge[:2] if isinstance(p, datetime)
    }
    both_ways = {edge[:2] for edge in dated} & {edge[1::-1] for edge in dated}
    calendar |= {point: moment for point, moment in both_ways if isinstance(moment, datetime)}
    date = given.document.date_id
    return (
        [calendar]
        if (date, 0) in calendar
        else [calendar, {(date, 0): datetime.min, (date, 1): datetime.max}]
    )


def _backward_paths(edges: Sequence[Edge], ruler: Mapping[Point, datetime]) -> Iterator[list[Edge]]:
    """Paths from the ruler back to it that go back in time, or strictly forward to the same moment.

    The search runs from the latest moment down, so each point is reached from the latest one that
    leads to it, and is visited twice at most.
    """
    leaving: dict[Point, list[Edge]] = defaultdict(list)
    for edge in edges:
        leaving[edge.first].append(edge)
    reached: dict[Point, tuple[datetime, bool]] = {}
    starts = sorted(
        (point for point in leaving if point in ruler), key=ruler.__getitem__, reverse=True
    )
    for moment, group in itertools.groupby(starts, ruler.__getitem__):
        waiting = deque((point, False, list[Edge]()) for point in group)
        while waiting:
            point, was_strict, path = waiting.popleft()
            for edge in leaving[point]:
                strict = was_strict or edge.strict
                if edge.second not in ruler:
                    if edge.second not in reached or reached[edge.second] < (moment, strict):
                        reached[edge.second] = moment, strict
                        waiting.append((edge.second, strict, [*path, edge]))
                elif ruler[edge.second] < moment:
                    yield [Edge(ruler[edge.second], moment, strict=True), *path, edge]
                elif ruler[edge.second] == moment and strict:
                    yield sorted(
                        [*path, edge], key=lambda step: (not step.strict, step.cause is not None)
                    )
