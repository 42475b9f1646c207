"""The evidence of `formulas/times.mln`."""

from temporal.mentions.times.facts.world import HIDDEN, World

__all__ = ["HIDDEN", "World"]
