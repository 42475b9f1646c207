"""A timeline's events, gathered into tellings."""

import bisect
from functools import cached_property

from temporal.algebra import dates
from temporal.chronology.choosing import Chooser, Group
from temporal.chronology.event_dates import event_dates
from temporal.chronology.excerpts import Excerpts
from temporal.chronology.statements import Statements
from temporal.chronology.status import Status, StatusReader
from temporal.chronology.telling import Telling
from temporal.chronology.writers import Writers
from temporal.dating.outline import Outline
from temporal.dating.timeline import Timeline
from temporal.document import INFERRED, Event
from temporal.facts import Analysis

_WIDE = 2 * 366 * dates.DAY  # a guess that is longer may have no place
_MOST_SPANNED = 2  # stated dates, such as its own two ends, in a wide guess that keeps its place


class TextReader:
    """Events are named by their numbers in the outline."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._outline = Outline(Analysis.of(timeline.document))
        self.statements = Statements(self._outline)
        self._statuses = StatusReader(self.statements)
        self._excerpts = Excerpts(self.statements)
        self._writers = Writers(self.statements)
        self._dates = event_dates(timeline, self._outline)
        self._today = timeline.document.period(timeline.document.dct)

    def tellings(self, *, all_events: bool) -> dict[int, Telling]:
        """By their main events, in the timeline's order. With `all_events`, each event has one."""
        every = map(Group, range(len(self._dates)))
        chooser = Chooser(self.statements, self._dates, self._statuses, self._writers)
        groups = every if all_events else chooser.groups()
        by_id = {self._outline.events[group.main].id: group for group in groups}
        events = self._events_in_order() if len(by_id) > 1 else self._outline.events
        in_order = (by_id[event.id] for event in events if event.id in by_id)
        return {group.main: self._telling(group) for group in in_order}

    def _events_in_order(self) -> list[Event]:
        """From a copy, since a timeline keeps its graph, and a merge keeps all its timelines."""
        return Timeline(self._timeline.document).events

    def _telling(self, group: Group) -> Telling:
        events = self._outline.events
        event = events[group.main]
        date = self._dates[group.main]
        return Telling(
            self._timeline,
            event,
            others=[events[other] for other in group.others],
            span=self._excerpts.excerpt(group.main),
            sentence=self._excerpts.sentence(group.main),
            status=self._status(group.main),
            bounds=date.bounds,
            has_a_place=date.has_a_place and not self._is_too_wide(group.main),
            is_lasting=date.is_lasting,
            basis=self._timeline.basis(event.id),
            confidence=event.confidence,
            dated_by=date.words,
            writer=self._writers.writer(group.main),
        )

    def _is_too_wide(self, event: int) -> bool:
        """Whether it is a guess of years that runs to the text's date, or past its other dates.

        At its earliest date, such a row would stand before much that came first.
        """
        earliest, latest, *_ = self._dates[event].bounds
        if self._outline.events[event].basis != INFERRED or not earliest or not latest:
            return False
        start = dates.first_moment(earliest)
        end = dates.last_moment(latest)
        if end - start <= _WIDE:
            return False
        starts = self._stated_starts
        spanned = bisect.bisect_left(starts, end) - bisect.bisect(starts, start)
        runs_to_today = self._today is not None and self._today.start <= end <= self._today.end
        return runs_to_today or spanned > _MOST_SPANNED

    @cached_property
    def _stated_starts(self) -> list[int]:
        bounds = (date.bounds for date in self._dates if date.is_stated or date.is_corrected)
        return sorted({dates.first_moment(one.earliest) for one in bounds if one.earliest})

    def _status(self, event: int) -> Status:
        """What is dated after the text was written can only be a plan."""
        status = self._statuses.status(event)
        earliest = self._dates[event].bounds.earliest
        if status or self._today is None or earliest is None:
            return status
        is_told_as_past = self._outline.forms[event].phase in ("Past", "Pluperfect", "Perfect")
        is_to_come = dates.first_moment(earliest) >= self._today.end
        return Status.PLANNED if is_to_come and not is_told_as_past else status
