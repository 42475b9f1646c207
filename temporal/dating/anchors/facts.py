"""What `formulas/dating.mln` knows of one text's events and phrases."""

from collections import defaultdict
from typing import NamedTuple

from temporal.algebra.dates import DAY, HOUR
from temporal.dating.anchors import measures
from temporal.dating.anchors.hinges import RETOLD, hinges_of
from temporal.dating.anchors.setting import Setting
from temporal.document import Event
from temporal.languages.english import lexicon
from temporal.languages.english.clauses import BARE, Form

_NEWS = 7 * DAY  # a time this near to the text's date is topical
_TOPICAL_SHARE = 1 / 6  # of its times, from which a text is
_OPENING = 3  # tokens at the start of a sentence
_NAMED_STEPS = 2  # of a path through the clauses


class EventFacts(NamedTuple):
    """Each field is a predicate."""

    form: str
    mood: str
    sort: str
    polarity: str
    stem: str
    auxiliaries: str
    joint: str
    opener: str
    governor: str
    position: str
    company: str
    register: str
    topical: str


class PhraseFacts(NamedTuple):
    """Each field is a predicate."""

    preposition: str
    follower: str
    kind: str
    age: str
    step: str
    slot: str
    verb: str
    owner: str


class FactReader:
    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self._outline = setting.outline
        self._tokens = setting.outline.analysis.tokens
        self._forms = self._outline.forms
        self.hinges = hinges_of(setting)
        self._register = _register(setting)
        self._topical = _topical(setting)
        clause_of = self._outline.clause_of
        self._timed_clauses = {phrase.host(self._outline) for phrase in setting.phrases}
        self._cues: dict[int, dict[str, None]] = defaultdict(dict)
        for token in self._tokens.find(lexicon.CUES):
            self._cues[clause_of[token]][self._tokens.words[token]] = None
        for token in self._tokens.find(lexicon.UNREAD):
            self._cues[clause_of[token]]["UNREAD"] = None

    def of_event(self, number: int) -> EventFacts:
        outline = self._outline
        event = outline.events[number]
        token = outline.heads[number]
        governor = self._governor(number)
        form = self._forms[number]
        return EventFacts(
            form=form.phase,
            mood=form.setting,
            sort=event.cls,
            polarity=event.polarity,
            stem=outline.stems[number],
            auxiliaries=lexicon.verb_group(outline.analysis.words_before[event.id]),
            opener=f"{form.role} {form.opener}",
            joint=self._joint(number, is_governed=governor is not None),
            governor=f"{governor.cls} {governor.tense}" if governor else "",
            position=self._position(token),
            company=self._company(token),
            register=self._register,
            topical=self._topical,
        )

    def cues(self, event: int) -> list[str]:
        """The words of its clause that place it in time."""
        return list(self._cues.get(self._outline.clause_of[self._outline.heads[event]], ()))

    def of_phrase(self, number: int) -> PhraseFacts:
        setting = self.setting
        outline = self._outline
        phrase = setting.phrases[number]
        days = setting.days[number]
        clause = outline.clauses[outline.clause_of[phrase.tokens.start]]
        verb = outline.event_at.get(clause.verb)
        return PhraseFacts(
            preposition=_plain(phrase.preposition),
            follower=self._follower(phrase.tokens),
            kind=self._kind(number),
            age=measures.relation(days, setting.today),
            step=measures.relation(days, setting.days[number - 1] if number else None),
            slot=self._slot(phrase.tokens),
            verb="" if verb is None else self._forms[verb].phase,
            owner="" if verb is None else outline.stems[verb],
        )

    def path(self, event: int, phrase: int) -> str:
        """The openers on the way up from an event's clause, and then down to a phrase's."""
        outline = self._outline
        token = outline.heads[event]
        start = self.setting.starts[phrase]
        if token in self.setting.phrases[phrase].tokens:
            return "inside"
        side = "<" if start < token else ">"
        ups = outline.lineage(outline.clause_of[token])
        downs = outline.lineage(self.setting.phrases[phrase].host(outline))
        shared = next((clause for clause in ups if clause in downs), None)
        if shared is None:
            return f"{side} far"
        steps = [f"^{self._opener(clause)}" for clause in ups[: ups.index(shared)]]
        steps += [f"v{self._opener(clause)}" for clause in downs[: downs.index(shared)]]
        if len(steps) > _NAMED_STEPS:
            steps = [step[0] for step in steps]
        is_verb = outline.clauses[ups[0]].verb == token
        return " ".join([side, "verb" if is_verb else "noun", *steps])

    def _opener(self, number: int) -> str:
        """In "the house she sold", a "that" is left out. A bare participle is known by its kind."""
        clause = self._outline.clauses[number]
        if clause.opener != BARE:
            return clause.opener
        if clause.form is Form.FINITE:
            return "that"
        return "-ing" if self._outline.words[clause.verb].endswith("ing") else "-ed"

    def _governor(self, number: int) -> Event | None:
        """The event that it hangs on, if that is in its sentence."""
        outline = self._outline
        hinge = self.hinges[number]
        sentence = self._tokens.sentence_at(outline.heads[number])
        if hinge is None or outline.heads[hinge.event] not in sentence:
            return None
        return outline.events[hinge.event]

    def _joint(self, number: int, *, is_governed: bool) -> str:
        outline = self._outline
        hinge = self.hinges[number]
        if hinge is None:
            return "FIRST"
        clause = outline.clauses[outline.clause_of[outline.heads[number]]]
        if hinge.kind == BARE:
            return self._opener(outline.clause_of[outline.heads[number]])
        if is_governed or clause.parent is None or hinge.kind == RETOLD:
            return hinge.kind
        return f"{hinge.kind} {clause.opener}"

    def _position(self, token: int) -> str:
        outline = self._outline
        sentence = self._tokens.sentence_of[token]
        if outline.enclosures[token]:
            return outline.enclosures[token]
        if outline.is_heading(sentence):
            return "heading" if sentence else "headline"
        follows_a_headline = 0 < sentence <= 2 and outline.is_heading(sentence - 1)
        return "lead" if sentence == 0 or follows_a_headline else "body"

    def _company(self, token: int) -> str:
        """Whether a phrase is in its clause, or else earlier or later in its sentence."""
        if self._outline.clause_of[token] in self._timed_clauses:
            return "clause"
        in_sentence = self.setting.numbers_in(self._tokens.sentence_at(token))
        if not in_sentence:
            return "none" if in_sentence.start else "none yet"
        return "earlier" if self.setting.starts[in_sentence.start] < token else "later"

    def _kind(self, number: int) -> str:
        if self.setting.attributive[number]:
            return "attributive"
        phrase = self.setting.phrases[number]
        return phrase.bound or phrase.kind

    def _follower(self, tokens: range) -> str:
        outline = self._outline
        if tokens.stop not in self._tokens.sentence_at(tokens.start):
            return ""
        if tokens.stop in outline.event_at:
            return outline.events[outline.event_at[tokens.stop]].pos
        return _plain(outline.words[tokens.stop])

    def _slot(self, tokens: range) -> str:
        """Where a phrase stands in its clause."""
        token = tokens.start
        outline = self._outline
        clause = outline.clauses[outline.clause_of[token]]
        sentence = self._tokens.sentence_of[token]
        is_main = clause.parent is None
        if is_main and clause.verb == clause.start and outline.is_heading(sentence):
            others = (one for one in self._tokens.sentences[sentence] if one not in tokens)
            return "heading" if any(outline.words[one].isalpha() for one in others) else "dateline"
        if outline.enclosures[token] == "(":
            return "aside"
        if token - self._tokens.sentences[sentence].start < _OPENING:
            return "opening"
        return f"{'main' if is_main else 'sub'} {'before' if token < clause.verb else 'after'}"


def _plain(word: str) -> str:
    """A function word or a mark is itself. The texts are too few to learn the others."""
    is_mark = len(word) <= 1 and not word.isalnum()
    return word if is_mark or word in lexicon.CLOSED_CLASS or word in lexicon.BOUNDS else "WORD"


def _ages(setting: Setting, today: int) -> list[int]:
    return sorted(abs(today - days.start) for days in setting.days if days.is_closed)


def _register(setting: Setting) -> str:
    """How old the text's newer times are, and whether any is by the clock."""
    if setting.today is None:
        return "undated"
    ages = _ages(setting, setting.today.start)
    if not ages:
        return "timeless"
    has_clock = any(phrase.stretch.length < HOUR for phrase in setting.phrases)
    return f"{measures.length(ages[len(ages) // 4] + DAY)} {'clock' if has_clock else 'calendar'}"


def _topical(setting: Setting) -> str:
    if setting.today is None:
        return "undated"
    ages = _ages(setting, setting.today.start)
    near = sum(age <= _NEWS for age in ages)
    if near >= _TOPICAL_SHARE * len(ages):
        return "yes"
    return "partly" if near else "no"
