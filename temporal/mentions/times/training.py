"""Learning `formulas/times.mln` from times with values. The right option gives the value."""

import bisect
from collections.abc import Sequence
from typing import NamedTuple

import mln
from temporal.document import Document, Timex
from temporal.links import storage
from temporal.links.formulas import shipped_formulas
from temporal.mentions.times import references, values
from temporal.mentions.times.facts import HIDDEN, World
from temporal.mentions.times.model import TimeModel
from temporal.mentions.times.reading import Reading
from temporal.mentions.times.references import Option
from temporal.mentions.times.rules import Match
from temporal.mentions.times.stretches import stretch_of

_SLACK = 4  # characters, such as a "the"


class Lesson(NamedTuple):
    reading: Reading
    gold: Document
    marks_all: bool = True  # so that what it leaves unmarked is no time


def train(lessons: Sequence[Lesson], *, l2: float = 8.0) -> TimeModel:
    program = shipped_formulas("times")
    worlds = [_world(program, lesson) for lesson in lessons if lesson.reading.sites]
    learned = mln.learn(program, worlds, HIDDEN, method="likelihood", l2=l2, epochs=150)
    return TimeModel(storage.rounded(learned, 2, least=0.02))


def _world(program: mln.Program, lesson: Lesson) -> mln.Evidence:
    reading = lesson.reading
    times = sorted(lesson.gold.times, key=lambda time: time.end)
    gold = [_overlapping(site.match, times) for site in reading.sites]
    labels: list[tuple[int, int]] = []

    def assume(number: int, options: Sequence[Option]) -> str | None:
        time = gold[number]
        if time is None and lesson.marks_all and reading.sites[number].match.is_doubtful:
            return None
        right = (
            _right(options, time, reading.sites[number].match) if time and len(options) > 1 else []
        )
        if values.is_vague(reading.sites[number].match):  # corpora leave these open
            right = []
        labels.extend((number, place) for place in right)
        if len(right) == 1:
            return options[right[0]].value
        return references.first_guess(reading, number, options)

    world = World()
    world.add(reading, references.offers(reading, assume))
    evidence = world.evidence(program)
    evidence.add("lean", labels)
    doubtful = [number for number, site in enumerate(reading.sites) if site.match.is_doubtful]
    if lesson.marks_all:
        evidence.add("isTime", [number for number in doubtful if gold[number]])
    else:
        evidence.add("isTime", doubtful, truth=None)
    return evidence


def _overlapping(match: Match, times: Sequence[Timex]) -> Timex | None:
    place = bisect.bisect(times, match.start, key=lambda time: time.end)
    return times[place] if place < len(times) and times[place].start < match.end else None


def _right(options: Sequence[Option], time: Timex, match: Match) -> list[int]:
    """Corpora differ in how finely they give a value, so one that overlaps it will do."""
    places = range(len(options))
    gold = stretch_of(time.value)
    if gold is None:
        # Annotators also leave open what they could have worked out, as in 1998-XX.
        is_other_reading = time.value.startswith("P") and options[0].value.startswith("P")
        return [0] if is_other_reading or time.value.startswith("XXXX") else []
    if not gold.has_year and not any(one.value == time.value for one in options):
        return []
    stretches = [stretch_of(option.value) for option in options]
    same = [place for place in places if (one := stretches[place]) and one[1:] == gold[1:]]
    near = [place for place in places if (one := stretches[place]) and one.overlaps(gold)]
    is_part = time.start < match.start - _SLACK  # as "Easter" is of "two days before Easter"
    return same or near or ([] if is_part else [0])
