"""A timeline as a table for the terminal."""

from temporal.dating.timeline import Timeline
from temporal.document import Event
from temporal.reports.context import words_after, words_before
from temporal.reports.terminal import printable, table


def to_table(timeline: Timeline) -> str:
    """The events in an order that time allows, then the times with their values."""
    document = timeline.document
    heading = f"{document.name}: {len(document.events)} events, {len(document.times)} times"
    parts = [f"{printable(heading)}\n"]
    if events := [_event_row(timeline, event) for event in timeline.events]:
        parts.append(table([("when", "basis", "event", "in the text"), *events], left=4))
    if times := [(time.value, f"{time.id} {document.words(time.id)}") for time in document.times]:
        parts.append(table([("value", "time"), *times], left=2))
    return "\n".join(parts)


def _event_row(timeline: Timeline, event: Event) -> tuple[str, str, str, str]:
    document = timeline.document
    when = str(timeline.bounds(event.id)) or "?"
    words = document.words(event.id)
    in_the_text = f"{words_before(document, event)}[{words}]{words_after(document, event)}"
    return when, timeline.basis(event.id), f"{event.id} {words}", in_the_text
