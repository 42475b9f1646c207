"""The phrases that can date an event. Times that stand together are one phrase:

on March 12 at 14:02    the finer of the two
from 1914 to 1918       a range, from the start of one to the end of the other
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from temporal.dating.anchors import measures
from temporal.dating.anchors.stretches import Stretch
from temporal.dating.outline import Outline
from temporal.document import Timex
from temporal.languages.english import lexicon

_LONGEST_JOINT = 3  # words between two times of one phrase
_MOST_FILLERS = 3  # words between a preposition and its time
_LOOSENED = {"before": "by", "after": "onward"}
_DIRECTIONS = {"BEFORE": -1, "AFTER": 1}


# How a phrase's stretch was found. An ORIGIN is the time from which an OFFSET counts.
PLAIN, RANGE, LASTING, OFFSET, ORIGIN = "plain", "range", "lasting", "offset", "origin"
GUESSED = "guessed"  # an offset from an event that only the narrative dates


class Phrase(NamedTuple):
    tokens: range
    stretch: Stretch  # ALWAYS if the calendar cannot place it
    time: str  # the id of its time, or of the first of a range
    kind: str
    preposition: str  # the word that leads up to it
    confidence: float = 1.0  # that the stretch is right
    bound: str | None = None  # what its preposition makes of it, such as "until"
    other: range = range(0)  # the tokens of "after the storm", where one event is dated by another
    is_the_others: bool = False  # then it dates only the events among those, and else only the rest

    @property
    def is_derived(self) -> bool:
        return self.bound is not None or self.kind in (LASTING, OFFSET)

    def may_date(self, token: int) -> bool:
        return (token in self.other) == self.is_the_others

    def host(self, outline: Outline) -> int:
        """Its clause. In "she worked until she retired in 2005", the bound's is the first."""
        number = outline.clause_of[self.tokens.start]
        clause = outline.clauses[number]
        is_outside = clause.verb in self.other and not self.is_the_others
        return clause.parent if is_outside and clause.parent is not None else number


def phrases_of(outline: Outline) -> list[Phrase]:
    """In the text's order."""
    times = [time for time in outline.analysis.times if time.names_a_date]
    phrases = [_phrase(outline, time) for time in times]
    phrases = _joined(outline, phrases, _as_finer)
    phrases = [phrase for phrase in phrases if not _is_called_off(outline, phrase)]
    return [_with_its_nearness(outline, phrase) for phrase in _joined(outline, phrases, _as_range)]


def preposition_before(outline: Outline, token: int) -> str:
    """It looks past such words as "at least" in "since at least 2014"."""
    first = max(token - _MOST_FILLERS - 1, outline.analysis.tokens.sentence_at(token).start)
    words = list(outline.words[first:token])
    while words and words[-1] in lexicon.FILLERS:
        if words.pop() == "least":
            del words[-1:]
    pair = " ".join(words[-2:])
    return pair if pair in lexicon.BOUNDS else "".join(words[-1:])


def vague_length(outline: Outline, time: Timex) -> str | None:
    tokens = outline.analysis.spans[time.id]
    return longest_meant(time, outline.words[tokens.start : tokens.stop])


def longest_meant(time: Timex, words: Sequence[str]) -> str | None:
    """The most that such words as "a few days" mean, if the time has them and no number."""
    is_vague = "X" in time.value if time.type == "DURATION" else time.mod in _DIRECTIONS
    if not is_vague or not lexicon.COUNTLESS.isdisjoint(words):
        return None
    return next(filter(None, map(lexicon.VAGUE_LENGTHS.get, words)), None)


def _phrase(outline: Outline, time: Timex) -> Phrase:
    tokens = outline.analysis.spans[time.id]
    preposition = preposition_before(outline, tokens.start)
    return Phrase(
        tokens,
        _stretch(outline, time),
        time.id,
        PLAIN,
        preposition,
        confidence=1.0 if time.confidence is None else time.confidence,
        bound=_bound(outline, time, preposition),
    )


def _stretch(outline: Outline, time: Timex) -> Stretch:
    """The value of "a few days later" has no end, but its words do."""
    document = outline.analysis.document
    longest = vague_length(outline, time)
    if longest is None or time.mod not in _DIRECTIONS:
        return Stretch.of_time(document, time)
    reference = Stretch.of_time(document, replace(time, mod=None))
    return reference.extended(longest, _DIRECTIONS[time.mod])


def _bound(outline: Outline, time: Timex, preposition: str) -> str | None:
    if " ".join(outline.analysis.words_after(time.id, 2)) in lexicon.TO_THE_PRESENT:
        return "since"
    if list(outline.analysis.words_after(time.id, 1)) == ["'s"]:  # "after Monday's vote"
        return None
    if list(outline.analysis.words_before[time.id][:2]) == ["until", "not"]:
        return None
    bound = lexicon.BOUNDS.get(preposition)
    # "The end of 2022" lies somewhere in its period, so what is before it may lie there too.
    return _LOOSENED.get(bound or "", bound) if time.mod else bound


def _is_called_off(outline: Outline, phrase: Phrase) -> bool:
    """Nothing happens on the first day of "postponed from 4 April to 9 May"."""
    verb = outline.event_at.get(outline.clauses[phrase.host(outline)].verb)
    is_postponed = verb is not None and outline.stems[verb] in lexicon.RESCHEDULING
    return is_postponed and phrase.preposition == "from"


def _with_its_nearness(outline: Outline, phrase: Phrase) -> Phrase:
    """In "shortly after 3 p.m.", the time is more than a bound."""
    sign = _DIRECTIONS.get(phrase.preposition.upper())
    adverb = "".join(outline.analysis.words_before[phrase.time][1:2])
    reach = lexicon.SOON_AFTER.get(measures.length(phrase.stretch.length))
    if not (sign and reach and phrase.bound and adverb in lexicon.SOON):
        return phrase
    stretch = phrase.stretch.extended(reach, sign)
    if outline.words[phrase.tokens.start] == "midnight" and sign > 0:  # at either end of its day
        stretch = stretch.extended("P1D", -1)
    return phrase._replace(stretch=stretch, kind=OFFSET, bound=None)


def _joined(
    outline: Outline,
    phrases: Iterable[Phrase],
    join: Callable[[Phrase, Sequence[str], Phrase, str], Phrase | None],
) -> list[Phrase]:
    """`join` may make one phrase of two neighbours. It gets the words between, and the next."""
    sentence_of = outline.analysis.tokens.sentence_of
    result: list[Phrase] = []
    for phrase in phrases:
        joined = None
        if result and sentence_of[result[-1].tokens.start] == sentence_of[phrase.tokens.start]:
            between = range(result[-1].tokens.stop, phrase.tokens.start)
            if len(between) <= _LONGEST_JOINT:
                words = outline.words[between.start : between.stop]
                following = "".join(outline.words[phrase.tokens.stop : phrase.tokens.stop + 1])
                joined = join(result[-1], words, phrase, following)
        if joined:
            result[-1] = joined._replace(tokens=range(result[-1].tokens.start, phrase.tokens.stop))
        else:
            result.append(phrase)
    return result


def _as_finer(first: Phrase, between: Sequence[str], second: Phrase, _next: str) -> Phrase | None:
    if not lexicon.WITHIN_A_DATE.issuperset(between):
        return None
    if second.stretch.holds(first.stretch):
        return first
    if first.stretch.holds(second.stretch):
        return second._replace(preposition=first.preposition, bound=first.bound)
    return None


def _as_range(
    first: Phrase, between: Sequence[str], second: Phrase, following: str
) -> Phrase | None:
    joint = " ".join(word for word in between if word not in lexicon.FILLERS)
    is_one_token = second.tokens.start < first.tokens.stop  # an en dash does not part two numbers
    is_between = joint == "and" and first.preposition == "between"
    is_a_range = is_one_token or is_between or joint in lexicon.WITHIN_A_RANGE
    is_in_order = first.stretch.start < second.stretch.end
    if not (is_in_order and (is_a_range or _is_a_list(first, joint, second, following))):
        return None
    return first._replace(
        stretch=Stretch(first.stretch.start, second.stretch.end),
        kind=RANGE,
        confidence=min(first.confidence, second.confidence),
        bound=None,
    )


def _is_a_list(first: Phrase, joint: str, second: Phrase, following: str) -> bool:
    """As in "on 3 May, 10 May and 17 May", unless a new clause starts there."""
    if joint == ",":
        return following in (",", "and") and not first.stretch.meets(second.stretch)
    is_the_last = joint.removeprefix(", ") in ("and", "or", "&", "and again in", "and again on")
    return is_the_last and following not in lexicon.SUBJECT_STARTS
