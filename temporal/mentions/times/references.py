"""The times that a partial or relative time may lean on, and the values that follow from a choice.

In "They met on 3 May 1999. In June they married.", written in March 2013, "June" has the options

    0  XXXX-06   leaning on nothing
    1  1999-06   After the Previous time, which is also the last Stated one
    2  1998-06   Before it
    3  2012-06   Before the Document's date
    4  2013-06   After it
"""

import bisect
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from temporal.mentions.times import grammar, values
from temporal.mentions.times.reading import HEADINGS, Reading, Site, has_clock
from temporal.mentions.times.stretches import Stretch, stretch_of
from temporal.mentions.times.turns import AFTER, DURING, Turns, turns_from

DOCUMENT = -1  # in place of a match's number
MAX_OPTIONS = 16
REMEMBERED = 10  # the last times, among which the nearest references are sought
_FEW = 5
_FARTHEST = 30  # matches, over which a text may return to its first day
_SAME_SCENE = 3  # sentences, over which "an hour later" stays on a day
_NEAREST = ("Previous", "Second", "Third")

Values = list[str | None]  # for each match; None if it is no time


class Choice(NamedTuple):
    """What a time leans on."""

    reference: int
    turn: str


class Way(NamedTuple):
    role: str
    choice: Choice
    stretch: Stretch  # the reference's


@dataclass
class Option:
    value: str
    ways: list[Way] = field(default_factory=list)  # the one that makes the best anchor first


class Offers(NamedTuple):
    options: dict[int, list[Option]]  # for each time that leans; the first leans on nothing
    values: Values  # those that the options assume


def chosen_value(reading: Reading, number: int, choice: Choice, found: Values) -> str:
    """A match's value, from the one that has been `found` for its reference."""
    reference, turn = choice
    stretch = reading.today if reference == DOCUMENT else stretch_of(found[reference] or "")
    return value_from(reading.sites[number], turn, stretch)


def tied_choices(reading: Reading, number: int, found: Values) -> list[Choice]:
    """What a time's words leave it, given the value `found` for the time that it is tied to."""
    site = reading.sites[number]
    if site.tie is None or (stretch := stretch_of(found[site.tie] or "")) is None:
        return []
    role = _tied_role(number, site.tie)
    turns = grammar.allowed(turns_from(site.match, stretch), site, role, stretch)
    return [Choice(site.tie, turn) for turn in turns]


def _tied_role(number: int, tie: int) -> str:
    return "TiedAhead" if tie > number else "TiedBack"


def value_from(site: Site, turn: str, reference: Stretch | None) -> str:
    if reference and (turns := turns_from(site.match, reference)):
        return turns.get(turn) or _nearest(turns, reference)
    return site.alone


def offers(reading: Reading, assume: Callable[[int, Sequence[Option]], str | None]) -> Offers:
    """`assume` gives a match's value from its options, for the sake of the matches after it."""
    narrative = _Narrative(reading)
    found = Offers({}, [None] * len(reading.sites))
    for number in reading.order:
        site = reading.sites[number]
        options = _options(reading, site, narrative.usable(number)) if site.leans else []
        if options:
            found.options[number] = options
        found.values[number] = value = assume(number, options or [Option(site.alone)])
        if not _is_aside(site) and (stretch := stretch_of(value or "")):
            narrative.reach(number, stretch)
    return found


def _is_aside(site: Site) -> bool:
    """Whether the narrative goes on from the time before it."""
    match = site.match
    is_a_comparison = "year_back" in match.fields
    return match.way == "set" or site.restates or is_a_comparison or values.is_vague(match)


def first_guess(reading: Reading, number: int, options: Sequence[Option]) -> str:
    """The value that is nearest to the first reference."""
    if len(options) == 1 or reading.sites[number].match.way == "ahead":
        return options[0].value
    first = options[1].ways[0]
    turns = {
        way.choice.turn: option.value
        for option in options
        for way in option.ways
        if way.role == first.role
    }
    return _nearest(turns, first.stretch)


def _nearest(turns: Turns, reference: Stretch) -> str:
    def distance(value: str) -> int:
        stretch = stretch_of(value)
        return abs(stretch.middle - reference.middle) if stretch else 0

    return turns.get(DURING) or min(turns.values(), key=distance)


class _Reference(NamedTuple):
    role: str
    number: int
    stretch: Stretch


def _options(reading: Reading, site: Site, references: Sequence[_Reference]) -> list[Option]:
    by_value = {site.alone: Option(site.alone)}
    stretches = {reference.stretch for reference in references}
    turns = {stretch: turns_from(site.match, stretch) for stretch in stretches}
    barred = _steps_back(reading, site, references, turns)
    for role, number, stretch in references:
        if role != "Document" and _is_unfit(reading, site, reading.sites[number], stretch):
            continue
        allowed = grammar.allowed(turns[stretch], site, role, stretch)
        for turn, value in allowed.items():
            if role != "Document" and grammar.skips_a_year(
                reading, site, reading.sites[number], stretch, value
            ):
                continue
            is_barred = value in barred or grammar.is_too_late(reading, site, value)
            if value not in by_value and not is_barred and len(by_value) < MAX_OPTIONS:
                by_value[value] = Option(value)
            if value in by_value and value != site.alone:
                by_value[value].ways.append(Way(role, Choice(number, turn), stretch))
    return list(by_value.values())


def _is_unfit(reading: Reading, site: Site, other: Site, reference: Stretch) -> bool:
    return (
        grammar.is_stale(reading, site, other, reference)
        or grammar.is_background(reading, site, other, reference)
        or grammar.is_birth_for_death(reading, site, other)
    )


def _is_in_reach(reading: Reading, site: Site, reference: int) -> bool:
    """A time in a message leans on nothing that was worked out from another message's day."""
    if site.written is not None and reference not in (DOCUMENT, site.written):
        return reading.sites[reference].written == site.written
    if site.undated_message is None:
        return True
    return (
        reference != DOCUMENT and reading.sites[reference].undated_message == site.undated_message
    )


def _steps_back(
    reading: Reading, site: Site, references: Sequence[_Reference], turns: Mapping[Stretch, Turns]
) -> set[str | None]:
    """Only a story that is well in the past has to go on: the next October may be yet to come."""
    today = reading.today_at(site)
    return {
        grammar.step_back(site, reading.sites[number], turns[stretch], stretch)
        for role, number, stretch in references
        if role == "Previous" and stretch.is_within("M")
        if _is_over(turns[stretch].get(AFTER, ""), today)
    }


def _is_over(value: str, today: Stretch | None) -> bool:
    stretch = stretch_of(value)
    return stretch is not None and (today is None or stretch.end <= today.start)


def _day_of_year(site: Site) -> str:
    """Such as 07-03, if its own words say it."""
    return site.alone[-5:] if re.search(r"\w{4}-\d\d-\d\d$", site.alone) else ""


class _Narrative:
    """The times that a text has reached so far."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.stretches: dict[int, Stretch] = {}
        self.reached: list[int] = []  # in the text's order
        self.latest: dict[str, int] = {}  # by role
        self.headings: dict[int, int] = {}  # by the depth of quoting that each dates
        self.namesakes: dict[str, int] = {}  # the last mention of each day of the year

    def reach(self, number: int, stretch: Stretch) -> None:
        site = self.reading.sites[number]
        self.stretches[number] = stretch
        bisect.insort(self.reached, number)
        if not site.leans and stretch.is_within("Y"):
            self.latest["Stated"] = number
        if stretch.is_within("D"):
            self.latest.setdefault("FirstDay", number)
        today = self.reading.today
        is_an_agenda = site.is_title and today is not None and stretch.start >= today.end
        if site.standing in HEADINGS and not is_an_agenda:
            self.headings = {
                depth: one for depth, one in self.headings.items() if depth < site.heads
            }
            self.headings[site.heads] = number
        if site.standing == "Opening":
            self.latest["Opening"] = number
        if day := _day_of_year(site):
            self.namesakes[day] = number

    def usable(self, number: int) -> list[_Reference]:
        """The references that lie in a time's own message, and in its own story."""
        reading = self.reading
        site = reading.sites[number]
        found = [one for one in self._references(number) if _is_in_reach(reading, site, one.number)]
        if not grammar.stays_in_story(reading, site, reading.sites[number - 1] if number else None):
            return found
        return [
            one for one in found if reading.is_long_ago(one.stretch) or not one.stretch.has_year
        ]

    def _references(self, number: int) -> Iterator[_Reference]:
        """The best anchor comes first: a correction of a year is to spread through a narrative."""
        site = self.reading.sites[number]
        if site.tie is not None:
            if site.tie in self.stretches:
                yield _Reference(_tied_role(number, site.tie), site.tie, self.stretches[site.tie])
            return
        if values.counts_hours(site.match) and (day := self._day_without_clock(number)) is not None:
            yield _Reference("Previous", day, self.stretches[day])
            return
        if values.is_step(site.match) and (period := self._longer_period(number)) is not None:
            yield _Reference("Previous", period, self.stretches[period])
            return
        for previous in self._nearest(number, values.grain(site.match))[:1]:
            if site.match.way == "clock" and previous == self._heading(site):
                yield from (one for one in self._in_text(number) if one.number == previous)
                return
            other = self.reading.sites[previous]
            is_next = site.outlook and grammar.is_in_sequence(self.reading, site, other)
            if is_next or grammar.counts_from(site, other):
                yield _Reference("Previous", previous, self.stretches[previous])
                return
        document = list(self._today(number))
        pointer = values.pointer(site.match)
        is_spoken = pointer == "Speaker" or (pointer == "Open" and site.match.way == "weekday")
        stamp = self._stamp(site)
        if is_spoken and stamp is not None:
            yield _Reference("Heading", stamp, self.stretches[stamp])
        elif pointer == "Speaker" and self._is_under_its_date(site):
            yield from document
        elif is_spoken:
            yield from document
            sites = self.reading.sites
            in_text = self._in_text(number)
            yield from (one for one in in_text if sites[one.number].heads <= site.depth)
        else:
            yield from self._in_text(number)
            yield from document

    def _today(self, number: int) -> Iterator[_Reference]:
        """The date of a time's message stands in for the document's."""
        site = self.reading.sites[number]
        if today := self.reading.today_at(site):
            yield _Reference("Document", DOCUMENT if site.written is None else site.written, today)

    def _is_under_its_date(self, site: Site) -> bool:
        """Whether no other heading or speaker has come since the date of its message."""
        is_latest = site.written is not None and (self._heading(site) or 0) <= site.written
        return is_latest and site.standing != "Quoted"

    def _longer_period(self, number: int) -> int | None:
        """The month or year that the story has just reached, if a step's unit is shorter."""
        last = next(iter(self._nearest(number, "Y")), None)
        grain = values.grain(self.reading.sites[number].match)
        if last is None or self.stretches[last].is_within(grain):
            return None
        period = self.stretches[last]
        site = self.reading.sites[last]
        if not (period.has_year and grammar.is_story_time(site)):
            return None
        finer = next((self.stretches[one] for one in self._nearest(number, grain)), None)
        if finer is None or finer.end <= period.start:
            return last
        return last if site.standing == "Opening" and not finer.overlaps(period) else None

    def _stamp(self, site: Site) -> int | None:
        """The heading that surely says when a time's own line was written."""
        number = self._heading(site)
        if number is None:
            return None
        heading = self.reading.sites[number]
        quotes_it = heading.depth < heading.heads == site.depth
        return number if heading.is_title or quotes_it or heading.line == site.line else None

    def _heading(self, site: Site) -> int | None:
        """That of its own message, which a deeper quotation may have interrupted."""
        sites = self.reading.sites
        on_its_line = (one for one in self.headings.values() if sites[one].line == site.line)
        above = (one for depth, one in self.headings.items() if depth <= site.depth)
        return max((*on_its_line, *above), default=None)

    def _day_without_clock(self, number: int) -> int | None:
        """The day that was just named, unless a clock time stands near it or falls on it."""
        sites = self.reading.sites
        day = next(iter(self._nearest(number, "D")), None)
        if day is None or sites[number].sentence - sites[day].sentence > _SAME_SCENE:
            return None
        day_stretch = self.stretches[day]
        if any(self.stretches[one].overlaps(day_stretch) for one in self._nearest(number, "TH")):
            return None
        earlier = sites[max(number - REMEMBERED, 0) : number]
        nearby = (site for site in earlier if site.sentence >= sites[day].sentence)
        return None if any(has_clock(site.match) for site in nearby) else day

    def _in_text(self, number: int) -> Iterator[_Reference]:
        site = self.reading.sites[number]
        grain = values.grain(site.match)
        roles = {"Ahead": site.ahead}
        nearest = self._nearest(number, grain)
        roles |= zip(_NEAREST, nearest, strict=False)
        roles |= self.latest
        roles["Heading"] = self._heading(site)
        roles["Front"] = self._front(nearest)
        roles["Namesake"] = self.namesakes.get(_day_of_year(site))
        roles["Central"] = self._central(nearest)
        if grain == "Y" or number - self.latest.get("FirstDay", 0) > _FARTHEST:
            roles["FirstDay"] = None
        if values.pointer(site.match) == "Speaker":
            roles = {role: roles.get(role) for role in ("Heading", "Previous", "Stated")}
        for role, other in roles.items():
            if other is not None and other in self.stretches:
                yield _Reference(role, other, self.stretches[other])
        if grain == "Y" and values.pointer(site.match) == "Open":
            yield from self._next_stated(number)

    def _nearest(self, number: int, grain: str) -> list[int]:
        """The last times that are fine enough, and differ."""
        place = bisect.bisect(self.reached, number)
        by_stretch: dict[Stretch, int] = {}
        for other in reversed(self.reached[max(place - REMEMBERED, 0) : place]):
            if self.stretches[other].is_within(grain):
                by_stretch.setdefault(self.stretches[other], other)
        return list(by_stretch.values())

    def _front(self, numbers: Sequence[int]) -> int | None:
        """The latest past time among these. A narrative returns to it from a flashback."""
        today = self.reading.today
        past = [
            number
            for number in numbers
            if self.reading.sites[number].tense.startswith("Past")
            and not (today and self.stretches[number].end > today.start)
        ]
        return max(past, key=lambda number: self.stretches[number].middle, default=None)

    def _central(self, numbers: Sequence[int]) -> int | None:
        """The median of the last few, which no single aside can move."""
        ordered = sorted(numbers[:_FEW], key=lambda number: self.stretches[number].middle)
        return ordered[len(ordered) // 2] if len(ordered) > 2 else None

    def _next_stated(self, number: int) -> Iterator[_Reference]:
        stated = self.reading.stated
        place = bisect.bisect(stated, number, key=lambda pair: pair[0])
        if place == len(stated):
            return
        other, stretch = stated[place]
        sites = self.reading.sites
        opens_story = "Stated" not in self.latest and stretch.is_within("Q")
        if opens_story or sites[other].sentence == sites[number].sentence:
            yield _Reference("Next", other, stretch)
