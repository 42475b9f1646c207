"""Whether a time's clause speaks of the past, the present or the future."""

import bisect
from collections.abc import Sequence

from temporal.document import Event, Span
from temporal.languages.english.times import CUES
from temporal.mentions.times.rules import Match

FINITE = ("PAST", "PRESENT", "FUTURE")

# What a clause's grammar settles: its time is not before now, or not before what it leans on.
TO_COME, ONWARD = "ToCome", "Onward"
UNDERTAKEN = "Undertaken"  # not before its promise or plan, whose own time may be unsaid

# All in characters:
_AUXILIARY = 8  # before a verb, where its "will" or "would" stands
_OPENING = 10  # at a sentence's start, within which a time opens it
_REACH = 60  # from a verb to a time that is surely its own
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


def outlook(match: Match, text: str, sentence: Span, events: Sequence[Event]) -> str | None:
    """TO_COME for "will meet on" and "arrives on Thursday"; ONWARD for "said it would close in"."""
    start = max(sentence[0], match.start - _MAX_CLAUSE)
    words = text[start : match.start].split()
    if not words or not CUES["on_time"].fullmatch(words[-1]):
        return None
    first = bisect.bisect(events, start, key=lambda event: event.end)
    last = bisect.bisect(events, match.start, key=lambda event: event.end)
    earlier = events[first:last]
    if earlier and _is_own(match, text, earlier[-1].end):
        verb = earlier[-1]
        for cue, found in (("will", TO_COME), ("would", ONWARD)):
            if any(one.end() == verb.end for one in CUES[cue].finditer(text, start, verb.end)):
                return found
    if found_ahead := _undertaking(match, text, start, earlier):
        return found_ahead
    if _is_plan(match, text, start, earlier):
        return TO_COME if match.way == "weekday" else ONWARD  # a history may be in the present
    return None


def is_over(match: Match, text: str, sentence: Span, events: Sequence[Event]) -> bool:
    """Whether it is surely the time of a verb in the past tense, as in "deleted them on 9 May"."""
    start = max(sentence[0], match.start - _MAX_CLAUSE)
    words = text[start : match.start].lower().split()
    if not words or words[-1] not in ("on", "in", "between"):
        return False
    if CUES["future_clause"].search(text, start, match.start):
        return False
    place = bisect.bisect(events, match.start, key=lambda event: event.start)
    opens_the_sentence = len(words) == 1 or words[:-1] == ["then"]
    if not opens_the_sentence and place > 1 and _is_object(*events[place - 2 : place]):
        place -= 1
    nearest = events[place : place + 1] if opens_the_sentence else events[max(place - 1, 0) : place]
    if not nearest or nearest[0].tense != "PAST":
        return False
    verb = nearest[0]
    if not sentence[0] <= verb.start < sentence[1]:
        return False
    if opens_the_sentence:
        return True
    is_arranged = CUES["arranging"].search(text, verb.start, match.start)
    return not is_arranged and _is_own(match, text, verb.end)


def _is_object(verb: Event, other: Event) -> bool:
    """As "emails" is in "deleted emails", though it is an event too."""
    return other.tense == "NONE" and other.start == verb.end + 1


def _undertaking(match: Match, text: str, start: int, earlier: Sequence[Event]) -> str | None:
    """TO_COME for "is due to report on"; UNDERTAKEN for "pledged to hand over power in"."""
    for cue, found in (("undertakes", TO_COME), ("undertook", UNDERTAKEN)):
        for governor in CUES[cue].finditer(text, start, match.start):
            verb = CUES["infinitive"].match(text, governor.end() + 1, match.start)
            tenses = {event.tense for event in earlier if event.start > governor.end()}
            is_a_cause = governor[0].endswith("due to") and "INFINITIVE" not in tenses
            if (
                verb
                and not is_a_cause
                and "PAST" not in tenses
                and _is_own(match, text, verb.end())
            ):
                return found
    return None


def _is_own(match: Match, text: str, verb_end: int) -> bool:
    is_near = match.start - verb_end < _REACH
    return is_near and not CUES["other_phrase"].search(text, verb_end, match.start)


def _is_plan(match: Match, text: str, start: int, earlier: Sequence[Event]) -> bool:
    """Such a verb may look like a noun, so it need not be among the events."""
    verbs = list(CUES["plan"].finditer(text, max(start, match.start - _REACH), match.start))
    if not verbs or (earlier and earlier[-1].start > verbs[-1].start()):
        return False
    place = verbs[-1].start()
    if not _is_own(match, text, verbs[-1].end()):
        return False
    if any(one.end() == place for one in CUES["no_subject"].finditer(text, start, place + 1)):
        return False
    if earlier and earlier[-1].start == place and earlier[-1].tense == "PRESENT":
        return True
    follows_aside = text.endswith(", ", start, place)
    is_past = any(event.tense == "PAST" for event in earlier)
    return match.way == "weekday" and (follows_aside or not is_past) and _ends_clause(match, text)


def _ends_clause(match: Match, text: str) -> bool:
    """Unlike the time in "Her state visit on Monday went well"."""
    return match.end == len(text) or text.startswith((".", "!", "\n", " and "), match.end)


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
