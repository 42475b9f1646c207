"""The values that a text's times must take, if one of them is to agree with a date from the user.

In "It began on 1 July. The next day it rained.", which was read as of 2022:

    time            the user's date     values
    1 July          1916                1916-07-01
    the next day    2 July 1916         1916-07-02, and 1916-07-01 for the time that it counts from
    1 July          5 August 1916       none, unless the date may overrule the words
"""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from temporal.mentions.times import absolute, values
from temporal.mentions.times.model import Decision
from temporal.mentions.times.narrowing import narrowed
from temporal.mentions.times.reading import Reading, Site
from temporal.mentions.times.references import DOCUMENT, Choice, value_from
from temporal.mentions.times.stretches import Stretch, stretch_of, value_at, year_at
from temporal.mentions.times.turns import MOVED, turns_from

_LONGEST_CHAIN = 100  # times that each count from the one before
_ERAS = {"decade", "century", "hundreds"}


class Fitter:
    """Times are named by the numbers of their matches."""

    def __init__(self, reading: Reading, decision: Decision) -> None:
        self.given: dict[int, str] = {}  # the values that are settled
        self._sites = reading.sites
        self._values = decision.values
        self._choices = dict(_open_steps(reading, decision)) | dict(decision.choices)

    def fit(self, number: int, wanted: Stretch, *, may_overrule: bool) -> dict[int, str]:
        """Values for this time, and perhaps for one that it counts from. Empty if it cannot fit."""
        chain = self._chain(number)
        top = chain[-1]
        current = self._value_below(chain, self.given.get(top) or self._values[top] or "")
        now = stretch_of(current)
        if now and now.has_year and now.overlaps(wanted):
            return {number: current}
        site = self._sites[number]
        is_any_day = (
            site.match.way == "clock" and wanted.is_within("D") and not wanted.is_within("TH")
        )
        if not wanted.is_within("Y") or (is_any_day and not may_overrule):
            return {}
        if now and len(chain) > 1 and self._may_move(chain, may_overrule=may_overrule):
            moved = self._moved(chain, wanted, wanted.middle - now.middle)
            if moved:
                return moved
        own = list(_instances(site, wanted)) if site.leans or may_overrule else []
        if may_overrule or now is None or (_counts(site) and not now.has_year):
            own += _against_its_words(site, current, wanted)
        return next(({number: value} for value in own if _meets(value, wanted)), {})

    def _chain(self, number: int) -> list[int]:
        """A time, the one that it counts from, and so on up to one that names its own place."""
        chain = [number]
        while len(chain) < _LONGEST_CHAIN and chain[-1] not in self.given:
            choice = self._choices.get(chain[-1])
            if not choice or choice.reference == DOCUMENT or not _counts(self._sites[chain[-1]]):
                break
            chain.append(choice.reference)
        return chain

    def _value_below(self, chain: Sequence[int], top_value: str) -> str:
        """That of the chain's first time, if its last has this one."""
        value = top_value
        for number in reversed(chain[:-1]):
            turn = self._choices[number].turn
            value = value_from(self._sites[number], turn, stretch_of(value))
        return value

    def _may_move(self, chain: Sequence[int], *, may_overrule: bool) -> bool:
        """Whether its last time may. A stated date stays, except in "3 p.m. on 5 May 1999"."""
        top = chain[-1]
        is_one_phrase = self._sites[chain[0]].tie == top
        is_free = self._sites[top].leans or (may_overrule and is_one_phrase)
        return is_free and top not in self.given

    def _moved(self, chain: Sequence[int], wanted: Stretch, seconds: int) -> dict[int, str]:
        """The chain's last time goes about this far, and takes the first with it."""
        top = chain[-1]
        old = stretch_of(self._values[top] or "")
        near = old and stretch_of(value_at(old.middle + seconds, "D"))
        for top_value in _instances(self._sites[top], near) if near else ():
            value = self._value_below(chain, top_value)
            if _meets(value, wanted):
                return {top: top_value, chain[0]: value}
        return {}


def _open_steps(reading: Reading, decision: Decision) -> Iterator[tuple[int, Choice]]:
    """With no year in sight, "the next day" may have no value. It still follows "1 July"."""
    for number, site in enumerate(reading.sites[1:], 1):
        before = stretch_of(decision.values[number - 1] or "")
        if before and not before.has_year and values.pointer(site.match) == "Narrative":
            yield number, Choice(number - 1, MOVED)


def _counts(site: Site) -> bool:
    """Whether it says little without its reference. "14 July" can take any year by itself."""
    is_a_date = site.match.way == "calendar" and site.tie is None
    return not is_a_date or values.pointer(site.match) == "Narrative"


def _instances(site: Site, near: Stretch) -> Iterator[str]:
    """The values that its words can have around another time, in any year. The nearest is first."""
    match = site.match
    found: list[str | None] = []
    if match.way == "calendar" and _ERAS.isdisjoint(match.fields):
        year = year_at(near.middle)
        found += [values.attempt(partial(_in_year, site, year + step)) for step in (0, -1, 1)]
    elif match.way in ("day_of_month", "weekday", "clock"):
        found += turns_from(match, near).values()
    stretches = filter(None, (stretch_of(value or "") for value in found))
    for stretch in sorted(stretches, key=lambda stretch: abs(stretch.middle - near.middle)):
        yield stretch.value


def _in_year(site: Site, year: int) -> str:
    return narrowed(absolute.in_year(year, site.match.fields), site.match.fields)


def _against_its_words(site: Site, current: str, wanted: Stretch) -> list[str]:
    """A day can replace a day, and "that year" becomes the year of any date."""
    if _shape(current) == _shape(wanted.value):
        return [wanted.value]
    day, _, time_of_day = current.partition("T")
    if time_of_day and _shape(day) == _shape(wanted.value):  # "Monday night" is still a night
        return [f"{wanted.value}T{time_of_day}"]
    fields = site.match.fields
    if site.match.way != "shift" or values.is_vague(site.match):
        return []
    unit = values.unit_of(fields)
    if unit.startswith("T") or not wanted.is_within(unit):
        return []
    value = values.attempt(partial(narrowed, value_at(wanted.middle, unit), fields))
    return [value] if value else []


def _shape(value: str) -> str:
    return re.sub(r"[\dX]", "0", value.removeprefix("BC"))


def _meets(value: str, wanted: Stretch) -> bool:
    stretch = stretch_of(value)
    return stretch is not None and stretch.has_year and stretch.overlaps(wanted)
