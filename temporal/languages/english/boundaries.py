"""Whether a full stop ends a sentence, by the word lists of `formulas/sentences.toml`."""

from temporal.support.resources import shipped_table

_LISTS = shipped_table("sentences")
_ABBREVIATIONS = frozenset(_LISTS["abbreviations"].split())
_BEFORE_NUMBERS = frozenset(_LISTS["before_numbers"].split())
_NEVER_LAST = frozenset(_LISTS["never_last"].split())
_OPENERS = frozenset(word.capitalize() for word in _LISTS["openers"].split())
DANGLING = frozenset(_LISTS["dangling"].split())
_LONGEST_SHORT_FORM = 4  # letters, of an abbreviation that no list has


def is_abbreviation(word: str, following: str) -> bool:
    """For a word whose full stop is a token of its own."""
    if word.lower() in _BEFORE_NUMBERS:
        return following[:1].isdigit()
    if word.istitle() and len(word) <= _LONGEST_SHORT_FORM and following.islower():
        return True  # as in "my Eng. project"
    return word in _ABBREVIATIONS or (word.lower() in _ABBREVIATIONS and not word.isupper())


def ends_sentence(abbreviation: str, following: str) -> bool:
    """As in "He moved to the U.S. He stayed." The abbreviation has its full stop."""
    return following in _OPENERS and abbreviation.lower() not in _NEVER_LAST
