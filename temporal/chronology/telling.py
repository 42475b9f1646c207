"""What one text says of one happening."""

import itertools
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from temporal.algebra import dates
from temporal.chronology.bounds_in_words import bounds_in_words
from temporal.chronology.status import Status
from temporal.dating.bounds import Bounds
from temporal.dating.timeline import Timeline
from temporal.document import STATED, Event, Span

_SPACES = re.compile(r"\s+(?:(?<=[\r\n])>[\s>]*)?")  # with the marks of quoted mail
_DOUBTFUL = 0.5  # a lower confidence


@dataclass(frozen=True, eq=False)
class Telling:
    timeline: Timeline = field(repr=False)
    event: Event  # the main one, whose dates these are
    others: Sequence[Event]  # the rest of its clause that have the same date
    span: Span  # of the clause or the sentence that tells it
    sentence: Span
    status: Status
    bounds: Bounds
    has_a_place: bool  # among the dated rows. It is not enough to be before the text's date.
    is_lasting: bool  # the text says that it filled its bounds, as in "from 1914 to 1918"
    basis: str
    confidence: float | None
    dated_by: str  # the words that date it, which an undated event can have too: "1 May"
    writer: str = ""  # of a message, if the sentence has an "I" or a "you"

    @property
    def source(self) -> str:
        return self.timeline.document.name

    @property
    def is_doubtful(self) -> bool:
        """Whether its date is stated, but more likely than not is misread or another event's."""
        return self.basis == STATED and self.confidence is not None and self.confidence < _DOUBTFUL

    @property
    def when(self) -> str:
        """Its bounds in words, which are empty if it has none."""
        return bounds_in_words(self.bounds, lasting=self.is_lasting)

    def period(self, zone: int | None) -> dates.Period:
        """Its bounds on the clock of a zone, with a far end for one that is unknown."""
        earliest, latest, *_ = self.bounds
        return dates.Period(
            dates.first_moment(earliest, zone) if earliest else dates.FAR_PAST,
            dates.last_moment(latest, zone) if latest else dates.FAR_FUTURE,
        )

    @property
    def parts(self) -> tuple[str, str, str]:
        """The words of its span before the event, the event's, and those after, on one line."""
        before, word, after = self._cut_at([self.event])
        return before, word, after

    @property
    def marked(self) -> str:
        """Its words, as in: The storm [struck] on Monday."""
        return self.marking([])

    def marking(self, also: Iterable[Event]) -> str:
        """The same, with more of its span's events marked."""
        pieces = self._cut_at(sorted([self.event, *also], key=lambda event: event.start))
        pieces[1::2] = [f"[{word}]" for word in pieces[1::2]]
        return "".join(pieces)

    def _cut_at(self, events: Iterable[Event]) -> list[str]:
        """Every second piece is an event's. An ellipsis shows where the sentence goes on."""
        start, end = self.span
        cuts = [start, *(offset for event in events for offset in (event.start, event.end)), end]
        text = self.timeline.document.text
        pieces = [_SPACES.sub(" ", text[first:stop]) for first, stop in itertools.pairwise(cuts)]
        if start > self.sentence[0]:
            pieces[0] = f"… {pieces[0]}"
        if end < self.sentence[1]:
            pieces[-1] += " …"
        return pieces
