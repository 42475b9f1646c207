"""Phrases that date one event from another, such as "two days after the storm".

The offset starts from the first of these that the text has:

    "... after the storm of May 3"              the other event's own time
    "On May 5, two days after the storm"        the sentence's time, which then dates the storm
    "The storm struck on May 3. [...]"          the time of another mention of it
    "It rained on May 3."                       the time that the narrative has reached

With no length, as in "until her death in 1934", the other event's time is only a bound.
"""

import bisect
from collections.abc import Iterator, Sequence

from temporal.dating.anchors.echoes import Echoes
from temporal.dating.anchors.phrases import (
    GUESSED,
    OFFSET,
    ORIGIN,
    Phrase,
    preposition_before,
    vague_length,
)
from temporal.dating.anchors.references import reference_at
from temporal.dating.anchors.stretches import ALWAYS, Stretch
from temporal.dating.outline import Outline
from temporal.document import Timex
from temporal.languages.english import lexicon

# The other event lies somewhere in its time, so that time is not left out.
_INCLUSIVE = {"before": "by", "after": "from"}
_AT_MOST = ("LESS_THAN", "EQUAL_OR_LESS")
_AT_LEAST = ("MORE_THAN", "EQUAL_OR_MORE")
_SHARE_RIGHT = 0.8  # how far the narrative's time is trusted to be the other event's


def with_offsets(outline: Outline, plain: Sequence[Phrase]) -> list[Phrase]:
    """The plain phrases, of which some now date only the other event, and the new ones."""
    finder = _Finder(outline, plain)
    spans = outline.analysis.spans
    lengths = {spans[time.id].stop: time for time in outline.analysis.times if _is_a_length(time)}
    found: list[Phrase] = []
    for token in outline.analysis.tokens.find(lexicon.OFFSETS.keys() | lexicon.EVENT_BOUNDS):
        word = outline.words[token]
        if token in lengths and is_an_offset(outline, lengths[token]):
            found += finder.offset(lengths[token], token)
        elif word in lexicon.EVENT_BOUNDS:
            found += finder.bound(token)
    return [*finder.plain, *found]


def is_an_offset(outline: Outline, length: Timex) -> bool:
    following = "".join(outline.analysis.words_after(length.id, 1))
    if following == "of":
        return preposition_before(outline, outline.analysis.spans[length.id].start) == "within"
    return following in lexicon.OFFSETS


def _is_a_length(time: Timex) -> bool:
    return time.type == "DURATION"


class _Finder:
    def __init__(self, outline: Outline, plain: Sequence[Phrase]) -> None:
        self.plain = list(plain)
        self._outline = outline
        self._starts = [phrase.tokens.start for phrase in plain]
        self._echoes = Echoes(outline, plain)

    def bound(self, token: int) -> Iterator[Phrase]:
        reference = reference_at(self._outline, token)
        place = bisect.bisect(self._starts, token)
        if not reference.tokens or not self._starts_in(place, reference.reach):
            return
        base = self.plain[place]
        if base.bound is None and not base.other:
            bound = lexicon.BOUNDS[self._outline.words[token]]
            other = self._give_to_the_other(place, reference.with_time(base))
            where = range(token, token + 1)
            yield base._replace(tokens=where, bound=_INCLUSIVE.get(bound, bound), other=other)

    def offset(self, length: Timex, token: int) -> Iterator[Phrase]:
        """For whichever of the two events has no time of its own."""
        outline = self._outline
        reference = reference_at(outline, token)
        sign = lexicon.OFFSETS[outline.words[token]]
        place = bisect.bisect(self._starts, token)
        if self._starts_in(place, reference.reach):
            base = self.plain[place]
            other = self._give_to_the_other(place, reference.with_time(base))
            yield self._onward(base, length, sign, other)
            return
        other = reference.tokens
        sentence = outline.analysis.tokens.sentence_at(token)
        own = [self.plain[n] for n in (place - 1, place) if self._starts_in(n, sentence)]
        own = [phrase for phrase in own if not self._is_anothers(phrase, token)]
        echo = self._echo(other)
        if own and other:
            stretch = self._moved(own[0].stretch, length, -sign)
            back = own[0]._replace(stretch=stretch, time=length.id)
            # An offset is rough, and another mention may have the very day.
            yield _origin(echo if echo and stretch.holds(echo.stretch) else back, other)
        elif echo:
            yield self._onward(echo, length, sign, other)
            yield _origin(echo, other)
        else:
            onward = self._onward(self.plain[place - 1] if place else None, length, sign, other)
            guessed = onward._replace(kind=GUESSED, confidence=_SHARE_RIGHT * onward.confidence)
            yield guessed if other else onward

    def _is_anothers(self, phrase: Phrase, token: int) -> bool:
        """Whether it stands in a relative clause that the offset is no part of."""
        outline = self._outline
        clause = outline.clause_of[phrase.tokens.start]
        is_apart = clause not in outline.lineage(outline.clause_of[token - 1])
        return is_apart and outline.clauses[clause].tells_of_another

    def _onward(self, base: Phrase | None, length: Timex, sign: int, other: range) -> Phrase:
        tokens = self._outline.analysis.spans[length.id]
        preposition = preposition_before(self._outline, tokens.start)
        unplaced = Phrase(tokens, ALWAYS, length.id, OFFSET, preposition, other=other)
        if base is None:
            return unplaced
        stretch = self._moved(base.stretch, length, sign)
        if preposition in lexicon.UP_TO_AN_OFFSET:
            stretch = stretch.joined(base.stretch)
        return unplaced._replace(stretch=stretch, confidence=base.confidence)

    def _moved(self, stretch: Stretch, length: Timex, sign: int) -> Stretch:
        """With "less than a year" it moves by up to one, and with "more than" by up to two."""
        if longest := vague_length(self._outline, length):
            return stretch.extended(longest, sign)
        first_word = self._outline.words[self._outline.analysis.spans[length.id].start]
        if length.mod in _AT_MOST and first_word not in lexicon.NEARLY:
            return stretch.extended(length.value, sign)
        shifted = stretch.shifted(length.value, sign)
        return shifted.extended(length.value, sign) if length.mod in _AT_LEAST else shifted

    def _give_to_the_other(self, place: int, other: range) -> range:
        self.plain[place] = self.plain[place]._replace(other=other, is_the_others=True)
        return other

    def _echo(self, tokens: range) -> Phrase | None:
        event_at = self._outline.event_at
        echoes = (self._echoes.of(event_at[token]) for token in tokens if token in event_at)
        return next(filter(None, echoes), None)

    def _starts_in(self, place: int, tokens: range) -> bool:
        return 0 <= place < len(self._starts) and self._starts[place] in tokens


def _origin(base: Phrase, other: range) -> Phrase:
    origin = Phrase(other, base.stretch, base.time, ORIGIN, "", base.confidence)
    return origin._replace(other=other, is_the_others=True)
