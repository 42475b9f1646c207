"""Local search within a deadline, although Numba takes a second to load and more to compile."""

from mln.network.problem import Problem
from mln.support.arrays import Ints
from mln.support.deadline import Deadline
from mln.support.errors import NoAnswerError

# Seconds past the deadline. After Ctrl-C, a first search needs the longer one just to load.
_GRACE = 1.5
_SHORT_GRACE = 0.4


def search(problem: Problem, start: Ints, deadline: Deadline, sweeps: int | None = None) -> Ints:
    """Values that are, in every component, no worse than `start`."""

    def work(deadline: Deadline) -> Ints:
        from mln.solving.annealing import anneal  # noqa: PLC0415 - Numba is slow to import

        return anneal(problem, start, deadline, sweeps)

    grace = _SHORT_GRACE if sweeps else _GRACE
    try:
        return deadline.wait_for(work, "preparing the local search", grace)
    except NoAnswerError:
        return start
