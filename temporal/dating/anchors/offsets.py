"""Phrases that date one event from another, such as "two days after the storm".

The offset starts from the first of these that the text has:

    "... after the storm of May 3"              the other event's own time
    "On May 5, two days after the storm"        the sentence's time, which then dates the storm
    "The storm struck on May 3. [...]"          the time of an earlier mention of it
    "It rained on May 3."                       the time that the narrative has reached
"""

import bisect
import re
from collections.abc import Iterator, Sequence

from temporal.algebra import dates
from temporal.dating.anchors.echoes import Echoes
from temporal.dating.anchors.phrases import Phrase, preposition_before
from temporal.dating.anchors.stretches import ALWAYS, Stretch
from temporal.dating.outline import Outline
from temporal.document import Timex
from temporal.languages.english import lexicon

ORIGIN = "origin of an offset"  # the kind of a phrase that dates the other event
_REACH = 10  # tokens after "after" in which the other event, or its time, is sought
_LAST_UNIT = re.compile(r"(PT?).*?([A-Z]+)")


def offsets_of(outline: Outline, phrases: Sequence[Phrase]) -> Iterator[Phrase]:
    echoes = Echoes(outline, phrases)
    for time in outline.analysis.times:
        following = "".join(outline.analysis.words_after(time.id, 1))
        if time.type == "DURATION" and following in lexicon.OFFSETS:
            offset = _Offset(outline, time, lexicon.OFFSETS[following])
            yield from offset.phrases(phrases, echoes)


class _Offset:
    def __init__(self, outline: Outline, time: Timex, sign: int) -> None:
        """`sign` is 1 for "after", and -1 for "before"."""
        self._outline = outline
        self._time = time
        self._sign = sign
        self._tokens = outline.analysis.spans[time.id]
        self._sentence = outline.analysis.tokens.sentence_at(self._tokens.start)
        self._preposition = preposition_before(outline, self._tokens.start)
        self._other = self._up_to_the_other_event()

    def phrases(self, plain: Sequence[Phrase], echoes: Echoes) -> Iterator[Phrase]:
        """For whichever of the two events has no time of its own."""
        place = bisect.bisect(plain, self._tokens.start, key=lambda phrase: phrase.tokens.start)
        before = plain[place - 1] if place else None
        after = plain[place] if place < len(plain) else None
        if after and after.tokens.start in self._reach():
            yield self._onward(after, "offset from its time")
            return
        events = [self._outline.event_at.get(token) for token in self._other]
        echo = next(filter(None, (echoes.of(event) for event in events if event is not None)), None)
        own = [one for one in (before, after) if one and one.tokens.start in self._sentence]
        if own and self._other:
            yield self._back(own[0], echo)
        elif echo:
            yield self._onward(echo, "offset from an echo")
            yield echo._replace(tokens=self._other, kind=ORIGIN, preposition="")
        elif before:
            yield self._onward(before, "offset from the narrative")
        else:
            yield Phrase(self._tokens, ALWAYS, self._time.id, "offset", self._preposition)

    def _onward(self, base: Phrase, kind: str) -> Phrase:
        stretch = _shifted(base.stretch, self._time, self._sign)
        if self._preposition in lexicon.UP_TO_AN_OFFSET:
            stretch = stretch.joined(base.stretch)
        return Phrase(
            self._tokens, stretch, self._time.id, kind, self._preposition, base.confidence
        )

    def _back(self, own: Phrase, echo: Phrase | None) -> Phrase:
        """An offset is rough, and another mention of the other event may have the very day."""
        stretch = _shifted(own.stretch, self._time, -self._sign)
        if echo and stretch.holds(echo.stretch):
            return echo._replace(tokens=self._other, kind=ORIGIN, preposition="")
        return Phrase(self._other, stretch, self._time.id, ORIGIN, "", own.confidence)

    def _up_to_the_other_event(self) -> range:
        """The tokens from "after" to the verb of its clause, or else to the next event; or none."""
        outline = self._outline
        first = self._tokens.stop
        clause = outline.clauses[outline.clause_of[first]]
        if clause.start == first and clause.verb in outline.event_at:
            return range(first, clause.verb + 1)
        event = next((token for token in self._reach() if token in outline.event_at), None)
        return range(0) if event is None else range(first, event + 1)

    def _reach(self) -> range:
        """The tokens from "after" up to a comma."""
        tokens = range(self._tokens.stop, self._sentence.stop)[:_REACH]
        comma = next((token for token in tokens if self._outline.words[token] == ","), tokens.stop)
        return range(tokens.start, comma)


def _shifted(base: Stretch, time: Timex, sign: int) -> Stretch:
    """People round, so "four months after" a certain day is good only to half a month."""
    start = dates.moved(base.start, time.value, sign)
    end = dates.moved(base.end, time.value, sign)
    unit = _LAST_UNIT.fullmatch(time.value)
    if start is None or end is None or unit is None or not base.is_closed:
        return ALWAYS
    unit_length = dates.moved(0, f"{unit[1]}1{unit[2]}") or 0
    if unit_length < dates.DAY <= base.length:  # some hours after a day, at no stated hour
        return base.joined(Stretch(start, end)).in_whole_days()
    if unit_length == dates.DAY:
        return Stretch(start, end).in_whole_days()
    leeway = max(unit_length - base.length, 0) // 2
    if unit_length > dates.DAY:
        leeway -= leeway % dates.DAY
        return Stretch(start - leeway, end + leeway).in_whole_days()
    leeway -= leeway % dates.MINUTE
    return Stretch(start - leeway, end + leeway)
