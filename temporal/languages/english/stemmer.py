"""Porter's stemmer (1980), with the amendments that NLTK makes to it.

The shipped models know words by exactly these stems. NLTK itself takes a second to import, so it
is only what the tests compare with.

Each step takes off one kind of suffix, if enough of the word would be left:
"generalizations" -> "generalization" -> "generalize" -> "general" -> "gener".
"""

from collections.abc import Iterable, Mapping
from functools import lru_cache

_LONGEST_WORD = 40
_UNCHANGED = ("sky", "news", "inning", "outing", "canning", "howe", "proceed", "exceed", "succeed")
_IRREGULAR = {
    **{word: word for word in _UNCHANGED},
    "skies": "sky",
    "dying": "die",
    "lying": "lie",
    "tying": "tie",
    "innings": "inning",
    "outings": "outing",
    "cannings": "canning",
}

# In each table, only the first suffix that a word has is tried.
_PLURALS = {"sses": "ss", "ies": "i", "ss": "ss", "s": ""}
_DOUBLE_SUFFIXES = {
    "ational": "ate",
    "tional": "tion",
    "enci": "ence",
    "anci": "ance",
    "izer": "ize",
    "bli": "ble",
    "entli": "ent",
    "eli": "e",
    "ousli": "ous",
    "ization": "ize",
    "ation": "ate",
    "ator": "ate",
    "alism": "al",
    "iveness": "ive",
    "fulness": "ful",
    "ousness": "ous",
    "aliti": "al",
    "iviti": "ive",
    "biliti": "ble",
    "fulli": "ful",
}
_DERIVATIONS = {
    "icate": "ic",
    "ative": "",
    "alize": "al",
    "iciti": "ic",
    "ical": "ic",
    "ful": "",
    "ness": "",
}
_LAST_SUFFIXES = dict.fromkeys(
    "al ance ence er ic able ible ant ement ment ent ou ism ate iti ous ive ize".split(),  # noqa: SIM905
    "",
)


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    word = word[:_LONGEST_WORD].lower()
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if len(word) <= 2:
        return word
    word = _without_plural(word)
    word = _without_inflection(word)
    word = _with_i_for_y(word)
    word = _without_double_suffix(word)
    word = _replace_suffix(word, _DERIVATIONS, least_measure=1)
    word = _without_last_suffix(word)
    word = _without_final_e(word)
    return _with_single_l(word)


def _without_plural(word: str) -> str:
    if len(word) == 4 and word.endswith("ies"):  # "dies"
        return word[:-1]
    return _replace_suffix(word, _PLURALS, least_measure=0)


def _without_inflection(word: str) -> str:
    if word.endswith("ied"):
        return word[:-1] if len(word) == 4 else word[:-2]  # "died", "tried"
    if word.endswith("eed"):
        return _replace_suffix(word, {"eed": "ee"}, least_measure=1)
    suffix = _first_suffix(word, ("ed", "ing"))
    rest = word.removesuffix(suffix)
    return _mended(rest) if suffix and "v" in _sounds(rest) else word


def _mended(rest: str) -> str:
    """Undo what "-ed" or "-ing" did to the spelling: "hopp" is "hop", and "hop" is "hope"."""
    if rest.endswith(("at", "bl", "iz")):
        return f"{rest}e"
    if rest.endswith(2 * rest[-1]) and _sounds(rest).endswith("c"):
        return rest if rest[-1] in "lsz" else rest[:-1]
    if _measure(rest) == 1 and _ends_short(rest):
        return f"{rest}e"
    return rest


def _with_i_for_y(word: str) -> str:
    if len(word) > 2 and word.endswith("y") and _sounds(word[:-1]).endswith("c"):
        return f"{word[:-1]}i"
    return word


def _without_double_suffix(word: str) -> str:
    if word.endswith("alli") and _measure(word[:-4]) > 0:
        word = word.removesuffix("li")
    if word.endswith("logi"):
        return _replace_suffix(word, {"ogi": "og"}, least_measure=1)
    return _replace_suffix(word, _DOUBLE_SUFFIXES, least_measure=1)


def _without_last_suffix(word: str) -> str:
    if word.endswith(("sion", "tion")):
        return _replace_suffix(word, {"ion": ""}, least_measure=2)
    return _replace_suffix(word, _LAST_SUFFIXES, least_measure=2)


def _without_final_e(word: str) -> str:
    if not word.endswith("e"):
        return word
    least_measure = 2 if _ends_short(word[:-1]) else 1
    return _replace_suffix(word, {"e": ""}, least_measure)


def _with_single_l(word: str) -> str:
    return word[:-1] if word.endswith("ll") and _measure(word) > 1 else word


def _replace_suffix(word: str, table: Mapping[str, str], least_measure: int) -> str:
    suffix = _first_suffix(word, table)
    rest = word.removesuffix(suffix)
    if suffix and _measure(rest) >= least_measure:
        return rest + table[suffix]
    return word


def _first_suffix(word: str, suffixes: Iterable[str]) -> str:
    return next(filter(word.endswith, suffixes), "")


def _measure(word: str) -> int:
    """How often a consonant follows a vowel, which is roughly the number of syllables."""
    return _sounds(word).count("vc")


def _ends_short(word: str) -> bool:
    """With one vowel and one consonant, as "hop" does."""
    sounds = _sounds(word)
    return sounds == "vc" or (sounds.endswith("cvc") and word[-1] not in "wxy")


def _sounds(word: str) -> str:
    """A v for each vowel and a c for each other letter. After a consonant, y is a vowel."""
    sounds = ""
    for letter in word:
        is_vowel = letter in "aeiou" or (letter == "y" and sounds.endswith("c"))
        sounds += "v" if is_vowel else "c"
    return sounds
