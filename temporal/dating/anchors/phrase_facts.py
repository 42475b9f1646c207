"""What `formulas/dating.mln` knows of each phrase of a text."""

from collections import Counter
from typing import NamedTuple

from temporal.dating.anchors import measures
from temporal.dating.anchors.messages import is_a_dateline
from temporal.dating.anchors.paths import opener_name
from temporal.dating.anchors.setting import Setting
from temporal.dating.anchors.stretches import ALWAYS, Stretch
from temporal.languages.english import lexicon, word_traits

_OPENING = 3  # tokens at the start of a sentence
_MANY = 3  # mentions of the same days


class PhraseFacts(NamedTuple):
    """Each field is a predicate."""

    preposition: str
    leader: str
    follower: str
    kind: str
    age: str
    step: str
    front: str
    onward: str
    repeats: str
    slot: str
    under: str
    verb: str
    owner: str


class PhraseReader:
    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        self._outline = setting.outline
        self._tokens = setting.outline.analysis.tokens
        self._mentions = Counter(setting.days)
        self._fronts = _fronts(setting)

    def facts(self, number: int) -> PhraseFacts:
        setting = self._setting
        outline = self._outline
        phrase = setting.phrases[number]
        days = setting.days[number]
        clause = outline.clause_of[phrase.tokens.start]
        verb = outline.event_at.get(outline.clauses[clause].verb)
        following = (setting.days[other] for other in setting.told_from(number + 1))
        return PhraseFacts(
            preposition=_plain(phrase.preposition),
            leader=self._leader(phrase.tokens),
            follower=self._follower(phrase.tokens),
            kind="attributive" if setting.attributive[number] else phrase.bound or phrase.kind,
            age=measures.relation(days, setting.today_at(phrase.tokens[-1])),
            step=measures.relation(days, setting.days[number - 1] if number else None),
            front=measures.relation(days, self._fronts[number]),
            onward=measures.relation(next(following, ALWAYS), days),
            repeats=str(min(self._mentions[days], _MANY)),
            slot=self._slot(phrase.tokens),
            under=opener_name(outline, clause),
            verb="" if verb is None else outline.forms[verb].phase,
            owner="" if verb is None else outline.stems[verb],
        )

    def _leader(self, tokens: range) -> str:
        """The part of the word before its preposition, as "scan" is in "the scan on Friday"."""
        outline = self._outline
        sentence = self._tokens.sentence_at(tokens.start)
        token = tokens.start - 1
        if token in sentence and outline.words[token] in lexicon.CONNECTIVES:
            token -= 1
        if token not in sentence:
            return ""
        if token in outline.event_at:
            return outline.forms[outline.event_at[token]].role
        return word_traits.traits(outline.words[token]).role

    def _follower(self, tokens: range) -> str:
        outline = self._outline
        if tokens.stop not in self._tokens.sentence_at(tokens.start):
            return ""
        if tokens.stop in outline.event_at:
            return outline.events[outline.event_at[tokens.stop]].pos
        return _plain(outline.words[tokens.stop])

    def _slot(self, tokens: range) -> str:
        """Where a phrase stands in its line or its clause."""
        outline = self._outline
        token = tokens.start
        sentence = self._tokens.sentence_at(token)
        if outline.is_in_a_label(token):
            return "dateline" if is_a_dateline(outline, tokens) else "heading"
        if outline.enclosures[token] == "(":
            return "aside"
        if token - sentence.start < _OPENING:
            return "opening"
        clause = outline.clauses[outline.clause_of[token]]
        rank = "main" if clause.parent is None else "sub"
        side = "before" if token < clause.verb else "after"
        return f"{rank} {side}"


def _plain(word: str) -> str:
    """A function word or a mark is itself. The texts are too few to learn the others."""
    is_mark = len(word) <= 1 and not word.isalnum()
    return word if is_mark or word in lexicon.CLOSED_CLASS or word in lexicon.BOUNDS else "WORD"


def _fronts(setting: Setting) -> list[Stretch | None]:
    """Before each phrase, the latest past time that was told. One behind that is a flashback."""
    today = setting.today
    fronts: list[Stretch | None] = []
    front = None
    for days, is_told in zip(setting.days, setting.told, strict=True):
        fronts.append(front)
        is_past = today is None or days.start <= today.start
        if is_told and is_past and (front is None or front.end < days.end or front.holds(days)):
            front = days
    return fronts
