"""The shipped models know words by NLTK's stems, so ours must be the same."""

import itertools
import re

from nltk.stem.porter import PorterStemmer

from temporal.languages.english.stemmer import stem

ROOTS = "a b y by ay oy d l s t hop fall fizz say syzyg control relat gener adopt agre geo café 9"
SUFFIXES = """
s ss sses ies ied ed eed ing y e l ll at bl iz ational tional enci anci izer bli ally ently ely
ously ization ation ator alism iveness fulness ousness ality ivity bility fully logy icate ative
alize icity ical ful ness al ance ence er ic able ible ant ement ment ent ion ou ism ate ity ous
ive ize"""


def differences(words):
    theirs = PorterStemmer().stem
    return [(word, stem(word), theirs(word)) for word in words if stem(word) != theirs(word)]


def test_any_two_suffixes_come_off_as_in_nltk():
    suffixes = ["", *SUFFIXES.split()]
    words = map("".join, itertools.product(["", *ROOTS.split()], suffixes, suffixes))
    assert differences(words) == []


def test_irregular_words_have_nltks_stems():
    assert differences(["skies", "dying", "news", "innings", "proceed", "Succeeded"]) == []


def test_the_words_of_the_news_have_nltks_stems(corpora):
    texts = (path.read_text() for path in (corpora / "tempeval3/silver").glob("*.tml"))
    words = {word for text in texts for word in re.findall(r"[a-z'-]{1,40}", text.lower())}
    assert len(words) > 20_000
    assert differences(words) == []
