"""What events take their dates from: their text's times, and events that the user has dated."""

import bisect
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

from temporal.algebra.dates import FAR_FUTURE, FAR_PAST
from temporal.dating.anchors.stretches import ALWAYS, Stretch
from temporal.dating.timeline import Timeline
from temporal.document import CORRECTED, NO_LIMITS, STATED, Event, Mention

START, END = 0, 1  # the sides of a stretch

_Found = TypeVar("_Found", bound=Mention)


class Edge(NamedTuple):
    """What gives one side of an event's bounds."""

    landmark: Mention
    is_outside: bool  # as May is in "after May", and is not in "since May"


class Landmarks:
    def __init__(self, timeline: Timeline, shown: Iterable[Event]) -> None:
        """Only the events that are `shown` are ever offered to be named."""
        self.timeline = timeline
        self.document = timeline.document
        self.events = sorted(shown, key=_start)
        self.times = sorted(self.document.times, key=_start)
        corrected = [event for event in self.document.events if event.basis == CORRECTED]
        self.all: list[Mention] = sorted([*self.times, *corrected], key=_start)
        self._stated_by: dict[str, list[Event]] = defaultdict(list)
        for event in self.events:
            anchor = self.anchor(event)
            if event.basis == STATED and anchor and self.is_beside(event, anchor):
                self._stated_by[anchor.id].append(event)
        self._by_side: dict[tuple[int, int], list[Mention]] = defaultdict(list)
        for landmark in self.all:
            stretch = self.stretch(landmark)
            for side in {*enumerate(stretch), *enumerate(stretch.in_whole_days())}:
                self._by_side[side].append(landmark)

    def anchor(self, mention: Mention) -> Mention | None:
        return self.document.mentions.get(mention.anchor or "")

    def is_beside(self, event: Event, other: Mention) -> bool:
        """Whether the other is in the event's sentence."""
        start, end = self.timeline.sentence_span(event.id)
        return other.id != self.document.date_id and start <= other.start < end

    def stretch(self, mention: Mention) -> Stretch:
        """An event's limits, or a time's period. A length has those of the event that it dates."""
        if isinstance(mention, Event):
            return Stretch.of(self.document.limits.get(mention.id, NO_LIMITS))
        if period := self.document.period(mention):
            return Stretch(period.start, period.end)
        event = self.told_with(mention)
        return self.stretch(event) if event else ALWAYS

    def fills(self, landmark: Mention, event: Event) -> bool:
        """Whether the event's bounds are just the landmark's, or its day."""
        stretch = self.stretch(landmark)
        return self.stretch(event) in (stretch, stretch.in_whole_days())

    def told_with(self, time: Mention) -> Event | None:
        """The nearest event of its sentence whose date it states."""
        return _nearest(self._stated_by.get(time.id, []), time)

    def edge(self, event: Event, side: int) -> Edge | None:
        """What this side of the event's bounds was taken from, if that can be told.

        The anchor comes first, then a stated event's own sentence, and then the document's date.
        """
        moment = self.stretch(event)[side]
        if moment in (FAR_PAST, FAR_FUTURE):
            return None
        inside = _nearest(self._by_side.get((side, moment), []), event)
        outside = _nearest(self._by_side.get((1 - side, moment), []), event)
        beside = [one for one in (inside, outside) if one and self.is_beside(event, one)]
        own = [self.anchor(event), *(beside if event.basis == STATED else [])]
        for landmark in filter(None, [*own, self.document.dct, inside]):
            stretch = self.stretch(landmark)
            if moment in (stretch[side], stretch.in_whole_days()[side]):
                return Edge(landmark, is_outside=False)
            if moment == stretch[1 - side] and landmark in own:
                return Edge(landmark, is_outside=True)
        return None


def around(mentions: Sequence[_Found], other: Mention, reach: int) -> list[_Found]:
    """Of mentions in the text's order, so many on each side of the other, the nearest first."""
    place = bisect.bisect(mentions, other.start, key=_start)
    near = mentions[max(place - reach, 0) : place + reach]
    return sorted(near, key=lambda mention: abs(mention.start - other.start))


def _nearest(mentions: Sequence[_Found], other: Mention) -> _Found | None:
    return next(iter(around(mentions, other, 1)), None)


def _start(mention: Mention) -> int:
    return mention.start
