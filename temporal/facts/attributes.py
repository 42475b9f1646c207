"""Facts from the annotation itself: attributes, the calendar, and what the labels mean."""

import itertools
import re
from collections.abc import Iterator
from functools import partial

from temporal.algebra import dates, relations
from temporal.document import Event, Timex
from temporal.facts.analysis import Analysis, AskedPairs, Row, fact, pair_fact


def _attribute(field: str, analysis: Analysis) -> Iterator[Row]:
    return ((event.id, getattr(event, field)) for event in analysis.document.events)


for _name, _field in {"class": "cls", "eventPos": "pos"}.items():
    fact(_name)(partial(_attribute, _field))
for _name in ("tense", "aspect", "polarity", "modality"):
    fact(_name)(partial(_attribute, _name))


@fact("type")
def time_type(analysis: Analysis) -> Iterator[Row]:
    return ((time.id, time.type) for time in analysis.document.all_times)


@fact("value")
def value(analysis: Analysis) -> Iterator[Row]:
    return ((time.id, time.value) for time in analysis.document.times)


@fact("valueShape")
def value_shape(analysis: Analysis) -> Iterator[Row]:
    return ((time.id, re.sub(r"\d+", "9", time.value)) for time in analysis.document.all_times)


@fact("date")
def date(analysis: Analysis) -> Iterator[Row]:
    yield (analysis.document.date_id,)


@fact("dctOrder")
def dct_order(analysis: Analysis) -> Iterator[Row]:
    document = analysis.document
    for time in document.times:
        yield (
            time.id,
            dates.order(time.value, document.date or "DCT", document.date or "DCT")
            or relations.VAGUE,
        )


@pair_fact("dateOrder")
def date_order(asked: AskedPairs) -> Iterator[Row]:
    for a, b in asked.pairs:
        first, second = asked.analysis.document.mentions[a], asked.analysis.document.mentions[b]
        if isinstance(first, Timex) and isinstance(second, Timex):
            yield (
                a,
                b,
                dates.order(first.value, second.value, asked.analysis.document.date)
                or relations.VAGUE,
            )


@pair_fact("kind")
def kind(asked: AskedPairs) -> Iterator[Row]:
    document = asked.analysis.document
    letters = {
        name: "E" if isinstance(mention, Event) else "T"
        for name, mention in document.mentions.items()
    }
    letters[document.date_id] = "D"
    for a, b in asked.pairs:
        yield a, b, "TT" if letters[a] == "T" else letters[a] + letters[b]


@pair_fact("same")
def same(asked: AskedPairs) -> Iterator[Row]:
    for a, b in asked.pairs:
        first, second = asked.analysis.document.mentions[a], asked.analysis.document.mentions[b]
        if isinstance(first, Event) and isinstance(second, Event):
            agreements = {
                "Class": first.cls == second.cls,
                "TenseAspect": (first.tense, first.aspect) == (second.tense, second.aspect),
                "Polarity": first.polarity == second.polarity,
            }
            yield from ((a, b, attribute) for attribute, agrees in agreements.items() if agrees)


@pair_fact("converse")
def converse(asked: AskedPairs) -> Iterator[Row]:
    pairs = ((label, relations.converse(label)) for label in asked.labels)
    return (pair for pair in pairs if pair[1] in asked.labels)


@pair_fact("composes")
def composes(asked: AskedPairs) -> Iterator[Row]:
    for first, second in itertools.product(asked.labels, repeat=2):
        if (third := relations.compose(first, second, asked.labels)) not in (
            None,
            relations.VAGUE,
        ):
            yield first, second, str(third)
