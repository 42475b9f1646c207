"""A user's mistake is the same error here as in the engine."""

from mln import Error

__all__ = ["Error"]
