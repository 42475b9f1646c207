"""The evidence of `formulas/dating.mln`, for the events of many texts in one world."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

import mln
from temporal.algebra.dates import DAY, FAR_FUTURE, FAR_PAST
from temporal.dating.anchors import measures
from temporal.dating.anchors.event_facts import EventFacts, EventReader
from temporal.dating.anchors.options import options_of
from temporal.dating.anchors.paths import Tie, tie
from temporal.dating.anchors.phrase_facts import PhraseFacts, PhraseReader
from temporal.dating.anchors.roles import LAST, NO_PHRASE, OWN, SPANS, Option
from temporal.dating.anchors.setting import Setting
from temporal.dating.anchors.stretches import ALWAYS
from temporal.support.arrays import Bools, Ints
from temporal.support.fields import add_fields

_MISSING = Option(*ALWAYS, NO_PHRASE - 1)
_FAMILIES = dict.fromkeys(OWN, "OWN") | dict.fromkeys(LAST, "LAST")
_FARTHEST_PARAGRAPH = 3


class Passage(NamedTuple):
    """Some of a text's events."""

    setting: Setting
    event_reader: EventReader
    phrase_reader: PhraseReader
    events: range

    @classmethod
    def whole(cls, setting: Setting) -> "Passage":
        events = range(len(setting.outline.events))
        return cls(setting, EventReader(setting), PhraseReader(setting), events)


class OptionTable(NamedTuple):
    """Arrays with a row for each event, and a column for each role."""

    start: Ints
    end: Ints
    phrase: Ints  # its number in its own text
    is_open: Bools


class _Place(NamedTuple):
    token: int
    sentence: int
    paragraph: int


class _Resting(NamedTuple):
    """The options that rest on a phrase, as columns."""

    events: Ints
    roles: Ints
    phrases: Ints  # their numbers in their own texts


class World:
    """Events and phrases are numbered through all the passages."""

    def __init__(self, program: mln.Program, passages: Sequence[Passage]) -> None:
        self.program = program
        self.roles = program.domains["role"]
        self._events = [(passage, event) for passage in passages for event in passage.events]
        self._passages = passages
        self.options = self._option_table()

    def evidence(self) -> mln.Evidence:
        evidence = mln.Evidence(self.program)
        self._add_events(evidence)
        events, roles = self.options.is_open.nonzero()
        evidence.add("open", mln.Columns(events, mln.Coded(roles, self.roles)))
        events, roles = (self.options.phrase > NO_PHRASE).nonzero()
        resting = _Resting(events, roles, self.options.phrase[events, roles])
        phrases, places = self._add_phrases(evidence, resting)
        self._add_rests(evidence, resting, phrases)
        self._add_distances(evidence, resting, places[phrases])
        evidence.add("same", self._agreements())
        return evidence

    def _option_table(self) -> OptionTable:
        numbers: list[int] = []
        for passage, event in self._events:
            options = options_of(passage.setting, event)
            for role in self.roles:
                numbers += options.get(role, _MISSING)
        table = np.array(numbers, np.int64).reshape(-1, len(self.roles), len(Option._fields))
        start, end, phrase = np.moveaxis(table, 2, 0)
        return OptionTable(start, end, phrase, is_open=phrase != _MISSING.phrase)

    def _add_events(self, evidence: mln.Evidence) -> None:
        numbers = np.arange(len(self._events))
        facts = [passage.event_reader.facts(event) for passage, event in self._events]
        cues = [passage.event_reader.cues(event) for passage, event in self._events]
        evidence.add("event", numbers)
        add_fields(evidence, EventFacts._fields, numbers, facts)
        evidence.add("cue", [(number, cue) for number, its in enumerate(cues) for cue in its])

    def _add_phrases(self, evidence: mln.Evidence, resting: _Resting) -> tuple[Ints, Ints]:
        """Those in use. Returns each option's phrase by its new number, and the phrases' places."""
        sizes = [len(passage.events) for passage in self._passages]
        passage_of = np.repeat(range(len(sizes)), sizes)
        keys = passage_of[resting.events] * (resting.phrases.max(initial=0) + 1) + resting.phrases
        _, firsts, phrases = np.unique(keys, return_index=True, return_inverse=True)
        passages = [self._events[event][0] for event in resting.events[firsts].tolist()]
        used = list(zip(passages, resting.phrases[firsts].tolist(), strict=True))

        facts = [passage.phrase_reader.facts(number) for passage, number in used]
        add_fields(evidence, PhraseFacts._fields, np.arange(len(used)), facts)
        is_derived = [passage.setting.phrases[number].is_derived for passage, number in used]
        evidence.add("derived", np.flatnonzero(is_derived))
        places = [_place(one.setting, one.setting.starts[number]) for one, number in used]
        return phrases, _table(places)

    def _add_rests(self, evidence: mln.Evidence, resting: _Resting, phrases: Ints) -> None:
        events, roles, _ = resting
        names = mln.Coded(roles, self.roles)
        families = mln.Coded(roles, [_FAMILIES.get(role, role) for role in self.roles])
        lengths = measures.length_codes((self.options.end - self.options.start)[events, roles])
        evidence.add("rests", mln.Columns(events, names, families, phrases))
        evidence.add("lasts", mln.Columns(events, names, mln.Coded(lengths, measures.LENGTHS)))

    def _add_distances(self, evidence: mln.Evidence, resting: _Resting, places: Ints) -> None:
        """From each option's event to its phrase, which stands at one of these places."""
        events, roles, phrases = resting
        heads = [_place(one.setting, one.setting.outline.heads[n]) for one, n in self._events]
        tokens, sentences, paragraphs = measures.rounded(places - _table(heads)[events]).T
        paragraphs = np.minimum(abs(paragraphs), _FARTHEST_PARAGRAPH)
        is_own = np.array(["OWN" in role for role in self.roles])[roles]

        others = events[~is_own], mln.Coded(roles[~is_own], self.roles)
        evidence.add("apart", mln.Columns(*others, sentences[~is_own], paragraphs[~is_own]))

        own = events[is_own], mln.Coded(roles[is_own], self.roles)
        pairs = list(zip(events[is_own].tolist(), phrases[is_own].tolist(), strict=True))
        tie_of = {pair: self._tie(*pair) for pair in set(pairs)}
        ties = [tie_of[pair] for pair in pairs]
        evidence.add("attached", mln.Columns(*own, [one.path for one in ties], tokens[is_own]))
        evidence.add("kin", mln.Columns(*own, [one.kin for one in ties], [one.gap for one in ties]))

    def _tie(self, event: int, phrase: int) -> Tie:
        passage, number = self._events[event]
        return tie(passage.setting, number, phrase)

    def _agreements(self) -> mln.Columns:
        """For each event and the one that it hangs on, the roles that give the same days."""
        table = self.options
        below, above = self._hinges()
        is_unplaced = (table.start == FAR_PAST) & (table.end == FAR_FUTURE)
        # Options that have no days agree if they rest on one phrase, or else are one role.
        unplaced = np.where(
            table.phrase == NO_PHRASE, -1 - np.arange(len(self.roles)), table.phrase
        )
        first_day = np.where(is_unplaced, FAR_PAST + unplaced, table.start // DAY)
        last_day = (table.end - 1) // DAY
        agree = table.is_open[below, :, None] & table.is_open[above, None, :]
        agree &= first_day[below, :, None] == first_day[above, None, :]
        agree &= last_day[below, :, None] == last_day[above, None, :]
        hinge, role, role_above = agree.nonzero()
        return mln.Columns(
            below[hinge],
            mln.Coded(role, self.roles),
            above[hinge],
            mln.Coded(role_above, self.roles),
            mln.Coded(role, list(map(_nature, self.roles))),
        )

    def _hinges(self) -> Ints:
        """The events that hang on one of their own passage, and those that they hang on."""
        pairs = []
        first = 0
        for passage in self._passages:
            events = passage.events
            shift = first - events.start
            for event in events:
                hinge = passage.event_reader.hinges[event]
                if hinge and hinge.event in events:
                    pairs.append((shift + event, shift + hinge.event))
            first += len(events)
        return np.array(pairs, np.int64).reshape(-1, 2).T


def _place(setting: Setting, token: int) -> _Place:
    sentence = setting.outline.analysis.tokens.sentence_of[token]
    return _Place(token, sentence, setting.outline.paragraph_of[sentence])


def _table(places: Sequence[_Place]) -> Ints:
    return np.array(places, np.int64).reshape(-1, len(_Place._fields))


def _nature(role: str) -> str:
    if role in ("NONE", "ONGOING"):
        return role
    if role in ("PAST", "FUTURE") or role.startswith(("BY_", "FROM_")):
        return "open"
    return "span" if role in SPANS else "within"
