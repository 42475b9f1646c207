"""A timeline as TimeML."""

from temporal.dating.timeline import Timeline
from temporal.formats import timeml


def to_timeml(timeline: Timeline) -> str:
    """Valid under TempEval-3's schema, and without the VAGUE links."""
    return timeml.markup(timeline.document)
