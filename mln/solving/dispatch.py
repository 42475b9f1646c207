"""The way from a problem to its best values.

1. `dominance` settles the labels that are sure.
2. `forest` takes the components that are chains or trees of labels.
3. `presolve` settles the other variables that need no search.
4. `mincut` takes the components that are only implications.
5. `elimination` takes those whose tables stay small.
6. `ilp` takes the rest, as an integer program.
"""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from mln.network.problem import Problem
from mln.solving import dominance, elimination, forest, local, mincut
from mln.solving.answer import Answer
from mln.solving.presolve import presolve, prune
from mln.support.arrays import NO_INTS, Bools, Ints
from mln.support.deadline import Deadline
from mln.support.errors import NoAnswerError

Solver = Callable[[Problem, Deadline], Answer]
_Method = Callable[[Problem, Deadline], tuple[Bools, Ints]]

_FEW_GATES = 500  # below this, elimination is done before SciPy's flows are imported
_WORTH_A_GLANCE = 50_000  # the size from which trying two worlds first can save much
_EXACT_SHARE = 0.7  # of the time left
_LARGE_FOR_LEARNING = 300  # literals


def solver_named(name: str) -> Solver:
    if name.lower() == "auto":
        return automatic
    if name.lower() == "highs":
        return partial(_directly, _highs)
    from mln.solving import external  # noqa: PLC0415 - PuLP is only needed here

    external.find_solver(name)
    return partial(_directly, partial(external.solve, name))


def automatic(problem: Problem, deadline: Deadline, last_resort: Solver | None = None) -> Answer:
    """Settle what needs no search, then try the exact methods, then the integer program."""
    if problem.size > _WORTH_A_GLANCE and (perfect := _perfect(problem)) is not None:
        return Answer(perfect)
    if dominance.is_worthwhile(problem):
        problem = dominance.settle(problem)
    solver = partial(_presolved, last_resort or _highs)
    if forest.is_worthwhile(problem) and problem.sizes.max() > 2:
        return _first(forest.solve, solver, problem, deadline)
    return solver(problem, deadline)


def _presolved(last_resort: Solver, problem: Problem, deadline: Deadline) -> Answer:
    solver = partial(_first, elimination.solve, partial(_directly, last_resort))
    if not len(problem.circuit):
        return solver(problem, deadline)
    reduction = presolve(problem)
    if reduction.problem.is_impossible:
        return Answer(reduction.settled, math.inf)
    if len(reduction.problem.circuit) > _FEW_GATES:
        solver = partial(_first, mincut.solve, solver)
    answer = solver(reduction.problem, deadline)
    return Answer(reduction.restore(answer.values), answer.bound)


def _first(method: _Method, otherwise: Solver, problem: Problem, deadline: Deadline) -> Answer:
    """An exact method takes the components that it can, and another solver takes the rest."""
    solved, their_values = _unless_late(method, problem, deadline)
    if solved.all():
        return Answer(their_values)
    rest = otherwise(problem.part(~solved), deadline)
    values = np.zeros(len(problem.sizes), np.int64)
    values[solved] = their_values
    values[~solved] = rest.values
    if rest.bound is None:
        return Answer(values)
    return Answer(values, rest.bound + problem.constant + problem.part(solved).cost(their_values))


def quick(problem: Problem, deadline: Deadline) -> Answer:
    """For learning, where a step must be short and repeatable: large knots get local search."""

    def last_resort(rest: Problem, deadline: Deadline) -> Answer:
        if len(rest.circuit.literals) < _LARGE_FOR_LEARNING:
            return _highs(rest, deadline)
        return short_search(rest, deadline)

    return automatic(problem, deadline, last_resort)


def guess(problem: Problem, deadline: Deadline) -> Answer:
    """The exact methods where they are quick, and local search in place of the integer program."""
    return automatic(problem, deadline, short_search)


def short_search(problem: Problem, deadline: Deadline) -> Answer:
    values = local.search(problem, problem.cheapest_values, deadline, sweeps=30)
    return Answer(values, problem.floor)


def _perfect(problem: Problem) -> Ints | None:
    """The world with all false or all true, if every term is at its least in it."""
    if problem.tables or problem.is_impossible:
        return None
    least = problem.unary[problem.best_slots(problem.unary)]
    for values in (np.zeros_like(problem.sizes), problem.sizes - 1):
        slots = problem.starts + values
        if (problem.unary[slots] == least).all():
            truth = problem.circuit.evaluate(slots)[problem.circuit.inputs : -1]
            if_true, if_false = problem.gate_costs.T
            if np.where(truth, if_true <= if_false, if_false <= if_true).all():
                return values
    return None


def _unless_late(method: _Method, problem: Problem, deadline: Deadline) -> tuple[Bools, Ints]:
    """Cut short, an exact method has no answer at all, so it leaves time for local search."""
    try:
        return method(problem, deadline.share(_EXACT_SHARE))
    except NoAnswerError:
        return np.zeros(len(problem.sizes), bool), NO_INTS


def _directly(solver: Solver, problem: Problem, deadline: Deadline) -> Answer:
    if problem.is_impossible or not len(problem.sizes):
        return Answer(np.zeros(len(problem.sizes), np.int64))
    return solver(prune(problem), deadline)


def _highs(problem: Problem, deadline: Deadline) -> Answer:
    from mln.solving import ilp  # noqa: PLC0415 - most problems are solved before this point

    return ilp.solve(problem, deadline)
