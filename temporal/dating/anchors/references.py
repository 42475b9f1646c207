"""Finding the other event in "after the storm of May 3" or "until she retired in 2005"."""

from typing import NamedTuple

from temporal.dating.anchors.phrases import Phrase
from temporal.dating.outline import Outline
from temporal.languages.english import lexicon

_REACH = 10  # tokens after "after" in which the other event, or its time, is sought


class Reference(NamedTuple):
    tokens: range  # from "after" to the other event, or none if no event follows
    reach: range  # the tokens in which its time may start

    def with_time(self, phrase: Phrase) -> range:
        return range(self.reach.start, max(self.tokens.stop, phrase.tokens.stop))


def reference_at(outline: Outline, first: int) -> Reference:
    """`first` is the token of "after". The other event is its clause's verb, or else the next."""
    sentence = outline.analysis.tokens.sentence_at(first)
    is_two_words = outline.words[first] == "prior" and first + 1 in sentence
    last = first + 1 if is_two_words else first
    number = outline.clause_of[last]
    clause = outline.clauses[number]
    reach = range(first, sentence.stop)[:_REACH]
    for token in range(last + 1, reach.stop):
        is_elsewhere = outline.clause_of[token] != number
        if is_elsewhere or outline.words[token] in lexicon.ENDS_A_REFERENCE:
            reach = range(first, token)
            break
    if clause.start == last and clause.parent is not None and clause.verb in outline.event_at:
        return Reference(range(first, clause.verb + 1), reach)
    if clause.verb in reach:
        reach = range(first, clause.verb)
    event = next((token for token in reach if token in outline.event_at), None)
    return Reference(range(0) if event is None else range(first, event + 1), reach)
