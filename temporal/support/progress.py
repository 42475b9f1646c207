"""A progress bar for long runs."""

import logging
import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

_QUIET_SECONDS = 2  # a shorter run shows no bar


def with_progress(documents: Iterable[T], activity: str, total: int | None = None) -> Iterator[T]:
    """The same documents, counted on standard error if that is a terminal."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield from documents
        return
    from tqdm import tqdm  # noqa: PLC0415 - slow to import
    from tqdm.contrib.logging import logging_redirect_tqdm  # noqa: PLC0415

    with logging_redirect_tqdm([logging.getLogger("temporal")]):
        yield from tqdm(
            documents, activity, total, leave=False, unit=" documents", delay=_QUIET_SECONDS
        )
