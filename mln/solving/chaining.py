"""Ways to share a problem's components between two solvers.

The problem and the deadline come last, so `partial(first, method, otherwise)` is itself a solver.
"""

from collections.abc import Callable

import numpy as np

from mln.network.problem import Problem
from mln.solving.answer import Answer, Solver
from mln.support.arrays import NO_INTS, Bools, Ints
from mln.support.deadline import Deadline
from mln.support.errors import NoAnswerError

# An exact method gives the variables of the components that it could take, and their best values.
Method = Callable[[Problem, Deadline], tuple[Bools, Ints]]

_SHARE = 0.7  # of the time left, for the one that goes first


def first(method: Method, otherwise: Solver, problem: Problem, deadline: Deadline) -> Answer:
    """An exact method takes the components that it can, and another solver takes the rest."""
    solved, their_values = _unless_late(method, problem, deadline)
    if solved.all():
        return Answer(their_values)
    if not solved.any():
        return otherwise(problem, deadline)
    rest = otherwise(problem.part(~solved), deadline)
    return joined(problem, solved, Answer(their_values), rest)


def either(
    fits: Callable[[Problem], Bools],
    solver: Solver,
    otherwise: Solver,
    problem: Problem,
    deadline: Deadline,
) -> Answer:
    """A solver takes the components that fit it, and another the rest.

    The smaller part goes first, in a share of the time, so the larger can use all that is left.
    """
    chosen = fits(problem)
    if not chosen.any():
        return otherwise(problem, deadline)
    if chosen.all():
        return solver(problem, deadline)
    part = problem.part(chosen)
    rest = problem.part(~chosen)
    if rest.is_alone.all() or rest.size < part.size:
        rest_answer = otherwise(rest, deadline.share(_SHARE))
        answer = solver(part, deadline)
    else:
        answer = solver(part, deadline.share(_SHARE))
        rest_answer = otherwise(rest, deadline)
    return joined(problem, chosen, answer, rest_answer)


def joined(problem: Problem, chosen: Bools, answer: Answer, rest: Answer) -> Answer:
    """From the answers for some components, and for the others."""
    values = np.zeros(len(problem.sizes), np.int64)
    values[chosen] = answer.values
    values[~chosen] = rest.values
    if answer.bound is None and rest.bound is None:
        return Answer(values)
    bounds = [
        problem.part(variables).cost(some.values) if some.bound is None else some.bound
        for variables, some in ((chosen, answer), (~chosen, rest))
    ]
    return Answer(values, problem.constant + sum(bounds))


def _unless_late(method: Method, problem: Problem, deadline: Deadline) -> tuple[Bools, Ints]:
    """Cut short, an exact method has no answer at all, so it leaves time for local search."""
    try:
        return method(problem, deadline.share(_SHARE))
    except NoAnswerError:
        return np.zeros(len(problem.sizes), bool), NO_INTS
