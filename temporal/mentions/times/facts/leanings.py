"""The facts about a time that leans: its own words, its passage, and each of its references."""

import bisect
import itertools
from collections.abc import Iterator, Sequence

from temporal.algebra import dates
from temporal.languages.english.times import CUES
from temporal.mentions.times import values
from temporal.mentions.times.facts.passages import OLD, Facts, Passage, age
from temporal.mentions.times.reading import Site
from temporal.mentions.times.references import Way
from temporal.mentions.times.rules import Match
from temporal.mentions.times.stretches import YEAR, Stretch, year_at

_FAMILIES = {"calendar": "Year", "day_of_month": "Month", "weekday": "Week", "clock": "Day"}
_KINDS = ("holiday", "season", "fraction", "hour", "noon", "day", "month", "weekday", "day_part")
_PACES = (10 * dates.DAY, YEAR // 4, YEAR, 3 * YEAR)
_LONG = 60  # matches in a text
_NEARBY = 6  # matches on each side
_FAR = 6  # sentences


def leaning_facts(passage: Passage, number: int) -> Facts:
    site = passage.sites[number]
    yield ("leaning",)
    yield "kind", _kind(site.match)
    yield "family", _FAMILIES.get(site.match.way, site.match.way.title())
    yield "pointer", values.pointer(site.match)
    yield "tense", site.tense
    yield "verb", site.verb
    yield "preposition", _look(site.before.word)
    yield "pace", _pace(passage.recent(number))
    for setting in _settings(passage, number):
        yield "setting", setting
    by_role = {way.role: way for option in passage.offers.options[number] for way in option.ways}
    for role, way in by_role.items():
        if role != "Document":
            yield from (("trait", role, trait) for trait in _traits(passage, number, way))


def following_pairs(passage: Passage) -> Iterator[tuple[int, int]]:
    """Neighbours among the dates whose own words do not say what they lean on."""
    is_open = [
        value is not None and _is_open(site)
        for site, value in zip(passage.sites, passage.offers.values, strict=True)
    ]
    return itertools.pairwise(itertools.compress(itertools.count(), is_open))


def _is_open(site: Site) -> bool:
    is_date = site.leans and site.match.way in ("calendar", "weekday", "day_of_month")
    return is_date and site.tie is None and values.pointer(site.match) == "Open"


def _kind(match: Match) -> str:
    if values.is_vague(match):
        return f"Shift{values.unit_of(match.fields)}Counted"
    if match.way not in _FAMILIES:
        return f"Shift{values.grain(match)}{'Counted' if 'count' in match.fields else ''}"
    name = next((name for name in _KINDS if name in match.fields), "")
    return _FAMILIES[match.way] + name.title()


def _look(word: str) -> str:
    if CUES["looks_back"].fullmatch(word):
        return "Back"
    return "Ahead" if CUES["looks_ahead"].fullmatch(word) else "Neither"


def _pace(recent: Sequence[Stretch]) -> str:
    """How far apart the times lie: days in a log, and years in a life."""
    steps = sorted(abs(two.middle - one.middle) for one, two in itertools.pairwise(recent))
    if len(steps) < 3:
        return "Unknown"
    return f"Pace{bisect.bisect(_PACES, steps[len(steps) // 2])}"


def _settings(passage: Passage, number: int) -> Iterator[str]:
    today = passage.today_at(number)
    if today is None:
        yield "Undated"
        return
    yield "SpeaksOfNow" if passage.reading.speaks_of_now else "SilentOnNow"
    yield "Reporting" if passage.is_reporting else "Telling"
    yield "Long" if len(passage.sites) > _LONG else "Short"
    nearby = passage.sites[max(number - _NEARBY, 0) : number + _NEARBY + 1]
    if not any("shift" in site.match.fields for site in nearby):
        yield "SilentHere"
    if passage.reading.is_history:
        yield "History"
    if number == 0:
        yield "First"
    last, following = (_era(stated, today) for stated in passage.reading.stated_around(number))
    yield f"Between{last}And{following}"
    yield f"{passage.sites[number].standing}After{last}"


def _era(stated: Stretch | None, today: Stretch) -> str:
    if stated is None:
        return "None"
    return "Old" if today.start - stated.end > OLD else "Recent"


def _traits(passage: Passage, number: int, way: Way) -> Iterator[str]:
    """Where a reference stands. The roles that matter most are described further."""
    site = passage.sites[number]
    other = passage.sites[way.choice.reference]
    sentences = abs(site.sentence - other.sentence)
    yield f"Sentences{min(sentences, 2)}" if sentences < _FAR else "Far"
    yield other.standing
    if sentences and other.line != site.line:
        yield "OtherLine"
    if way.role in ("Previous", "Stated", "Heading", "Front"):
        yield f"From{values.pointer(other.match) if other.leans else 'Whole'}"
        yield "Day" if way.stretch.is_within("D") else "Longer"
        if (today := passage.today_at(number)) and way.stretch.has_year:
            yield age(way.stretch, today)
    if way.role in ("Previous", "Stated"):
        yield f"In{other.tense}"
        yield _among_neighbours(passage, way)
    if way.role == "Previous":
        yield "Nearest" if way.choice.reference == number - 1 else "PastOthers"
        yield f"Under-{other.before.word}"
    if way.role == "Heading":
        yield other.standing + _compared(site.depth, other.depth, "Shallower", "Level", "Deeper")


def _among_neighbours(passage: Passage, way: Way) -> str:
    """A year that is later or earlier than those on both sides of it is often an aside."""
    year = year_at(way.stretch.middle)
    earlier = passage.recent(way.choice.reference)
    _, following = passage.reading.stated_around(way.choice.reference)
    sides = [
        _compared(year, year_at(other.middle), "Earlier", "Same", "Later") if other else "None"
        for other in (earlier[-1] if earlier else None, following)
    ]
    return "And".join(sides)


def _compared(one: int, other: int, if_less: str, if_equal: str, if_more: str) -> str:
    if one == other:
        return if_equal
    return if_less if one < other else if_more
