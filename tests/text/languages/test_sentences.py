"""Where sentences start."""

import pytest
import spacy

from temporal.languages import tokens
from temporal.languages.english import tokenizer
from tests.text.samples import STORY


def test_a_headline_and_a_quotation_are_sentences_of_their_own():
    text = (
        "Mayor quits\nThe mayor resigned on Monday after a long and bitter "
        'dispute. "I lost," he said.'
    )
    first_words = [text[slice(*sentence[0])] for sentence in tokens.sentences(text)]
    assert first_words == ["Mayor", "The", '"']


FULL = "the crew checked every one of the valves and the pumps on both decks"


@pytest.mark.parametrize(
    "marked",
    [
        "See Roe v. The Queen, No. 4 (9th Cir. 1973). ^Sgt. Lee et al. came on Tues. at noon.",
        "It sold to Acme Inc. ^The deal closed at 4 p.m. ^He joined the U.S. Navy on Sept. 3.",
        "She said no. ^Then she sat. ^Rain fell.",
        "I began my Eng. project on Sunday. ^It cost Rs. 400.",
        "He paid £4.2m. ^Dana objected.",
        '"Why?" he asked. ^"Go." ^She went.',
        "It ended in 1999.[3] ^Peace came.[4][5] ^It held.",
        "1. Book the hall.\n^2. Order chairs.",
        f"- {FULL}\n^- {FULL}\n^a) {FULL}",
        f"14:05 {FULL},\n^14:09 {FULL}\n^2024-03-12T14:10Z done",
        f"To: {FULL}\n^cc: bob\n^Subject: pumps",
        f"> {FULL}\n> and left at\n> 14:05 for\n> Leeds.",
        f"{FULL} {FULL}.\n\n^{FULL}\n{FULL}\nTuesday and left.",
    ],
)
def test_sentences_start_at_the_carets(marked):
    pieces = marked.split("^")
    expected = [len("".join(pieces[:count])) for count in range(len(pieces))]
    assert [sentence[0][0] for sentence in tokens.sentences("".join(pieces))] == expected


@pytest.mark.parametrize(
    "earlier", [[], ["It's a first text, with few special cases: U.S.s, cant"]]
)
def test_the_tokens_are_those_of_spacys_blank_english(earlier):
    tokenizer._tokenizer.cache_clear()
    for text in earlier:
        tokens.sentences(text)
    text = f"{STORY} I can't (e.g. www.a.org/b-c) pay $1,200.50--it's the U.S.'s :) well-known 5km."
    expected = [token.text for token in spacy.blank("en")(text) if not token.is_space]
    found = [text[start:end] for sentence in tokens.sentences(text) for start, end in sentence]
    assert found == expected


@pytest.mark.parametrize("earlier", [[], ["Plain letters come first."]])
def test_other_scripts_and_signs_are_split_as_spacy_splits_them(earlier):
    tokenizer._tokenizer.cache_clear()
    for text in earlier:
        tokens.sentences(text)
    text = "Café-Zürich,Łódź and 東京,大阪 or 서울-부산 said “fine”😀ok at 20°C. né.Été ☎now"
    expected = [token.text for token in spacy.blank("en")(text)]
    found = [text[start:end] for sentence in tokens.sentences(text) for start, end in sentence]
    assert found == expected
