"""One text on the page: its words with their marks, and the reasons that the script shows."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from temporal.chronology import Telling, time_in_words
from temporal.dating.timeline import Timeline
from temporal.document import Timex
from temporal.formats.segments import segments
from temporal.reports.reasons import Explainer, Explanation, Name, Reason, Wording

_LINE_ENDS = str.maketrans("\r\n", "  ")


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

    def explanations(self) -> Iterator[tuple[str, dict[str, Any]]]:
        """Each key, with its reasons as JSON."""
        explainer = Explainer(self._timeline, list(self._tellings.values()))
        for name, telling in self._tellings.items():
            yield self.keys[name], self._explanation(explainer.of_event(telling))
        for time in self._timeline.document.times:
            yield self.keys[time.id], self._explanation(explainer.of_time(time))

    def _unwrapped(self) -> str:
        """With spaces for the line breaks inside sentences, so that the text fits any width."""
        text = self._timeline.document.text
        pieces = []
        done = 0
        for start, end in self._timeline.sentences:
            pieces += [text[done:start], text[start:end].translate(_LINE_ENDS)]
            done = end
        return "".join(pieces) + text[done:]

    def _explanation(self, explanation: Explanation) -> dict[str, Any]:
        parts = explanation._asdict().items()
        return {part: list(map(self._reason, reasons)) for part, reasons in parts if reasons}

    def _reason(self, reason: Reason) -> dict[str, Any]:
        found = {
            "says": self._wording(reason.sentence),
            "sure": None if reason.confidence is None else f"{reason.confidence:.0%} sure",
            "formulas": [f"{weight:.2f} {formula}" for weight, formula in reason.formulas],
            "steps": list(map(self._wording, reason.steps)),
        }
        return {name: value for name, value in found.items() if value}

    def _wording(self, wording: Wording) -> list[str | list[str]]:
        """Plain words and links by turns. A link is its key and its words."""
        parts: list[str | list[str]] = []
        plain = ""
        for part in wording.parts:
            if isinstance(part, Name) and part.mention in self.keys:
                parts += [plain, [self.keys[part.mention], part.words]]
                plain = ""
            else:
                plain += part.words if isinstance(part, Name) else part
        return [*parts, plain]
