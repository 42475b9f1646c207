import pytest

from temporal.facts import Tokens
from temporal.languages.english import clauses


def split(marked):
    """Verbs are marked with a star. Each clause is its words, its opener and its parent."""
    tokens = Tokens.of(marked.replace("*", ""))
    starred = {word.strip("*,.").lower() for word in marked.split() if word.startswith("*")}
    tenses = {
        token: "PRESPART" if word.endswith("ing") else "PAST"
        for token, word in enumerate(tokens.words)
        if word in starred
    }
    found = clauses.split(tokens.words, tokens.sentences, tenses)
    words = [[] for _ in found.clauses]
    for word, number in zip(tokens.words, found.clause_of, strict=True):
        if word.isalnum():
            words[number].append(word)
    return [
        (" ".join(its_words), clause.opener, clause.parent)
        for its_words, clause in zip(words, found.clauses, strict=True)
    ]


def test_what_comes_before_a_subclause_belongs_to_the_main_clause():
    assert split("In 1990, after she *resigned, the board *said it would *close and *sell.") == [
        ("after she resigned", "after", 1),
        ("in 1990 the board said", "MAIN", None),
        ("it would close", "BARE", 1),
        ("and sell", "and", 2),
    ]


def test_a_preposition_whose_phrase_ends_at_a_comma_opens_no_clause():
    assert split("After the war, he *left.") == [("after the war he left", "MAIN", None)]


def test_a_participle_set_apart_is_not_the_main_verb():
    assert split("The mill, *built in 1850, *closed.") == [
        ("built in 1850", ",", 1),
        ("the mill closed", "MAIN", None),
    ]


def test_be_is_a_verb_where_it_leads_up_to_none():
    assert split("She was ill, so he *cooked by *boiling rice.") == [
        ("she was ill", "MAIN", None),
        ("so he cooked", "so", 0),
        ("by boiling rice", "by", 1),
    ]


@pytest.mark.parametrize("text", ["", "No verb here.", "*Going.", ", and *left", "was, was, was"])
def test_every_token_has_a_clause_and_every_sentence_one_main_clause(text):
    assert sum(parent is None for _, _, parent in split(text)) == bool(text)
