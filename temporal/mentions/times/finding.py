"""A text's times, read from left to right so that each can lean on those before it."""

import logging
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from temporal.algebra import dates
from temporal.document import Event, Span, Timex
from temporal.facts import Tokens
from temporal.mentions.times import absolute, rules, tenses, units, values
from temporal.mentions.times.context import FUTURE, AmbiguousError, Context
from temporal.mentions.times.rules import Match

log = logging.getLogger("temporal")

_REMEMBERED = 3  # dates that "the next day" may lean on
_DAY = re.compile(r"[\dX]{4}-(?:[\dX]{2}-[\dX]{2}|WXX-\d)")


def find_times(tokens: Tokens, events: Sequence[Event], date: str | None, name: str) -> list[Timex]:
    """The times, numbered from t1. The text's `name` is for warnings."""
    matches = {span: list(rules.matches(tokens.text, span)) for span in _sentence_spans(tokens)}
    today = dates.period(date or "")
    day_first = _day_first(match for some in matches.values() for match in some)
    context = Context(units.day_of(today.start) if today else None, day_first)
    resolver = _Resolver(tokens.text, events, context)
    times = [time for sentence in matches.items() for time in resolver.resolve(*sentence)]
    if resolver.ambiguous:
        log.warning(
            "%s: %s could have the day or the month first, so both stay unresolved",
            name,
            resolver.ambiguous[0],
        )
    if context.missed_today:
        log.warning("%s: it has no date (see --date), so its relative times stay unresolved", name)
    return [replace(time, id=f"t{number}") for number, time in enumerate(times, 1)]


def _sentence_spans(tokens: Tokens) -> list[Span]:
    offsets = tokens.offsets
    return [(offsets[some[0]][0], offsets[some[-1]][1]) for some in tokens.sentences if some]


def _day_first(matches: Iterable[Match]) -> bool | None:
    """The order in the text's dates of digits, if all that show one agree."""
    orders = {absolute.shows_day_first(match.fields) for match in matches} - {None}
    return orders.pop() if len(orders) == 1 else None


class _Resolver:
    """Gives the matches their values, a sentence at a time, and remembers the last dates."""

    def __init__(self, text: str, events: Sequence[Event], context: Context) -> None:
        self.text = text
        self.finite = [event for event in events if event.tense in tenses.FINITE]
        self.context = context
        self.last_dates: tuple[str, ...] = ()  # the latest first
        self.ambiguous: list[str] = []

    def resolve(self, sentence: Span, matches: Sequence[Match]) -> list[Timex]:
        """A clock time takes its day from the sentence, so the dates there come first."""
        times: list[Timex] = []
        for match in sorted(matches, key=lambda match: match.way == "clock"):
            time = self._time(match, sentence, times)
            times.append(time)
            if time.type in ("DATE", "TIME") and dates.period(time.value):
                self.last_dates = (time.value, *self.last_dates)[:_REMEMBERED]
        return sorted(times, key=lambda time: time.start)

    def _time(self, match: Match, sentence: Span, beside: Sequence[Timex]) -> Timex:
        context = self.context
        context.tense = tenses.tense_at(match, self.text, sentence, self.finite)
        if match.fallback and context.tense != FUTURE:
            match = match.fallback
        context.earlier = _days_near(match, beside) if match.way == "clock" else self.last_dates
        try:
            value = values.value_of(match, context)
        except AmbiguousError as error:
            value = error.certain
            self.ambiguous.append(self.text[match.start : match.end])
        return Timex("", match.start, match.end, values.type_of(match, value), value)


def _days_near(match: Match, times: Sequence[Timex]) -> tuple[str, ...]:
    """The values of those times that name a day, the nearest first."""
    days = [time for time in times if _DAY.match(time.value)]
    days.sort(key=lambda time: abs(time.start - match.start))
    return tuple(time.value for time in days)
