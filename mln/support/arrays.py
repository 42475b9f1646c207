"""Array types, and the index arithmetic that every stage shares."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]

NO_INTS: Ints = np.zeros(0, np.int64)


def offsets(lengths: Ints) -> Ints:
    """Where consecutive segments of these lengths start, followed by their total."""
    result = np.zeros(len(lengths) + 1, np.int64)
    lengths.cumsum(out=result[1:])
    return result


def owners(lengths: Ints) -> Ints:
    """For each element of consecutive segments of these lengths, the number of its segment."""
    return np.arange(len(lengths)).repeat(lengths)


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """All the numbers of these ranges, one range after another."""
    shifts = (starts + lengths - lengths.cumsum()).repeat(lengths)
    return shifts + np.arange(len(shifts))


def run_starts(ordered: Ints) -> Ints:
    """Where each run of equal elements starts."""
    is_first = np.empty(len(ordered), bool)
    is_first[:1] = True
    is_first[1:] = ordered[1:] != ordered[:-1]
    return is_first.nonzero()[0]


def sorted_runs(keys: Ints) -> tuple[Ints, Ints]:
    """The stable order of the keys, and where in it each run of equal ones starts."""
    order = keys.argsort(kind="stable")
    return order, run_starts(keys[order])


def distinct(numbers: Ints) -> Ints:
    """In order. `np.unique` would first import `numpy.ma`, which is slow."""
    ordered = np.sort(numbers)
    return ordered[run_starts(ordered)]


def is_increasing(keys: Ints) -> bool:
    """Whether they are in order, with no two equal."""
    return not np.count_nonzero(keys[1:] <= keys[:-1])


def sum_by(group: Ints, values: NDArray[Any], size: int) -> NDArray[Any]:
    """The sum of the values in each of at least `size` groups: floats, unless they are objects."""
    if values.dtype != object:
        return np.bincount(group, values, size).astype(np.float64, copy=False)
    sums = np.zeros(max(size, group.max(initial=-1) + 1), object)
    np.add.at(sums, group, values)
    return sums


def sort_keys(columns: Sequence[Ints] | Ints, radices: Sequence[int]) -> Ints:
    """One key for each row, which sorts as the rows do. Each column is below its radix."""
    if math.prod(radices) >= 2**63:  # big-endian bytes sort as the numbers do
        rows = np.stack(np.broadcast_arrays(*columns), axis=-1).astype(">u4", order="C")
        return rows.view(f"S{4 * len(radices)}")[..., 0]
    keys = columns[0]
    span = radices[0]
    for position in range(1, len(radices)):
        keys = columns[position] if span == 1 else keys * radices[position] + columns[position]
        span *= radices[position]
    return keys


def distinct_keys(keys: Ints) -> tuple[Ints, Ints]:
    """The first place of each distinct key, in the keys' order, and each key's rank among those."""
    if is_increasing(keys):
        places = np.arange(len(keys))
        return places, places
    order, starts = sorted_runs(keys)  # `np.unique` does the same, but is slow to call
    steps = np.zeros(len(keys), np.int64)
    steps[starts[1:]] = 1
    ranks = np.empty(len(keys), np.int64)
    ranks[order] = steps.cumsum()
    return order[starts], ranks


def distinct_rows(rows: Ints) -> tuple[Ints, Ints]:
    """The distinct rows of non-negative numbers, in order, and each row's place among them."""
    radix = int(rows.max(initial=0)) + 1
    first, rank = distinct_keys(sort_keys(rows.T, [radix] * rows.shape[1]))
    return rows[first], rank


def groups_of(numbers: Ints, count: int = 0) -> list[Ints]:
    """Where each of the numbers 0, 1, 2... stands. There are at least `count` groups."""
    order = numbers.argsort(kind="stable")
    ends = np.bincount(numbers, minlength=count).cumsum().tolist()
    return [order[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def connected_components(count: int, first: Ints, second: Ints) -> Ints:
    """Each vertex's component, given the edges' ends. They are numbered by their lowest vertices.

    On a small graph, SciPy would take longer to check its input, and far longer to import.
    """
    root = np.arange(count)
    while len(first):
        np.minimum.at(root, np.maximum(first, second), np.minimum(first, second))
        while np.count_nonzero((higher := root[root]) != root):
            root = higher
        first = root[first]
        second = root[second]
        apart = (first != second).nonzero()[0]
        first = first[apart]
        second = second[apart]
    numbers = (root == np.arange(count)).cumsum() - 1
    return numbers[root]
