"""A timeline as TimeML."""

import mln
from temporal.chronology import Chronology
from temporal.dating.timeline import Timeline
from temporal.formats import timeml


def to_timeml(source: Timeline | Chronology) -> str:
    """Valid under TempEval-3's schema, and without the VAGUE links."""
    timelines = Chronology.of(source).timelines
    if len(timelines) != 1:
        raise mln.Error("a TimeML file holds one text; write each of the timelines on its own")
    return timeml.markup(timelines[0].document)
