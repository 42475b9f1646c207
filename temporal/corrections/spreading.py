"""A text's dates, around its corrections.

1. The corrections mend the times that they fit, and the times that lean on those follow.
2. The events are dated again from the new values. A corrected event whose sentence now says what
   the user did needs nothing more.
3. Each other corrected event is held to its date, and the rest are dated once more around those.
   Those that had shared its date take the result, as do those that count from it.
"""

from collections.abc import Collection, Container, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from temporal.algebra.dates import DAY
from temporal.chronology.reading import TextReader
from temporal.corrections.clashes import check_order
from temporal.corrections.matching import matched
from temporal.corrections.table import Correction
from temporal.corrections.times import CorrectedTimes
from temporal.dating.anchors.dater import shipped_dater
from temporal.dating.anchors.stretches import ALWAYS, Stretch
from temporal.dating.outline import Outline
from temporal.dating.timeline import Timeline
from temporal.document import (
    CORRECTED,
    INFERRED,
    NO_LIMITS,
    STATED,
    Document,
    Event,
    Limits,
    Link,
    Timex,
)
from temporal.facts import Analysis

_YEAR = 366 * DAY


class _Dating(NamedTuple):
    """What the dating model, or the user, says of one event."""

    event: Event
    limits: Limits | None  # None if it is ongoing
    links: list[Link]

    @property
    def stretch(self) -> Stretch:
        return Stretch.of(self.limits or NO_LIMITS)


def corrected(
    outline: Outline, dated: Document, corrections: Iterable[Correction]
) -> tuple[Outline, Document]:
    """The same two for the corrected text. Corrections that cannot be kept are an error."""
    by_id = matched(corrections, dated)
    as_read = _datings(dated)
    outline = _changed(outline, times=CorrectedTimes(outline, dated, by_id).times())
    document = outline.analysis.document
    by_times = _dated(outline)

    of_events = {name: one for name, one in by_id.items() if name in by_times}
    meant = {
        name: _meant(correction, as_read[name], by_times[name], document.zone)
        for name, correction in of_events.items()
    }
    if len(meant) > 1:
        check_order(_holding(outline, meant), of_events)
    held = {name: one for name, one in meant.items() if not _states(by_times[name], one)}
    datings = _around(outline, held, by_times) if held else dict(by_times)
    for name, correction in of_events.items():
        dating = _at(as_read[name].event, held[name]) if name in held else by_times[name]
        datings[name] = _as_corrected(dating, correction)
    return outline, _written(document, datings.values())


def _meant(correction: Correction, as_read: _Dating, now: _Dating, zone: int | None) -> Stretch:
    """What it says. But "1916" on a row whose sentence says "1 July" means 1 July 1916."""
    said = correction.when.stretch(zone)
    was_mended = now.event.basis == STATED and now.stretch != as_read.stretch
    may_be_a_part = correction.when.single is not None and said.length <= _YEAR
    if not (was_mended and may_be_a_part and now.stretch.meets(said)):
        return said
    if now.stretch.length <= said.length:
        return now.stretch
    return Stretch(max(said.start, now.stretch.start), min(said.end, now.stretch.end))


def _states(dating: _Dating, stretch: Stretch) -> bool:
    return dating.event.basis == STATED and dating.stretch == stretch


def _around(
    outline: Outline, held: Mapping[str, Stretch], before: Mapping[str, _Dating]
) -> dict[str, _Dating]:
    """Every event, dated again while these are held. The others of their rows go with them."""
    datings = dict(before)
    after = _dated(_holding(outline, held))
    leaning = set(_leaning(outline, before, held))
    for name, dating in after.items():
        was = before[name].event
        now = dating.event
        rests_on_an_event = now.anchor in after
        if was.basis == STATED and _is_a_date(outline, was.anchor):
            follows = now.anchor == was.anchor  # the start of "until May" may move
        else:
            follows = name in leaning or (now.basis == STATED and not rests_on_an_event)
        if follows and rests_on_an_event:
            datings[name] = dating._replace(event=replace(now, basis=INFERRED, anchor=None))
        elif follows:
            datings[name] = dating
    timeline = Timeline(_written(outline.analysis.document, before.values()))
    for row in TextReader(timeline).tellings(all_events=False).values():
        if row.event.id in held:
            datings |= {other.id: _at(other, held[row.event.id]) for other in row.others}
    return datings


def _leaning(
    outline: Outline, before: Mapping[str, _Dating], held: Container[str]
) -> Iterator[str]:
    """The events that are told with the nearest held one on either side, and had shared its day.

    The others were told apart from it already. Moving them would break more dates than it mends.
    """
    names = [event.id for event in outline.events]
    starts = [before[name].stretch.in_whole_days().start for name in names]
    numbers = range(len(names))
    for direction in (numbers, numbers[::-1]):
        nearest = None
        for number in direction:
            if names[number] in held:
                nearest = number
            if nearest is None or starts[number] != starts[nearest]:
                continue
            if _is_told_with(outline, number, nearest):
                yield names[number]


def _is_told_with(outline: Outline, event: int, held: int) -> bool:
    """An aside, such as a noun or a flashback in "had", takes only its own sentence with it."""
    sentence_of = outline.analysis.tokens.sentence_of
    if sentence_of[outline.heads[event]] == sentence_of[outline.heads[held]]:
        return True
    form = outline.forms[held]
    return form.role != "Noun" and form.setting == outline.forms[event].setting


def _is_a_date(outline: Outline, name: str | None) -> bool:
    time = outline.analysis.document.mentions.get(name or "")
    return isinstance(time, Timex) and time.type != "DURATION"


def _at(event: Event, stretch: Stretch) -> _Dating:
    if stretch == ALWAYS:
        return _Dating(replace(event, basis="", anchor=None, confidence=None), NO_LIMITS, [])
    return _Dating(replace(event, basis=INFERRED, anchor=None), stretch.limits, [])


def _as_corrected(dating: _Dating, correction: Correction) -> _Dating:
    confidence = None if dating.stretch == ALWAYS else 1.0
    event = replace(
        dating.event, basis=CORRECTED, confidence=confidence, correction=correction.said
    )
    return _Dating(event, dating.limits, [replace(link, confidence=1.0) for link in dating.links])


def _holding(outline: Outline, held: Mapping[str, Stretch]) -> Outline:
    """As `dating/anchors/corrected.py` takes them."""
    events = [
        replace(event, basis=CORRECTED) if event.id in held else event
        for event in outline.analysis.document.events
    ]
    limits = {name: stretch.limits for name, stretch in held.items()}
    return _changed(outline, events=events, limits=limits)


def _changed(outline: Outline, **fields: Any) -> Outline:
    analysis = outline.analysis
    return Outline(Analysis(replace(analysis.document, **fields), analysis.tokens))


def _dated(outline: Outline) -> dict[str, _Dating]:
    (document,) = shipped_dater().date_all([outline])
    return _datings(document)


def _datings(dated: Document) -> dict[str, _Dating]:
    datings = {event.id: _Dating(event, dated.limits.get(event.id), []) for event in dated.events}
    for link in dated.links:
        datings[link.source].links.append(link)
    return datings


def _written(document: Document, datings: Collection[_Dating]) -> Document:
    return replace(
        document,
        events=[dating.event for dating in datings],
        limits={one.event.id: one.limits for one in datings if one.limits is not None},
        links=[link for dating in datings for link in dating.links],
    )
