"""The rows that a reader gets from one timeline or many."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import mln
from temporal.chronology.accounts import Account, AccountReader
from temporal.chronology.folding import fold
from temporal.chronology.placing import places
from temporal.chronology.reading import TextReader
from temporal.chronology.telling import Telling
from temporal.dating.bounds import Bounds
from temporal.dating.timeline import Timeline
from temporal.document import INFERRED


@dataclass(frozen=True, eq=False)
class Row:
    """One happening, and all that the texts say of it."""

    tellings: Sequence[Telling]  # the first gives the row its words and its date
    is_disputed: bool = False  # two of them state dates that cannot both be right
    moved_to: int | None = None  # the moment at which it stands, if its text's order decides that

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

    @cached_property
    def reports(self) -> list[list[Telling]]:
        """Its tellings by their words, so a message comes with the mails that quote it."""
        alike: dict[tuple[str, str], list[Telling]] = {}
        for telling in self.tellings:
            version = telling.when if self.is_disputed else ""
            alike.setdefault((telling.marked, version), []).append(telling)
        return list(alike.values())

    @property
    def witnesses(self) -> list[str]:
        """The sources that tell of it in words of their own."""
        return list(dict.fromkeys(first.source for first, *_ in self.reports))

    @property
    def repeated_in(self) -> list[str]:
        """The other sources."""
        witnesses = set(self.witnesses)
        return [source for source in self.sources if source not in witnesses]

    @property
    def disagreement(self) -> Mapping[str, list[str]]:
        """If it is disputed, each date that is stated for it, with the sources that do so."""
        versions: dict[str, dict[str, None]] = {}
        for telling in self.tellings if self.is_disputed else ():
            if telling.basis not in (INFERRED, ""):
                versions.setdefault(telling.when, {})[telling.source] = None
        return {when: list(sources) for when, sources in versions.items()}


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
        if not isinstance(source, Chronology):
            raise mln.Error(f"give a timeline, or merge several first, not {source!r:.40}")
        return replace(source, all_events=True) if all_events and not source.all_events else source

    @cached_property
    def dated(self) -> list[Row]:
        """In the order of their dates, and in each text's own order where those allow it."""
        by_lead = {row.lead: row for row in self._rows.values()}
        stories = [
            [self._rows[one].lead for one in told if self._rows[one].lead.has_a_place]
            for _, told in itertools.groupby(self._rows, lambda telling: telling.source)
        ]
        return [
            replace(by_lead[lead], moved_to=moment) if is_moved else by_lead[lead]
            for lead, moment, is_moved in places(stories, self._zone)
        ]

    @cached_property
    def undated(self) -> list[Row]:
        """Those that have no place among the dated ones, text by text."""
        return [row for one, row in self._rows.items() if one is row.lead and not one.has_a_place]

    @property
    def rows(self) -> list[Row]:
        return [*self.dated, *self.undated]

    @cached_property
    def _rows(self) -> dict[Telling, Row]:
        """Each telling's row: by the dates of their texts, and in each text's own order."""
        timelines = [one for one in sorted(self.timelines, key=_by_date) if one.document.events]
        if len(timelines) == 1:
            tellings = TextReader(timelines[0]).tellings(all_events=self.all_events)
            return {telling: Row([telling]) for telling in tellings.values()}
        accounts = list(self._accounts(timelines))
        rows = (row for one in fold(accounts) for row in self._as_rows(*one))
        by_telling = {telling: row for row in rows for telling in row.tellings}
        return {one.telling: by_telling[one.telling] for one in accounts}

    def _accounts(self, timelines: Iterable[Timeline]) -> Iterator[Account]:
        accounts = AccountReader(self._zone)
        for timeline in timelines:
            text = TextReader(timeline)
            yield from accounts.of(text.statements, text.tellings(all_events=self.all_events))

    def _as_rows(self, tellings: Sequence[Telling], is_disputed: bool) -> list[Row]:
        """What only one text tells has the rows that it has in that text's own chronology."""
        firsts: dict[str, Telling] = {}
        for telling in tellings:
            firsts.setdefault(telling.source, telling)
        if len(firsts) > 1 and not self.all_events:
            return [Row(tellings, is_disputed)]
        retold = [Row([one]) for one in tellings if one is not firsts[one.source]]
        return [Row(list(firsts.values()), is_disputed), *retold]

    @cached_property
    def _zone(self) -> int | None:
        """Times of day are compared on the clock that most of the texts have."""
        zones = Counter(timeline.document.zone for timeline in self.timelines)
        known = sorted(zone for zone in zones if zone is not None)
        return max(known, key=zones.__getitem__, default=None)


def merge(timelines: Iterable[Timeline], *, all_events: bool = False) -> Chronology:
    """One chronology of many texts, in which the reports of one event share a row.

    Texts that have the same name are numbered, so that a row can name its source.
    """
    given = [timelines] if isinstance(timelines, Timeline) else list(timelines)
    for timeline in given:
        if not isinstance(timeline, Timeline):
            raise mln.Error(f"merge takes timelines, such as annotate gives, not {timeline!r:.40}")
    return Chronology(list(_named_apart(given)), all_events)


def _named_apart(timelines: Sequence[Timeline]) -> Iterator[Timeline]:
    uses = Counter(timeline.document.name for timeline in timelines)
    numbers = {name: itertools.count(1) for name in uses}
    for timeline in timelines:
        name = timeline.document.name
        if uses[name] == 1:
            yield timeline
            continue
        numbered = (f"{name}-{number}" for number in numbers[name])
        free = next(one for one in numbered if one not in uses)
        yield replace(timeline, document=replace(timeline.document, name=free))


def _by_date(timeline: Timeline) -> tuple[str, str]:
    return timeline.document.date or "", timeline.document.name
