"""Comparisons and integer arithmetic, at many bindings at once."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mln.language import logic
from mln.language.codes import as_integer
from mln.language.spelling import spell
from mln.network.batch import Batch
from mln.network.bindings import Bindings
from mln.support.arrays import Bools
from mln.support.errors import Error

Integers = NDArray[Any]  # of 64 bits, or Python's own where those might not do

OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_TOO_LARGE = 2**63 - 1  # with room for a bound to move by one


def compare(sign: str, terms: Sequence[logic.Term], rows: Bindings, batch: Batch) -> Bools:
    """Equality is between constants of one type, unless a side is arithmetic."""
    if sign == "substr":
        parts, wholes = (_names(term, rows, batch) for term in terms)
        return np.fromiter(map(operator.contains, wholes, parts), bool, rows.size)
    sides: list[Any]
    if sign not in ("=", "!=") or any(isinstance(term, logic.Call) for term in terms):
        sides = [integers(term, rows, batch) for term in terms]
    elif types := [term.type for term in terms if isinstance(term, logic.Variable)]:
        sides = [rows.column(term, types[0], batch) for term in terms]
    else:
        sides = [term.name for term in terms]
    return np.full(rows.size, OPERATORS[sign](*sides), bool)


def integers(term: logic.Term, rows: Bindings, batch: Batch) -> Integers:
    """The term's value in each row."""
    if isinstance(term, logic.Constant):
        value = as_integer(term.name) or 0
        return np.full(rows.size, value, np.int64 if abs(value) < _TOO_LARGE else object)
    if isinstance(term, logic.Named):
        return integers(term.arguments[0], rows, batch)
    if isinstance(term, logic.Call):
        return _apply(term.function, [integers(part, rows, batch) for part in term.arguments])
    constants = batch.constants(term.type)
    places = constants.places(rows.worlds, rows.columns[term.name])
    values, has_value = constants.integers
    for place in places[~has_value[places]]:
        name = spell(constants.names[place])
        cause = f"this formula compares or computes with the {term.type} {name}"
        raise Error(f"{cause}, which is no integer", term.at)
    if twins := batch.twin_integers(term.type):
        cause = f"this formula compares or computes with the {term.type} {twins[0]}"
        raise Error(f"{cause}, which is also spelt {twins[1]}; write it in one way", term.at)
    return values[places]


def _names(term: logic.Term, rows: Bindings, batch: Batch) -> list[str]:
    if isinstance(term, logic.Variable):
        return batch.constants(term.type).spelt(rows.worlds, rows.columns[term.name])
    return [term.name] * rows.size


def _apply(function: str, operands: list[Integers]) -> Integers:
    """Division rounds towards zero, as in Alchemy and LoMRF. A guard drops the rows that divide by
    zero, so any value will do for them."""
    if function == "abs":
        return abs(operands[0])
    left, right = operands
    combine = operator.mul if function == "*" else operator.add
    if combine(int(abs(left).max(initial=0)), int(abs(right).max(initial=0))) >= _TOO_LARGE:
        left = left.astype(object)
        right = right.astype(object)
    if function in ("/", "%"):
        size = abs(left) // np.maximum(abs(right), 1)
        quotient = np.where((left < 0) == (right < 0), size, -size)
        return quotient if function == "/" else left - quotient * right
    return left - right if function == "-" else combine(left, right)
