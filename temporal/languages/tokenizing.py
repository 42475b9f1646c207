"""Tokens in the languages other than English, from spaCy's own resources, which need no download.

Chinese has no spaces, and spaCy alone would split it into characters. So its events and its common
words are kept whole: with the event 举行, "会议已经举行" is 会, 议, 已经 and 举行. A text that has
spaces between its words, as TempEval-2 has, is split at those.
"""

import itertools
import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from temporal.document import Span
from temporal.languages.language import Language

if TYPE_CHECKING:
    from spacy.language import Language as Pipeline
    from spacy.tokens import Doc

_MAX_VOCABULARY = 100_000
_SPACED_SHARE = 0.2  # of a text's letters; so many stand before a space if its words are set apart
_RUNS = re.compile(r"\s+|\S+")


def tokenize(text: str, language: Language, events: Sequence[Span] = ()) -> "Doc":
    """Threads must take turns."""
    from spacy.tokens import Doc  # noqa: PLC0415 - slow to import

    if len(_blank(language.code).vocab) > _MAX_VOCABULARY:  # it keeps every word that it has seen
        _blank.cache_clear()
    nlp = _blank(language.code)
    if language.has_spaces:
        return nlp.make_doc(text)
    pattern = _RUNS if _is_spaced(text, language) else _common_words(language)
    whole = set(events)
    cuts = sorted({0, len(text), *itertools.chain(*events)})
    words = []
    for start, end in itertools.pairwise(cuts):
        words += (_RUNS if (start, end) in whole else pattern).findall(text, start, end)
    return Doc(nlp.vocab, words, spaces=[False] * len(words))


@cache
def _blank(code: str) -> "Pipeline":
    import spacy  # noqa: PLC0415 - slow to import

    return spacy.blank(code)


def _is_spaced(text: str, language: Language) -> bool:
    letters = re.findall(language.letters, text)
    before_spaces = re.findall(f"(?:{language.letters}) ", text)
    return len(before_spaces) > _SPACED_SHARE * len(letters)


@cache
def _common_words(language: Language) -> re.Pattern[str]:
    """It matches the longest of those, or else a run of spaces, a Latin word or one character."""
    words = {*_blank(language.code).Defaults.stop_words, *language.listed_words}
    longest_first = sorted(filter(str.isalpha, words), key=len, reverse=True)
    return re.compile("|".join([r"\s+", "[A-Za-z0-9]+", *longest_first, "."]))
