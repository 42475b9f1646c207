"""spaCy's tokenizer for English, which needs no download."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.tokenizer import Tokenizer
    from spacy.tokens import Doc

_MAX_VOCABULARY = 100_000
_SHORT_TEXT = 10_000  # characters


def tokenize(text: str) -> "Doc":
    """Threads must take turns.

    Adding the special cases, such as "can't", is most of the start-up. So a short first text gets
    only those that it holds.
    """
    from spacy.lang.en import EnglishDefaults as English  # noqa: PLC0415 - slow to import

    if len(_tokenizer().vocab) > _MAX_VOCABULARY:  # it keeps every word that it has seen
        _tokenizer.cache_clear()
    tokenizer = _tokenizer()
    cases = English.tokenizer_exceptions
    if len(text) < _SHORT_TEXT and not len(tokenizer.vocab):
        tokenizer.rules = {written: cases[written] for written in cases if written in text}
    elif len(tokenizer.rules) < len(cases):
        tokenizer.rules = cases
    return tokenizer(text)


@cache
def _tokenizer() -> "Tokenizer":
    """That of `spacy.blank("en")`, without its special cases, and quicker to make and to run.

    It loads no plugins, and works out only what splitting into sentences needs of each new word.
    """
    # spaCy is slow to import, and documents may bring their own tokens.
    from spacy import attrs, util  # noqa: PLC0415
    from spacy.lang.en import EnglishDefaults as English  # noqa: PLC0415
    from spacy.lang.lex_attrs import LEX_ATTRS  # noqa: PLC0415
    from spacy.tokenizer import Tokenizer  # noqa: PLC0415
    from spacy.vocab import Vocab  # noqa: PLC0415

    needed = {attribute: LEX_ATTRS[attribute] for attribute in (attrs.IS_PUNCT, attrs.IS_SPACE)}
    return Tokenizer(
        Vocab(lex_attr_getters=needed),
        rules={},
        prefix_search=util.compile_prefix_regex(English.prefixes or ()).search,
        suffix_search=util.compile_suffix_regex(English.suffixes or ()).search,
        infix_finditer=util.compile_infix_regex(English.infixes).finditer,
        token_match=English.token_match,
        url_match=English.url_match,
    )
