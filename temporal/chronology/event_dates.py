"""Each event's date as a row needs it: its bounds, its words, and whether it has a place."""

from typing import NamedTuple

from temporal.algebra import dates
from temporal.dating.anchors.phrases import RANGE, Phrase, phrases_of, preposition_before
from temporal.dating.bounds import Bounds
from temporal.dating.outline import Outline
from temporal.dating.timeline import Timeline
from temporal.document import CORRECTED, STATED, Event
from temporal.languages.english import lexicon

_LONGEST_PHRASE = 20  # tokens


class EventDate(NamedTuple):
    bounds: Bounds
    words: str  # such as "by March", "1914 to 1918" or "two days after"
    is_stated: bool  # by its own sentence, even if that gives no bounds, as "1 May" does not
    is_corrected: bool
    is_the_documents: bool  # only the document's date bounds it
    is_lasting: bool  # the words say that it filled its bounds

    @property
    def key(self) -> tuple[str, ...]:
        """The same for two events that the same words date, though only one has their hour."""
        days = ((bound or "").partition("T")[0] for bound in self.bounds)
        return self.words, *days

    @property
    def has_a_place(self) -> bool:
        """To be before the document's date is not enough, since nearly all that it tells is."""
        return bool(self.bounds.earliest or (self.bounds.latest and not self.is_the_documents))


def event_dates(timeline: Timeline, outline: Outline) -> list[EventDate]:
    """For the outline's events."""
    return list(map(_Reader(timeline, outline).date, outline.events))


class _Reader:
    def __init__(self, timeline: Timeline, outline: Outline) -> None:
        self._timeline = timeline
        self._document = timeline.document
        self._outline = outline
        self._phrases = {phrase.time: phrase for phrase in phrases_of(outline)}
        self._lengths = {time.id for time in self._document.times if time.type == "DURATION"}
        self._own_times = self._in_their_clauses() | self._linked()

    def date(self, event: Event) -> EventDate:
        bounds = self._timeline.bounds(event.id)
        time = event.anchor or self._own_times.get(event.id)
        is_stated = event.basis == STATED or (time is not None and not event.basis)
        phrase = self._phrases.get(time or "")
        return EventDate(
            bounds,
            words=self._words(time, is_stated) if time else "",
            is_stated=is_stated,
            is_corrected=event.basis == CORRECTED or bool(event.correction),
            is_the_documents=event.basis != CORRECTED and self._is_the_documents(time, bounds),
            is_lasting=is_stated and phrase is not None and self._fills(event, phrase),
        )

    def _is_the_documents(self, time: str | None, bounds: Bounds) -> bool:
        """A labelled document's events have no anchors, so there the bounds must show it."""
        today = self._document.period(self._document.dct)
        if time or today is None or bounds.latest is None:
            return time == self._document.date_id
        return (
            bounds.earliest is None and today.start <= dates.last_moment(bounds.latest) <= today.end
        )

    def _in_their_clauses(self) -> dict[str, str]:
        """What is denied or supposed gets no anchor, but its clause may still have a time."""
        found = {}
        for phrase in self._phrases.values() if self._document.limits else ():
            verb = self._outline.clauses[phrase.host(self._outline)].verb
            if verb in self._outline.event_at:
                found[self._outline.events[self._outline.event_at[verb]].id] = phrase.time
        return found

    def _linked(self) -> dict[str, str]:
        """A plain text's links are guesses, but for those to a time with no year."""
        phrases = self._phrases
        is_labelled = not self._document.limits
        return {
            link.source: link.target
            for link in self._document.links
            if link.relation == "IS_INCLUDED" and link.target in phrases
            if is_labelled or phrases[link.target].stretch.limits == (None, None)
            if self._outline.analysis.same_sentence(link.source, link.target)
        }

    def _words(self, time: str, is_stated: bool) -> str:
        spans = self._outline.analysis.spans
        if time not in spans:
            return self._document.words(time)
        phrase = self._phrases.get(time)
        tokens = phrase.tokens if phrase else spans[time]
        if len(tokens) > _LONGEST_PHRASE:  # a list of dates
            return f"{self._document.words(time)} …"
        offsets = self._outline.analysis.tokens.offsets
        words = self._document.text[offsets[tokens[0]][0] : offsets[tokens[-1]][1]].split()
        following = self._outline.words[tokens.stop : tokens.stop + 1]
        if time in self._lengths:
            words += [word for word in following if word in lexicon.OFFSETS]
        preposition = preposition_before(self._outline, tokens.start)
        is_a_span = time in self._lengths and preposition in lexicon.BEFORE_A_SPAN
        if is_stated and (is_a_span or (phrase and phrase.bound)):
            words.insert(0, preposition)
        return " ".join(words).strip()

    def _fills(self, event: Event, phrase: Phrase) -> bool:
        """What lasts "from 1914 to 1918" does, but not what is between two dates, or on both."""
        words = self._outline.words[phrase.tokens.start : phrase.tokens[:_LONGEST_PHRASE].stop]
        is_a_range = phrase.kind == RANGE and not lexicon.WITHIN_A_RANGE.isdisjoint(words)
        has_its_bounds = self._document.limits.get(event.id) == phrase.stretch.limits
        return is_a_range and has_its_bounds and phrase.preposition != "between"
