"""Array types, and the index arithmetic that every stage shares."""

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
    np.cumsum(lengths, out=result[1:])
    return result


def owners(lengths: Ints) -> Ints:
    """For each element of consecutive segments of these lengths, the number of its segment."""
    return np.repeat(np.arange(len(lengths)), lengths)


def run_starts(ordered: Ints) -> Ints:
    """Where each run of equal elements starts."""
    is_first = np.ones(len(ordered), bool)
    is_first[1:] = ordered[1:] != ordered[:-1]
    return is_first.nonzero()[0]


def sum_by(group: Ints, values: NDArray[Any], size: int) -> NDArray[Any]:
    """The sum of the values in each of at least `size` groups: floats, unless they are objects."""
    if values.dtype != object:
        return np.bincount(group, values, size).astype(np.float64, copy=False)
    sums = np.zeros(max(size, group.max(initial=-1) + 1), object)
    np.add.at(sums, group, values)
    return sums


def row_keys(rows: Ints, radix: int) -> Ints:
    """One sortable key for each row of numbers below `radix`, in the rows' own order."""
    width = rows.shape[1]
    if width == 0:
        return np.zeros(len(rows), np.int64)
    if radix**width >= 2**63:  # big-endian bytes sort as the numbers do
        return np.ascontiguousarray(rows, ">u4").view(f"S{4 * width}")[:, 0]
    keys = rows[:, 0]
    for column in range(1, width):
        keys = keys * radix + rows[:, column]
    return keys


def distinct_rows(rows: Ints) -> tuple[Ints, Ints]:
    """The distinct rows of non-negative numbers, in order, and each row's place among them."""
    keys = row_keys(rows, int(rows.max(initial=0)) + 1)
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return rows[first], inverse
