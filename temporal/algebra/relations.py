"""What the labels mean, from `formulas/relations.toml`, and what follows from that."""

import itertools
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

import mln
from temporal.support.resources import shipped_table

VAGUE = "VAGUE"
UNDECIDED = ("NONE", "UNKNOWN", "NON-RELATED")
DENSE = ("BEFORE", "AFTER", "INCLUDES", "IS_INCLUDED", "SIMULTANEOUS", VAGUE)
TEMPEVAL2 = ("BEFORE", "OVERLAP", "AFTER", "BEFORE-OR-OVERLAP", "OVERLAP-OR-AFTER", VAGUE)
MATRES = ("STARTS_BEFORE", "STARTS_AFTER", "STARTS_WITH", VAGUE)

_POINTS = ("a.start", "a.end", "b.start", "b.end")


class Order(NamedTuple):
    """One end point is not after another, or is strictly before it. Points index `_POINTS`."""

    first: int
    second: int
    strict: bool


def _orders(statement: str) -> list[Order]:
    """What a statement such as "a.end <= b.start" says."""
    left, sign, right = statement.split()
    first = _POINTS.index(left)
    second = _POINTS.index(right)
    if sign == "=":
        return [Order(first, second, strict=False), Order(second, first, strict=False)]
    return [Order(first, second, strict=sign == "<")]


_STATEMENTS = shipped_table("relations")
MEANINGS: dict[str, tuple[Order, ...]] = {
    label: tuple(order for statement in statements for order in _orders(statement))
    for label, statements in _STATEMENTS.items()
}
_BY_SPELLING = {label.replace("-", "_"): label for label in (*MEANINGS, *UNDECIDED)}


def parse(spelling: str, at: mln.Location | None = None) -> str | None:
    """The label that a file means, in any letter case; None if the link is still to be decided."""
    label = _BY_SPELLING.get(spelling.strip().upper().replace("-", "_").replace(" ", "_"))
    if label is None:
        hint = mln.support.nearest(spelling, MEANINGS)
        raise mln.Error(f"unknown relation {spelling!r}{hint}", at)
    return None if label in UNDECIDED else label


def _closure(orders: Iterable[Order], intervals: int) -> frozenset[Order]:
    """All that follows from these orders between the end points of some intervals."""
    known = set(orders)
    known.update(Order(start, start + 1, strict=True) for start in range(0, 2 * intervals, 2))
    for middle in range(2 * intervals):
        arriving = [order for order in known if order.second == middle]
        leaving = [order for order in known if order.first == middle]
        known |= {
            Order(before.first, after.second, before.strict or after.strict)
            for before, after in itertools.product(arriving, leaving)
        }
    return frozenset(known | {order._replace(strict=False) for order in known})


def _renumbered(orders: Iterable[Order], numbers: Mapping[int, int]) -> list[Order]:
    """The orders between points that have a new number, with those numbers."""
    return [
        Order(numbers[order.first], numbers[order.second], order.strict)
        for order in orders
        if order.first in numbers and order.second in numbers
    ]


@cache
def implied(label: str) -> frozenset[Order]:
    """Every order that holds between the end points of a link with this label."""
    return _closure(MEANINGS[label], 2)


def strongest(known: Collection[Order], labels: Iterable[str]) -> str | None:
    """The label that says the most while saying nothing beyond what is known."""
    fitting = (label for label in labels if all(order in known for order in MEANINGS[label]))
    return max(fitting, key=lambda label: len(implied(label)), default=None)


@cache
def coarsen(label: str, labels: tuple[str, ...]) -> str | None:
    """The most that can be said of such a link with these labels."""
    return label if label in labels else strongest(implied(label), labels)


@cache
def converse(label: str) -> str:
    """The label of the same link read from its target to its source."""
    swapped = _closure(_renumbered(MEANINGS[label], {0: 2, 1: 3, 2: 0, 3: 1}), 2)
    return next(other for other in MEANINGS if implied(other) == swapped)


def converse_places(labels: tuple[str, ...]) -> list[int]:
    """For each of the labels, where its converse stands among them."""
    return [labels.index(converse(label)) for label in labels]


@cache
def compose(first: str, second: str, labels: tuple[str, ...]) -> str | None:
    """The most that these labels can say of (a, c), given the labels of (a, b) and (b, c)."""
    # The end points of a, b and c are numbered from 0 to 5.
    b_to_c = _renumbered(MEANINGS[second], {0: 2, 1: 3, 2: 4, 3: 5})
    all_three = _closure([*MEANINGS[first], *b_to_c], 3)
    known = _renumbered(all_three, {0: 0, 1: 1, 4: 2, 5: 3})
    return strongest(known, labels)


def paths(
    neighbours: Mapping[str, Mapping[str, str]], a: str, c: str
) -> Iterator[tuple[str, str, str]]:
    """For each b that is linked to both a and c: the label of (a, b), b, and the label of (b, c).

    `neighbours` has every link in both directions.
    """
    for b in min(neighbours[a], neighbours[c], key=len):
        if b in neighbours[a] and b in neighbours[c]:
            yield neighbours[a][b], b, neighbours[b][c]
