"""Tell when a text is plainly not in the expected language. When in doubt, it is taken to be.

A few passages are sampled. Most are cleared by their words, and only the others go to a language
identifier, which takes half a second to load. Names say nothing of the language around them, so
only the words in lower case are counted. Where English is expected:

    Pt had chest pain, given ASA 300 mg.          "had", "chest", "pain" and "given" clear it
    Der Sturm traf am Montag die kleine Stadt.    doubtful, and then found to be German
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import Any

import mln
from temporal.languages.english import dictionary, lexicon
from temporal.languages.language import ENGLISH, Language
from temporal.support.resources import shipped_table

_PASSAGE = 400  # characters
_MOST_PASSAGES = 20
_OWN_PASSAGES = 0.2  # the share of them in the expected language that makes a text worth reading
_ENGLISH_WORDS = 0.6  # the share of a passage's words that clears it
_TELLTALES = 0.07  # the same for words such as "the", which no other language has
_FEWEST_TELLTALES = 3  # different ones, which clear a passage in another language
_OTHER_SCRIPT = 0.4  # the share of its letters that makes it doubtful
_FEWEST_WORDS = 5
_FEWEST_COMMON_WORDS = 8  # that can tell a language from its near kin, such as Spanish from Catalan
_FEWEST_LETTERS = 4  # that are not English
_SHORT_WORD = 3  # letters
_LIKELY = 0.3  # the probability of the language that is named
_UNLIKELY = 0.002  # that of the expected language
_CODE = re.compile(r"[\d_@=/\\]|[a-z]\.[a-z]")
_QUOTATION = re.compile(r'"[^"]*"|“[^“”]*”|«[^«»]*»')
_LETTER = re.compile(r"[^\W\d_]")
_LATIN_WORD = re.compile(r"[A-Za-zÀ-ÖØ-öø-ɏḀ-ỿ]+")


def check_english(text: str) -> None:
    if found := foreign_language(text, ENGLISH):
        raise mln.Error(f"this seems to be {found}, and only English can be read")


def foreign_language(text: str, expected: Language) -> str | None:
    """The name of the text's language, if that is plainly another."""
    count = min(max(len(text) // _PASSAGE, 1), _MOST_PASSAGES)
    enough = _OWN_PASSAGES * count
    doubtful = []
    for number, passage in enumerate(_passages(text, count), 1):
        if _is_doubtful(passage, expected):
            doubtful.append(passage)
        elif number - len(doubtful) >= enough:
            return None
    languages = Counter(filter(None, (_identified(passage, expected) for passage in doubtful)))
    if count - languages.total() >= enough:
        return None
    ((language, _),) = languages.most_common(1)
    return language


def _passages(text: str, count: int) -> Iterator[str]:
    """Spread evenly over the text."""
    starts = (len(text) * number // count for number in range(count))
    return (_own_words(text[start : start + _PASSAGE]) for start in starts)


def _own_words(passage: str) -> str:
    """Without addresses, numbers and codes, and without what it quotes if it has more."""
    unquoted = _QUOTATION.sub(" ", passage)
    tokens = (unquoted if _LETTER.search(unquoted) else passage).split()
    return " ".join(token for token in tokens if not (token.isascii() and _CODE.search(token)))


def _is_doubtful(passage: str, expected: Language) -> bool:
    """With no dictionary at hand, a passage is cleared by its brevity or by a few sure signs."""
    if expected is ENGLISH:
        return _is_doubtful_english(passage)
    if expected.letters and re.search(expected.letters, passage):
        return False
    words = _LATIN_WORD.findall(passage)
    if _other_script(passage, words) >= _FEWEST_LETTERS:
        return True
    common = [word for word in words if word.islower()]
    telltales = expected.telltales.intersection(common)
    return len(common) >= _FEWEST_COMMON_WORDS and len(telltales) < _FEWEST_TELLTALES


def _other_script(passage: str, latin_words: list[str]) -> int:
    """How many of its letters are not Latin, if those are a large share."""
    letters = len(_LETTER.findall(passage))
    others = letters - sum(map(len, latin_words))
    return others if others > _OTHER_SCRIPT * letters else 0


def _is_doubtful_english(passage: str) -> bool:
    words = _LATIN_WORD.findall(passage.lower() if passage.isupper() else passage)
    if other_script := _other_script(passage, words):
        return other_script >= _FEWEST_LETTERS
    telltales = sum(word in lexicon.ONLY_ENGLISH for word in words)
    if telltales > _TELLTALES * len(words):
        return False
    common = [word for word in words if word.islower() and word not in lexicon.IN_NAMES]
    foreign = [word for word in common if not _is_english(word)]
    # The shortest words of English are words of many languages.
    english = sum(len(word) >= _SHORT_WORD for word in common if word not in foreign)
    is_mostly_english = english >= _ENGLISH_WORDS * (english + len(foreign))
    return not is_mostly_english and _is_prose(words, foreign)


def _is_english(word: str) -> bool:
    return word in lexicon.CLOSED_CLASS or bool(dictionary.readings(word))


def _is_prose(words: list[str], foreign: list[str]) -> bool:
    """A list of drugs or species is not: it has neither accents nor short words."""
    if sum(map(len, foreign)) < _FEWEST_LETTERS:
        return False
    if not "".join(foreign).isascii():
        return len(foreign) > 1
    has_short_word = any(len(word) <= _SHORT_WORD for word in words)
    return has_short_word and len(words) >= _FEWEST_WORDS


def _identified(passage: str, expected: Language) -> str | None:
    chances = dict(_identifier().rank(passage))
    code = max(chances, key=chances.__getitem__)
    is_sure = chances[code] > _LIKELY and chances[expected.code] < _UNLIKELY
    return shipped_table("languages")[code] if is_sure else None


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # noqa: PLC0415 - seldom needed

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(list(shipped_table("languages")))
    return identifier
