"""The evidence of `formulas/dating.mln`, for the events of many texts in one world."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

import mln
from temporal.algebra.dates import DAY, FAR_FUTURE, FAR_PAST
from temporal.dating.anchors import measures
from temporal.dating.anchors.facts import EventFacts, FactReader, PhraseFacts
from temporal.dating.anchors.options import options_of
from temporal.dating.anchors.roles import LAST, NO_PHRASE, OWN, SPANS, Option
from temporal.dating.anchors.setting import Setting
from temporal.dating.anchors.stretches import ALWAYS
from temporal.support.arrays import Bools, Ints

_MISSING = Option(*ALWAYS, NO_PHRASE - 1)
_FAMILIES = dict.fromkeys(OWN, "OWN") | dict.fromkeys(LAST, "LAST")
_FARTHEST_PARAGRAPH = 3


class Passage(NamedTuple):
    """Some of a text's events."""

    reader: FactReader
    events: range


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


class World:
    """Events and phrases are numbered through all the passages."""

    def __init__(self, program: mln.Program, passages: Sequence[Passage]) -> None:
        self.program = program
        self.roles = program.domains["role"]
        self._events = [(reader, event) for reader, events in passages for event in events]
        self._passages = passages
        self.options = self._option_table()

    def evidence(self) -> mln.Evidence:
        evidence = mln.Evidence(self.program)
        evidence.add("event", np.arange(len(self._events)))
        _add_fields(
            evidence, EventFacts, [reader.of_event(event) for reader, event in self._events]
        )
        cues = [reader.cues(event) for reader, event in self._events]
        evidence.add("cue", [(number, cue) for number, its in enumerate(cues) for cue in its])
        events, roles = self.options.is_open.nonzero()
        evidence.add("open", mln.Columns(events, mln.Coded(roles, self.roles)))
        self._add_phrases(evidence)
        evidence.add("same", self._agreements())
        return evidence

    def _option_table(self) -> OptionTable:
        numbers: list[int] = []
        for reader, event in self._events:
            options = options_of(reader.setting, event)
            for role in self.roles:
                numbers += options.get(role, _MISSING)
        table = np.array(numbers, np.int64).reshape(-1, len(self.roles), len(Option._fields))
        start, end, phrase = np.moveaxis(table, 2, 0)
        return OptionTable(start, end, phrase, is_open=phrase != _MISSING.phrase)

    def _add_phrases(self, evidence: mln.Evidence) -> None:
        """Those that any option rests on, and how each stands to its event."""
        table = self.options
        events, roles = (table.phrase > NO_PHRASE).nonzero()
        own_numbers = table.phrase[events, roles]
        passage_of = np.repeat(range(len(self._passages)), [len(p.events) for p in self._passages])
        keys = passage_of[events] * (own_numbers.max(initial=0) + 1) + own_numbers
        _, firsts, phrases = np.unique(keys, return_index=True, return_inverse=True)
        readers = [self._events[event][0] for event in events[firsts].tolist()]
        used = list(zip(readers, own_numbers[firsts].tolist(), strict=True))
        _add_fields(evidence, PhraseFacts, [reader.of_phrase(number) for reader, number in used])

        is_derived = [reader.setting.phrases[number].is_derived for reader, number in used]
        evidence.add("derived", np.flatnonzero(is_derived))

        role_names = mln.Coded(roles, self.roles)
        families = mln.Coded(roles, [_FAMILIES.get(role, role) for role in self.roles])
        lengths = measures.length_codes((table.end - table.start)[events, roles])
        evidence.add("rests", mln.Columns(events, role_names, families, phrases))
        evidence.add("lasts", mln.Columns(events, role_names, mln.Coded(lengths, measures.LENGTHS)))

        event_places = [_place(r.setting, r.setting.outline.heads[n]) for r, n in self._events]
        phrase_places = [_place(r.setting, r.setting.starts[n]) for r, n in used]
        gaps = _table(phrase_places)[phrases] - _table(event_places)[events]
        is_own = np.array(["OWN" in role for role in self.roles])[roles]
        pairs = zip(events[is_own].tolist(), own_numbers[is_own].tolist(), strict=True)
        paths = [self._path(event, phrase) for event, phrase in pairs]
        tokens, sentences, paragraphs = measures.rounded(gaps).T
        paragraphs = np.minimum(abs(paragraphs), _FARTHEST_PARAGRAPH)
        attached = events[is_own], mln.Coded(roles[is_own], self.roles), paths, tokens[is_own]
        evidence.add("attached", mln.Columns(*attached))
        others = ~is_own
        apart = events[others], mln.Coded(roles[others], self.roles)
        evidence.add("apart", mln.Columns(*apart, sentences[others], paragraphs[others]))

    def _path(self, event: int, phrase: int) -> str:
        reader, number = self._events[event]
        return reader.path(number, phrase)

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
        for reader, events in self._passages:
            shift = first - events.start
            for event in events:
                hinge = reader.hinges[event]
                if hinge and hinge.event in events:
                    pairs.append((shift + event, shift + hinge.event))
            first += len(events)
        return np.array(pairs, np.int64).reshape(-1, 2).T


def _add_fields(
    evidence: mln.Evidence, kind: type[EventFacts | PhraseFacts], rows: Sequence[tuple[str, ...]]
) -> None:
    numbers = np.arange(len(rows))
    for place, predicate in enumerate(kind._fields):
        evidence.add(predicate, mln.Columns(numbers, [row[place] for row in rows]))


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
