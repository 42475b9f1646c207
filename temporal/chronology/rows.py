"""The rows that a reader gets from one timeline or many."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from temporal.algebra import dates
from temporal.chronology.reading import tellings_of
from temporal.chronology.telling import Telling
from temporal.dating.bounds import Bounds
from temporal.dating.timeline import Timeline


@dataclass(frozen=True, eq=False)
class Row:
    """One happening, and all that the texts say of it."""

    tellings: Sequence[Telling]  # the first gives the row its words and its date
    is_disputed: bool = False  # two of them give it dates that cannot both be right

    @property
    def lead(self) -> Telling:
        return self.tellings[0]

    @property
    def bounds(self) -> Bounds:
        return self.lead.bounds

    @property
    def when(self) -> str:
        return self.lead.when

    @property
    def sources(self) -> list[str]:
        return list(dict.fromkeys(telling.source for telling in self.tellings))

    @property
    def disagreement(self) -> Mapping[str, list[str]]:
        """If it is disputed, each of its dates in words, with the sources that give it."""
        versions: dict[str, dict[str, None]] = {}
        for telling in self.tellings if self.is_disputed else ():
            versions.setdefault(telling.when, {})[telling.source] = None
        return {when: list(sources) for when, sources in versions.items() if when}


@dataclass(frozen=True, eq=False)
class Chronology:
    timelines: Sequence[Timeline] = field(repr=False)
    all_events: bool = False  # then nothing is left out, and no two events of a text share a row
    is_merged: bool = True  # then rows name their sources, even if there is only one

    @classmethod
    def of(cls, source: "Timeline | Chronology", *, all_events: bool = False) -> "Chronology":
        """What a report shows of a timeline or a chronology."""
        if isinstance(source, Timeline):
            return cls([source], all_events, is_merged=False)
        if all_events and not source.all_events:
            return cls(source.timelines, all_events, source.is_merged)
        return source

    @cached_property
    def dated(self) -> list[Row]:
        """In the order of their dates."""
        return sorted((row for row in self._rows if _is_dated(row)), key=_start)

    @cached_property
    def undated(self) -> list[Row]:
        """Those that have no place among the dated ones."""
        return [row for row in self._rows if not _is_dated(row)]

    @property
    def rows(self) -> list[Row]:
        return [*self.dated, *self.undated]

    @cached_property
    def _rows(self) -> list[Row]:
        return [
            Row([telling])
            for timeline in self.timelines
            for telling in tellings_of(timeline, all_events=self.all_events)
        ]


def merge(timelines: Iterable[Timeline], *, all_events: bool = False) -> Chronology:
    """One chronology of many texts, in which the reports of one event share a row."""
    return Chronology(list(timelines), all_events)


def _is_dated(row: Row) -> bool:
    return bool(row.bounds.earliest or row.bounds.latest)


def _start(row: Row) -> int:
    return dates.first_moment(row.bounds.earliest or row.bounds.latest or "")
