"""Time expressions: where the rules of `formulas/times.toml` match, and the values of the matches.

Nothing here reads the clock.
"""

from temporal.mentions.times.finding import find_times

__all__ = ["find_times"]
