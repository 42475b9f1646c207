"""Whether a time's clause speaks of the past, the present or the future."""

import bisect
from collections.abc import Sequence

from temporal.document import Event, Span
from temporal.languages.english.times import CUES
from temporal.mentions.times.rules import Match

FINITE = ("PAST", "PRESENT", "FUTURE")

# All in characters:
_AUXILIARY = 8  # before a verb, where its "will" or "would" stands
_OPENING = 10  # at a sentence's start, within which a time opens it
_MAX_CLAUSE = 200  # on each side of a time


def tense_at(match: Match, text: str, sentence: Span, finite: Sequence[Event]) -> str:
    """That of its verb, and whether words in its clause look ahead, as "plans to" does.

    `finite` has the text's events that have a tense, in order.
    """
    verb = _verb(match, sentence, finite)
    start, end = _clause(match, sentence, verb)
    start = max(start, sentence[0], match.start - _MAX_CLAUSE)
    end = min(end, match.end + _MAX_CLAUSE)
    tense = "None" if verb is None else verb.tense.title()
    if CUES["future_clause"].search(text, start, end):
        return "PastAhead" if tense == "Past" else "Future"
    if CUES["modal_clause"].search(text, start, end):
        return "PastModal" if tense == "Past" else "Modal"
    if verb is not None and verb.aspect.startswith("PERFECTIVE"):
        return f"{tense}Perfect"
    return tense


def verb_before(match: Match, text: str, sentence: Span, events: Sequence[Event]) -> str:
    """The word of the last event before a time in its sentence, such as "postponed"."""
    place = bisect.bisect(events, match.start, key=lambda event: event.start)
    if place == 0 or events[place - 1].start < sentence[0]:
        return "None"
    event = events[place - 1]
    return "Infinitive" if event.tense == "INFINITIVE" else text[event.start : event.end].lower()


def _verb(match: Match, sentence: Span, finite: Sequence[Event]) -> Event | None:
    """The last one before the time in its sentence, or else the next."""
    start, end = sentence
    following = bisect.bisect(finite, match.start, key=lambda event: event.start)
    neighbours = finite[max(following - 1, 0) : following + 1]
    return next((event for event in neighbours if start <= event.start < end), None)


def _clause(match: Match, sentence: Span, verb: Event | None) -> Span:
    """The words from the verb to the time; or, if the time comes first, those that it opens."""
    start, _ = sentence
    if verb is None:
        opens_the_sentence = match.start - start < _OPENING
        return sentence if opens_the_sentence else (start, match.start)
    if verb.start > match.start:
        return start, verb.end
    return verb.start - _AUXILIARY, match.start
