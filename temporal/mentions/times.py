"""A text's time expressions, with their types and values."""

import bisect
import logging
import re
from collections.abc import Sequence

from temporal.algebra import dates
from temporal.document import Document, Event, Timex
from temporal.facts import Tokens
from temporal.mentions import rules, values
from temporal.mentions.values import FUTURE, PAST, PRESENT, Context

log = logging.getLogger("temporal")

_REMEMBERED = 3  # dates that "the next day" may lean on
_DAY = re.compile(r"[\dX]{4}-(?:[\dX]{2}-[\dX]{2}|WXX-\d)")


def find_times(
    document: Document, tokens: Tokens, events: Sequence[Event]
) -> tuple[list[Timex], bool]:
    """The times, numbered from t1, and whether any of them needed a date that the text lacks."""
    text = tokens.text
    spans = [(tokens.offsets[s.start][0], tokens.offsets[s[-1]][1]) for s in tokens.sentences if s]
    found = [(span, list(rules.matches(text, *span))) for span in spans]
    orders = {
        int(m.fields["first"]) > 12
        for _, some in found
        for m in some
        if "first" in m.fields and max(int(m.fields["first"]), int(m.fields["other"])) > 12
    }
    today = dates.period(document.date or "")
    context = Context(
        today.start.date() if today else None, day_first=orders.pop() if len(orders) == 1 else None
    )
    finite = [event for event in events if event.tense in ("PAST", "PRESENT", "FUTURE")]
    times: list[Timex] = []
    ambiguous, earlier = [], list[str]()
    for span, matches in found:
        results: dict[int, tuple[int, str, str]] = {}
        # A clock time takes its day from the sentence, so the dates there come first.
        for match in sorted(matches, key=lambda match: match.value == "clock"):
            context.tense = _tense(text, span, match, finite)
            chosen = match.fallback if match.fallback and context.tense != FUTURE else match
            days = _days_near(chosen, results) if chosen.value == "clock" else earlier
            context.earlier = tuple(days)
            try:
                value = values.value(chosen.value, chosen.fields, context)
            except values.AmbiguousError as error:
                value = error.args[0]
                ambiguous.append(text[chosen.start : chosen.end])
            kind = _type(chosen.value, value)
            results[chosen.start] = chosen.end, kind, value
            if kind in ("DATE", "TIME") and dates.period(value):
                earlier = [value, *earlier[: _REMEMBERED - 1]]
        for start in sorted(results):
            times.append(Timex(f"t{len(times) + 1}", start, *results[start]))
    if ambiguous:
        log.warning(
            "%s: %s could have the day or the month first, so both stay unresolved",
            document.name,
            ambiguous[0],
        )
    return times, context.missed_today


def _type(way: str, value: str) -> str:
    if way in ("set", "duration"):
        return way.upper()
    return "TIME" if "T" in value and not value.endswith("_REF") else "DATE"


def _days_near(clock: rules.Match, results: dict[int, tuple[int, str, str]]) -> list[str]:
    days = [start for start, (_, _, value) in results.items() if _DAY.match(value)]
    return [results[start][2] for start in sorted(days, key=lambda start: abs(start - clock.start))]


def _tense(
    text: str, sentence: tuple[int, int], match: rules.Match, finite: Sequence[Event]
) -> int:
    """That of the last finite verb before the time in its sentence, or else of the next."""
    just_before = max(sentence[0], match.start - 30), match.start
    if rules.PAST_BEFORE.search(text, *just_before):
        return PAST
    if rules.FUTURE_BEFORE.search(text, *just_before):
        return FUTURE
    place = bisect.bisect(finite, match.start, key=lambda event: event.start)
    near = [
        event
        for event in finite[max(place - 1, 0) : place + 1]
        if sentence[0] <= event.start < sentence[1]
    ]
    verb = near[0] if near else None
    start, end = (verb.start - 8 if verb else sentence[0]), match.start
    if (
        verb.start > match.start if verb else match.start - sentence[0] < 10
    ):  # the time opens its clause
        start, end = sentence[0], verb.end if verb else sentence[1]
    if rules.FUTURE_CLAUSE.search(
        text, max(start, sentence[0], match.start - 200), min(end, match.end + 200)
    ):
        return FUTURE
    if verb is None or (verb.tense == "PRESENT" and verb.aspect.startswith("PERFECTIVE")):
        return PAST if verb else PRESENT
    return {"PAST": PAST, "PRESENT": PRESENT, "FUTURE": FUTURE}[verb.tense]
