"""What hangs on an event, and by what kind of word.

On Monday, after she resigned, the board met. Then it sold the mill before an audit.

event  dependent  word
met    Monday     IN
met    resigned   AFTER
met    sold       LATER
sold   audit      BEFORE

This goes by English clauses, with no parser. A phrase that could hang on two things is left out.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import mln
from temporal.algebra import dates
from temporal.document import Timex
from temporal.facts.analysis import Analysis
from temporal.facts.calendar import orders_by_day
from temporal.facts.eras import era_of
from temporal.facts.pairs import AskedPairs
from temporal.facts.registry import fact, pair_fact
from temporal.facts.signals import Phrase, find_phrases
from temporal.facts.syntax import events_by_head
from temporal.languages.english import lexicon
from temporal.languages.english.clauses import Clause, Form
from temporal.languages.language import ENGLISH

_IN = "IN"
_BEFORE = "BEFORE"
_AFTER = "AFTER"
_LATER = "LATER"
_LONGEST_NOUN_PHRASE = 5  # words
_ERA_AGAINST_TENSE = {"PAST": "AFTER", "FUTURE": "BEFORE"}
_TENSES_APART = {("PAST", "PRESENT"), ("PAST", "FUTURE")}
_POINTING = lexicon.OF_THE_PAST | lexicon.OF_THE_FUTURE | {"this", "that"}
_JOINTS = lexicon.COORDINATORS | {",", ";"}  # between two clauses of one rank
_BREAKS = _JOINTS | {"that"}  # a phrase after one of these belongs to what follows
_NOT_BEFORE_A_NOUN = (lexicon.CLOSED_CLASS | _JOINTS) - lexicon.DETERMINERS - lexicon.ADVERBS


class Attachment(NamedTuple):
    event: str
    dependent: str
    word: str  # its cluster in words.toml


@fact("attached")
def attached(analysis: Analysis) -> Iterator[Attachment]:
    if analysis.language is not ENGLISH:
        return
    text = _Text(analysis)
    yield from _times(text)
    for phrase in text.phrases.values():
        if phrase.cluster == _LATER:
            yield from _sequel(text, phrase)
        elif text.opens_a_subclause(phrase):
            yield from _subclause(text, phrase)
        else:
            yield from _noun(text, phrase)


@pair_fact("ownOrder")
def own_order(asked: AskedPairs) -> mln.Columns:
    times = {time.id: time for time in asked.analysis.times}
    found = attached(asked.analysis)
    holding = {event: times[time] for event, time, word in found if word == _IN}
    return orders_by_day(asked.pairs, holding)


@dataclass(frozen=True)
class _Text:
    """An analysis, looked up by token."""

    analysis: Analysis

    @property
    def words(self) -> Sequence[str]:
        return self.analysis.tokens.words

    @cached_property
    def event_at(self) -> dict[int, str]:
        return events_by_head(self.analysis)

    @cached_property
    def tenses(self) -> dict[str, str]:
        return {event.id: event.tense for event in self.analysis.events}

    @cached_property
    def in_times(self) -> set[int]:
        return {token for time in self.analysis.times for token in self.analysis.spans[time.id]}

    @cached_property
    def phrases(self) -> dict[int, Phrase]:
        """Those that mean what they say, by their last token."""
        found = find_phrases(self.analysis.tokens, lexicon.ATTACHING)
        return {phrase.last: phrase for phrase in found if self._is_meant(phrase)}

    def sentence_at(self, token: int) -> range:
        return self.analysis.tokens.sentence_at(token)

    def word_before(self, token: int) -> str | None:
        return self.words[token - 1] if token > self.sentence_at(token).start else None

    def clause_at(self, token: int) -> Clause:
        clauses, clause_of = self.analysis.clauses
        return clauses[clause_of[token]]

    def parent(self, clause: Clause) -> Clause | None:
        return None if clause.parent is None else self.analysis.clauses.clauses[clause.parent]

    def follows_a_participle(self, token: int) -> bool:
        """One that is not marked as an event, as in "a portrait painted in 1790"."""
        return token - 1 not in self.event_at and (self.word_before(token) or "").endswith("ed")

    def opens_a_subclause(self, phrase: Phrase) -> bool:
        clause = self.clause_at(phrase.last)
        return clause.start == phrase.last and clause.parent is not None

    def between_verbs(self, first: Clause, second: Clause, word: str) -> Iterator[Attachment]:
        if first.verb in self.event_at and second.verb in self.event_at:
            yield Attachment(self.event_at[first.verb], self.event_at[second.verb], word)

    def _is_meant(self, phrase: Phrase) -> bool:
        """Not so in "until after", "the following", "will not open before" or "if ..., then"."""
        previous = self.word_before(phrase.first)
        if phrase.first in self.in_times or previous in lexicon.BOUNDS or previous == "the":
            return phrase.cluster == _IN
        earlier = self.words[self.sentence_at(phrase.first).start : phrase.first]
        return lexicon.UNDOING.get(phrase.cluster, frozenset()).isdisjoint(earlier)


def _times(text: _Text) -> Iterator[Attachment]:
    """As in "opens on 10 April", "On Monday it opened", "left yesterday" and "surgery in May"."""
    analysis = text.analysis
    for parts in _dates(text):
        phrase = _phrase_before(text, parts[0])
        if phrase is None:
            continue
        tokens = range(phrase.first, analysis.spans[parts[-1].id].stop)
        is_bare = phrase.last < phrase.first
        event = _head(text, tokens, may_be_an_object=not is_bare)
        # In "booked a table on Friday", the tense may show that the time is not the booking's.
        if event and _ERA_AGAINST_TENSE.get(text.tenses[event]) != era_of(parts[0], analysis):
            holding = parts if phrase.cluster == _IN else parts[:1]
            yield from (Attachment(event, time.id, phrase.cluster) for time in holding)


def _dates(text: _Text) -> list[list[Timex]]:
    """The times, with those together that make one date, as in "at 6:40 on Monday"."""
    groups: list[list[Timex]] = []
    for time in text.analysis.times:
        if groups and _continues(text, groups[-1][-1], time):
            groups[-1].append(time)
        else:
            groups.append([time])
    return groups


def _continues(text: _Text, first: Timex, second: Timex) -> bool:
    spans = text.analysis.spans
    gap = text.words[spans[first.id].stop : spans[second.id].start]
    is_joined = len(gap) <= 1 and lexicon.WITHIN_A_DATE.issuperset(gap)
    return is_joined and dates.order(first.value, second.value) in ("INCLUDES", "IS_INCLUDED")


def _phrase_before(text: _Text, time: Timex) -> Phrase | None:
    """The preposition that brings in a date. It is empty if the date stands alone as an adverb."""
    is_date = time.type in ("DATE", "TIME") and not time.value.endswith("_REF")
    if not is_date or "'s" in text.analysis.words_after(time.id, 1):
        return None
    first = text.analysis.spans[time.id].start
    while text.word_before(first) in lexicon.FILLERS:
        first -= 1
    previous = text.word_before(first)
    if previous == "on" and _is_longer_than_a_day(time):  # it means "about" or "against"
        return None
    if previous and first - 1 in text.phrases:
        return text.phrases[first - 1]
    if previous in lexicon.CLOSED_CLASS or previous in lexicon.BOUNDS:
        return None
    return Phrase(first, first - 1, _IN) if _can_be_an_adverb(text, time) else None


def _can_be_an_adverb(text: _Text, time: Timex) -> bool:
    """A day can, and so can "last year", but not the year of "published 2019 figures"."""
    words = (text.words[token] for token in text.analysis.spans[time.id])
    return not _is_longer_than_a_day(time) or not _POINTING.isdisjoint(words)


def _is_longer_than_a_day(time: Timex) -> bool:
    return time.value.count("-") < 2 and "T" not in time.value


def _head(text: _Text, tokens: range, *, may_be_an_object: bool = True) -> str | None:
    """The event just before a phrase, or else its clause's verb if no mention is in the way.

    In "reported the crash the next day", the event just before is the verb's object.
    """
    previous = text.word_before(tokens.start)
    verb = text.clause_at(tokens[-1]).verb
    if text.follows_a_participle(tokens.start):
        return None
    if previous and tokens.start - 1 in text.event_at:
        is_an_object = verb < tokens.start - 1
        return text.event_at[tokens.start - 1] if may_be_an_object or not is_an_object else None
    if verb < tokens.start:
        gap = range(verb + 1, tokens.start)
        is_clear = text.in_times.isdisjoint(gap) and text.event_at.keys().isdisjoint(gap)
    else:
        is_in_front = previous is None or previous in _BREAKS
        is_clear = is_in_front and text.in_times.isdisjoint(range(tokens.stop, verb))
    return text.event_at.get(verb) if is_clear else None


def _noun(text: _Text, phrase: Phrase) -> Iterator[Attachment]:
    """As in "left after the long meeting"."""
    if phrase.cluster == _IN:  # of an event, "in" and "on" seldom give the time
        return
    stop = min(phrase.last + 1 + _LONGEST_NOUN_PHRASE, text.sentence_at(phrase.last).stop)
    for token in range(phrase.last + 1, stop):
        if noun := text.event_at.get(token):
            event = _head(text, range(phrase.first, token + 1))
            if event and token != text.clause_at(token).verb:
                yield Attachment(event, noun, phrase.cluster)
            return
        if text.words[token] in _NOT_BEFORE_A_NOUN:
            return


def _subclause(text: _Text, phrase: Phrase) -> Iterator[Attachment]:
    """As in "left before it fell" or "After leaving, she wept"; not "left after tea and fell"."""
    clause = text.clause_at(phrase.last)
    parent = text.parent(clause)
    if parent is None or phrase.cluster not in (_BEFORE, _AFTER):
        return
    previous = text.word_before(phrase.first)
    belongs_to_what_follows = parent.verb < phrase.first and previous in _BREAKS - {","}
    has_one_subject = _JOINTS.isdisjoint(text.words[phrase.last + 1 : clause.verb])
    if belongs_to_what_follows or not has_one_subject or text.follows_a_participle(phrase.first):
        return
    for found in text.between_verbs(parent, clause, phrase.cluster):
        # In "warned of cuts after it closes", the tenses show that the clause is not the warning's.
        tenses = text.tenses[found.event], text.tenses[found.dependent]
        if tenses not in _TENSES_APART:
            yield found


def _sequel(text: _Text, phrase: Phrase) -> Iterator[Attachment]:
    """As in "She left and then fell" or "She left. Later it fell"; not "Ann, then nine, fell"."""
    clause = text.clause_at(phrase.first)
    if clause.verb < phrase.first or clause.form is not Form.FINITE:
        return
    is_in_an_aside = "," in text.words[phrase.last + 2 : clause.verb]
    if is_in_an_aside:
        return
    sentence = text.sentence_at(phrase.first)
    if (parent := text.parent(clause)) and clause.opener in _JOINTS:
        yield from text.between_verbs(parent, clause, _LATER)
    elif parent is None and sentence.start:
        yield from text.between_verbs(_top_clause_at(text, sentence.start - 1), clause, _LATER)


def _top_clause_at(text: _Text, token: int) -> Clause:
    """The main clause above this token, or one that continues it."""
    clause = text.clause_at(token)
    while (parent := text.parent(clause)) and clause.opener not in lexicon.COORDINATORS:
        clause = parent
    return clause
