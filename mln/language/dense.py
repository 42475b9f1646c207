"""Dense arrays as rows of codes. An axis runs over a declared type, or else over 0, 1, 2..."""

import math
from functools import lru_cache

import numpy as np

from mln.language.program import Predicate, Program
from mln.support.arrays import Ints
from mln.support.errors import Error

_WORTH_KEEPING = 4096  # cells


def cells(program: Program, name: str, shape: tuple[int, ...]) -> Ints:
    """For each cell of an array of this shape, in order, the codes of its place on each axis."""
    make = _kept_cells if math.prod(shape) <= _WORTH_KEEPING else _cells
    return make(program, name, shape)


def codes_at(program: Program, type_name: str, places: Ints) -> Ints:
    return ~places if type_name in program.domains else places


def axes_of(predicate: Predicate) -> list[str]:
    """The type on each axis. A `!` argument has none, since its label is what a cell holds."""
    return [predicate.types[position] for position in predicate.keys]


def _cells(program: Program, name: str, shape: tuple[int, ...]) -> Ints:
    predicate = program.predicates[name]
    types = axes_of(predicate)
    if len(shape) != len(types):
        raise Error(f"an array for {predicate} has an axis for each of {types}, not {len(shape)}")
    columns = np.indices(shape).reshape(len(shape), math.prod(shape))
    for axis, type_name in enumerate(types):
        declared = program.domains.get(type_name)
        if declared is not None and len(declared) != shape[axis]:
            raise Error(
                f"axis {axis} of the array for {name} has the length {shape[axis]}, "
                f"but the type {type_name} has {len(declared)} constants"
            )
        columns[axis] = codes_at(program, type_name, columns[axis])
    columns.flags.writeable = False
    return columns


_kept_cells = lru_cache(maxsize=256)(_cells)
