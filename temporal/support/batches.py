"""How many texts go through the stages together."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import mln

T = TypeVar("T")

# Larger batches are no faster, and a stopped run loses the batches that it has begun.
MAX_CHARACTERS = 50_000
MAX_TEXTS = 500


def batches(
    items: Iterable[T],
    length: Callable[[T], int],
    ends_early: Callable[[list[T]], bool] | None = None,
) -> Iterator[list[T]]:
    return mln.support.in_batches(
        items, length, full_size=MAX_CHARACTERS, most_items=MAX_TEXTS, ends_early=ends_early
    )
