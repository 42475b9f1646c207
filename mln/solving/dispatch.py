"""The way from a problem to its best values.

1. `glance` tries the worlds that cost nothing to guess.
2. `masks` caps the scores that only rule labels out, so that floats will do.
3. `dominance` settles the labels that are sure.
4. `forest` takes the components that are chains or trees of labels.
5. `presolve` settles the other variables that need no search.
6. `mincut` takes the components that are only implications.
7. `peeling` eliminates the variables that have one or two neighbours.
8. `elimination` takes the components whose tables stay small. `width` spares it the hopeless ones.
9. `ascent` takes the large graphs of labels, and hands on the cores that it cannot prove.
10. `branching` takes the small, dense graphs of labels.
11. `ilp` takes the rest, as an integer program.
"""

import math
from functools import partial

import numpy as np

from mln.network.problem import Problem
from mln.solving import (
    ascent,
    branching,
    dominance,
    edges,
    elimination,
    forest,
    glance,
    local,
    masks,
    mincut,
    peeling,
    sharing,
    width,
)
from mln.solving.answer import Answer, Solver
from mln.solving.chaining import either, first
from mln.solving.presolve import presolve, prune
from mln.support.arrays import Bools
from mln.support.deadline import Deadline

_FEW_GATES = 500  # below this, elimination is done before SciPy's flows are imported
_WORTH_A_GLANCE = 50_000  # the size from which trying a few worlds first can save much
_MEDIUM_GRAPH = 65  # variables: too many for branching
_LARGE_GRAPH = 500
_LARGE_FOR_LEARNING = 300  # literals


def solver_named(name: str) -> Solver:
    if name.lower() == "auto":
        return automatic
    if name.lower() == "highs":
        return partial(_directly, _highs)
    from mln.solving import external  # noqa: PLC0415 - PuLP is only needed here

    external.find_solver(name)
    solver = partial(external.solve, name)
    return partial(_directly, solver)


def automatic(problem: Problem, deadline: Deadline, last_resort: Solver | None = None) -> Answer:
    """Settle what needs no search, then try the exact methods, then the integer program."""
    if problem.size > _WORTH_A_GLANCE and (perfect := glance.perfect_world(problem)) is not None:
        return Answer(perfect)
    settle = partial(_settled, last_resort or _searched)
    return masks.around(settle, problem, deadline)


def _settled(last_resort: Solver, problem: Problem, deadline: Deadline) -> Answer:
    if _is_for_messages(problem):
        problem = sharing.share(problem)
    elif dominance.is_worthwhile(problem):
        problem = dominance.settle(problem)
    solver = partial(_presolved, last_resort)
    if forest.is_worthwhile(problem) and problem.sizes.max() > 2:
        return first(forest.solve, solver, problem, deadline)
    return solver(problem, deadline)


def _is_for_messages(problem: Problem) -> bool:
    """In a wide graph with doubtful labels, they settle far more than `dominance`, as quickly."""
    if not sharing.is_worthwhile(problem) or dominance.is_promising(problem):
        return False
    return bool(width.is_wide(problem).mean() > 0.5)


def _presolved(last_resort: Solver, problem: Problem, deadline: Deadline) -> Answer:
    solver = partial(_peeled, last_resort)
    if not len(problem.circuit):
        return solver(problem, deadline)
    reduction = presolve(problem)
    if reduction.problem.is_impossible:
        return Answer(reduction.settled, math.inf)
    if len(reduction.problem.circuit) > _FEW_GATES:
        solver = partial(first, mincut.solve, solver)
    answer = solver(reduction.problem, deadline)
    return Answer(reduction.restore(answer.values), answer.bound)


def _peeled(last_resort: Solver, problem: Problem, deadline: Deadline) -> Answer:
    graphs = edges.with_gates_as_edges(_MEDIUM_GRAPH, problem)
    search = partial(_directly, last_resort)
    untangle = partial(_tangled, search)
    return peeling.around(untangle, graphs, deadline)


def _tangled(last_resort: Solver, problem: Problem, deadline: Deadline) -> Answer:
    """Elimination goes before ascent, unless it would be slow even to find that it cannot."""
    if len(problem.sizes) < _MEDIUM_GRAPH:
        return first(elimination.solve, last_resort, problem, deadline)
    climb = partial(ascent.solve, last_resort)
    is_in_a_graph = partial(edges.is_in_a_graph, _MEDIUM_GRAPH)
    climb_graphs = partial(either, is_in_a_graph, climb, last_resort)
    eliminate = partial(first, elimination.solve, climb_graphs)
    return either(_is_in_a_wide_graph, climb, eliminate, problem, deadline)


def _is_in_a_wide_graph(problem: Problem) -> Bools:
    is_large = edges.is_in_a_graph(_LARGE_GRAPH, problem)
    return is_large & width.is_wide(problem) if is_large.any() else is_large


def _searched(problem: Problem, deadline: Deadline) -> Answer:
    if (perfect := glance.perfect_world(problem)) is not None:
        return Answer(perfect)
    branch = partial(branching.solve, _highs)
    return either(branching.fits, branch, _highs, problem, deadline)


def quick(problem: Problem, deadline: Deadline) -> Answer:
    """For learning, where a step must be short and repeatable: large knots get local search."""

    def last_resort(rest: Problem, deadline: Deadline) -> Answer:
        if len(rest.circuit.literals) < _LARGE_FOR_LEARNING:
            return _searched(rest, deadline)
        return short_search(rest, deadline)

    return automatic(problem, deadline, last_resort)


def guess(problem: Problem, deadline: Deadline) -> Answer:
    """The exact methods where they are quick, and local search in place of the integer program."""
    return automatic(problem, deadline, short_search)


def short_search(problem: Problem, deadline: Deadline) -> Answer:
    values = local.search(problem, problem.cheapest_values, deadline, sweeps=30)
    return Answer(values, problem.floor)


def _directly(solver: Solver, problem: Problem, deadline: Deadline) -> Answer:
    if problem.is_impossible or not len(problem.sizes):
        return Answer(np.zeros(len(problem.sizes), np.int64))
    return solver(prune(problem), deadline)


def _highs(problem: Problem, deadline: Deadline) -> Answer:
    from mln.solving import ilp  # noqa: PLC0415 - most problems are solved before this point

    return ilp.solve(problem, deadline)
