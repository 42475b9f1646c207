"""A text's phrases, and which of them tell where its narrative is."""

import bisect
from collections.abc import Iterator, Sequence
from functools import cached_property

from temporal.dating.anchors.corrected import with_corrections
from temporal.dating.anchors.durations import with_durations
from temporal.dating.anchors.echoes import Echoes
from temporal.dating.anchors.lives import life_of
from temporal.dating.anchors.messages import Message, messages_of
from temporal.dating.anchors.offsets import with_offsets
from temporal.dating.anchors.phrases import PLAIN, RANGE, Phrase, phrases_of
from temporal.dating.anchors.stretches import ALWAYS, Stretch
from temporal.dating.outline import Outline
from temporal.languages.english import lexicon

MEMORY = 12  # phrases that are searched, backwards or forwards
_BULLETS = frozenset("-*•–")


class Setting:
    """Phrases are numbered in the text's order."""

    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        document = outline.analysis.document
        self.periods = {time.id: Stretch.of_time(document, time) for time in document.all_times}
        date = self.periods[document.date_id]
        self.today = None if date == ALWAYS else date.in_whole_days()
        as_phrase = self.today and Phrase(range(0), self.today, document.date_id, PLAIN, "")
        plain = with_corrections(outline, phrases_of(outline))
        phrases = with_offsets(outline, with_durations(outline, plain, as_phrase))
        self.phrases = sorted(phrases, key=lambda phrase: phrase.tokens.start)
        self.starts = [phrase.tokens.start for phrase in self.phrases]
        self.days = [phrase.stretch.in_whole_days() for phrase in self.phrases]
        self._numbers = {phrase: number for number, phrase in enumerate(self.phrases)}
        self.life = life_of(outline, self.phrases[0]) if self.phrases else None
        self._messages = messages_of(outline, self.phrases)
        self._echoes = Echoes(outline, self.phrases)

    def numbers_in(self, tokens: range) -> range:
        """Those of the phrases that start among these tokens."""
        first = bisect.bisect_left(self.starts, tokens.start)
        return range(first, bisect.bisect_left(self.starts, tokens.stop, first))

    def message_at(self, token: int) -> Message | None:
        _, offset = self.outline.analysis.tokens.offsets[token]
        place = bisect.bisect(self._messages, offset, key=lambda message: message.start)
        last = self._messages[place - 1] if place else None
        return last if last and offset <= last.end else None

    def header_over(self, token: int) -> int | None:
        """The phrase that dates the message in which a token stands, if that is another day's."""
        message = self.message_at(token)
        return message.header if message and self.today_at(token) != self.today else None

    def today_at(self, token: int) -> Stretch | None:
        """The day on which it was written."""
        message = self.message_at(token)
        if message is None:
            return self.today
        return None if message.header is None else self.days[message.header]

    def echo(self, event: int) -> int | None:
        phrase = self._echoes.of(event)
        return None if phrase is None else self._numbers[phrase]

    def before(self, place: int) -> Iterator[int]:
        """The phrases before this place, the nearest first, as far as the last dated heading."""
        first = max(place - MEMORY, self.heading_over(place) or 0)
        return reversed(range(first, place))

    def told_before(self, place: int) -> Iterator[int]:
        return (number for number in self.before(place) if self.told[number])

    def told_from(self, place: int) -> Iterator[int]:
        numbers = range(place, len(self.phrases))[:MEMORY]
        return (number for number in numbers if self.told[number])

    def heading_over(self, place: int) -> int | None:
        """The last phrase before this place that is a heading, as a diary's dates are."""
        return self._headings[place]

    @cached_property
    def lead(self) -> int | None:
        """The first phrase that moves the narrative away from the text's date."""
        return next((n for n in self.told_from(0) if self.days[n] != self.today), None)

    @cached_property
    def told(self) -> Sequence[bool]:
        """Whether each phrase can move the narrative. An aside cannot, nor can "the 1990 act"."""
        return [
            phrase.stretch.is_closed
            and phrase.bound != "before"
            and not phrase.is_the_others
            and not is_attributive
            and (self.outline.enclosures[phrase.tokens.start] != "(" or self._is_heading(phrase))
            for phrase, is_attributive in zip(self.phrases, self.attributive, strict=True)
        ]

    @cached_property
    def attributive(self) -> Sequence[bool]:
        """Whether each phrase names a thing, as in "the 1990 act"."""
        return list(map(self._is_attributive, self.phrases))

    @cached_property
    def _headings(self) -> list[int | None]:
        headings: list[int | None] = [None]
        for number, phrase in enumerate(self.phrases):
            headings.append(number if self._is_heading(phrase) else headings[-1])
        return headings

    def _is_heading(self, phrase: Phrase) -> bool:
        """An item of a list is none."""
        outline = self.outline
        first = phrase.tokens.start
        is_an_item = outline.words[outline.analysis.tokens.sentence_at(first).start] in _BULLETS
        return outline.is_in_a_label(first) and not is_an_item and phrase.stretch.is_closed

    def _is_attributive(self, phrase: Phrase) -> bool:
        outline = self.outline
        tokens = phrase.tokens
        if phrase.kind not in (PLAIN, RANGE) or (phrase.other and not phrase.is_the_others):
            return False
        if phrase.preposition in lexicon.DETERMINERS:
            return True
        if tokens.stop not in outline.analysis.tokens.sentence_at(tokens.start):
            return False
        follower = outline.words[tokens.stop]
        is_verb = outline.clauses[outline.clause_of[tokens.stop]].verb == tokens.stop
        is_noun = follower.isalpha() and follower not in lexicon.CLOSED_CLASS and not is_verb
        is_led = phrase.preposition in lexicon.CLOSED_CLASS or not phrase.preposition.isalpha()
        ends_in_a_number = outline.words[tokens.stop - 1].isdigit()
        return is_noun and ends_in_a_number and (outline.words[tokens.start] == "the" or not is_led)
