"""One text on the page: its words with their marks, and the reasons for each."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from temporal.chronology import Telling, time_in_words
from temporal.dating.timeline import Timeline
from temporal.document import Timex
from temporal.formats.segments import segments
from temporal.reports.reasons import Explainer, Explanation

_WRAP = re.compile(r"\r|\n(?!>)")  # the lines of quoted mail keep their marks at the margin


class Piece(NamedTuple):
    words: str
    key: str = ""  # of the event or time that they are
    kind: str = ""  # "time", or an event's basis


class Source:
    def __init__(self, timeline: Timeline, tellings: Sequence[Telling], prefix: str) -> None:
        """Each shown event and time gets a key for the address, which starts with the `prefix`.

        It is not the mention's id, since a labelled document's ids can be any text.
        """
        document = timeline.document
        self.name = document.name
        self.date = time_in_words(document.dct) if document.date else ""
        self._timeline = timeline
        self._tellings = {telling.event.id: telling for telling in tellings}
        events = {event.id: f"e{number}" for number, event in enumerate(document.events, 1)}
        times = {time.id: f"t{number}" for number, time in enumerate(document.times, 1)}
        self.keys = {name: prefix + events[name] for name in self._tellings}
        self.keys |= {name: prefix + key for name, key in times.items()}

    def pieces(self) -> Iterator[Piece]:
        text = self._unwrapped()
        start = 0
        for piece, mention in segments(self._timeline.document):
            words = text[start : start + len(piece)]
            start += len(piece)
            if mention is None or mention.id not in self.keys:
                yield Piece(words)
            elif isinstance(mention, Timex):
                yield Piece(words, self.keys[mention.id], "time")
            else:
                yield Piece(words, self.keys[mention.id], self._tellings[mention.id].basis)

    def explanations(self) -> Iterator[tuple[str, Explanation]]:
        """Each after its key."""
        explainer = Explainer(self._timeline, list(self._tellings.values()))
        for name, telling in self._tellings.items():
            yield self.keys[name], explainer.of_event(telling)
        for time in self._timeline.document.times:
            yield self.keys[time.id], explainer.of_time(time)

    def _unwrapped(self) -> str:
        """With spaces for the line breaks inside sentences, so that the text fits any width."""
        text = self._timeline.document.text
        pieces = []
        done = 0
        for start, end in self._timeline.sentences:
            pieces += [text[done:start], _WRAP.sub(" ", text[start:end])]
            done = end
        return "".join(pieces) + text[done:]
