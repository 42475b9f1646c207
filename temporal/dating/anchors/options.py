"""The ways in which each event could be dated. `formulas/dating.mln` says what each role means.

In May he resigned. He travelled. He died in 1920.

for "travelled":    LAST1    within May
                    BETWEEN  from May to 1920
                    BY_LAST  May or earlier, and so on
"""

import bisect
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from temporal.algebra.dates import FAR_FUTURE, FAR_PAST
from temporal.dating.anchors.echoes import Echoes
from temporal.dating.anchors.offsets import ORIGIN, offsets_of
from temporal.dating.anchors.phrases import Phrase, phrases_of
from temporal.dating.anchors.stretches import ALWAYS, Stretch
from temporal.dating.outline import Outline
from temporal.languages.english import lexicon

OWN = ("OWN1", "OWN2", "OWN3")
LAST = ("LAST1", "LAST2", "LAST3")
STATING = (*OWN, "AT_OWN")
_LONGEST_NAME = 4  # tokens, as in "the 1990 general election"
_MEMORY = 12  # phrases that are searched, backwards or forwards


NO_PHRASE = -1


class Option(NamedTuple):
    start: int
    end: int
    phrase: int = NO_PHRASE  # the number of the one that it rests on

    @property
    def stretch(self) -> Stretch:
        return Stretch(self.start, self.end)


Options = dict[str, Option]  # by role


class Setting:
    """A text's outline with its phrases, from which each event's options follow."""

    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        plain = phrases_of(outline)
        phrases = [*plain, *offsets_of(outline, plain)]
        self.phrases = sorted(phrases, key=lambda phrase: phrase.tokens.start)
        self.starts = [phrase.tokens.start for phrase in self.phrases]
        self.days = [phrase.stretch.in_whole_days() for phrase in self.phrases]
        self._numbers = {phrase: number for number, phrase in enumerate(self.phrases)}
        self._echoes = Echoes(outline, self.phrases)
        document = outline.analysis.document
        self.periods = {
            time.id: Stretch(period.start, period.end)
            for time in document.all_times
            if (period := document.period(time))
        }
        date = self.periods.get(document.date_id)
        self.today = date.in_whole_days() if date else None

    def options(self, event: int) -> Options:
        sentence = self.outline.analysis.tokens.sentence_of[self.outline.heads[event]]
        return self._of_sentence(sentence) | self._of_event(event)

    def numbers_in(self, tokens: range) -> range:
        """Those of the phrases that start among these tokens."""
        first = bisect.bisect_left(self.starts, tokens.start)
        return range(first, bisect.bisect_left(self.starts, tokens.stop, first))

    def _of_sentence(self, sentence: int) -> Options:
        own = self.numbers_in(self.outline.analysis.tokens.sentences[sentence])
        options = dict(self._of_text)
        for role, number in zip(LAST, self._distinct_before(own.start), strict=False):
            options[role] = Option(*self.days[number], number)
        if own.stop < len(self.phrases):
            options["NEXT"] = Option(*self.days[own.stop], own.stop)
        return options

    @cached_property
    def _of_text(self) -> Options:
        options = {"NONE": Option(*ALWAYS)}
        if self.today:
            options["TODAY"] = Option(*self.today)
            options["PAST"] = Option(FAR_PAST, self.today.end)
            options["FUTURE"] = Option(self.today.start, FAR_FUTURE)
            options["ONGOING"] = Option(*ALWAYS)
        numbers = range(len(self.phrases))
        lead = next((n for n in numbers if self._is_told(n) and self.days[n] != self.today), None)
        if lead is not None:
            options["LEAD"] = Option(*self.days[lead], lead)
            options |= self._since("SINCE_LEAD", lead)
        return options

    def _of_event(self, event: int) -> Options:
        token = self.outline.heads[event]
        options = self._own(token) | self._around(token)
        if echo := self._echoes.of(event):
            number = self._numbers[echo]
            options["ECHO"] = Option(*self.days[number], number)
        return options

    def _own(self, token: int) -> Options:
        """From the phrases of the event's sentence: first those of its clause, then the nearest."""
        clause_of = self.outline.clause_of
        in_sentence = self.numbers_in(self.outline.analysis.tokens.sentence_at(token))
        if not in_sentence:
            return {}
        is_noun = self.outline.clauses[clause_of[token]].verb != token
        place = bisect.bisect(self.starts, token)
        near = [n for n in range(place - len(OWN), place + len(OWN)) if n in in_sentence]

        def remoteness(number: int) -> tuple[bool, bool, int]:
            phrase = self.phrases[number]
            distance = max(phrase.tokens.start - token, token - phrase.tokens.stop + 1)
            names_it = is_noun and 0 <= token - phrase.tokens.stop < _LONGEST_NAME
            names_another = self.attributive[number] and not names_it
            is_anothers = names_another or (phrase.kind == ORIGIN and token < phrase.tokens.start)
            return is_anothers, clause_of[phrase.tokens.start] != clause_of[token], distance

        def stretch(number: int) -> Stretch:
            """A time of day holds only for its own clause."""
            is_elsewhere = clause_of[self.starts[number]] != clause_of[token]
            return self.days[number] if is_elsewhere else self.phrases[number].stretch

        near.sort(key=remoteness)
        options = {
            role: Option(*self._as_said(number, stretch(number)), number)
            for role, number in zip(OWN, near, strict=False)
        }
        nearest = near[0]
        bound = self.bound(nearest)
        start, end = stretch(nearest)
        if bound:
            options["AT_OWN"] = Option(start, end, nearest)
        options["BY_OWN"] = Option(FAR_PAST, start if bound == "before" else end, nearest)
        options["FROM_OWN"] = Option(end if bound == "after" else start, FAR_FUTURE, nearest)
        return options

    def bound(self, number: int) -> str | None:
        """What a phrase's preposition makes of it, such as "until"."""
        phrase = self.phrases[number]
        return lexicon.BOUNDS.get(phrase.preposition) if phrase.kind == "plain" else None

    def _as_said(self, number: int, stretch: Stretch) -> Stretch:
        """With the bounds that its preposition gives. "Until" starts where the narrative was."""
        bound = self.bound(number)
        if bound is None or stretch == ALWAYS:
            return stretch
        if bound == "before":
            return Stretch(FAR_PAST, stretch.start)
        if bound == "until":
            earlier = (self.days[n].start for n in self._told_before(number))
            start = next((one for one in earlier if one <= stretch.start), FAR_PAST)
            return Stretch(start, stretch.end)
        start = stretch.end if bound == "after" else stretch.start
        if bound == "since" and self.today and start < self.today.end:
            return Stretch(start, self.today.end)
        return Stretch(start, FAR_FUTURE)

    def _around(self, token: int) -> Options:
        """From the time that the narrative has reached, and the next one that is later."""
        place = bisect.bisect(self.starts, token)
        reached = next(self._told_before(place), None)
        if reached is None:
            return {}
        start, end = self.days[reached]
        options = {
            "BY_LAST": Option(FAR_PAST, end, reached),
            "FROM_LAST": Option(start, FAR_FUTURE, reached),
            **self._since("SINCE_LAST", reached),
        }
        for number in range(place, min(place + _MEMORY, len(self.phrases))):
            if self._is_told(number) and self.days[number].end > end:
                options["BETWEEN"] = Option(start, self.days[number].end, reached)
                break
        return options

    def _since(self, role: str, number: int) -> Options:
        start = self.days[number].start
        if self.today is None or start >= self.today.end:
            return {}
        return {role: Option(start, self.today.end, number)}

    def _distinct_before(self, place: int) -> Iterator[int]:
        seen = set()
        for number in reversed(range(max(place - _MEMORY, 0), place)):
            if self.days[number] not in seen:
                seen.add(self.days[number])
                yield number

    def _told_before(self, place: int) -> Iterator[int]:
        return filter(self._is_told, reversed(range(max(place - _MEMORY, 0), place)))

    def _is_told(self, number: int) -> bool:
        return self._told[number]

    @cached_property
    def _told(self) -> Sequence[bool]:
        """Whether each phrase can move the narrative. An aside cannot, nor can "the 1990 act"."""
        return [
            phrase.stretch.is_closed
            and phrase.kind != ORIGIN
            and not is_attributive
            and self.outline.enclosures[phrase.tokens.start] != "("
            for phrase, is_attributive in zip(self.phrases, self.attributive, strict=True)
        ]

    @cached_property
    def attributive(self) -> Sequence[bool]:
        """Whether each phrase names a thing, as in "the 1990 act"."""
        return list(map(self._is_attributive, self.phrases))

    def _is_attributive(self, phrase: Phrase) -> bool:
        outline = self.outline
        tokens = phrase.tokens
        if "offset" in phrase.kind:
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
