"""What a word can be, whatever its context, by the word classes of `formulas/wordnet.txt`.

word        as a verb       as a noun
cuts        cut + s         cut + s, mostly an event
withdrawn   withdraw + en
reimaged    image + ed                                  the prefix is set aside
"""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

import mln
from temporal.support.resources import FORMULAS

# For each part of speech: an ending, what the lemma has in its place, and the inflection.
_ENDINGS = {
    "verb": [
        ("s", "", "s"),
        ("es", "", "s"),
        ("ies", "y", "s"),
        ("ed", "e", "ed"),
        ("ed", "", "ed"),
        ("ied", "y", "ed"),
        ("ing", "e", "ing"),
        ("ing", "", "ing"),
    ],
    "noun": [("s", "", "s"), ("es", "", "s"), ("ies", "y", "s")],
    "adj": [("er", "e", "er"), ("er", "", "er"), ("est", "e", "er"), ("est", "", "er")],
    "adv": [],
}
_PREFIXES = ("re", "un", "de", "pre", "mis", "over", "under", "out", "co", "auto")
_SHORTEST_ROOT = 4


class Entry(NamedTuple):
    topic: str  # of its main senses, such as "motion" or "person"
    eventful: int  # how many thirds of a noun's uses name an event
    frequency: int  # a logarithm, to base 2


class Reading(NamedTuple):
    lemma: str
    inflection: str  # "", "s", "ed", "ing", "er", or "irregular"
    entry: Entry


class _Words(NamedTuple):
    """Those of one part of speech."""

    entries: dict[str, Entry]
    irregular: dict[str, str]  # each form's lemma


def readings(word: str) -> dict[str, Reading]:
    """The likeliest reading of a word in lower case, as each part of speech that it can be."""
    for root in _roots(word):
        found = {part: reading for part in _ENDINGS if (reading := _reading(root, part))}
        if found:
            return found
    return {}


def _roots(word: str) -> Iterator[str]:
    yield word
    for prefix in _PREFIXES:
        if word.startswith(prefix) and len(word) - len(prefix) >= _SHORTEST_ROOT:
            yield word.removeprefix(prefix)


def _reading(word: str, part: str) -> Reading | None:
    entries, irregular = _dictionary()[part]
    lemmas = [(word, "")]
    if word in irregular:
        lemmas.append((irregular[word], _irregular_inflection(word, irregular[word])))
    for ending, replacement, inflection in _ENDINGS[part]:
        if word.endswith(ending):
            lemmas.append((word.removesuffix(ending) + replacement, inflection))
    found = [Reading(lemma, how, entries[lemma]) for lemma, how in lemmas if lemma in entries]
    return max(found, key=lambda reading: reading.entry.frequency, default=None)


def _irregular_inflection(form: str, lemma: str) -> str:
    """WordNet lists "stopped" and "tries" among the irregular forms."""
    for ending in ("s", "ed", "ing"):
        if form.endswith(ending):
            return ending
    return "irregular"


@cache
def _dictionary() -> Mapping[str, _Words]:
    by_part = {part: _Words({}, {}) for part in _ENDINGS}
    _, *paragraphs = mln.support.read_text(FORMULAS / "wordnet.txt").split("\n\n")
    for paragraph in paragraphs:
        head, _, body = paragraph.partition(":")
        words = body.split()
        match head.split():
            case ["irregular", part]:
                by_part[part].irregular.update(zip(words[::2], words[1::2], strict=True))
            case [part, topic, eventful, frequency]:
                entry = Entry(topic, int(eventful), int(frequency))
                by_part[part].entries.update(dict.fromkeys(words, entry))
    return by_part
