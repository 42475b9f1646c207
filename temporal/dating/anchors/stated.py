"""The options that the phrases of an event's own sentence give, with the bounds that they say."""

import bisect

from temporal.algebra.dates import FAR_FUTURE, FAR_PAST
from temporal.dating.anchors.paths import opener_name
from temporal.dating.anchors.phrases import OFFSET, ORIGIN, Phrase
from temporal.dating.anchors.roles import OWN, Option, Options
from temporal.dating.anchors.setting import Setting
from temporal.dating.anchors.stretches import Stretch
from temporal.languages.english import lexicon

_BINDING = ("before", "after", "by", "until", "since", "onward")
_NOT_TO_COME = ("Past", "Pluperfect", "Perfect", "Present")
_LONGEST_NAME = 4  # tokens, as in "the 1990 general election"


class Stated:
    """For one event."""

    def __init__(self, setting: Setting, event: int) -> None:
        self._setting = setting
        self._outline = setting.outline
        self._event = event
        self._token = setting.outline.heads[event]
        self._today = setting.today_at(self._token)
        self._clause = setting.outline.clause_of[self._token]
        sentence = setting.outline.analysis.tokens.sentence_at(self._token)
        self._in_sentence = setting.numbers_in(sentence)
        self._near = self._nearest()

    def options(self) -> Options:
        if not self._near:
            return {}
        options = {
            role: Option(*self._as_said(number), number)
            for role, number in zip(OWN, self._near, strict=False)
        }
        nearest = self._near[0]
        bound = self._bound(nearest)
        start, end = self._stretch(nearest)
        if bound and self._may_be_at(nearest):
            options["AT_OWN"] = Option(start, end, nearest)
        options["BY_OWN"] = Option(FAR_PAST, start if bound == "before" else end, nearest)
        options["FROM_OWN"] = Option(end if bound == "after" else start, FAR_FUTURE, nearest)
        return options

    def is_binding(self) -> bool:
        """Whether a bound or an offset stands in the verb's own clause, which no guess outranks."""
        if not self._near:
            return False
        nearest = self._near[0]
        phrase = self._setting.phrases[nearest]
        if not phrase.stretch.is_closed:
            return False
        if phrase.kind == ORIGIN:
            return self._token == phrase.tokens[-1]
        is_by_an_event = phrase.bound is not None and bool(phrase.other)
        is_explicit = phrase.bound in _BINDING or phrase.kind == OFFSET or is_by_an_event
        return is_explicit and self._is_the_verb() and self._is_in_its_clause(nearest)

    def is_beside_the_verb(self) -> bool:
        """Whether the event is a verb, and its own clause has a date that names no thing."""
        dates = (number for number in self._near[:1] if self._setting.told[number])
        return self._is_the_verb() and any(map(self._is_in_its_clause, dates))

    def _is_the_verb(self) -> bool:
        """An adjective counts if its verb is no event, as in "payment is due"."""
        outline = self._outline
        verb = outline.clauses[self._clause].verb
        is_an_adjective = outline.events[self._event].pos == "ADJECTIVE"
        is_predicate = is_an_adjective and verb + 1 == self._token and verb not in outline.event_at
        return verb == self._token or is_predicate

    def _nearest(self) -> list[int]:
        """First those of its clause. One that names another thing comes last."""
        setting = self._setting
        place = bisect.bisect(setting.starts, self._token)
        numbers = range(place - len(OWN), place + len(OWN))
        in_sentence = (number for number in numbers if number in self._in_sentence)
        return sorted(filter(self._may_date_it, in_sentence), key=self._remoteness)

    def _may_date_it(self, number: int) -> bool:
        phrase = self._setting.phrases[number]
        line = self._outline.lineage(phrase.host(self._outline))
        if self._is_the_verb() and self._clause in line:
            below = line[: line.index(self._clause)]
            if any(map(self._keeps_its_time, below)):
                return False
            if self._is_beyond_its_tense(phrase, is_below=bool(below)):
                return False
        return phrase.may_date(self._token)

    def _keeps_its_time(self, number: int) -> bool:
        """As a later clause does in "we argued about the house (that was) sold in May"."""
        outline = self._outline
        clause = outline.clauses[number]
        describes_a_noun = opener_name(outline, number) == "-ed" and clause.start > self._token + 1
        return clause.start > self._token and (clause.tells_of_another or describes_a_noun)

    def _is_beyond_its_tense(self, phrase: Phrase, *, is_below: bool) -> bool:
        """Neither "they plan to open it next year" nor "we booked a table on Friday" is to come.

        A date that is written in full is believed, since the text's own may be wrong.
        """
        if self._today is None or phrase.stretch.start < self._today.end:
            return False
        phase = self._outline.forms[self._event].phase
        if is_below:
            return phase in _NOT_TO_COME
        leans = self._outline.analysis.document.mentions[phrase.time].anchor is not None
        return phase == "Past" and leans and phrase.preposition in ("on", "in")

    def _remoteness(self, number: int) -> tuple[bool, bool, int]:
        tokens = self._setting.phrases[number].tokens
        names_it = not self._is_the_verb() and 0 <= self._token - tokens.stop < _LONGEST_NAME
        names_another = self._setting.attributive[number] and not names_it
        distance = max(tokens.start - self._token, self._token - tokens.stop + 1)
        return names_another, not self._is_in_its_clause(number), distance

    def _is_in_its_clause(self, number: int) -> bool:
        return self._setting.phrases[number].host(self._outline) == self._clause

    def _bound(self, number: int) -> str | None:
        """A time with an open end, such as "a few days earlier", can bound nothing more."""
        phrase = self._setting.phrases[number]
        return phrase.bound if phrase.stretch.is_closed else None

    def _stretch(self, number: int) -> Stretch:
        """A time of day holds only for its own clause."""
        if self._is_in_its_clause(number):
            return self._setting.phrases[number].stretch
        return self._setting.days[number]

    def _may_be_at(self, number: int) -> bool:
        """Whether it can be at a time that is said to be only its bound, as in "not until May"."""
        phrase = self._setting.phrases[number]
        outline = self._outline
        is_bounded = self._is_the_verb() or self._token < phrase.tokens.start
        if not (self._is_in_its_clause(number) and is_bounded):
            return True
        if phrase.bound == "until":
            is_negated = outline.events[self._event].polarity == "NEG"
            return is_negated or outline.stems[self._event] in lexicon.POSTPONING
        return phrase.bound == "from"

    def _as_said(self, number: int) -> Stretch:
        stretch = self._stretch(number)
        bound = self._bound(number)
        if bound is None:
            return stretch
        if bound == "before":
            return Stretch(FAR_PAST, stretch.start)
        if bound in ("until", "by"):
            return Stretch(self._start_before(number, stretch), stretch.end)
        start = stretch.end if bound == "after" else stretch.start
        return Stretch(start, self._end_after(number, start))

    def _start_before(self, number: int, stretch: Stretch) -> int:
        """Where the narrative was. What is still to come starts no earlier than the text's date."""
        setting = self._setting
        today = self._today
        is_to_come = self._outline.forms[self._event].setting not in ("Past", "Pluperfect")
        if today and is_to_come and today.start <= stretch.start:
            return today.start
        earlier = (setting.days[other].start for other in setting.told_before(number))
        return next((start for start in earlier if start <= stretch.start), FAR_PAST)

    def _end_after(self, number: int, start: int) -> int:
        """At the bound that follows. "Since" ends today, or after "had" in the narrative."""
        setting = self._setting
        ends = []
        following = setting.phrases[number + 1] if number + 1 in self._in_sentence else None
        if following and following.bound == "until":
            ends.append(setting.days[number + 1].end)
        if following and following.bound == "before" and self._is_in_its_clause(number + 1):
            ends.append(following.stretch.start)
        if setting.phrases[number].bound == "since":
            if self._outline.forms[self._event].setting == "Pluperfect":
                ends += [setting.days[other].end for other in setting.told_before(number)][:1]
            if self._today:
                ends.append(self._today.end)
        return next((end for end in ends if start < end), FAR_FUTURE)
