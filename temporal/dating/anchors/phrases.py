"""The phrases that can date an event. Times that stand together are one phrase:

on March 12 at 14:02    the finer of the two
from 1914 to 1918       a range, from the start of one to the end of the other
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from temporal.algebra import dates
from temporal.dating.anchors.stretches import ALWAYS, Stretch
from temporal.dating.outline import Outline
from temporal.document import Timex
from temporal.languages.english import lexicon

_LONGEST_JOINT = 2  # words between two times of one phrase
_MOST_FILLERS = 3  # words between a preposition and its time


class Phrase(NamedTuple):
    tokens: range
    stretch: Stretch  # ALWAYS if the calendar cannot place it
    time: str  # the id of its time, or of the first of a range
    kind: str  # how the stretch was found, such as "range"
    preposition: str  # the word that leads up to it
    confidence: float = 1.0  # that the stretch is right


def phrases_of(outline: Outline) -> list[Phrase]:
    """In the text's order."""
    times = [time for time in outline.analysis.times if _names_a_date(time)]
    phrases = [_phrase(outline, time) for time in times]
    phrases = _joined(outline, phrases, _as_finer)
    return _joined(outline, phrases, _as_range)


def preposition_before(outline: Outline, token: int) -> str:
    """It looks past such words as "at least" in "since at least 2014"."""
    first = max(token - _MOST_FILLERS - 1, outline.analysis.tokens.sentence_at(token).start)
    words = list(outline.words[first:token])
    while words and words[-1] in lexicon.FILLERS:
        if words.pop() == "least":
            del words[-1:]
    pair = " ".join(words[-2:])
    return pair if pair in lexicon.BOUNDS else "".join(words[-1:])


def _names_a_date(time: Timex) -> bool:
    return time.type in ("DATE", "TIME") and not time.value.endswith("_REF")


def _phrase(outline: Outline, time: Timex) -> Phrase:
    document = outline.analysis.document
    tokens = outline.analysis.spans[time.id]
    period = document.period(time)
    return Phrase(
        tokens,
        _stretch(period),
        time.id,
        kind="plain",
        preposition=preposition_before(outline, tokens.start),
        confidence=1.0 if time.confidence is None else time.confidence,
    )


def _stretch(period: dates.Period | None) -> Stretch:
    return ALWAYS if period is None else Stretch(period.start, period.end)


def _joined(
    outline: Outline,
    phrases: Iterable[Phrase],
    join: Callable[[Phrase, Sequence[str], Phrase], Phrase | None],
) -> list[Phrase]:
    """`join` gets two neighbours with the words between them, and may make one phrase of them."""
    sentence_of = outline.analysis.tokens.sentence_of
    result: list[Phrase] = []
    for phrase in phrases:
        joined = None
        if result and sentence_of[result[-1].tokens.start] == sentence_of[phrase.tokens.start]:
            between = range(result[-1].tokens.stop, phrase.tokens.start)
            if len(between) <= _LONGEST_JOINT:
                joined = join(result[-1], outline.words[between.start : between.stop], phrase)
        if joined:
            result[-1] = joined._replace(tokens=range(result[-1].tokens.start, phrase.tokens.stop))
        else:
            result.append(phrase)
    return result


def _as_finer(first: Phrase, between: Sequence[str], second: Phrase) -> Phrase | None:
    if not lexicon.WITHIN_A_DATE.issuperset(between):
        return None
    if second.stretch.holds(first.stretch):
        return first
    if first.stretch.holds(second.stretch):
        return second._replace(preposition=first.preposition)
    return None


def _as_range(first: Phrase, between: Sequence[str], second: Phrase) -> Phrase | None:
    """Also a list, as in "in 1990 and 1992"."""
    words = [word for word in between if word != "," and word not in lexicon.FILLERS]
    if len(words) != 1 or words[0] not in lexicon.WITHIN_A_RANGE:
        return None
    if second.stretch.end <= first.stretch.start:
        return None
    return first._replace(
        stretch=Stretch(first.stretch.start, second.stretch.end),
        kind="range",
        confidence=min(first.confidence, second.confidence),
    )
