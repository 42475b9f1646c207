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
from temporal.dating.anchors.outline import Outline
from temporal.dating.anchors.phrases import Phrase, preposition_before
from temporal.dating.anchors.stretches import ALWAYS, Stretch
from temporal.document import Timex
from temporal.languages.english import lexicon

_REACH = 10  # tokens after "after" in which the other event, or its time, is sought
_LAST_UNIT = re.compile(r"(PT?).*?([A-Z]+)")


def offsets_of(outline: Outline, phrases: Sequence[Phrase]) -> Iterator[Phrase]:
    durations = [time for time in outline.analysis.times if time.type == "DURATION"]
    offsets = [(time, sign) for time in durations if (sign := _sign(outline, time))]
    echoes = Echoes(outline, phrases) if offsets else None
    for time, sign in offsets:
        assert echoes is not None
        yield _offset(outline, phrases, echoes, time, sign)


def _sign(outline: Outline, time: Timex) -> int | None:
    """1 for "after", and -1 for "before"."""
    following = outline.analysis.words_after(time.id, 1)
    return lexicon.OFFSETS.get("".join(following))


def _offset(
    outline: Outline, phrases: Sequence[Phrase], echoes: Echoes, time: Timex, sign: int
) -> Phrase:
    tokens = outline.analysis.spans[time.id]
    sentence = outline.analysis.tokens.sentence_at(tokens.start)
    other = _other_event(outline, range(tokens.stop, sentence.stop))
    place = bisect.bisect(phrases, tokens.start, key=lambda phrase: phrase.tokens.start)
    before = phrases[place - 1] if place else None
    after = phrases[place] if place < len(phrases) else None
    preposition = preposition_before(outline, tokens.start)

    def derived(base: Phrase, kind: str) -> Phrase:
        stretch = _shifted(base.stretch, time, sign)
        if preposition in lexicon.UP_TO_AN_OFFSET and stretch != ALWAYS:
            stretch = Stretch(
                min(stretch.start, base.stretch.start), max(stretch.end, base.stretch.end)
            )
        return Phrase(tokens, stretch, time.id, kind, preposition, base.confidence)

    if after and _is_in_reach(outline, range(tokens.stop, after.tokens.start), sentence):
        return derived(after, "offset from its time")
    own = next((one for one in (before, after) if one and one.tokens.start in sentence), None)
    if own and other is not None:
        where = range(outline.heads[other], outline.heads[other] + 1)
        stretch = _shifted(own.stretch, time, -sign)
        return Phrase(where, stretch, time.id, "offset back", "", own.confidence)
    if other is not None and (echo := echoes.of(other)):
        return derived(echo, "offset from an echo")
    if before:
        return derived(before, "offset from the narrative")
    return Phrase(tokens, ALWAYS, time.id, "offset from nothing", preposition)


def _other_event(outline: Outline, rest: range) -> int | None:
    """The first event in the rest of the sentence: its verb, if "after" opens a clause."""
    clause = outline.clauses[outline.clause_of[rest.start]]
    if clause.start == rest.start and clause.verb in outline.event_at:
        return outline.event_at[clause.verb]
    for token in rest[:_REACH]:
        if outline.words[token] == ",":
            break
        if token in outline.event_at:
            return outline.event_at[token]
    return None


def _is_in_reach(outline: Outline, between: range, sentence: range) -> bool:
    if between.stop not in sentence or len(between) > _REACH:
        return False
    return "," not in outline.words[between.start : between.stop]


def _shifted(base: Stretch, time: Timex, sign: int) -> Stretch:
    """People round, so "four months after" a certain day is good only to half a month."""
    start = dates.moved(base.start, time.value, sign)
    end = dates.moved(base.end, time.value, sign)
    unit = _LAST_UNIT.fullmatch(time.value)
    if start is None or end is None or unit is None or not base.is_closed:
        return ALWAYS
    unit_length = dates.moved(0, f"{unit[1]}1{unit[2]}") or 0
    if unit_length < dates.DAY <= base.length:  # some hours after a day, at no stated hour
        return Stretch(min(start, base.start), max(end, base.end)).in_whole_days()
    if unit_length == dates.DAY:
        return Stretch(start, end).in_whole_days()
    leeway = max(unit_length - base.length, 0) // 2
    if unit_length > dates.DAY:
        leeway -= leeway % dates.DAY
        return Stretch(start - leeway, end + leeway).in_whole_days()
    leeway -= leeway % dates.MINUTE
    return Stretch(start - leeway, end + leeway)
