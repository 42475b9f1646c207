"""A timeline's events, gathered into tellings."""

from temporal.chronology.telling import Status, Telling
from temporal.dating.outline import Outline
from temporal.dating.timeline import Timeline
from temporal.facts import Analysis


def tellings_of(timeline: Timeline, *, all_events: bool) -> list[Telling]:
    """With `all_events`, each event is a telling of its own."""
    outline = Outline(Analysis.of(timeline.document))
    groups: dict[object, list[int]] = {}
    for number, event in enumerate(outline.events):
        clause = outline.clause_of[outline.heads[number]]
        key = number if all_events else (clause, timeline.bounds(event.id))
        groups.setdefault(key, []).append(number)
    return [_telling(timeline, outline, group) for group in groups.values()]


def _telling(timeline: Timeline, outline: Outline, group: list[int]) -> Telling:
    main = min(group, key=lambda number: outline.forms[number].role == "Noun")
    event = outline.events[main]
    tokens = outline.analysis.tokens
    sentence = tokens.sentence_at(outline.heads[main])
    return Telling(
        timeline,
        event,
        others=[outline.events[number] for number in group if number != main],
        span=(tokens.offsets[sentence[0]][0], tokens.offsets[sentence[-1]][1]),
        status=Status.DENIED if event.polarity == "NEG" else Status.HAPPENED,
        bounds=timeline.bounds(event.id),
        is_lasting=False,
        basis=timeline.basis(event.id),
        confidence=event.confidence,
        dated_by=timeline.document.words(event.anchor) if event.anchor else "",
    )
