"""The facts that tell whether a match is a time."""

import bisect
import itertools
import re
from collections.abc import Iterator

from temporal.languages.english.times import CUES
from temporal.languages.english.times import number as number_of
from temporal.mentions.times.facts.passages import Facts, Passage
from temporal.mentions.times.reading import Reading, Site
from temporal.mentions.times.stretches import YEAR, stretch_of

_YEARS_APART = (2, 15, 60, 300)


def doubt_facts(passage: Passage, number: int) -> Facts:
    site = passage.sites[number]
    words = passage.reading.text.written(*site.match.symbols).split()
    yield ("doubtful",)
    yield "spelling", re.sub(r"\d", "9", words[-1])
    yield "wordAfter", site.after.word
    yield "classBefore", site.before.kind
    yield "classAfter", site.after.kind
    yield "company", f"Words{min(len(words), 3)}"
    for company in _company(passage, number):
        yield "company", company


def joined_pairs(reading: Reading) -> Iterator[tuple[int, int]]:
    for number, (first, second) in enumerate(itertools.pairwise(reading.sites)):
        if second.joined and first.match.is_doubtful and second.match.is_doubtful:
            yield number, number + 1


def _roundness(site: Site) -> str:
    """A round number is often an amount, but less so in "between 1800 and 1900"."""
    if number_of(site.match.fields["year"]) % 50:
        return "Odd"
    is_a_bound = (
        site.joined or "mod" in site.match.fields or CUES["rough_year"].fullmatch(site.before.word)
    )
    return "RoundBound" if is_a_bound and site.after.kind != "Plural" else "Round"


def _company(passage: Passage, number: int) -> Iterator[str]:
    site = passage.sites[number]
    fields = site.match.fields
    yield f"Alike{min(passage.rule_counts[site.match.rule], 4)}"
    if any(one.joined for one in passage.sites[number : number + 2]):
        yield "Joined"
    if site.tie is not None:
        yield "Tied"
    if "first" in fields:  # such as 6/21, or the 7/10 of a score
        yield "Rising" if int(fields["first"]) < int(fields["other"]) else "Falling"
        yield "OutOfTen" if fields["other"] in ("5", "10") else "OutOfAny"
    if "year" in fields:
        yield _roundness(site)
    if not site.leans and (stretch := stretch_of(site.alone)):
        others = [*passage.reading.stated_around(number), passage.today]
        apart = [abs(other.start - stretch.start) / YEAR for other in others if other]
        yield f"Apart{bisect.bisect(_YEARS_APART, min(apart))}" if apart else "Alone"
