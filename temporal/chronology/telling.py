"""What one text says of one happening."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from temporal.chronology.bounds_in_words import bounds_in_words
from temporal.dating.bounds import Bounds
from temporal.dating.timeline import Timeline
from temporal.document import Event, Span

_SPACES = re.compile(r"\s+")


class Status(StrEnum):
    """Each value is the mark that a reader sees."""

    HAPPENED = ""
    DENIED = "denied"  # the text says that it did not happen, or will not
    PLANNED = "planned"  # it was still to come, or was asked for
    SUPPOSED = "supposed"  # it is only possible, or a condition, or a question


@dataclass(frozen=True, eq=False)
class Telling:
    timeline: Timeline = field(repr=False)
    event: Event  # the main one, whose dates these are
    others: Sequence[Event]  # the rest of its clause that have the same date
    span: Span  # of the clause or the sentence that tells it
    status: Status
    bounds: Bounds
    is_lasting: bool  # the text says that it filled its bounds, as in "from 1914 to 1918"
    basis: str
    confidence: float | None
    dated_by: str  # the words that date it, which an undated event can have too: "1 May"

    @property
    def source(self) -> str:
        return self.timeline.document.name

    @property
    def when(self) -> str:
        """Its bounds in words, which are empty if it has none."""
        return bounds_in_words(self.bounds, lasting=self.is_lasting)

    @property
    def parts(self) -> tuple[str, str, str]:
        """The words of its span before the event, the event's, and those after, on one line."""
        start, end = self.span
        text = self.timeline.document.text
        before = _SPACES.sub(" ", text[start : self.event.start])
        after = _SPACES.sub(" ", text[self.event.end : end])
        return before, self.timeline.document.words(self.event.id), after

    @property
    def marked(self) -> str:
        """As in "The storm [struck] on Monday."."""
        return "{}[{}]{}".format(*self.parts)
