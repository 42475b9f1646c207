"""Where sentences start."""

from temporal.languages import tokens


def test_a_headline_and_a_quotation_are_sentences_of_their_own():
    text = (
        "Mayor quits\nThe mayor resigned on Monday after a long and bitter "
        'dispute. "I lost," he said.'
    )
    first_words = [text[slice(*sentence[0])] for sentence in tokens.sentences(text)]
    assert first_words == ["Mayor", "The", '"']
