"""Phrases that give a stretch by its length.

the year ended June 30          up to that time
over the past six months        up to the text's date
has waited for three weeks      the same, since the verb is in the present perfect
will reply within ten days      from the text's date
stayed for ten years            from the time that the narrative has reached
"""

import bisect
from collections.abc import Sequence

from temporal.dating.anchors.offsets import is_an_offset
from temporal.dating.anchors.phrases import LASTING, Phrase, preposition_before, vague_length
from temporal.dating.outline import Outline
from temporal.document import Timex
from temporal.languages.english import lexicon


def with_durations(outline: Outline, plain: Sequence[Phrase], date: Phrase | None) -> list[Phrase]:
    """`date` stands for the text's date."""
    phrases = [_with_its_period(outline, phrase) for phrase in plain]
    starts = [phrase.tokens.start for phrase in phrases]
    found = []
    for time in outline.analysis.times:
        if not _is_a_span(outline, time):
            continue
        tokens = outline.analysis.spans[time.id]
        preposition = preposition_before(outline, tokens.start)
        place = bisect.bisect(starts, tokens.start)
        base, sign = _base(outline, time, phrases[max(place - 1, 0) : place + 1], date)
        length = vague_length(outline, time) or time.value
        stretch = base and base.stretch.extended(length, sign)
        if base and stretch and stretch.is_closed and stretch.length >= 2 * base.stretch.length:
            found.append(Phrase(tokens, stretch, time.id, LASTING, preposition, base.confidence))
    return sorted(phrases + found, key=lambda phrase: phrase.tokens.start)


def _is_a_span(outline: Outline, time: Timex) -> bool:
    """Whether the time is a length that covers a stretch, as in "for three weeks"."""
    if time.type != "DURATION":
        return False
    tokens = outline.analysis.spans[time.id]
    looks_ahead = not lexicon.LOOKING_AHEAD.isdisjoint(outline.words[tokens.start : tokens.stop])
    if not looks_ahead and preposition_before(outline, tokens.start) not in lexicon.BEFORE_A_SPAN:
        return False
    following = "".join(outline.analysis.words_after(time.id, 1))
    return not is_an_offset(outline, time) and following not in lexicon.ENDED


def _base(
    outline: Outline, length: Timex, near: Sequence[Phrase], date: Phrase | None
) -> tuple[Phrase | None, int]:
    """The time from which a length counts, and 1 if it counts forwards or else -1."""
    tokens = outline.analysis.spans[length.id]
    clause = outline.clause_of[tokens.start]
    for phrase in near:
        if outline.clause_of[phrase.tokens.start] == clause:
            return phrase, -1 if phrase.bound in ("until", "by", "before") else 1
    verb = outline.event_at.get(outline.clauses[clause].verb)
    setting = "" if verb is None else outline.forms[verb].setting
    if not lexicon.LOOKING_BACK.isdisjoint(outline.words[tokens.start : tokens.stop]):
        return date, -1
    if setting in ("Perfect", "Future"):
        return date, -1 if setting == "Perfect" else 1
    earlier = [phrase for phrase in near if phrase.tokens.start < tokens.start]
    reached = earlier[0] if earlier else None
    sign = -1 if setting == "Pluperfect" else 1
    return reached, sign


def _with_its_period(outline: Outline, phrase: Phrase) -> Phrase:
    """In "the year ended June 30", the day stands for the year up to it."""
    if phrase.preposition not in lexicon.ENDED or not phrase.stretch.is_closed:
        return phrase
    ended = phrase.tokens.start - 1
    unit = outline.words[ended - 1] if ended else ""
    spans = outline.analysis.spans
    place = bisect.bisect_left(outline.analysis.times, ended, key=lambda t: spans[t.id].stop)
    time = outline.analysis.times[place]
    is_a_length = time.type == "DURATION" and spans[time.id].stop == ended
    length = time.value if is_a_length else lexicon.PERIODS.get(unit)
    stretch = length and phrase.stretch.ending(length)
    if not stretch:
        return phrase
    # It belongs to the clause that "the year" is in, and not to "ended".
    tokens = range(ended - 1, phrase.tokens.stop)
    return phrase._replace(tokens=tokens, stretch=stretch, preposition="in", kind=LASTING)
