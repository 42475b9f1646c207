"""What the facts about a document need to know of its language.

English has code of its own. Any other language is a folder here with a `language.toml`, which is
read only when it is asked for.
"""

import tomllib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import mln
from temporal.languages.english import lexicon, stemmer

_MOST_STEMS = 100_000


@dataclass(frozen=True, eq=False)
class Language:
    code: str  # ISO 639-1, by which spaCy and py3langid know it too
    name: str
    stem: Callable[[str], str]
    auxiliaries: frozenset[str]
    adverbs: frozenset[str]  # these may stand between an auxiliary and its verb
    adverb_endings: tuple[str, ...]
    hedges: frozenset[str]  # with the modals
    connectives: frozenset[str]
    signals: Mapping[tuple[str, ...], str]  # each phrase's cluster
    telltales: frozenset[str]  # common words that hardly any other language has
    quotes: frozenset[str] = frozenset('"')  # curly ones are read as this one
    openers: frozenset[str] = frozenset()  # of a clause
    frames: Mapping[str, str] = field(default_factory=dict)  # the tense that a word stands for
    letters: str = ""  # a pattern for those that hardly any other language has
    has_spaces: bool = True  # between its words

    def __reduce__(self) -> tuple[Callable[[str], "Language"], tuple[str]]:
        """Languages are compared by identity, so another process must get its own, not a copy."""
        return language_named, (self.code,)

    @property
    def listed_words(self) -> frozenset[str]:
        in_signals = (word for phrase in self.signals for word in phrase)
        return self.connectives.union(self.auxiliaries, self.adverbs, self.hedges, in_signals)

    def verb_group(self, before: Iterable[str]) -> str:
        """The auxiliaries that lead up to a word, past any adverbs.

        `before` has the words before it, the nearest first.
        """
        group = []
        for word in before:
            if word in self.auxiliaries:
                group.append(word)
            elif word not in self.adverbs and not word.endswith(self.adverb_endings):
                break
        return " ".join(reversed(group))


ENGLISH = Language(
    code="en",
    name="English",
    stem=stemmer.stem,
    auxiliaries=lexicon.AUXILIARIES,
    adverbs=lexicon.ADVERBS,
    adverb_endings=("ly",),
    hedges=lexicon.HEDGES | lexicon.MODALS,
    connectives=lexicon.CONNECTIVES,
    signals=lexicon.SIGNALS,
    telltales=lexicon.ONLY_ENGLISH,
)


def language_named(spelling: str) -> Language:
    """By its code or its name, in any letter case. A region, as in es-MX, makes no difference."""
    wanted = str(spelling).strip().lower().replace("_", "-").partition("-")[0]
    if wanted in (ENGLISH.code, ENGLISH.name.lower()):
        return ENGLISH
    for language in all_languages():
        if wanted in (language.code, language.name.lower()):
            return language
    choices = ", ".join(sorted(f"{known.code} ({known.name})" for known in all_languages()))
    raise mln.Error(f"unknown language {spelling!r}; the languages are {choices}")


@cache
def all_languages() -> tuple[Language, ...]:
    files = sorted(Path(__file__).parent.glob("*/language.toml"))
    return ENGLISH, *(_described(tomllib.loads(mln.support.read_text(file))) for file in files)


def _described(table: Mapping[str, Any]) -> Language:
    def words(key: str) -> frozenset[str]:
        return frozenset(table[key].split())

    frames = table.get("frames", {})
    return Language(
        code=table["code"],
        name=table["name"],
        stem=_stemmer(table.get("stemmer")),
        auxiliaries=words("auxiliaries"),
        adverbs=words("adverbs"),
        adverb_endings=tuple(table["adverb_endings"].split()),
        hedges=words("hedges"),
        connectives=words("connectives"),
        signals=lexicon.by_phrase(table["signals"]),
        telltales=words("telltales"),
        quotes=words("quotes"),
        openers=words("openers"),
        frames={word: tense for tense, some in frames.items() for word in some.split()},
        letters=table.get("letters", ""),
        has_spaces=table.get("has_spaces", True),
    )


def _stemmer(name: str | None) -> Callable[[str], str]:
    """NLTK's Snowball stemmer of this name. Without one, a word is its own stem."""

    @lru_cache(maxsize=_MOST_STEMS)
    def stem(word: str) -> str:
        from nltk.stem.snowball import SnowballStemmer  # noqa: PLC0415 - slow to import

        return str(SnowballStemmer(name).stem(word))

    return stem if name else str
