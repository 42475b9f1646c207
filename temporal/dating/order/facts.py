"""The facts of `formulas/order.mln`, for one text's near pairs."""

import bisect
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from temporal.algebra import dates, relations
from temporal.dating.forms import EventForm
from temporal.dating.order.pairs import Tie, Tree
from temporal.dating.outline import Outline
from temporal.document import Timex
from temporal.support.arrays import Floats

_PASSAGE = 15  # events on each side, which show how a passage is told
_REPORTING_SHARE = 0.08  # of a passage's events, from which it reads as news
_PAST_SHARE = 0.45  # and from which it reads as a story
_WORD_COUNTS = (1, 2, 4, 8, 16)
_MOST_COUNTED = 4  # events, or sentences
_NUMBER = re.compile(r"\d+")


class EventFacts(NamedTuple):
    """Each field is a predicate."""

    role: str
    opener: str
    phase: str
    setting: str
    sort: str
    stem: str
    previous: str
    stance: str
    manner: str
    age: str


class TimeFacts(NamedTuple):
    """Each field is a predicate."""

    preposition: str
    shape: str
    era: str


class PairFacts(NamedTuple):
    """Each field is a predicate."""

    tie: str
    reach: str
    joint: str
    gap: str


_Pair = tuple[int, int, PairFacts]


class NearPairs:
    """The pairs with their facts. `ends` has the numbers of each pair's mentions, an event first.

    The document's events must be in the text's order, as the tagger gives them.
    """

    def __init__(self, outline: Outline) -> None:
        self.document = outline.analysis.document
        self._outline = outline
        self._tree = Tree(outline)
        self._forms = self._outline.forms
        self._eras = {time.id: self._era(time) for time in self.document.times}
        self.times = [self._time_facts(time) for time in self.document.times]
        self.events = self._event_facts()
        self.signals = [form.signals for form in self._forms]  # for each event

        found = [*self._with_events(), *self._with_times(), *self._with_the_date()]
        self.ends = np.array([pair[:2] for pair in found], np.int64).reshape(-1, 2)
        self.pairs = [facts for _, _, facts in found]

    def __len__(self) -> int:
        return len(self.pairs)

    def _with_events(self) -> Iterator[_Pair]:
        for tie in self._tree.ties():
            yield tie.first, tie.second, self._of_events(tie)

    def _with_times(self) -> Iterator[_Pair]:
        analysis = self._outline.analysis
        for number, time in enumerate(self.document.times, len(self.events)):
            token = analysis.spans[time.id].start
            for event in self._tree.events_around(token):
                yield event, number, self._of_event_and_time(event, token)

    def _with_the_date(self) -> Iterator[_Pair]:
        date = self.document.numbers[self.document.date_id]
        for event, sentence in enumerate(self._tree.sentence):
            yield event, date, PairFacts("Date", "", "", str(min(sentence, _MOST_COUNTED)))

    def _event_facts(self) -> list[EventFacts]:
        outline = self._outline
        manners = _manners(outline, self._forms)
        facts = []
        for number, (event, form) in enumerate(zip(outline.events, self._forms, strict=True)):
            token = outline.heads[number]
            facts.append(
                EventFacts(
                    role=form.role,
                    opener=form.opener,
                    phase=form.phase,
                    setting=form.setting,
                    sort=event.cls,
                    stem=outline.stems[number],
                    previous=self._word_before(token),
                    stance=event.polarity + outline.enclosures[token],
                    manner=manners[number],
                    age=self._age(event.id, token),
                )
            )
        return facts

    def _age(self, event: str, token: int) -> str:
        """How the nearest time in its sentence stands to the date, and whether in its clause."""
        analysis = self._outline.analysis
        time = analysis.nearest_times.get(event)
        if time is None:
            return "NONE"
        clause_of = self._outline.clause_of
        is_own = clause_of[analysis.spans[time.id].start] == clause_of[token]
        return f"{'own' if is_own else 'other'} {self._eras[time.id]}"

    def _era(self, time: Timex) -> str:
        date = self.document.date or "DCT"  # even an unknown date is after PAST_REF
        return dates.order(time.value, date, date, self.document.zone) or relations.VAGUE

    def _time_facts(self, time: Timex) -> TimeFacts:
        token = self._outline.analysis.spans[time.id].start
        shape = _NUMBER.sub("9", time.value)
        return TimeFacts(self._word_before(token), shape, self._eras[time.id])

    def _of_events(self, tie: Tie) -> PairFacts:
        outline = self._outline
        is_inside = self._tree.sentence[tie.first] == self._tree.sentence[tie.second]
        joint = "" if tie.child is None else self._forms[tie.child].opener
        if outline.stems[tie.first] == outline.stems[tie.second]:
            gap = "same word"
        elif is_inside:
            gap = _words_apart(outline.heads[tie.first], outline.heads[tie.second])
        else:
            sentences = self._tree.sentence[tie.first], self._tree.sentence[tie.second]
            is_broken = outline.paragraph_of[sentences[0]] != outline.paragraph_of[sentences[1]]
            gap = "paragraph" if is_broken else "sentence"
        reach = str(min(tie.second - tie.first, _MOST_COUNTED))
        return PairFacts(tie.kind, reach, joint, gap)

    def _of_event_and_time(self, event: int, time_token: int) -> PairFacts:
        outline = self._outline
        token = outline.heads[event]
        own = outline.clause_of[token]
        its = outline.clause_of[time_token]
        if own == its:
            tie = "Same"
        elif own == outline.clauses[its].parent:
            tie = "Down"
        else:
            tie = "Up" if its == outline.clauses[own].parent else "Far"
        events_before = bisect.bisect(outline.heads, time_token)
        reach = str(events_before - event)
        return PairFacts(tie, reach, "", _words_apart(token, time_token))

    def _word_before(self, token: int) -> str:
        tokens = self._outline.analysis.tokens
        return tokens.words[token - 1] if token > tokens.sentence_at(token).start else ""


def _words_apart(token: int, other: int) -> str:
    size = bisect.bisect_left(_WORD_COUNTS, abs(other - token))
    return f"{'+' if token < other else '-'}{size}"


def _manners(outline: Outline, forms: Sequence[EventForm]) -> list[str]:
    """For each event, how the passage around it is told. Stories keep to the order of time."""
    reporting = _shares([event.cls == "REPORTING" for event in outline.events])
    past = _shares([form.setting == "Past" for form in forms])
    voices = np.where(reporting >= _REPORTING_SHARE, "reported", "told")
    tenses = np.where(past >= _PAST_SHARE, "past", "mixed")
    dated = "dated" if outline.analysis.times else "undated"
    return [f"{voice} {tense} {dated}" for voice, tense in zip(voices, tenses, strict=True)]


def _shares(marks: Sequence[bool]) -> Floats:
    """For each event, the share of those in its passage that are marked."""
    totals = np.concatenate([[0], np.cumsum(marks)])
    places = np.arange(len(marks))
    starts = np.maximum(places - _PASSAGE, 0)
    stops = np.minimum(places + _PASSAGE + 1, len(marks))
    return (totals[stops] - totals[starts]) / (stops - starts)
