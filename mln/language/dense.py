"""Dense arrays as rows of codes. An axis runs over a declared type, or else over 0, 1, 2..."""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np

from mln.language.codes import as_natural
from mln.language.program import Predicate, Program
from mln.language.rows import as_numbers, constant
from mln.support.arrays import Floats, Ints
from mln.support.errors import Error

_WORTH_KEEPING = 4096  # cells


def read(program: Program, predicate: Predicate, given: Any) -> Floats:
    """The array of numbers. Rows or columns that have names are put in their type's order."""
    array = as_numbers(given)
    if array is None:
        raise Error(f"the values of {predicate.name} are not a dense, rectangular array of numbers")
    if type(given) is np.ndarray:
        return array
    names = [getattr(given, "index", None), getattr(given, "columns", None)][: array.ndim]
    for axis, (type_name, labels) in enumerate(zip(predicate.key_types, names, strict=False)):
        if isinstance(labels, Iterable):
            array = array.take(_order(program, type_name, list(map(constant, labels))), axis)
    return array


def cells(program: Program, name: str, shape: tuple[int, ...]) -> Ints:
    """For each cell of an array of this shape, in order, the codes of its place on each axis."""
    make = _kept_cells if math.prod(shape) <= _WORTH_KEEPING else _cells
    return make(program, name, shape)


def codes_at(program: Program, type_name: str, places: Ints) -> Ints:
    return ~places if type_name in program.domains else places


def _order(program: Program, type_name: str, names: list[str]) -> list[int]:
    """Where each place on the axis is among a frame's names. Rising numbers are only a count."""
    wanted = program.domains.get(type_name) or list(map(str, range(len(names))))
    if sorted(names) == sorted(wanted):
        places = {name: place for place, name in enumerate(names)}
        return [places[name] for name in wanted]
    numbers = [number for number in map(as_natural, names) if number is not None]
    if len(numbers) == len(names) and numbers == sorted(set(numbers)):
        return list(range(len(names)))
    raise Error(
        f"the frame's names {names[:5]} are not the constants of {type_name}, {list(wanted[:5])}; "
        "rename them, or give frame.to_numpy() to go by position"
    )


def _cells(program: Program, name: str, shape: tuple[int, ...]) -> Ints:
    predicate = program.predicates[name]
    types = predicate.key_types
    if len(shape) != len(types):
        cause = f"an array for {predicate} has an axis for each of {list(types)}, not {len(shape)}"
        raise Error(cause)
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
