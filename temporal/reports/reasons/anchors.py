"""Why an event of a plain text has its date: the times that the dating model took it from.

    16 November 2012: 'two days later', after 'November 14, 2012'.
    2021 or earlier: before '2022'.
    May 1910: inferred from 'May 1910' (told earlier, with 'resigned').
    5 May 2020: 'two days' after 'fire'.

An event is named only if its date is more direct than the one that is explained, so no reason is
circular. Most direct is a date that an event's own sentence states, and its reason names no event.
Then come the other dates that rest on a date, and last those that rest on a length.
"""

from collections.abc import Iterator

from temporal.chronology import time_in_words
from temporal.document import CORRECTED, STATED, Event, Mention, Timex
from temporal.reports.reasons.landmarks import END, START, Edge, Landmarks, around
from temporal.reports.reasons.times import guessed_length, leaning
from temporal.reports.reasons.wording import Wording, joined, named, worded

_REACH = 3  # mentions on each side of a length, among which its origin is sought
_SIDES = {
    (START, False): "no earlier than",
    (START, True): "after",
    (END, False): "no later than",
    (END, True): "before",
}


class Grounds:
    """For one event that has an anchor."""

    def __init__(self, landmarks: Landmarks, event: Event, anchor: Mention) -> None:
        self._landmarks = landmarks
        self._document = landmarks.document
        self._event = event
        self._anchor = anchor
        self._is_stated = event.basis == STATED
        self._is_beside = landmarks.is_beside(event, anchor)
        is_own = self._is_beside and self._is_stated
        self._guess = (
            guessed_length(self._document, anchor) if is_own and isinstance(anchor, Timex) else None
        )

    def wording(self) -> Wording:
        anchor = self._anchor
        if isinstance(anchor, Timex) and _is_a_length(anchor) and self._is_beside:
            grounds = self._by_a_length(anchor)
        elif self._guess or self._landmarks.fills(anchor, self._event):
            grounds = self._within()
        else:
            grounds = self._by_its_sides()
        loosely = "worked out from {}" if self._is_stated else "inferred loosely from {}"
        grounds = grounds or worded(loosely, self._placed(anchor))
        if not self._guess:
            return grounds
        longest = time_in_words(Timex("", 0, 0, type="DURATION", value=self._guess))
        return worded("{}. The length is a guess: up to {}", grounds, longest)

    def _within(self) -> Wording:
        if not self._is_stated:
            is_widened = self._landmarks.stretch(self._anchor) != self._landmarks.stretch(
                self._event
            )
            is_a_clock_time = is_widened and self._anchor.id != self._document.date_id
            pattern = "inferred from the day of {}" if is_a_clock_time else "inferred from {}"
            return worded(pattern, self._placed(self._anchor))
        if not self._is_beside or isinstance(self._anchor, Event):
            return self._placed(self._anchor)
        leans = leaning(self._landmarks, self._anchor) or ", in its own sentence"
        return worded("{}{}", named(self._document, self._anchor.id), leans)

    def _by_its_sides(self) -> Wording:
        start = self._landmarks.edge(self._event, START)
        end = self._landmarks.edge(self._event, END)
        if start and end and not start.is_outside and not end.is_outside:
            pattern = "from {} to {}" if self._is_stated else "between {} and {}"
            sides = worded(pattern, self._placed(start.landmark), self._placed(end.landmark))
        else:
            edges = enumerate([start, end])
            sides = joined(", and ", (self._side(side, edge) for side, edge in edges if edge))
        return sides and self._hedged(sides)

    def _side(self, side: int, edge: Edge) -> Wording:
        return worded("{} {}", _SIDES[side, edge.is_outside], self._placed(edge.landmark))

    def _by_a_length(self, length: Timex) -> Wording:
        """From whichever near event or time the length leads to just these bounds."""
        bounds = self._landmarks.stretch(self._event)
        name = named(self._document, length.id)
        for origin in self._origins():
            stretch = self._landmarks.stretch(origin)
            for sign, offset, span in ((1, "after", "from"), (-1, "before", "up to")):
                move = stretch.extended if self._guess else stretch.shifted
                moved = move(self._guess or length.value, sign)
                for way, reached in ((offset, moved), (span, moved.joined(stretch))):
                    if bounds in (reached, reached.in_whole_days()):
                        return self._hedged(worded("{} {} {}", name, way, self._placed(origin)))
        return Wording() if self._is_stated else self._by_its_sides()

    def _origins(self) -> Iterator[Mention]:
        """First the events that follow the length, as "fire" does in "two days after the fire"."""
        landmarks = self._landmarks
        for event in around(landmarks.events, self._anchor, _REACH):
            follows = event.start > self._anchor.start and landmarks.is_beside(self._event, event)
            if follows and not _is_a_length(landmarks.anchor(event)):
                yield event
        near = around(landmarks.all, self._anchor, _REACH)
        yield from (landmark for landmark in near if not _is_a_length(landmark))
        yield self._document.dct

    def _hedged(self, claim: Wording) -> Wording:
        return claim if self._is_stated else worded("inferred to be {}", claim)

    def _placed(self, time: Mention) -> Wording:
        """A time's name, and where the text has it if the reader would not expect it there."""
        name = named(self._document, time.id)
        if isinstance(time, Event):
            return worded("the corrected date of {}", name) if time.basis == CORRECTED else name
        if time.id == self._document.date_id:
            return name
        if self._landmarks.is_beside(self._event, time):
            return name if self._is_stated else worded("{} (in its own sentence)", name)
        where = "earlier" if time.start < self._event.start else "later"
        other = self._landmarks.told_with(time)
        if other is None or not self._may_name_the_event_of(time):
            return worded("{} (told {})", name, where)
        return worded("{} (told {}, with {})", name, where, named(self._document, other.id))

    def _may_name_the_event_of(self, time: Timex) -> bool:
        if _is_a_length(time):
            return time is self._anchor
        return _is_a_length(self._anchor) or not (self._is_stated and self._is_beside)


def _is_a_length(mention: Mention | None) -> bool:
    return isinstance(mention, Timex) and mention.type == "DURATION"
