"""How English says times: the table of `formulas/times.toml`, and numbers in words."""

import re
from typing import Any

from temporal.support.resources import shipped_table

TABLE = shipped_table("times")
KINDS = {name: kind for name, kind in TABLE.items() if "trigger" in kind}
CUES = {name: re.compile(rf"\b(?:{cue})\b", re.IGNORECASE) for name, cue in TABLE["cues"].items()}
HEADERS = {name: re.compile(header, re.IGNORECASE) for name, header in TABLE["headers"].items()}


def _key(spelling: str) -> str:
    return "".join(filter(str.isalnum, spelling.lower()))


_MEANINGS = {
    name: {_key(spelling): meaning for spelling, meaning in word.items()}
    for name, word in TABLE["words"].items()
    if isinstance(word, dict)
}
_NUMBERS = _MEANINGS["number"] | _MEANINGS["nth"]


def meaning(word: str, spelling: str) -> Any:
    """What a spelling of an entry of [words] stands for. If that is no table, it is itself."""
    if word in _MEANINGS:
        return _MEANINGS[word][_key(spelling)]
    return spelling.lower()


def number(spelling: object) -> float:
    """The value of digits, or of words such as "twenty-first" and "a hundred and five"."""
    if digits := re.match(r"[\d,.]+", str(spelling)):
        return float(digits[0].replace(",", ""))
    total = 0
    for word in re.findall("[a-z]+", str(spelling)):
        value = _NUMBERS.get(word, 0)
        if value < 100:
            total += value
        else:  # it multiplies the smaller number before it, as in "a thousand two hundred"
            factor = total % value
            total += (factor or 1) * value - factor
    return total or 1  # "a" and "an" are one
