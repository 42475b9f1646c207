"""spaCy's tokenizer for English, which needs no download."""

import re
from bisect import bisect_left
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from spacy.tokenizer import Tokenizer
    from spacy.tokens import Doc

_MAX_VOCABULARY = 100_000
_SHORT_TEXT = 10_000  # characters
_CODE = r"\\(?:u[0-9A-F]{4}|U[0-9A-F]{8})"
_RANGE = re.compile(rf"({_CODE})(?:-({_CODE}))?")
_LONG_CLASS = re.compile(rf"(?:{_CODE}(?:-{_CODE})?){{8,}}")


def tokenize(text: str) -> "Doc":
    """Threads must take turns.

    Adding the special cases, such as "can't", and compiling patterns for all the world's letters is
    most of the start-up. So a short first text gets only the cases and the letters that it holds.
    """
    from spacy.lang.en import EnglishDefaults as English  # noqa: PLC0415 - slow to import

    if len(_tokenizer().vocab) > _MAX_VOCABULARY:  # it keeps every word that it has seen
        _tokenizer.cache_clear()
    tokenizer = _tokenizer()
    cases = English.tokenizer_exceptions
    if len(text) < _SHORT_TEXT and not len(tokenizer.vocab):
        _set_patterns(tokenizer, sorted(map(ord, set(text))))
        tokenizer.rules = {written: cases[written] for written in cases if written in text}
    elif len(tokenizer.rules) < len(cases):
        _set_patterns(tokenizer, None)
        tokenizer.rules = cases
    return tokenizer(text)


@cache
def _tokenizer() -> "Tokenizer":
    """That of `spacy.blank("en")`, without its cases and affixes, and quicker to make and run.

    It loads no plugins, and works out only what splitting into sentences needs of each new word.
    """
    # spaCy is slow to import, and documents may bring their own tokens.
    from spacy import attrs  # noqa: PLC0415
    from spacy.lang.en import EnglishDefaults as English  # noqa: PLC0415
    from spacy.lang.lex_attrs import LEX_ATTRS  # noqa: PLC0415
    from spacy.tokenizer import Tokenizer  # noqa: PLC0415
    from spacy.vocab import Vocab  # noqa: PLC0415

    needed = {attribute: LEX_ATTRS[attribute] for attribute in (attrs.IS_PUNCT, attrs.IS_SPACE)}
    return Tokenizer(
        Vocab(lex_attr_getters=needed),
        rules={},
        token_match=English.token_match,
        url_match=English.url_match,
    )


def _set_patterns(tokenizer: "Tokenizer", characters: list[int] | None) -> None:
    """For texts of these characters, which are given in order, or for any text."""
    from spacy import util  # noqa: PLC0415
    from spacy.lang.en import EnglishDefaults as English  # noqa: PLC0415

    def fitted(patterns: Any) -> list[str]:
        if characters is None:
            return list(patterns)
        return [_LONG_CLASS.sub(lambda run: _narrowed(run[0], characters), p) for p in patterns]

    tokenizer.prefix_search = util.compile_prefix_regex(fitted(English.prefixes)).search
    tokenizer.suffix_search = util.compile_suffix_regex(fitted(English.suffixes)).search
    tokenizer.infix_finditer = util.compile_infix_regex(fitted(English.infixes)).finditer


def _narrowed(ranges: str, characters: list[int]) -> str:
    """Those that hold one of the characters. The two ends stay, since a dash may be beside them."""

    def is_used(codes: re.Match[str]) -> bool:
        place = bisect_left(characters, int(codes[1][2:], 16))
        return place < len(characters) and characters[place] <= int((codes[2] or codes[1])[2:], 16)

    first, *inner, last = _RANGE.finditer(ranges)
    return "".join(codes[0] for codes in (first, *filter(is_used, inner), last))
