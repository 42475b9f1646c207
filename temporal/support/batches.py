"""Streams of texts: how many go through the stages together, and what goes beside each."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

import mln

T = TypeVar("T")
U = TypeVar("U")

# Larger batches are no faster, and a stopped run loses the batches that it has begun.
MAX_CHARACTERS = 50_000
MAX_TEXTS = 500

_MISSING: Any = object()


def batches(
    items: Iterable[T],
    length: Callable[[T], int],
    ends_early: Callable[[list[T]], bool] | None = None,
) -> Iterator[list[T]]:
    return mln.support.in_batches(
        items, length, full_size=MAX_CHARACTERS, most_items=MAX_TEXTS, ends_early=ends_early
    )


def beside(
    items: Iterable[T], extras: Iterable[U], item_name: str, extras_name: str
) -> Iterator[tuple[T, U]]:
    """Each item with its extra. It is an error if either runs out first."""
    advice = f"give one for each {item_name}"
    pairs = itertools.zip_longest(items, extras, fillvalue=_MISSING)
    for count, (item, extra) in enumerate(pairs):
        if item is _MISSING:
            raise mln.Error(f"there are {count:,} {item_name}s, but more {extras_name}; {advice}")
        if extra is _MISSING:
            raise mln.Error(f"there are {count:,} {extras_name}, but more {item_name}s; {advice}")
        yield item, extra
