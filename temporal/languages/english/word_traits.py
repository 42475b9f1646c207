"""What the event tagger knows of a word by itself, from `tokens.toml` and the dictionary."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from temporal.languages.english import dictionary
from temporal.languages.english.dictionary import Reading
from temporal.support.resources import shipped_table


def _classes_of_words(classes: Mapping[str, str]) -> dict[str, str]:
    return {word: name for name, words in classes.items() for word in words.split()}


_LISTS = shipped_table("tokens")
_ROLES = _classes_of_words(_LISTS["roles"])
_AUXILIARIES = _classes_of_words(_LISTS["auxiliaries"])
_INTERPOSED = frozenset(_LISTS["interposed"].split())
_UNEVENTFUL = frozenset(_LISTS["uneventful"].split())
_CONCRETE = frozenset(_LISTS["concrete"].split())
PREFIXES = tuple(_LISTS["prefixes"].split())
NEGATIONS = frozenset(_LISTS["negations"].split())
IN_NOUN_PHRASE = frozenset(_LISTS["in_noun_phrase"].split())
NOUNS = frozenset(_LISTS["nouns"].split())
TIME_WORDS = frozenset(_LISTS["time_words"].split())
TIME_NAMES = frozenset(_LISTS["time_names"].split())
CLAUSE_STARTS = frozenset(_LISTS["clause_starts"].split())

_LONGEST_WORD = 40
_LONGEST_SHAPE = 4
_SHORTEST_ROOT = 4
_DIGIT = re.compile(r"\d")
_REPEAT = re.compile(r"(.)\1+")


class Traits(NamedTuple):
    """The comments are for "Cuts"."""

    word: str  # cuts
    lemma: str  # cut
    ending: str  # cuts
    shape: str  # Xx
    role: str  # Name, and in lower case verbs: a closed class, or the likeliest part of speech
    usage: str  # verbs mostly noun: how often it is a verb, and what else it is
    noun_topic: str = ""  # act 2
    verb_topic: str = ""  # contact
    auxiliary: str = ""  # the one that it stands for, if it is one
    is_interposed: bool = False  # it may stand between an auxiliary and its verb
    may_be_event: bool = False


@lru_cache(maxsize=50_000)
def capitalised(plain: Traits, shape: str) -> Traits:
    """The shape Xx is that of a name."""
    is_name = shape == "Xx" and plain.word not in _ROLES
    return plain._replace(shape=shape, role="Name" if is_name else plain.role)


@lru_cache(maxsize=50_000)
def traits(word: str) -> Traits:
    """The word is in lower case."""
    word = word[:_LONGEST_WORD]
    if not word.isalpha():
        word = _DIGIT.sub("9", word)
    readings = _readings(word) if word.isalpha() else {}
    role, usage = _role_and_usage(word, readings)
    verb = readings.get("verb")
    noun = readings.get("noun")
    main = verb or noun
    return Traits(
        word,
        lemma=main.lemma if main else word,
        ending=word[-4:],
        shape=_shape(word),
        role=role,
        usage=usage,
        noun_topic=f"{noun.entry.topic} {noun.entry.eventful}" if noun else "",
        verb_topic=verb.entry.topic if verb else "",
        auxiliary=_AUXILIARIES.get(word, ""),
        is_interposed=word in _INTERPOSED or role == "adv",
        may_be_event=word[:1].isalpha() and _may_be_event(word, role, readings),
    )


def _readings(word: str) -> Mapping[str, Reading]:
    """If the dictionary lacks "reimaged", those of "imaged"."""
    if found := dictionary.readings(word):
        return found
    for prefix in PREFIXES:
        root = word.removeprefix(prefix)
        if _SHORTEST_ROOT <= len(root) < len(word) and (found := dictionary.readings(root)):
            return found
    return {}


def _role_and_usage(word: str, readings: Mapping[str, Reading]) -> tuple[str, str]:
    if word in _ROLES:
        return _ROLES[word], _ROLES[word]
    if not word[:1].isalpha():
        sign = "9" if "9" in word else word[:1]
        return sign, sign
    if not readings:
        return _by_ending(word)
    others = [part for part in readings if part != "verb"]
    rival = max(others, key=lambda part: readings[part].entry.frequency, default="")
    as_rival = rival + readings[rival].inflection if rival else ""
    if "verb" not in readings:
        return as_rival, as_rival
    verb = readings["verb"]
    as_verb = f"verb{verb.inflection}"
    share = _share(verb, readings.get(rival))
    usage = f"{as_verb} {share} {rival}"
    if verb.inflection in ("ed", "ing") or share in ("mostly", "always"):
        return as_verb, usage
    return as_rival if share == "seldom" else f"either{verb.inflection}", usage


def _by_ending(word: str) -> tuple[str, str]:
    """The role and usage of a word that the dictionary lacks."""
    for ending, role in (("ed", "verbed"), ("ing", "verbing"), ("ly", "adv"), ("s", "nouns")):
        if word.endswith(ending):
            return role, f"unknown {ending}"
    return "unknown", "unknown"


def _share(verb: Reading, rival: Reading | None) -> str:
    """How often a word is a verb. The frequencies are logarithms to base 2."""
    if rival is None:
        return "always"
    lead = verb.entry.frequency - rival.entry.frequency
    if lead < 0:
        return "seldom" if lead < -2 else "sometimes"
    return "often" if lead < 3 else "mostly"


def _may_be_event(word: str, role: str, readings: Mapping[str, Reading]) -> bool:
    if word in _ROLES:
        return role not in _UNEVENTFUL
    if readings.keys() == {"noun"}:
        entry = readings["noun"].entry
        return entry.eventful > 0 or entry.topic not in _CONCRETE
    return len(word) > 1 and readings.keys() != {"adv"}


def _shape(word: str) -> str:
    """Such as x for "rain", and 9,9 for "1,200"."""
    if word.isalpha():
        return "x"
    kinds = "".join("x" if character.isalpha() else character for character in word)
    return _REPEAT.sub(r"\1", kinds)[:_LONGEST_SHAPE]
