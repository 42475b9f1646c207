"""The evidence of `formulas/times.mln`. One world holds many texts, whose matches it numbers."""

import bisect
import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

import mln
from temporal.algebra import dates
from temporal.languages.english.times import CUES
from temporal.languages.english.times import number as number_of
from temporal.mentions.times import stretches, symbols, values
from temporal.mentions.times.reading import Reading, Site
from temporal.mentions.times.references import DOCUMENT, Offers, Option, Way
from temporal.mentions.times.rules import Match
from temporal.mentions.times.stretches import LENGTHS, YEAR, Stretch, stretch_of

HIDDEN = ("isTime", "lean", "frameOf")

_FAMILIES = {"calendar": "Year", "day_of_month": "Month", "weekday": "Week", "clock": "Day"}
_KINDS = ("holiday", "season", "fraction", "hour", "noon", "day", "month", "weekday", "day_part")
_CLASSES = {symbols.NAME: "Name", symbols.PLURAL: "Plural", symbols.WORD: "Word", "\n": "Break"}
_SHARES_OF_CYCLE = (0.04, 0.13, 0.3, 0.5, 0.7, 0.9)
_AGES = (-YEAR, 0, 3 * dates.DAY, 31 * dates.DAY, YEAR, 3 * YEAR)
_YEARS_APART = (2, 15, 60, 300)
_CLOSENESS = (3 * dates.DAY, 15 * dates.DAY, 70 * dates.DAY, YEAR // 2, YEAR)
_PACES = (10 * dates.DAY, YEAR // 4, YEAR, 3 * YEAR)
_REMEMBERED = 10  # matches
_LONG = 60  # matches
_OLD = 2 * YEAR
_NEARBY = 6  # matches, over which a passage's setting is taken
_REPORTING = 800  # characters for each "said"
_LONGEST_WORD = 20


class World:
    def __init__(self) -> None:
        self.rows: dict[str, list[tuple[Any, ...]]] = defaultdict(list)
        self.size = 0

    def add(self, reading: Reading, offers: Offers) -> int:
        """Returns the number that the text's first match has in this world."""
        first = self.size
        self.size += len(reading.sites)
        _Facts(self.rows, first, reading, offers).add_all()
        return first

    def evidence(self, program: mln.Program) -> mln.Evidence:
        evidence = mln.Evidence(program)
        for predicate in program.predicates:
            if rows := self.rows[predicate]:
                evidence.add(predicate, mln.Columns(*map(_column, zip(*rows, strict=True))))
            elif predicate not in HIDDEN:
                evidence.add(predicate, [])
        return evidence


def _column(constants: Sequence[Any]) -> Any:
    return np.array(constants) if isinstance(constants[0], int) else list(constants)


class _Facts:
    """Those of one text."""

    def __init__(
        self, rows: dict[str, list[tuple[Any, ...]]], first: int, reading: Reading, offers: Offers
    ) -> None:
        self.rows = rows
        self.first = first
        self.reading = reading
        self.sites = reading.sites
        self.offers = offers
        self.stretches = [stretch_of(value or "") for value in offers.values]
        self.rules = Counter(site.match.rule for site in self.sites)
        self.first_mentions: dict[str | None, int] = {}
        for number, value in enumerate(offers.values):
            self.first_mentions.setdefault(value, number)
        stated = (stretch for _, stretch in reading.stated if stretch.is_within("Y"))
        self.stated_years = Counter(stretches.year_at(stretch.middle) for stretch in stated)
        self.voice = _voice(reading.text.text)
        self.speaks_of_now = any("shift" in site.match.fields for site in self.sites)

    def add_all(self) -> None:
        for number, site in enumerate(self.sites):
            if site.match.is_doubtful or site.leans:
                self._add("rule", number, site.match.rule)
                self._add("wordBefore", number, self._neighbour(site.match, -1)[0])
            if site.match.is_doubtful:
                self._add_doubts(number, site)
        for number, options in self.offers.options.items():
            self._add_leaning(number, self.sites[number])
            for place, option in enumerate(options):
                self._add_option(number, place, option)
        for earlier, later in itertools.pairwise(
            filter(self._is_open, sorted(self.offers.options))
        ):
            self._add("follows", earlier, self.first + later)

    def _add(self, predicate: str, number: int, *others: str | int) -> None:
        self.rows[predicate].append((self.first + number, *others))

    def _is_open(self, number: int) -> bool:
        site = self.sites[number]
        is_date = site.match.way in ("calendar", "weekday", "day_of_month")
        is_time = self.offers.values[number] is not None
        return is_time and is_date and site.tie is None and values.pointer(site.match) == "Open"

    def _neighbour(self, match: Match, direction: int) -> tuple[str, str]:
        """The word or sign on one side of a match, and its class."""
        text = self.reading.text
        place = match.symbols[0] - 1 if direction < 0 else match.symbols[1]
        is_spaced = text.symbols[place : place + 1] == " "
        if is_spaced:
            place += direction
        if not 0 <= place < len(text.symbols) or text.symbols[place] == "\n":
            return "Break", "Break"
        symbol = text.symbols[place]
        if symbol.isdigit() and symbol.isascii():
            return "Digit", "Digit"
        if symbol < symbols.NAME:
            sign = symbol if symbol.isprintable() else "Sign"
            return sign, f"{sign}Spaced" if is_spaced else sign
        word = text.written(place, place + 1).lower()[:_LONGEST_WORD]
        return word, _CLASSES.get(symbol, word)

    def _add_doubts(self, number: int, site: Site) -> None:
        match = site.match
        words = self.reading.text.written(*match.symbols).split()
        word_after, class_after = self._neighbour(match, 1)
        self._add("doubtful", number)
        self._add("spelling", number, re.sub(r"\d", "9", words[-1]))
        self._add("wordAfter", number, word_after)
        self._add("classBefore", number, self._neighbour(match, -1)[1])
        self._add("classAfter", number, class_after)
        for company in self._company(number, site):
            self._add("company", number, company)
        if site.joined and self.sites[number - 1].match.is_doubtful:
            self._add("joined", number - 1, self.first + number)

    def _company(self, number: int, site: Site) -> Iterator[str]:
        fields = site.match.fields
        yield f"Alike{min(self.rules[site.match.rule], 4)}"
        yield f"Words{min(len(self.reading.text.written(*site.match.symbols).split()), 3)}"
        is_joined_ahead = number + 1 < len(self.sites) and self.sites[number + 1].joined
        if site.joined or is_joined_ahead:
            yield "Joined"
        if site.tie is not None:
            yield "Tied"
        if "first" in fields:
            yield "Rising" if int(fields["first"]) < int(fields["other"]) else "Falling"
            yield "OutOfTen" if fields["other"] in ("5", "10") else "OutOfAny"
        if "year" in fields and (stretch := stretch_of(site.alone)):
            yield "Round" if number_of(fields["year"]) % 50 == 0 else "Odd"
            others = [*self.reading.stated_around(number), self.reading.today]
            apart = [abs(other.start - stretch.start) / YEAR for other in others if other]
            yield f"Apart{bisect.bisect(_YEARS_APART, min(apart))}" if apart else "Alone"

    def _add_leaning(self, number: int, site: Site) -> None:
        match = site.match
        self._add("leaning", number)
        self._add("kind", number, _kind(match))
        self._add("family", number, _FAMILIES.get(match.way, match.way.title()))
        self._add("pointer", number, values.pointer(match))
        self._add("tense", number, site.tense)
        self._add("verb", number, site.verb)
        self._add("pace", number, self._pace(number))
        self._add("preposition", number, _looking(self._neighbour(match, -1)[0]))
        for setting in self._setting(number):
            self._add("setting", number, setting)

    def _recent(self, number: int) -> list[Stretch]:
        """The last few times before a match that have a year, in the text's order."""
        earlier = self.stretches[max(number - _REMEMBERED, 0) : number]
        return [stretch for stretch in earlier if stretch and stretch.has_year]

    def _pace(self, number: int) -> str:
        """How far apart the times before a match lie: days in a log, and years in a life."""
        middles = [stretch.middle for stretch in self._recent(number)]
        steps = sorted(abs(later - earlier) for earlier, later in itertools.pairwise(middles))
        if len(steps) < 3:
            return "Unknown"
        return f"Pace{bisect.bisect(_PACES, steps[len(steps) // 2])}"

    def _setting(self, number: int) -> Iterator[str]:
        today = self.reading.today
        if today is None:
            yield "Undated"
            return
        yield "SpeaksOfNow" if self.speaks_of_now else "SilentOnNow"
        yield self.voice
        yield "Long" if len(self.sites) > _LONG else "Short"
        nearby = self.sites[max(number - _NEARBY, 0) : number + _NEARBY + 1]
        if not any("shift" in site.match.fields for site in nearby):
            yield "SilentHere"
        if number == 0:
            yield "First"
        yield "".join(_era(stated, today) for stated in self.reading.stated_around(number))
        last, _ = self.reading.stated_around(number)
        yield f"{self.sites[number].standing}After{_era(last, today)}"

    def _add_option(self, number: int, place: int, option: Option) -> None:
        self._add("offered", number, place)
        is_undated = not option.ways and self.reading.today is None
        self._add("framed", number, place, "Undated" if is_undated else _frame(option.ways))
        stretch = stretch_of(option.value)
        if not option.ways or stretch is None:
            return
        cycle = LENGTHS[values.grain(self.sites[number].match)]
        frames = set()
        for way in option.ways:
            self._add("way", number, place, way.role, way.choice.turn)
            for trait in self._traits(number, way):
                self._add("source", number, place, way.role, trait)
            frame = _frame([way])
            distance = _distance(stretch, way, cycle)
            if way.role in ("Previous", "Front", "Central"):
                self._add("source", number, place, way.role, distance)
            if frame not in frames:  # the nearest reference speaks for the narrative
                frames.add(frame)
                self._add("step", number, place, frame, way.choice.turn, distance)
        if (today := self.reading.today) and stretch.has_year:
            self._add("side", number, place, _side(stretch, today))
        for fit in self._fits(number, stretch, option.ways[0]):
            self._add("fit", number, place, fit)

    def _traits(self, number: int, way: Way) -> Iterator[str]:
        if way.choice.reference == DOCUMENT:
            return
        site = self.sites[number]
        other = self.sites[way.choice.reference]
        sentences = abs(site.sentence - other.sentence)
        yield f"Sentences{min(sentences, 2)}" if sentences < 6 else "Far"
        yield other.standing
        if way.role == "Heading":
            yield (
                other.standing + ("Level", "Deeper", "Shallower")[np.sign(site.depth - other.depth)]
            )
        if sentences and other.line != site.line:
            yield "OtherLine"
        if site.joined and way.choice.reference == number - 1:
            yield f"Range{way.choice.turn}"
        if way.role in ("Previous", "Heading", "Stated", "Front"):
            today = self.reading.today
            if today and way.stretch.has_year:
                yield f"Age{bisect.bisect(_AGES, today.start - way.stretch.start)}"
            yield f"From{values.pointer(other.match) if other.leans else 'Whole'}"
            yield "Day" if way.stretch.is_within("D") else "Longer"
        if way.role in ("Previous", "Stated"):
            yield self._agreement(way.choice.reference, way.stretch)
        if way.role in ("Previous", "Stated"):
            yield f"In{other.tense}"
        if way.role == "Previous":
            yield "Nearest" if way.choice.reference == number - 1 else "PastOthers"
            yield f"Under{self._neighbour(other.match, -1)[0]}"

    def _agreement(self, number: int, stretch: Stretch) -> str:
        """Whether a reference's year is also that of the times on both sides of it."""
        year = stretches.year_at(stretch.middle)
        earlier = self._recent(number)
        neighbours = [earlier[-1] if earlier else None, self.reading.stated_around(number)[1]]
        signs = [
            np.sign(year - stretches.year_at(one.middle)) if one else "None" for one in neighbours
        ]
        return "Years{}And{}".format(*signs)

    def _fits(self, number: int, stretch: Stretch, way: Way) -> Iterator[str]:
        fields = self.sites[number].match.fields
        if "weekday" in fields and "day" in fields and stretch.has_year:
            is_right = stretches.weekday_at(stretch.start) == fields["weekday"]
            yield "RightWeekday" if is_right else "WrongWeekday"
        if "hour" in fields and self.sites[number].match.way == "clock":
            yield f"Hour{dates.parts_of(stretch.start).hour // 3}"
        if self.first_mentions.get(stretch.value, number) < number:
            yield "Repeated"
        if not stretch.has_year:
            yield "Yearless"
            return
        if apart := [
            abs(other.middle - stretch.middle)
            for other in self._recent(number)
            if other.is_within("Q")
        ]:
            yield f"Closest{bisect.bisect(_CLOSENESS, min(apart))}"
        year = stretches.year_at(stretch.middle)
        yield f"YearStated{min(self.stated_years[year], 3)}"
        if year == stretches.year_at(way.stretch.middle):
            yield f"SameYearAs{_frame([way])}"
        if today := self.reading.today:
            yield f"Age{bisect.bisect(_AGES, today.start - stretch.start)}"
        last, following = self.reading.stated_around(number)
        if last and following and 0 <= following.middle - last.middle < _OLD:
            yield f"{_side(stretch, last)}And{_side(stretch, following)}"
        for name, stated in (("Last", last), ("Next", following)):
            if stated and abs(stated.middle - stretch.middle) < _OLD:
                is_near = abs(stated.middle - stretch.middle) < YEAR
                yield f"{'Near' if is_near else 'Far'}{_side(stretch, stated)}{name}"


def _kind(match: Match) -> str:
    if match.way in ("shift", "ahead"):
        return f"Shift{values.grain(match)}{'Counted' if 'count' in match.fields else ''}"
    name = next((name for name in _KINDS if name in match.fields), "")
    return _FAMILIES[match.way] + name.title()


def _voice(text: str) -> str:
    """News says "said" every few sentences."""
    reports = len(CUES["reporting"].findall(text))
    return "Reporting" if reports * _REPORTING > len(text) else "Telling"


def _looking(word: str) -> str:
    if CUES["looks_back"].fullmatch(word):
        return "Back"
    return "Ahead" if CUES["looks_ahead"].fullmatch(word) else "Neither"


def _frame(ways: Sequence[Way]) -> str:
    on_document = {way.choice.reference == DOCUMENT for way in ways}
    if len(on_document) != 1:
        return "Both" if on_document else "Neither"
    return "Document" if True in on_document else "Narrative"


def _era(stated: Stretch | None, today: Stretch) -> str:
    if stated is None:
        return "None"
    return "Old" if today.start - stated.end > _OLD else "Recent"


def _side(stretch: Stretch, other: Stretch) -> str:
    if stretch.overlaps(other):
        return values.DURING
    return values.BEFORE if stretch.start < other.start else values.AFTER


def _distance(stretch: Stretch, way: Way, cycle: int) -> str:
    """As a share of the cycle in which the time comes round again."""
    if way.choice.turn == values.MOVED or stretch.overlaps(way.stretch):
        return "None"
    share = abs(stretch.middle - way.stretch.middle) / cycle
    if not way.stretch.is_within("Q"):
        return "Loose"
    return f"{_side(stretch, way.stretch)}{bisect.bisect(_SHARES_OF_CYCLE, share)}"
