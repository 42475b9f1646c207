"""The times of a batch of texts: read each text, choose the references, and work out the values."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

from temporal.document import Document, Event, Timex
from temporal.facts import Tokens
from temporal.mentions.times import day_order, lengths, values
from temporal.mentions.times.model import Decision, TimeModel, shipped_time_model
from temporal.mentions.times.reading import Reading
from temporal.mentions.times.references import DOCUMENT

log = logging.getLogger("temporal")


class Source(NamedTuple):
    tokens: Tokens
    events: Sequence[Event]  # for their tenses
    date: str | None
    name: str  # for warnings
    is_final: bool = True  # if not, corrections may yet resolve what a warning would name


def find_times(sources: Sequence[Source], model: TimeModel | None = None) -> list[list[Timex]]:
    """Each text's times, numbered from t1. By default, the model is the shipped one."""
    readings = [Reading.of(source.tokens, source.events, source.date) for source in sources]
    decisions = (model or shipped_time_model()).decide_all(readings)
    for source, reading, decision in zip(sources, readings, decisions, strict=True):
        if source.is_final:
            _warn(source.name, reading, decision)
    return list(map(times_of, readings, decisions))


def times_of(reading: Reading, decision: Decision) -> list[Timex]:
    kept = {number: value for number, value in enumerate(decision.values) if value is not None}
    ids = {number: f"t{place}" for place, number in enumerate(kept, 1)}
    ids[DOCUMENT] = Document.date_id
    times = []
    for number, value in kept.items():
        site = reading.sites[number]
        match = site.match
        has_anchor = number in decision.choices and value != site.alone
        time = Timex(
            ids[number],
            match.start,
            match.end,
            values.type_of(match, value),
            value,
            mod=values.mod_of(match, value),
            freq=lengths.frequency(match.fields),
            anchor=ids[decision.choices[number].reference] if has_anchor else None,
            confidence=round(decision.confidences[number], 3),
        )
        times.append(time)
    return times


def _warn(name: str, reading: Reading, decision: Decision) -> None:
    unresolved = [
        site
        for site, value in zip(reading.sites, decision.values, strict=True)
        if value is not None and "XX" in value
    ]
    if ambiguous := [site.match for site in unresolved if day_order.is_ambiguous(site.match)]:
        words = reading.text.written(*ambiguous[0].symbols)
        log.warning(
            "%s: %s could have the day or the month first, so both stay unresolved", name, words
        )
    if reading.today is None and any(site.leans for site in unresolved):
        log.warning("%s: it has no date (see --date), so its relative times stay unresolved", name)
