"""Time expressions: where the rules of `formulas/times.toml` match, and the values of the matches.

    symbols, rules, completing,
    comparisons, reading                  a text's matches, each with its fields and its place
    references, facts, model              which matches are times, and what each leans on
    values, turns                         a value, from a match and what it leans on
    finding                               all of that, for a batch of texts
    fitting, revising                     the same again, around the user's corrections

Nothing here reads the clock.
"""

from temporal.mentions.times.finding import Source, find_times
from temporal.mentions.times.model import TimeModel

__all__ = ["Source", "TimeModel", "find_times"]
