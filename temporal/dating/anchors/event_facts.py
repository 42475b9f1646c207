"""What `formulas/dating.mln` knows of each event of a text, apart from its options."""

from collections import defaultdict
from typing import NamedTuple

from temporal.algebra.dates import DAY, HOUR
from temporal.dating.anchors import measures
from temporal.dating.anchors.hinges import RETOLD, hinges_of
from temporal.dating.anchors.paths import opener_name
from temporal.dating.anchors.setting import Setting
from temporal.document import Event
from temporal.languages.english import lexicon, word_traits
from temporal.languages.english.clauses import BARE, Form
from temporal.languages.language import ENGLISH

_NEWS = 7 * DAY  # a time this near to the text's date is topical
_TOPICAL_SHARE = 1 / 6  # of its times, from which a text is
_SUBJECT_REACH = 6  # tokens before a verb
_DETERMINER_REACH = 3  # tokens before a noun


class EventFacts(NamedTuple):
    """Each field is a predicate."""

    form: str
    mood: str
    sort: str
    polarity: str
    stem: str
    topic: str
    subject: str
    auxiliaries: str
    joint: str
    opener: str
    governor: str
    position: str
    company: str
    register: str
    topical: str


class EventReader:
    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.hinges = hinges_of(setting)
        self._outline = setting.outline
        self._tokens = setting.outline.analysis.tokens
        self._register, self._topical = _register_and_topicality(setting)
        self._timed_clauses = {phrase.host(self._outline) for phrase in setting.phrases}
        clause_of = self._outline.clause_of
        self._cues: dict[int, dict[str, None]] = defaultdict(dict)
        for token in self._tokens.find(lexicon.CUES):
            self._cues[clause_of[token]][self._tokens.words[token]] = None
        for token in self._tokens.find(lexicon.UNREAD):
            self._cues[clause_of[token]]["UNREAD"] = None

    def facts(self, number: int) -> EventFacts:
        outline = self._outline
        event = outline.events[number]
        token = outline.heads[number]
        governor = self._governor(number)
        form = outline.forms[number]
        return EventFacts(
            form=form.phase,
            mood=form.setting,
            sort=event.cls,
            polarity=event.polarity,
            stem=outline.stems[number],
            topic=_topic(outline.words[token], event),
            subject=self._determiner(token) if form.role == "Noun" else self._subject(token),
            auxiliaries=ENGLISH.verb_group(outline.analysis.words_before[event.id]),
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

    def _subject(self, verb: int) -> str:
        """Its pronoun or article. A verb with no subject has that of the clause above."""
        outline = self._outline
        for number in outline.lineage(outline.clause_of[verb]):
            clause = outline.clauses[number]
            is_main = clause.parent is None
            start = self._tokens.sentence_at(verb).start if is_main else clause.start
            before = outline.words[max(start, clause.verb - _SUBJECT_REACH) : clause.verb]
            for word in reversed(before):
                if word in lexicon.SUBJECTS:
                    return lexicon.SUBJECTS[word]
            if clause.form is Form.FINITE and clause.opener not in lexicon.COORDINATORS:
                return "other" if before else "none"
        return "other"

    def _determiner(self, noun: int) -> str:
        """What is called "the storm" has often been told of, and "a storm" is new."""
        first = max(noun - _DETERMINER_REACH, self._tokens.sentence_at(noun).start)
        for word in reversed(self._outline.words[first:noun]):
            if word in lexicon.DETERMINERS:
                return f"{lexicon.SUBJECTS.get(word, 'its')} noun"
        return "noun"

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
        clause_number = outline.clause_of[outline.heads[number]]
        clause = outline.clauses[clause_number]
        if hinge.kind == BARE:
            return opener_name(outline, clause_number)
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


def _topic(word: str, event: Event) -> str:
    traits = word_traits.traits(word)
    if event.pos == "VERB":
        return traits.verb_topic
    topic, _, _eventful = traits.noun_topic.partition(" ")
    return f"noun {topic}"


def _register_and_topicality(setting: Setting) -> tuple[str, str]:
    today = setting.today
    if today is None:
        return "undated", "undated"
    ages = sorted(abs(today.start - days.start) for days in setting.days if days.is_closed)
    return _register(setting, ages), _topicality(ages)


def _register(setting: Setting, ages: list[int]) -> str:
    """How old the text's newer times are, and whether any is by the clock."""
    if not ages:
        return "timeless"
    has_clock = any(phrase.stretch.length < HOUR for phrase in setting.phrases)
    return f"{measures.length(ages[len(ages) // 4] + DAY)} {'clock' if has_clock else 'calendar'}"


def _topicality(ages: list[int]) -> str:
    near = sum(age <= _NEWS for age in ages)
    if near >= _TOPICAL_SHARE * len(ages):
        return "yes"
    return "partly" if near else "no"
