"""What a word can be, whatever its context, by the word classes of `formulas/wordnet.txt`.

word        as a verb               as a noun
cuts        cut + s                 cut + s, mostly an event
withdrawn   withdraw + irregular
"""

from collections.abc import Mapping
from functools import cache
from itertools import repeat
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
    found: dict[str, Reading] = {}
    for part, (entries, irregular) in _dictionary().items():
        lemmas = [(word, "")]
        if word in irregular:
            lemmas.append((irregular[word], _irregular_inflection(word)))
        for ending, replacement, inflection in _ENDINGS[part]:
            if word.endswith(ending):
                lemmas.append((word.removesuffix(ending) + replacement, inflection))
        for lemma, inflection in lemmas:
            entry = entries.get(lemma)
            if entry and (part not in found or entry.frequency > found[part].entry.frequency):
                found[part] = Reading(lemma, inflection, entry)
    return found


def _irregular_inflection(form: str) -> str:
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
                by_part[part].entries.update(zip(words, repeat(entry)))
    return by_part
