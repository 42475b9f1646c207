"""Where sentences start."""

import spacy

from temporal.languages import tokens
from tests.text.samples import STORY


def test_a_headline_and_a_quotation_are_sentences_of_their_own():
    text = (
        "Mayor quits\nThe mayor resigned on Monday after a long and bitter "
        'dispute. "I lost," he said.'
    )
    first_words = [text[slice(*sentence[0])] for sentence in tokens.sentences(text)]
    assert first_words == ["Mayor", "The", '"']


def test_the_tokens_are_those_of_spacys_blank_english():
    text = f"{STORY} I can't (e.g. www.a.org/b-c) pay $1,200.50--it's the U.S.'s :) well-known 5km."
    expected = [token.text for token in spacy.blank("en")(text) if not token.is_space]
    found = [text[start:end] for sentence in tokens.sentences(text) for start, end in sentence]
    assert found == expected
