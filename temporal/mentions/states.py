"""Dated states. TimeML has no event in "she was mayor in 1990", but a reader wants its row."""

import itertools
from collections.abc import Iterator

from temporal.document import Event
from temporal.facts import Analysis, Tokens
from temporal.languages.english import lexicon

_CLAUSE_ENDS = lexicon.COORDINATORS | lexicon.RELATIVES | {";"}


def dated_states(analysis: Analysis) -> Iterator[Event]:
    """The "be" of each clause that has a date and no event. They have no ids yet."""
    tokens = analysis.tokens
    events = {analysis.heads[event.id] for event in analysis.events}
    in_times = {token for time in analysis.times for token in analysis.spans[time.id]}
    dates = {analysis.spans[time.id].start for time in analysis.times if time.names_a_date}
    for sentence in sorted({tokens.sentence_of[token] for token in dates}):
        for clause in _clauses(tokens, sentence):
            verb = next((token for token in clause if tokens.words[token] in lexicon.BEING), None)
            if verb is None or dates.isdisjoint(clause) or not events.isdisjoint(clause):
                continue
            others = [token for token in clause if token != verb and token not in in_times]
            words = (tokens.words[token] for token in others)
            if any(word.isalpha() and word != "it" for word in words):  # "it was 3 May" tells none
                tense = lexicon.BEING[tokens.words[verb]]
                yield Event("", *tokens.offsets[verb], "STATE", tense)


def _clauses(tokens: Tokens, sentence: int) -> Iterator[list[int]]:
    """Roughly, since true clauses are found from the events."""
    runs = itertools.groupby(tokens.sentences[sentence], lambda t: tokens.words[t] in _CLAUSE_ENDS)
    return (list(run) for _, run in runs)
