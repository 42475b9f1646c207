"""A stream in batches of bounded size."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

# Larger batches are no faster, and a stopped run loses the batches that it has begun.
MAX_CHARACTERS = 50_000
MAX_TEXTS = 500


def batches(
    items: Iterable[T],
    length: Callable[[T], int],
    ends_early: Callable[[list[T]], bool] = lambda _: False,
) -> Iterator[list[T]]:
    """If reading an item fails, those before it still come first."""
    batch: list[T] = []
    characters = 0
    try:
        for item in items:
            batch.append(item)
            characters += length(item)
            if characters >= MAX_CHARACTERS or len(batch) >= MAX_TEXTS or ends_early(batch):
                yield batch
                batch = []
                characters = 0
    except Exception:
        if batch:
            yield batch
        raise
    if batch:
        yield batch
