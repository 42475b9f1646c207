"""An event's place among the others, where its links tell more than the dates do."""

from collections import defaultdict

from temporal.algebra import relations
from temporal.document import Event, Mention, Timex
from temporal.reports.reasons.landmarks import Landmarks
from temporal.reports.reasons.wording import Reason, as_seen_from, named, worded


def order_reasons(landmarks: Landmarks) -> dict[str, list[Reason]]:
    """By event, the surest first. None of them is a reason for a date."""
    document = landmarks.document
    shown = {event.id for event in landmarks.events} | {time.id for time in document.all_times}
    found = defaultdict(list)
    for link in sorted(document.links, key=lambda link: -(link.confidence or 0.0)):
        ends = link.source, link.target
        if link.relation in (None, relations.VAGUE) or not shown.issuperset(ends):
            continue
        formulas = landmarks.timeline.reasons.get(ends, [])
        for own in ends:
            relation, other = as_seen_from(own, link)
            if _tells_more(landmarks, document.mentions[own], document.mentions[other]):
                sentence = worded("It {} {}.", relation, named(document, other))
                found[own].append(Reason(sentence, link.confidence, formulas))
    return found


def _tells_more(landmarks: Landmarks, own: Mention, other: Mention) -> bool:
    """A date already settles the links to times, and those to events of other dates."""
    if not isinstance(own, Event):
        return False
    if isinstance(other, Timex):
        return not own.basis
    return landmarks.stretch(own).meets(landmarks.stretch(other))
