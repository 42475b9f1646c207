"""A stream in batches of bounded size."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def in_batches(
    items: Iterable[T],
    size_of: Callable[[T], int],
    *,
    full_size: int,
    most_items: int,
    ends_early: Callable[[list[T]], bool] | None = None,
) -> Iterator[list[T]]:
    """A batch ends once its items' sizes add up to `full_size`, or once it has `most_items`.

    If reading an item fails, those before it still come first.
    """
    batch: list[T] = []
    size = 0
    try:
        for item in items:
            batch.append(item)
            size += size_of(item)
            is_full = size >= full_size or len(batch) >= most_items
            if is_full or (ends_early and ends_early(batch)):
                yield batch
                batch = []
                size = 0
    except Exception:
        if batch:
            yield batch
        raise
    if batch:
        yield batch
