"""Refuse a text that is plainly not English. When in doubt, it is taken for English.

A few passages are sampled. Most are cleared by their words, and only the others go to a language
identifier, which takes half a second to load. Names say nothing of the language around them, so
only the words in lower case are counted:

    Pt had chest pain, given ASA 300 mg.          "had", "chest", "pain" and "given" clear it
    Der Sturm traf am Montag die kleine Stadt.    doubtful, and then found to be German
"""

import re
from collections import Counter
from functools import cache
from typing import Any

import mln
from temporal.languages.english import dictionary, lexicon
from temporal.support.resources import shipped_table

_PASSAGE = 400  # characters
_MOST_PASSAGES = 20
_ENGLISH_PASSAGES = 0.2  # the share of them that makes a text worth reading
_ENGLISH_WORDS = 0.6  # the share of a passage's words that clears it
_TELLTALES = 0.07  # the same for words such as "the", which no other language has
_OTHER_SCRIPT = 0.4  # the share of its letters that makes it doubtful
_FEWEST_WORDS = 5
_FEWEST_LETTERS = 4  # that are not English
_SHORT_WORD = 3  # letters
_LIKELY = 0.3  # the probability of the language that is named
_UNLIKELY = 0.002  # that of English
_CODE = re.compile(r"[\d_@=/\\]|[a-z]\.[a-z]")
_QUOTATION = re.compile(r'"[^"]*"|“[^“”]*”|«[^«»]*»')
_LETTER = re.compile(r"[^\W\d_]")
_LATIN_WORD = re.compile(r"[A-Za-zÀ-ÖØ-öø-ɏḀ-ỿ]+")


def check_english(text: str) -> None:
    passages = _passages(text)
    enough = _ENGLISH_PASSAGES * len(passages)
    doubtful = []
    for number, passage in enumerate(passages, 1):
        if _is_doubtful(passage):
            doubtful.append(passage)
        elif number - len(doubtful) >= enough:
            return
    languages = Counter(filter(None, map(_foreign_language, doubtful)))
    if len(passages) - languages.total() < enough:
        ((language, _),) = languages.most_common(1)
        raise mln.Error(f"this seems to be {language}, and only English can be read")


def _passages(text: str) -> list[str]:
    """Spread evenly over the text."""
    count = min(max(len(text) // _PASSAGE, 1), _MOST_PASSAGES)
    starts = (len(text) * number // count for number in range(count))
    return [_own_words(text[start : start + _PASSAGE]) for start in starts]


def _own_words(passage: str) -> str:
    """Without addresses, numbers and codes, and without what it quotes if it has more."""
    unquoted = _QUOTATION.sub(" ", passage)
    tokens = (unquoted if _LETTER.search(unquoted) else passage).split()
    return " ".join(token for token in tokens if not (token.isascii() and _CODE.search(token)))


def _is_doubtful(passage: str) -> bool:
    words = _LATIN_WORD.findall(passage.lower() if passage.isupper() else passage)
    letters = len(_LETTER.findall(passage))
    other_script = letters - sum(map(len, words))
    if other_script > _OTHER_SCRIPT * letters:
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


def _foreign_language(passage: str) -> str | None:
    chances = dict(_identifier().rank(passage))
    code = max(chances, key=chances.__getitem__)
    is_sure = chances[code] > _LIKELY and chances["en"] < _UNLIKELY
    return shipped_table("languages")[code] if is_sure else None


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier  # noqa: PLC0415 - seldom needed

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(["en", *shipped_table("languages")])
    return identifier
