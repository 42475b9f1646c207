"""The evidence of `formulas/dating.mln`, for the events of many texts in one world."""

import bisect
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

import mln
from temporal.algebra.dates import DAY
from temporal.dating.anchors.options import LAST, OWN, Option, Options, Setting
from temporal.dating.anchors.stretches import ALWAYS, Stretch
from temporal.document import Event
from temporal.languages.english import lexicon
from temporal.support.arrays import Ints

_LONGEST_SKELETON = 4
_FARTHEST = 40  # tokens between an event and a phrase that are read
_LENGTHS = {"minutes": DAY - 1, "day": DAY, "week": 8 * DAY, "month": 45 * DAY}
_LENGTHS |= {"season": 200 * DAY, "year": 400 * DAY, "years": 2_000 * DAY}
_COUNTS = (0, 1, 2, 3, 5, 8, 14, 25)
_FAMILIES = dict.fromkeys(OWN, "OWN") | dict.fromkeys(LAST, "LAST")


class _EventFacts(NamedTuple):
    """Each field is a predicate."""

    form: str
    eventClass: str
    polarity: str
    stem: str
    auxiliaries: str
    wordBefore: str
    wordAfter: str
    joint: str
    governor: str
    governorForm: str
    position: str
    company: str
    register: str


class _PhraseFacts(NamedTuple):
    """Each field is a predicate."""

    preposition: str
    follower: str
    kind: str
    grain: str
    age: str
    step: str
    slot: str
    verbForm: str


class Passage(NamedTuple):
    setting: Setting
    events: range


class World:
    """Events and phrases are numbered through all the passages that are added."""

    def __init__(self, program: mln.Program) -> None:
        self.program = program
        self.roles = program.domains["role"]
        self.events = 0
        self._phrases = 0
        self._options: list[Options] = []
        self._rows: dict[str, list[tuple[Any, ...]]] = defaultdict(list)
        self._event_facts: list[_EventFacts] = []
        self._phrase_facts: list[_PhraseFacts] = []

    def add(self, passage: Passage) -> None:
        setting, events = passage
        reader = _Reader(setting)
        shift = self.events - events.start
        self._options += map(setting.options, events)
        for event in events:
            self._event_facts.append(reader.event_facts(event))
            self._rows["cue"] += [(shift + event, cue) for cue in reader.cues(event)]
            self._add_options(reader, event, shift + event)
            hinge = setting.outline.hinges[event]
            if hinge and hinge.event in events:
                self._add_hinge(shift + event, shift + hinge.event)
        self._phrase_facts += map(reader.phrase_facts, range(len(setting.phrases)))
        self.events += len(events)
        self._phrases += len(setting.phrases)

    def options(self) -> Ints:
        missing = Option(ALWAYS)
        chosen = (options.get(role, missing) for options in self._options for role in self.roles)
        rows = [(*one.stretch, -1 if one.phrase is None else one.phrase) for one in chosen]
        return np.array(rows).reshape(self.events, len(self.roles), 3)

    def evidence(self) -> mln.Evidence:
        evidence = mln.Evidence(self.program)
        evidence.add("event", np.arange(self.events))
        for kind, facts in ((_EventFacts, self._event_facts), (_PhraseFacts, self._phrase_facts)):
            for place, predicate in enumerate(kind._fields):
                values = [row[place] for row in facts]
                evidence.add(predicate, list(enumerate(values)))
        for predicate in ("cue", "open", "rests", "lasts", "attached", "apart", "same"):
            evidence.add(predicate, self._rows[predicate])
        return evidence

    def _add_options(self, reader: "_Reader", event: int, number: int) -> None:
        rows = self._rows
        for role, option in self._options[number].items():
            rows["open"].append((number, role))
            if option.phrase is None:
                continue
            family = _FAMILIES.get(role, role)
            rows["rests"].append((number, role, family, self._phrases + option.phrase))
            rows["lasts"].append((number, role, _grain(option.stretch)))
            if "OWN" in role:
                rows["attached"].append((number, role, *reader.attachment(event, option.phrase)))
            else:
                rows["apart"].append((number, role, *reader.separation(event, option.phrase)))

    def _add_hinge(self, event: int, above: int) -> None:
        roles_above = defaultdict(list)
        for role, option in self._options[above].items():
            roles_above[_identity(role, option)].append(role)
        for role, option in self._options[event].items():
            for other in roles_above.get(_identity(role, option), ()):
                self._rows["same"].append((event, role, above, other))


def _identity(role: str, option: Option) -> object:
    """Options with the same days are the same, unless they have none."""
    if option.stretch != ALWAYS:
        return option.stretch.in_whole_days()
    return role if option.phrase is None else option.phrase


class _Reader:
    """Reads the facts off one text."""

    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.outline = setting.outline
        self.words = setting.outline.words
        self.tokens = setting.outline.analysis.tokens
        self.register = _register(setting)
        self.phrases_in_clause: dict[int, int] = defaultdict(int)
        for start in setting.starts:
            self.phrases_in_clause[self.outline.clause_of[start]] += 1
        self.cues_in_clause: dict[int, set[str]] = defaultdict(set)
        for token in self.tokens.find(lexicon.CUES):
            self.cues_in_clause[self.outline.clause_of[token]].add(self.words[token])

    def event_facts(self, number: int) -> _EventFacts:
        outline = self.outline
        event = outline.events[number]
        token = outline.heads[number]
        clause = outline.clauses[outline.clause_of[token]]
        hinge = outline.hinges[number]
        is_governed = hinge is not None and self._in_one_sentence(number, hinge.event)
        governor = outline.events[hinge.event] if hinge and is_governed else None
        return _EventFacts(
            form=_form(event),
            eventClass=event.cls,
            polarity=event.polarity,
            stem=outline.stems[number],
            auxiliaries=lexicon.verb_group(outline.analysis.words_before[event.id]),
            wordBefore=self._word(token - 1, token),
            wordAfter=self._word(token + 1, token),
            joint=self._joint(number, is_governed, clause.opener),
            governor=outline.stems[hinge.event] if hinge and is_governed else "",
            governorForm=f"{governor.cls} {governor.tense}" if governor else "",
            position=self._position(token),
            company=self._company(token),
            register=self.register,
        )

    def _joint(self, number: int, is_governed: bool, opener: str) -> str:
        hinge = self.outline.hinges[number]
        if hinge is None:
            return "FIRST"
        if is_governed or opener == "MAIN":
            return hinge.kind
        return f"{hinge.kind} {opener}"

    def cues(self, number: int) -> set[str]:
        return self.cues_in_clause.get(self.outline.clause_of[self.outline.heads[number]], set())

    def phrase_facts(self, number: int) -> _PhraseFacts:
        setting = self.setting
        phrase = setting.phrases[number]
        start = phrase.tokens.start
        verb = self.outline.clauses[self.outline.clause_of[start]].verb
        event = self.outline.event_at.get(verb)
        return _PhraseFacts(
            preposition=self._plain(phrase.preposition),
            follower=self._kind_of(phrase.tokens.stop, start),
            kind=setting.bound(number) or phrase.kind,
            grain=_grain(phrase.stretch),
            age=_relation(setting.days[number], setting.today),
            step=_relation(setting.days[number], setting.days[number - 1] if number else None),
            slot=self._slot(start),
            verbForm="" if event is None else _form(self.outline.events[event]),
        )

    def attachment(self, event: int, phrase: int) -> tuple[str, str, str]:
        """For a phrase of the event's sentence: the way through the clauses, the words between
        them in outline, and how many those are."""
        token = self.outline.heads[event]
        tokens = self.setting.phrases[phrase].tokens
        if token in tokens:
            return "itself", "itself", "itself"
        side = "<" if tokens.start < token else ">"
        between = range(tokens.stop, token) if side == "<" else range(token + 1, tokens.start)
        return (
            f"{side} {self._path(token, tokens.start)}",
            f"{side} {self._skeleton(between)}",
            f"{side} {_count(len(between))}",
        )

    def separation(self, event: int, phrase: int) -> tuple[str, str]:
        """For any other phrase: the sentences between them, and the paragraphs."""
        here = self.tokens.sentence_of[self.outline.heads[event]]
        there = self.tokens.sentence_of[self.setting.starts[phrase]]
        paragraphs = abs(self.outline.paragraph_of[here] - self.outline.paragraph_of[there])
        side = "<" if there <= here else ">"
        return f"{side} {_count(abs(here - there))}", str(min(paragraphs, 3))

    def _path(self, event: int, phrase: int) -> str:
        """The openers on the way up from the event's clause, and then down to the phrase's."""
        outline = self.outline
        ups = outline.lineage(outline.clause_of[event])
        downs = outline.lineage(outline.clause_of[phrase])
        shared = next((clause for clause in ups if clause in downs), None)
        if shared is None:
            return "far"
        steps = [f"^{outline.clauses[clause].opener}" for clause in ups[: ups.index(shared)]]
        steps += [f"v{outline.clauses[clause].opener}" for clause in downs[: downs.index(shared)]]
        if len(steps) > 2:
            steps = [step[0] for step in steps]
        is_verb = outline.clauses[ups[0]].verb == event
        return " ".join(["verb" if is_verb else "noun", *steps])

    def _skeleton(self, between: range) -> str:
        if len(between) > _FARTHEST:
            return "long"
        marks = list(self._marks(between))
        if len(marks) > _LONGEST_SKELETON:
            marks = [marks[0], "...", marks[-1]]
        return " ".join(marks)

    def _marks(self, between: range) -> Iterator[str]:
        last = None
        for token in between:
            mark = self._mark(token)
            if mark and mark != last:
                yield mark
                last = mark

    def _mark(self, token: int) -> str | None:
        starts = self.setting.starts
        place = bisect.bisect_left(starts, token)
        if place < len(starts) and starts[place] == token:
            return "TIME"
        if token in self.outline.event_at:
            return self.outline.events[self.outline.event_at[token]].pos
        word = self.words[token]
        return word if word in lexicon.JOINTS else None

    def _position(self, token: int) -> str:
        sentence = self.tokens.sentence_of[token]
        if self.outline.enclosures[token]:
            return self.outline.enclosures[token]
        if self.outline.is_heading(sentence):
            return "heading" if sentence else "headline"
        is_early = sentence == 0 or (sentence <= 2 and self.outline.is_heading(sentence - 1))
        return "lead" if is_early else "body"

    def _company(self, token: int) -> str:
        """The phrases in the event's clause, and those in its sentence before and after it."""
        in_sentence = self.setting.numbers_in(self.tokens.sentence_at(token))
        if self.phrases_in_clause.get(self.outline.clause_of[token]):
            return "clause"
        if not in_sentence:
            return "none" if in_sentence.start else "none yet"
        return "earlier" if self.setting.starts[in_sentence.start] < token else "later"

    def _slot(self, token: int) -> str:
        """Where a phrase stands in its clause."""
        outline = self.outline
        clause = outline.clauses[outline.clause_of[token]]
        sentence = self.tokens.sentence_of[token]
        if outline.enclosures[token] == "(":
            return "("
        if clause.parent is None and clause.verb == clause.start and outline.is_heading(sentence):
            return "heading"
        rank = "main" if clause.parent is None else "sub"
        if token - self.tokens.sentences[sentence].start < 3:
            return "opening"
        return f"{rank} {'before' if token < clause.verb else 'after'}"

    def _in_one_sentence(self, one: int, other: int) -> bool:
        heads = self.outline.heads
        return self.tokens.sentence_of[heads[one]] == self.tokens.sentence_of[heads[other]]

    def _word(self, token: int, beside: int) -> str:
        return self._plain(self.words[token]) if token in self.tokens.sentence_at(beside) else ""

    def _kind_of(self, token: int, beside: int) -> str:
        if token in self.outline.event_at:
            return self.outline.events[self.outline.event_at[token]].pos
        return self._word(token, beside)

    @staticmethod
    def _plain(word: str) -> str:
        """A function word or a mark is itself. The texts are too few to learn the others."""
        is_plain = word in lexicon.CLOSED_CLASS or word in lexicon.BOUNDS
        return word if is_plain or (len(word) <= 1 and not word.isalnum()) else "WORD"


def _form(event: Event) -> str:
    return f"{event.tense} {event.aspect}" if event.pos == "VERB" else event.pos


def _count(number: int) -> int:
    return _COUNTS[bisect.bisect(_COUNTS, number) - 1]


def _size(seconds: int) -> str:
    return next((name for name, most in _LENGTHS.items() if seconds <= most), "ages")


def _grain(stretch: Stretch) -> str:
    if stretch == ALWAYS:
        return "unknown"
    return _size(stretch.length) if stretch.is_closed else "open"


def _relation(stretch: Stretch, other: Stretch | None) -> str:
    if other is None or ALWAYS in (stretch, other):
        return "unknown"
    if stretch == other:
        return "same"
    if stretch.meets(other):
        return "around" if stretch.holds(other) else "inside"
    if stretch.start < other.start:
        return f"{_size(other.start - stretch.end + DAY)} before"
    return f"{_size(stretch.start - other.end + DAY)} after"


def _register(setting: Setting) -> str:
    """How old the text's latest past dates are, which tells news from history, and how fine."""
    today = setting.today
    placed = [days for days in setting.days if days.is_closed]
    if today is None or not placed:
        return "undated" if today is None else "timeless"
    ages = sorted(abs(today.start - days.start) for days in placed)
    recent = _size(ages[len(ages) // 4] + DAY)
    has_clock = any(phrase.stretch.length < DAY // 24 for phrase in setting.phrases)
    return f"{recent} {'clock' if has_clock else 'calendar'}"
