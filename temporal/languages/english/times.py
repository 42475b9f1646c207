"""How English says times: the table of `formulas/times.toml`, and numbers in words."""

import re
import tomllib
from functools import lru_cache
from typing import Any

import mln
from temporal.support.resources import FORMULAS

TABLE = tomllib.loads(mln.support.read_text(FORMULAS / "times.toml"))

# For each word that is a table: what its spellings stand for.
MEANINGS: dict[str, dict[str, Any]] = {
    name: {spelling.lower(): meaning for spelling, meaning in word.items()}
    for name, word in TABLE["words"].items()
    if isinstance(word, dict)
}

_CUES = TABLE["cues"]
PAST_BEFORE = re.compile(rf"\b(?:{_CUES['past_before']})\s+$", re.IGNORECASE)
FUTURE_BEFORE = re.compile(rf"\b(?:{_CUES['future_before']})\s+$", re.IGNORECASE)
FUTURE_CLAUSE = re.compile(rf"\b(?:{_CUES['future_clause']})\b", re.IGNORECASE)

_NUMBERS = MEANINGS["number"] | MEANINGS["nth"]
_TRIGGERS = set(TABLE["triggers"].split()) | {
    spelling.split()[0]
    for name, spellings in MEANINGS.items()
    if name not in TABLE["never_triggers"]
    for spelling in spellings
}


@lru_cache(maxsize=50_000)
def is_trigger(word: str) -> bool:
    """Whether a time may be near this word."""
    word = word.lower()
    if word in _TRIGGERS or word.removesuffix("s") in _TRIGGERS:
        return True
    return not word.replace(".", "").isalpha()


def number(spelling: object) -> float:
    """The value of digits, or of words such as "twenty-first" and "a hundred and five"."""
    if digits := re.match(r"[\d,.]+", str(spelling)):
        return float(digits[0].replace(",", ""))
    total = 0
    for word in re.split(r"[\s-]", str(spelling)):
        value = _NUMBERS.get(word, 0)
        if value < 100:
            total += value
        else:  # it multiplies the smaller number before it, as in "a thousand two hundred"
            factor = total % value
            total += (factor or 1) * value - factor
    return total or 1  # "a" and "an" are one
