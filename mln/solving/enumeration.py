"""Many tiny components at once, by trying all their joint values in step."""

import numpy as np

from mln.network.problem import Problem
from mln.support.arrays import Bools, Ints, run_starts, sum_by
from mln.support.deadline import Deadline

MAX_JOINT_VALUES = 32


def solve(problem: Problem, _deadline: Deadline) -> tuple[Bools, Ints]:
    """The variables of the tiny components, and the best values for those."""
    labels = problem.components[: len(problem.sizes)]
    bits = sum_by(labels, np.log2(problem.sizes), 0)[labels]
    tiny = bits <= np.log2(MAX_JOINT_VALUES) + 1e-9
    if not tiny.any():
        return tiny, np.zeros(0, np.int64)
    part, order = problem.part(tiny), labels[tiny].argsort(kind="stable")
    # A component's joint values are numbered in a mixed radix: each variable is one digit.
    own_bits = np.log2(part.sizes[order])
    before = own_bits.cumsum() - own_bits
    first = run_starts(labels[tiny][order])
    strides = np.empty(len(order), np.int64)
    strides[order] = np.rint(
        2 ** (before - before[first].repeat(np.diff(first, append=len(order))))
    )
    values = np.zeros(len(order), np.int64)
    least = part.component_costs(values)
    for number in range(1, round(2 ** bits[tiny].max())):
        tried = number // strides % part.sizes
        costs = part.component_costs(tried)
        values, least = np.where(costs < least, tried, values), np.minimum(costs, least)
    return tiny, values
