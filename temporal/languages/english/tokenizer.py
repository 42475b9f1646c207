"""spaCy's tokenizer for English, which needs no download."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.tokenizer import Tokenizer


@cache
def tokenizer() -> "Tokenizer":
    """That of `spacy.blank("en")`, but quicker to make and to run.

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
        rules=English.tokenizer_exceptions,
        prefix_search=util.compile_prefix_regex(English.prefixes or ()).search,
        suffix_search=util.compile_suffix_regex(English.suffixes or ()).search,
        infix_finditer=util.compile_infix_regex(English.infixes).finditer,
        token_match=English.token_match,
        url_match=English.url_match,
    )
