"""The facts about each option of a time: the ways to its value, and how that fits the text."""

import bisect
from collections.abc import Iterator, Sequence

from temporal.algebra import dates
from temporal.mentions.times import values
from temporal.mentions.times.facts.passages import OLD, Facts, Passage, age
from temporal.mentions.times.narrowing import may_be_afternoon
from temporal.mentions.times.references import Way
from temporal.mentions.times.rules import Match
from temporal.mentions.times.stretches import (
    LENGTHS,
    YEAR,
    Stretch,
    stretch_of,
    weekday_at,
    year_at,
)
from temporal.mentions.times.turns import AFTER, BEFORE, DURING, MOVED

_SHARES_OF_CYCLE = (0.04, 0.13, 0.3, 0.5, 0.7, 0.9)
_SAME_NIGHT = 8 * dates.HOUR
_WAKING = 7  # o'clock
_CLOSENESS = (3 * dates.DAY, 15 * dates.DAY, 70 * dates.DAY, YEAR // 2, YEAR)


def option_facts(passage: Passage, number: int) -> Facts:
    match = passage.sites[number].match
    cycle = LENGTHS[values.grain(match)]
    for place, option in enumerate(passage.offers.options[number]):
        yield "offered", place
        stretch = stretch_of(option.value)
        if not option.ways or stretch is None:
            yield "framed", place, "Neither" if passage.today_at(number) else "Undated"
            continue
        # The first reference in the text speaks for the narrative.
        by_frame = {_frame(way): way for way in reversed(option.ways)}
        yield "framed", place, "Both" if len(by_frame) > 1 else _frame(option.ways[0])
        for frame, way in by_frame.items():
            yield "step", place, frame, way.choice.turn, _distance(stretch, way, cycle)
        for way in option.ways:
            yield "way", place, way.role, way.choice.turn, _distance(stretch, way, cycle)
        if stretch.has_year and (now := _now(passage, number, option.ways)):
            yield "side", place, _side(stretch, now)
        for fit in (*_own_fits(match, stretch), *_fits(passage, number, stretch, option.ways)):
            yield "fit", place, fit


def _frame(way: Way) -> str:
    return "Document" if way.role == "Document" else "Narrative"


def _now(passage: Passage, number: int, ways: Sequence[Way]) -> Stretch | None:
    """The time from which a tense looks: that of a quoted message, or else the document's."""
    for way in ways:
        if way.role == "Heading" and passage.sites[way.choice.reference].standing != "Dateline":
            return way.stretch
    return passage.today_at(number)


def _side(stretch: Stretch, other: Stretch) -> str:
    if stretch.overlaps(other):
        return DURING
    return BEFORE if stretch.start < other.start else AFTER


def _distance(stretch: Stretch, way: Way, cycle: int) -> str:
    """As a share of the cycle in which the time comes round again."""
    if way.choice.turn == MOVED or stretch.overlaps(way.stretch):
        return "None"
    if not way.stretch.is_within("Q"):
        return "Loose"
    share = abs(stretch.middle - way.stretch.middle) / cycle
    return f"{_side(stretch, way.stretch)}{bisect.bisect(_SHARES_OF_CYCLE, share)}"


def _own_fits(match: Match, stretch: Stretch) -> Iterator[str]:
    fields = match.fields
    if "weekday" in fields and "day" in fields and stretch.has_year:
        yield "RightWeekday" if weekday_at(stretch.start) == fields["weekday"] else "WrongWeekday"
    if "hour" in fields and match.way == "clock":
        hour = dates.parts_of(stretch.start).hour
        yield f"Hour{hour // 3}"
        if may_be_afternoon(fields) and hour < _WAKING:
            yield "SmallHours"


def _fits(passage: Passage, number: int, stretch: Stretch, ways: Sequence[Way]) -> Iterator[str]:
    first = ways[0]
    if passage.first_mentions.get(stretch.value, number) < number:
        yield "Repeated"
    for way in ways:
        if passage.sites[number].joined and way.choice.reference == number - 1:
            yield f"Range{way.choice.turn}"
        if way.role == "Previous" and _is_past_midnight(stretch, way):
            yield "PastMidnight"
    if not stretch.has_year:
        yield "Yearless"
        return
    year = year_at(stretch.middle)
    yield f"YearStated{min(passage.year_counts[year], 3)}"
    if year == year_at(first.stretch.middle):
        yield f"SameYearAs{_frame(first)}"
    if today := passage.today_at(number):
        yield age(stretch, today)
    if recent := [other for other in passage.recent(number) if other.is_within("Q")]:
        closest = min(abs(other.middle - stretch.middle) for other in recent)
        yield f"Closest{bisect.bisect(_CLOSENESS, closest)}"
    yield from _between(stretch, *passage.reading.stated_around(number))


def _is_past_midnight(stretch: Stretch, way: Way) -> bool:
    are_clocks = stretch.is_within("TH") and way.stretch.is_within("TH")
    is_soon = stretch.start - way.stretch.start < _SAME_NIGHT
    return are_clocks and way.choice.turn == AFTER and is_soon


def _between(stretch: Stretch, last: Stretch | None, following: Stretch | None) -> Iterator[str]:
    """How a value lies from the whole dates on each side of it in the text."""
    if last and following and 0 <= following.middle - last.middle < OLD:
        yield f"{_side(stretch, last)}And{_side(stretch, following)}"
    for name, stated in (("Last", last), ("Next", following)):
        if stated and (apart := abs(stated.middle - stretch.middle)) < OLD:
            yield f"{'Near' if apart < YEAR else 'Far'}{_side(stretch, stated)}{name}"
