"""All the reasons for one text's events and times."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from temporal.chronology import Telling
from temporal.dating.timeline import Timeline
from temporal.document import CORRECTED, Event, Timex
from temporal.reports.reasons.anchors import Grounds
from temporal.reports.reasons.chains import Chains
from temporal.reports.reasons.landmarks import Landmarks, around
from temporal.reports.reasons.order import order_reasons
from temporal.reports.reasons.times import leaning, time_reason
from temporal.reports.reasons.wording import (
    Name,
    Reason,
    Wording,
    capitalised,
    joined,
    named,
    worded,
)

_MOST_DATED = 10  # events that are listed under a time


class Explanation(NamedTuple):
    date: Sequence[Reason]  # the first sets the date, and the rest explain the times that it names
    order: Sequence[Reason] = ()


class Explainer:
    def __init__(self, timeline: Timeline, tellings: Sequence[Telling]) -> None:
        """Of the timeline's events, the reasons name only the main ones of these tellings."""
        self._document = timeline.document
        self._landmarks = Landmarks(timeline, (telling.event for telling in tellings))
        self._chains = Chains(timeline.known)
        self._order = order_reasons(self._landmarks)
        self._dated_by: dict[str | None, list[Event]] = defaultdict(list)
        for event in self._landmarks.events:
            self._dated_by[event.anchor].append(event)

    def of_event(self, telling: Telling) -> Explanation:
        grounds = self._grounds(telling)
        sentence = worded("{}: {}.", capitalised(telling.when or "no date"), grounds.sentence)
        first = grounds._replace(sentence=sentence)
        return Explanation([first, *self._of_times_in(sentence)], self._order[telling.event.id])

    def of_time(self, time: Timex) -> Explanation:
        confidence = None if time.basis == CORRECTED else time.confidence
        reasons = [Reason(time_reason(self._landmarks, time), confidence)]
        if events := self._dated_by[time.id]:
            names = joined(", ", (named(self._document, one.id) for one in events[:_MOST_DATED]))
            more = len(events) - _MOST_DATED
            rest = f" and {more:,} more" if more > 0 else ""
            reasons.append(Reason(worded("It dates {}{}.", names, rest)))
        return Explanation(reasons)

    def _grounds(self, telling: Telling) -> Reason:
        event = telling.event
        anchor = self._landmarks.anchor(event)
        if event.correction or telling.basis == CORRECTED:
            return Reason(self._corrected(event))
        if not telling.when:
            return Reason(self._why_undated(event))
        if event.id not in self._document.limits:
            reason = self._chains.reason(event)
            pattern = "inferred to be {}" if event.basis else "by its links, it is {}"
            claim = worded(pattern, reason.sentence)
            return reason._replace(sentence=claim, confidence=event.confidence)
        if anchor is None:
            return Reason(worded("given with the document"), event.confidence)
        return Reason(Grounds(self._landmarks, event, anchor).wording(), event.confidence)

    def _corrected(self, event: Event) -> Wording:
        """A correction such as "1916" may only complete the words "1 July"."""
        correction = f"the correction '{event.correction}'" if event.correction else "a correction"
        anchor = self._landmarks.anchor(event)
        if isinstance(anchor, Timex) and anchor.basis == CORRECTED:
            return worded("set by {}, for {}", correction, named(self._document, anchor.id))
        return worded("set by {}", correction)

    def _why_undated(self, event: Event) -> Wording:
        if event.id not in self._document.limits:
            return worded("its links lead to no time that is on the calendar")
        for time in around(self._landmarks.times, event, 1):
            is_unplaced = time.type in ("DATE", "TIME") and "X" in time.value
            if is_unplaced and self._landmarks.is_beside(event, time):
                name = named(self._document, time.id)
                return worded("its sentence has {}, but that is not enough to place it", name)
        return worded("the text states none for it, and no guess is likely enough")

    def _of_times_in(self, sentence: Wording) -> Iterator[Reason]:
        """For each time that it names, unless it stands alone or the sentence has said as much."""
        names = dict.fromkeys(part.mention for part in sentence.parts if isinstance(part, Name))
        for time in map(self._document.mentions.get, names):
            if isinstance(time, Timex) and str(leaning(self._landmarks, time)) not in str(sentence):
                yield Reason(time_reason(self._landmarks, time))
