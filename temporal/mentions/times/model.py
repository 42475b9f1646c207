"""The learned choices of `formulas/times.mln`: which matches are times, and what each leans on.

A time's options depend on the values of the times before it, and those on earlier choices. So a
text is first decoded on guessed values, and then again on the decoded ones if those differ.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

import numpy as np

import mln
from temporal.links import storage
from temporal.mentions.times import grammar, references, values
from temporal.mentions.times.facts import HIDDEN, World
from temporal.mentions.times.reading import Reading
from temporal.mentions.times.references import DOCUMENT, Choice, Offers, Option, Values
from temporal.mentions.times.turns import AFTER

_MOST_ROUNDS = 2  # a third changes hardly anything
_LEAST_CHANCE = 0.5  # of an option; below it, a time gets no calendar value
_FAIR_CHANCE = 0.35
_FAINT_CHANCE = 0.1
_WORLD_SIZE = 5_000  # matches


class Decision(NamedTuple):
    """For one text, by the numbers of its matches."""

    choices: Mapping[int, Choice]
    confidences: Sequence[float]
    values: Values


@dataclass(frozen=True)
class TimeModel:
    program: mln.Program

    def save(self, folder: mln.PathLike, note: str) -> None:
        storage.save_program(self.program, "times", folder, note)

    def decide_all(self, readings: Sequence[Reading]) -> list[Decision]:
        decisions: dict[int, Decision] = {}
        offers = {
            number: references.offers(reading, partial(references.first_guess, reading))
            for number, reading in enumerate(readings)
        }
        for rounds_left in reversed(range(_MOST_ROUNDS)):
            texts = [(readings[number], its_offers) for number, its_offers in offers.items()]
            decisions.update(zip(offers, self._decoded(texts), strict=True))
            offers = {
                number: references.offers(readings[number], _assuming(decisions[number].values))
                for number, old in offers.items()
                if rounds_left and _was_misled(old, decisions[number].values)
            }
        return [decisions[number] for number in range(len(readings))]

    def _decoded(self, texts: Sequence[tuple[Reading, Offers]]) -> Iterator[Decision]:
        for batch in mln.support.in_batches(
            texts, lambda text: len(text[0].sites), full_size=_WORLD_SIZE, most_items=_WORLD_SIZE
        ):
            world = World()
            firsts = [world.add(*text) for text in batch]
            is_time, lean = self._chances(world)
            for text, first in zip(batch, firsts, strict=True):
                yield _decision(*text, is_time[first:], lean[first:])

    def _chances(self, world: World) -> tuple[np.ndarray, np.ndarray]:
        """That each match is a time, and of each of its options."""
        if world.is_empty:
            return np.zeros(0), np.zeros(0)
        found = mln.marginals(self.program, world.evidence(self.program), HIDDEN)
        return found.array("isTime"), found.array("lean")


@cache
def shipped_time_model() -> TimeModel:
    return TimeModel(storage.shipped_program("times"))


def _assuming(decided: Values) -> Callable[[int, Sequence[Option]], str | None]:
    return lambda number, _options: decided[number]


def _was_misled(offers: Offers, decided: Values) -> bool:
    """Whether an option leans on a time whose value has turned out otherwise."""
    changed = {number for number, value in enumerate(decided) if value != offers.values[number]}
    ways = (way for options in offers.options.values() for one in options for way in one.ways)
    return any(way.choice.reference in changed for way in ways)


def _least_chance(reading: Reading, number: int) -> float:
    """In a text that states no year, the document's date is all that a time can have in mind."""
    site = reading.sites[number]
    if site.alone.startswith("P"):  # its other reading is a duration, or the present
        return _LEAST_CHANCE
    if reading.stated or {"weekday", "day"} <= site.match.fields.keys():  # that names its year too
        return _LEAST_CHANCE
    return _FAIR_CHANCE if values.pointer(site.match) == "Narrative" else _FAINT_CHANCE


def _best(chances: np.ndarray, least: float) -> int:
    """The likeliest option that leans on something, if that is likely enough."""
    leaning = chances[1:]
    return 1 + int(leaning.argmax()) if leaning.max(initial=0) >= least else 0


def _decision(reading: Reading, offers: Offers, is_time: np.ndarray, lean: np.ndarray) -> Decision:
    choices = {}
    dropped: set[int] = set()
    found: Values = [site.alone for site in reading.sites]
    confidences = [
        float(is_time[number]) if site.match.is_doubtful else 1.0
        for number, site in enumerate(reading.sites)
    ]
    for number in reading.order:
        if confidences[number] < 0.5:
            dropped.add(number)
            found[number] = None
            continue
        if number not in offers.options:
            continue
        # A reference may have turned out otherwise than the options assumed.
        site = reading.sites[number]
        ways = references.tied_choices(reading, number, found)
        if len(ways) != 1:  # its words leave a choice
            options = offers.options[number]
            chances = lean[number, : len(options)]
            best = _best(chances, _least_chance(reading, number))
            confidences[number] *= float(chances[best])
            ways = [way.choice for way in options[best].ways if way.choice.reference not in dropped]
        value_by = partial(references.chosen_value, reading, number, found=found)
        ways = [way for way in ways if not grammar.is_too_late(reading, site, value_by(way))]
        if grammar.is_coming_date(site):
            # It stays the next one, even if the time before it turns out to be in another year.
            today = DOCUMENT if site.written is None else site.written
            ways.sort(key=lambda way: way != Choice(today, AFTER))
        if ways:
            choices[number] = ways[0]
            found[number] = value_by(ways[0])
            supports = [
                1.0 if way.reference == DOCUMENT else confidences[way.reference] for way in ways
            ]
            confidences[number] = min(confidences[number] * max(supports), supports[0])
    return Decision(choices, confidences, found)
