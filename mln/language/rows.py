"""What Python callers give as rows and constants. Whatever could be misread is refused."""

import itertools
from collections.abc import Collection, Iterable, Iterator, Mapping, Set, ValuesView
from decimal import Decimal
from typing import Any

import numpy as np

from mln.language.program import Predicate
from mln.support.arrays import Floats
from mln.support.errors import Error

_MISSING = ("None", "nan", "NaN", "<NA>", "NaT")  # as Python, NumPy and pandas print a gap
_LARGEST_EXACT_FLOAT = 2**53


def constant(value: Any) -> str:
    """The constant that a value stands for. A whole number is the same in any numeric type."""
    if isinstance(value, str):
        return str(value)
    if getattr(value, "ndim", None) == 0 and not isinstance(value, np.generic):
        value = value.item()  # one element of a tensor
    if isinstance(value, Collection) or type(value) is object:
        raise Error(f"a constant is a string or a number, not {value!r}")
    if str(value) in _MISSING:
        raise Error(f"a constant is missing: it is {value}")
    if isinstance(value, float | np.floating):
        if abs(float(value)) >= _LARGEST_EXACT_FLOAT:
            raise Error(f"{value} is too large for a float to name it exactly; give an integer")
        if value == int(value):
            return str(int(value))
    if isinstance(value, Decimal) and value.is_finite() and value == int(value):
        return str(int(value))
    return str(value)


def as_truth(value: Any) -> bool:
    """Python would take "false" for true, and None for false."""
    if np.ndim(value) or str(value) in _MISSING or value not in (True, False):
        raise Error(f"a truth value is True or False, not {value!r}")
    return bool(value)


def as_numbers(values: Any) -> Floats:
    """An array of floats, with NaN for what is masked. It has no axis if these are no numbers."""
    try:
        if np.ma.isMaskedArray(values):
            values = np.ma.filled(values.astype(float), np.nan)
        elif hasattr(values, "tolist") and not isinstance(values, np.ndarray):
            values = values.tolist()  # a tensor with a gradient, or a column of vectors
        elif isinstance(values, Iterator | ValuesView):
            values = list(values)
        return np.array(values, np.float64)
    except (RuntimeError, TypeError, ValueError):
        return np.zeros(())


def arguments(row: Any) -> tuple[str, ...]:
    """One atom's constants."""
    return tuple(map(constant, _as_row(row)))


def constants_of(rows: Iterable[Any], predicate: Predicate) -> list[str]:
    """The constants of all the rows, one row after another."""
    table = _as_list(rows, predicate)
    if not set(map(type, table)) <= {tuple, list}:
        table = list(map(_as_row, table))
    if set(map(len, table)) - {len(predicate.types)}:
        row = next(row for row in table if len(row) != len(predicate.types))
        raise Error(f"wrong number of arguments for {predicate}: {row!r}")
    cells = list(itertools.chain.from_iterable(table))
    types = set(map(type, cells))
    if types <= {str, int}:
        return list(map(str, cells))
    if types <= {bool, np.bool_}:
        raise Error(f"give {predicate} the rows that are true, not a mask of True and False")
    try:
        return list(map(constant, cells))
    except Error as error:
        raise Error(f"in the rows of {predicate.name}, {error}") from None


def _as_list(rows: Any, predicate: Predicate) -> list[Any]:
    if hasattr(rows, "iter_rows"):  # Polars, whose arrays have one type for all columns
        rows = rows.iter_rows()
    if isinstance(rows, np.ndarray) and rows.dtype == np.float32:
        rows = rows.astype(str).astype(float)  # 0.1 stays 0.1
    if hasattr(rows, "columns"):  # a DataFrame, which would iterate over its columns' names
        rows = rows.astype(object) if hasattr(rows, "astype") else rows  # integers stay integers
        rows = np.asarray(rows, object)
    if hasattr(rows, "toarray") or getattr(rows, "is_sparse", False):
        raise Error(f"give {predicate} the rows that are true, not a sparse matrix")
    if hasattr(rows, "tolist"):
        rows = rows.tolist()
    elif hasattr(rows, "__array__"):
        rows = np.asarray(rows, object).tolist()
    if isinstance(rows, str | bytes) or not isinstance(rows, Iterable):
        raise Error(f"give {predicate} a list of rows, not {rows!r}")
    return list(rows)


def _as_row(row: Any) -> Collection[Any]:
    if isinstance(row, Mapping | Set):
        raise Error(f"a row is a tuple of constants in their order, not {row!r}")
    if isinstance(row, tuple | list):
        return row
    return row.tolist() if getattr(row, "ndim", 0) else (row,)
