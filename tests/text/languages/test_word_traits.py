"""What is known of a word by itself."""

import pytest

from temporal.languages.english.word_traits import traits


@pytest.mark.parametrize(
    ("word", "lemma", "role"),
    [
        ("withdrawn", "withdraw", "verbirregular"),
        ("stopped", "stop", "verbed"),
        ("denies", "deny", "verbs"),
        ("reimaged", "image", "verbed"),
        ("inquiries", "inquiry", "nouns"),
        ("blorfed", "blorfed", "verbed"),
        ("1984", "9999", "Time"),
    ],
)
def test_a_word_has_its_lemma_and_its_likeliest_role(word, lemma, role):
    assert traits(word).lemma == lemma
    assert traits(word).role == role


@pytest.mark.parametrize("word", ["the", "quickly", "senator", "12", "%"])
def test_some_words_are_never_events(word):
    assert not traits(word).may_be_event
