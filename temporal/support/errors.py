"""A user's mistake is the same error here as in the engine."""

from typing import TypeVar

from mln import Error

__all__ = ["Error", "raise_if_error"]

T = TypeVar("T")


def raise_if_error(outcome: T | Error) -> T:
    """Mapped over a batch's outcomes, this raises each error in its turn and lets the rest come."""
    if isinstance(outcome, Error):
        raise outcome
    return outcome
