"""Facts about an event's grammar and its place in its sentence, for `formulas/languages.mln`.

English has none of them: its formulas were chosen without, and its models spend no time on them.

In "Anunció que mañana firmará el acuerdo", the noun "acuerdo" has no tense. It leans on "firmará",
which it follows at a distance of one word, and its last time is "mañana".
"""

import bisect
import itertools
from collections.abc import Callable, Container, Iterator

from temporal.document import Event
from temporal.facts.analysis import LOOK_BACK, Analysis
from temporal.facts.registry import Row, fact
from temporal.facts.words import FINITE
from temporal.languages.language import ENGLISH

GRAMMAR_FACTS: set[str] = set()  # the names of all that are found here

_Finder = Callable[[Analysis], Iterator[Row]]

_NONE = "NONE"
_PAUSES = frozenset(",;:，；：")
_FAR = 3  # words between two events
_SHORTLY = 8  # words
_MANY_CLAUSES = 2


def _beyond_english(name: str) -> Callable[[_Finder], _Finder]:
    """Like `fact`, with no rows for English."""

    def register(find: _Finder) -> _Finder:
        GRAMMAR_FACTS.add(name)
        fact(name)(lambda analysis: () if analysis.language is ENGLISH else find(analysis))
        return find

    return register


@_beyond_english("ownAttribute")
def own_attribute(analysis: Analysis) -> Iterator[Row]:
    for event in analysis.document.events:
        for name, value in event.attributes.items():
            yield event.id, name, value


@_beyond_english("form")
def form(analysis: Analysis) -> Iterator[Row]:
    for event in analysis.document.events:
        own = [value for _, value in sorted(event.attributes.items())]
        parts = [event.pos, event.tense, event.aspect, *own]
        yield event.id, " ".join(part for part in parts if part != _NONE)


@_beyond_english("nearWord")
def near_word(analysis: Analysis) -> Iterator[Row]:
    for name, before in analysis.words_before.items():
        yield from ((name, "Before", word) for word in before[:4])
        yield from ((name, "After", word) for word in analysis.words_after(name, 3))


@_beyond_english("follows")
def follows(analysis: Analysis) -> Iterator[Row]:
    spans = analysis.spans
    for events in analysis.events_by_sentence.values():
        for previous, event in itertools.pairwise(events):
            gap = analysis.tokens.words[spans[previous.id].stop : spans[event.id].start]
            if _PAUSES.intersection(gap):
                yield event.id, previous.id, "Comma"
            else:
                yield event.id, previous.id, str(len(gap)) if len(gap) < _FAR else "More"


@_beyond_english("leansOn")
def leans_on(analysis: Analysis) -> Iterator[Row]:
    for events in analysis.events_by_sentence.values():
        head = next(filter(_is_finite, events), None)
        side = "Later"
        for event in events:
            if _is_finite(event):
                head = event
                side = "Earlier"
            elif head:
                yield event.id, head.id, side


@_beyond_english("lastTime")
def last_time(analysis: Analysis) -> Iterator[Row]:
    times = analysis.times
    for event in analysis.events:
        earlier = bisect.bisect(times, event.start, key=lambda time: time.start)
        if earlier and analysis.same_sentence(event.id, times[earlier - 1].id):
            yield event.id, times[earlier - 1].id


@_beyond_english("frame")
def frame(analysis: Analysis) -> Iterator[Row]:
    frames = analysis.language.frames
    for name, word in _last_before(analysis, frames):
        yield name, frames.get(word, _NONE)


@_beyond_english("opener")
def opener(analysis: Analysis) -> Iterator[Row]:
    language = analysis.language
    return _last_before(analysis, language.openers | language.quotes | _PAUSES)


@_beyond_english("lastAuxiliary")
def last_auxiliary(analysis: Analysis) -> Iterator[Row]:
    language = analysis.language
    return _last_before(analysis, language.auxiliaries | language.hedges, within=_SHORTLY)


@_beyond_english("finiteBefore")
def finite_before(analysis: Analysis) -> Iterator[Row]:
    for events in analysis.events_by_sentence.values():
        count = 0
        for event in events:
            yield event.id, str(count) if count < _MANY_CLAUSES else "More"
            count += _is_finite(event)


def _last_before(
    analysis: Analysis, words: Container[str], within: int = LOOK_BACK
) -> Iterator[tuple[str, str]]:
    """Each event, with the last of these words before it in its sentence."""
    for name in analysis.event_ids:
        found = (word for word in analysis.words_before[name][:within] if word in words)
        yield name, next(found, _NONE)


def _is_finite(event: Event) -> bool:
    """A conditional or a subjunctive may be marked by its mood alone."""
    return event.tense in FINITE or event.attributes.get("mood", _NONE) != _NONE
