"""A statement is a finite clause, with the infinitives and participles that hang on it.

The board agreed to close the mill, ending a long dispute, and the owner resigned.

statement 1     The board agreed | to close the mill | ending a long dispute
statement 2     and the owner resigned
"""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from temporal.dating.outline import Outline
from temporal.languages.english import dictionary, lexicon
from temporal.languages.english.clauses import Clause, Form
from temporal.languages.language import ENGLISH

TIME = "<time>"
# "Fined" is of "fine", since "fin" would double its last letter.
_SHORT_STEM = re.compile(r"[^aeiou]+[aeiou][^aeiouwxy](ed|ing)")


@lru_cache(maxsize=16_384)
def lemma_of(word: str) -> str:
    """As a verb if it can be one, or else as a noun."""
    readings = dictionary.readings(word)
    reading = readings.get("verb") or readings.get("noun")
    if reading is None:
        return word
    has_lost_an_e = _SHORT_STEM.fullmatch(word) and "verb" in dictionary.readings(
        f"{reading.lemma}e"
    )
    return f"{reading.lemma}e" if has_lost_an_e else reading.lemma


@dataclass(frozen=True, eq=False)
class Statements:
    """A statement is named by the number of its finite clause."""

    outline: Outline

    @cached_property
    def words(self) -> list[str]:
        """Without those of times, so that "May" is not taken for a verb."""
        words = list(self.outline.words)
        for time in self.outline.analysis.times:
            for token in self.outline.analysis.spans[time.id]:
                words[token] = TIME
        return words

    @cached_property
    def of_clause(self) -> list[int]:
        clauses = self.outline.clauses
        found: list[int] = []
        for number, clause in enumerate(clauses):
            if clause.parent is None or clause.form is Form.FINITE:
                found.append(number)
            elif clause.parent < number:
                found.append(found[clause.parent])
            else:  # it comes before its sentence's main clause
                found.append(clause.parent)
        return found

    def clause(self, event: int) -> int:
        return self.outline.clause_of[self.outline.heads[event]]

    def of_event(self, event: int) -> int:
        return self.of_clause[self.clause(event)]

    def sentence_of(self, event: int) -> int:
        return self.outline.analysis.tokens.sentence_of[self.outline.heads[event]]

    def event_of(self, clause: int) -> int | None:
        """Its verb, if that is an event."""
        event = self.outline.event_at.get(self.outline.clauses[clause].verb)
        return event if event is not None and self.is_verb(event) else None

    def following(self, clause: int) -> Clause | None:
        """The next clause, if it hangs on this one."""
        following = self.outline.clauses[clause + 1 : clause + 2]
        return next((one for one in following if one.parent == clause), None)

    def is_verb(self, event: int) -> bool:
        return self.outline.forms[event].role != "Noun"

    def lemma(self, event: int) -> str:
        return lemma_of(self.outline.words[self.outline.heads[event]])

    def sentence(self, clause: int) -> range:
        """The tokens of its sentence."""
        return self.outline.analysis.tokens.sentence_at(self.outline.clauses[clause].verb)

    def tokens(self, clause: int) -> range:
        """From its start to the next clause, or to its sentence's end."""
        clauses = self.outline.clauses
        stop = self.sentence(clause).stop
        if clause + 1 < len(clauses):
            stop = min(stop, clauses[clause + 1].start)
        return range(clauses[clause].start, stop)

    def lead_in(self, clause: int) -> list[str]:
        """Its words before its verb."""
        start, verb, *_ = self.outline.clauses[clause]
        return self.words[start:verb]

    def auxiliaries(self, clause: int) -> list[str]:
        before = (word for word in reversed(self.lead_in(clause)) if word not in ("later", TIME))
        return ENGLISH.verb_group(before).split()

    def has_subject(self, clause: int) -> bool:
        """The second clause of "she rose and then left" has none."""
        if self.outline.clauses[clause].form is not Form.FINITE:
            return False
        return not all(map(_is_no_subject, self.lead_in(clause)))


def _is_no_subject(word: str) -> bool:
    is_an_adverb = word in lexicon.ADVERBS or word in lexicon.CUES or word.endswith("ly")
    is_a_joint = word in lexicon.COORDINATORS or not word[:1].isalnum()
    return is_an_adverb or is_a_joint or word in lexicon.AUXILIARIES
