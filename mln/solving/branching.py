"""Branch and bound, for small components in which most pairs of labels share a table or gates.

There the relaxation is weak and large, and HiGHS takes minutes over twenty variables. Here a node
of the search costs a few rounds of message passing, from its parent's messages. They give it a
bound, and each value of each free variable a higher one. A value goes if that reaches the cost of
the best world so far.

The search is depth first, but over batches of nodes that have fixed the same variables, so that
each call to NumPy does the work of many.
"""

import math
from collections import deque

import numpy as np

from mln.network.costs import LARGEST_FLOAT_WEIGHT, finite_part, is_exact, is_infinite, like
from mln.network.problem import Problem
from mln.solving.answer import Answer, Solver
from mln.solving.complete import CompleteGraph
from mln.solving.edges import has_wider_factors
from mln.solving.nodes import Branches, Nodes
from mln.solving.pairs import PairGates, pair_gates, tabulated
from mln.support.arrays import Bools, Ints
from mln.support.deadline import Deadline

_MOST_VARIABLES = 64
_MOST_SLOTS = 400
_MOST_LABELS_IF_HARD = 8  # with more, hard pairs may be a matching, which HiGHS sees through
_MOST_RIVALRIES = 0.75  # the share of a component's gates
_FIRST_ROUNDS = 5
_ROUNDS = 3
_MOST_ROUNDS = 100
_STALLED = 0.88  # of the gap, if a round leaves more
_DENSE = 0.4  # the share of the pairs that have a table
_BRIEF_WORK = 300_000_000  # entries, about a quarter of a second
_WORK_OF_A_CALL = 50_000
_WORTH_COPYING = 0.8  # the share of a batch's nodes that are left
_EARLY_STEPS = 10  # each of which looks for a better world
_BETWEEN_DESCENTS = 8  # later steps


def fits(problem: Problem) -> Bools:
    """The variables of the components that are for this method."""
    counts = problem.component_sizes
    is_misfit = problem.is_alone | (counts > _MOST_VARIABLES)
    is_misfit |= counts * problem.sizes > _MOST_SLOTS
    if is_misfit.all():
        return ~is_misfit
    gates = pair_gates(problem)
    is_misfit |= has_wider_factors(problem, gates) | _has_mostly_rivalries(problem, gates)
    for tables in problem.tables:
        if max(tables.costs.shape[1:]) > _MOST_LABELS_IF_HARD:
            is_hard = is_infinite(tables.costs).reshape(len(tables.scopes), -1).any(axis=1)
            is_misfit[tables.scopes[is_hard]] = True
    if is_exact(problem.unary):
        is_misfit |= _has_large_costs(problem.above_floor())
    return problem.component_sums(is_misfit) == 0


def _has_mostly_rivalries(problem: Problem, gates: PairGates) -> Bools:
    """Gates that only keep two values apart make "at most one" rows, which HiGHS sees through."""
    circuit = problem.circuit
    if_true, if_false = problem.gate_costs.T
    has_denial = np.logical_or.reduceat(circuit.literals & 1 == 1, circuit.starts[:-1])
    is_rivalry = ((if_true > if_false) & ~has_denial)[gates.numbers]
    first_ends = gates.ends[:, 0]
    counts = np.bincount(first_ends, minlength=len(problem.sizes))
    rivalries = np.bincount(first_ends[is_rivalry], minlength=len(problem.sizes))
    return problem.component_sums(rivalries) > _MOST_RIVALRIES * problem.component_sums(counts)


def _has_large_costs(problem: Problem) -> Bools:
    """The variables beside whose costs a float would lose the small ones."""
    largest = np.maximum.reduceat(finite_part(problem.unary), problem.starts)
    for tables in problem.tables:
        costs = finite_part(tables.costs).reshape(len(tables.scopes), -1)
        np.maximum.at(largest, tables.scopes[:, 0], costs.max(axis=1))
    is_large_gate = finite_part(problem.gate_costs).max(axis=1) > LARGEST_FLOAT_WEIGHT
    return (largest > LARGEST_FLOAT_WEIGHT) | problem.is_read_by(is_large_gate)


def solve(otherwise: Solver, problem: Problem, deadline: Deadline) -> Answer:
    """For a problem all of which `fits`. Each component that is left gets its share of the time.

    Those that needed more then share the time that the others did not.
    """
    values = problem.cheapest_values
    if problem.floor == math.inf:
        return Answer(values, math.inf)
    components = list(problem.above_floor().split())
    bounds = np.zeros(len(components))
    is_proved = np.zeros(len(components), bool)
    waiting = deque(range(len(components)))
    while waiting:
        share = deadline.share(1 / len(waiting))
        number = waiting.popleft()
        variables, component = components[number]
        answer = _solve_one(otherwise, component, share)
        values[variables] = component.better(answer.values, values[variables])
        least = component.cost(answer.values) if answer.bound is None else answer.bound
        if least == math.inf:
            return Answer(values, least)
        bounds[number] = max(bounds[number], least)
        is_proved[number] = answer.bound is None
        if deadline.expired:
            break
        if share.expired and not is_proved[number]:
            waiting.append(number)
    bound = problem.floor + like(problem.unary, bounds).sum()
    return Answer(values, None if is_proved.all() else bound)


def _solve_one(otherwise: Solver, component: Problem, deadline: Deadline) -> Answer:
    """A sparse graph, or one of gates, gets only a moment, since HiGHS may then do better."""
    has_gates = len(component.circuit) > 0
    tabled = tabulated(component, pair_gates(component)) if has_gates else component
    floor = tabled.floor
    if floor == math.inf:
        return Answer(component.cheapest_values, floor)
    graph = CompleteGraph.of(tabled.above_floor())
    search = _Search(graph)
    is_dense = not has_gates and graph.edges.mean() > _DENSE
    search.run(deadline, math.inf if is_dense else _BRIEF_WORK)
    values = np.minimum(search.values, component.sizes - 1)
    if search.bound is None:
        return Answer(values)
    own_bound = floor + search.bound
    if deadline.expired:
        return Answer(values, own_bound)
    other = otherwise(component, deadline)
    bound = None if other.bound is None else max(other.bound, own_bound)
    return Answer(component.better(other.values, values), bound)


class _Search:
    """The best values so far, their cost, and the branches that may still beat them."""

    def __init__(self, graph: CompleteGraph) -> None:
        self.graph = graph
        self.values = graph.unary.argmin(axis=0)
        self.cost = graph.forbidden
        self._pending: list[Branches] = []
        self._steps = 0
        self._work = 0
        self._least_gain = max(0.99 * graph.step, graph.rounding)

    @property
    def bound(self) -> float | None:
        """None if the search is over. If no world exists, the values then break a hard formula."""
        least = min((some.bounds[0] for some in self._pending), default=math.inf)
        return max(float(least) - self.graph.rounding, 0.0) if least < self._ceiling else None

    def run(self, deadline: Deadline, most_work: float) -> None:
        self._try(self.values)
        self._expand(Nodes.root(self.graph), _FIRST_ROUNDS)
        while self._pending and self._work < most_work:
            if self._steps > _EARLY_STEPS and deadline.expired:
                return
            deadline.report("branching on labels")
            branches = self._pending.pop()
            hopeful = int(branches.bounds.searchsorted(self._ceiling))
            if hopeful:
                self._expand(branches.made(hopeful), _ROUNDS)

    @property
    def _ceiling(self) -> float:
        """A bound must be below this, since a better world is better by at least a step."""
        return min(self.cost - self._least_gain, 0.75 * self.graph.forbidden)

    def _expand(self, nodes: Nodes, rounds: int) -> None:
        self._steps += 1
        if not len(nodes.free):
            self._try(nodes.values[nodes.paid.argmin()])
            return
        nodes = self._tightened(nodes, rounds)
        if nodes.bounds.min() >= self._ceiling:
            return
        if self._steps <= _EARLY_STEPS or self._steps % _BETWEEN_DESCENTS == 0:
            self._try(nodes.best_guess)
        self._pending += reversed(nodes.branches(self._ceiling, self.graph.forbidden))

    def _tightened(self, nodes: Nodes, rounds: int) -> Nodes:
        """After so many rounds of messages, and more while they pay. Hopeless nodes drop out."""
        edges = self.graph.edges[nodes.free[:, None], nodes.free]
        gap = math.inf
        for done in range(1, _MOST_ROUNDS):
            nodes = nodes.passed(edges)
            self._work += nodes.messages.size * len(nodes.labels) + _WORK_OF_A_CALL
            earlier_gap = gap
            gap = self._ceiling - nodes.bounds.min()
            if gap <= 0 or (done >= rounds and gap > _STALLED * earlier_gap):
                break
            hopeful = (nodes.bounds < self._ceiling).nonzero()[0]
            if len(hopeful) < _WORTH_COPYING * len(nodes.bounds):
                nodes = nodes.only(hopeful)
        return nodes

    def _try(self, start: Ints) -> None:
        values, cost = self.graph.descend(start)
        if cost < self.cost:
            self.values = values
            self.cost = cost
