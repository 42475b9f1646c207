"""What an event's own clause says of its time.

After the vote, she said that she had then resigned and left.

event     role    opener  phase       setting     signals
vote      Noun    AFTER   Noun        Past
said      Main    MAIN    Past        Past
resigned  Finite  that    Pluperfect  Pluperfect  LATER
left      Finite  and     Pluperfect  Pluperfect
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from temporal.facts import Tokens
from temporal.facts.signals import Phrase, find_phrases
from temporal.languages.english import lexicon, word_traits
from temporal.languages.english.clauses import Clause, Form
from temporal.languages.language import ENGLISH

_SIGNALS = lexicon.SIGNALS | lexicon.CAUSES
if TYPE_CHECKING:
    from temporal.dating.outline import Outline

_REACH = 5  # words: how far before an event its auxiliaries or its preposition may stand
_ENDS_A_PHRASE = frozenset({",", ";", ":", "(", ")"})
_PLAIN_PREPOSITIONS = frozenset({"IN", "FOR", "FROM", "BY"})
_PHASE_OF_TENSE = {"PAST": "Past", "PRESENT": "Present", "FUTURE": "Future"}


class EventForm(NamedTuple):
    role: str  # Main, Finite, Infinitive or Participle for a clause's verb, and else Noun
    opener: str  # of its clause, or a noun's preposition. A signal is named by its cluster.
    phase: str  # by its auxiliaries, or else by its tense or its part of speech
    setting: str  # the phase of the finite clause that it is in, or under
    signals: Sequence[str]  # the clusters of the other signals in a verb's clause


class FormReader:
    def __init__(self, outline: "Outline") -> None:
        self._outline = outline
        self._signals = _signals(outline.analysis.tokens)
        self._phases: list[str] = []
        for clause in outline.clauses:
            self._phases.append(self._phase(clause))
        self._inner_signals: dict[int, list[str]] = defaultdict(list)
        for first, last, cluster in self._signals.values():
            number = outline.clause_of[first]
            clause = outline.clauses[number]
            opens_it = (
                first <= clause.start <= last and clause.opener == outline.words[clause.start]
            )
            if cluster not in _PLAIN_PREPOSITIONS and not opens_it:
                self._inner_signals[number].append(cluster)
                if first == outline.analysis.tokens.sentence_at(first).start:
                    self._inner_signals[number].append(f"opening {cluster}")

    def form(self, event: int) -> EventForm:
        outline = self._outline
        token = outline.heads[event]
        number = outline.clause_of[token]
        clause = outline.clauses[number]
        finite = (n for n in outline.lineage(number) if outline.clauses[n].form is Form.FINITE)
        setting = self._phases[next(finite, number)]
        part_of_speech = outline.events[event].pos
        if clause.verb != token or part_of_speech != "VERB":
            phase = part_of_speech.capitalize()
            return EventForm("Noun", self._preposition(token), phase, setting, ())
        role = "Main" if clause.parent is None else clause.form.value.capitalize()
        signals = self._inner_signals.get(number, ())
        return EventForm(role, self._opener(clause), self._phases[number], setting, signals)

    def _opener(self, clause: Clause) -> str:
        if clause.opener == self._outline.words[clause.start]:
            return self._signal_or_word(clause.start)
        return clause.opener

    def _preposition(self, token: int) -> str:
        words = self._outline.words
        for before in self._tokens_before(token):
            if before in self._signals or words[before] in lexicon.CONNECTIVES:
                return self._signal_or_word(before)
            if words[before] in _ENDS_A_PHRASE or before in self._outline.event_at:
                break
        return "NONE"

    def _signal_or_word(self, token: int) -> str:
        if token in self._signals:
            return self._signals[token].cluster
        return self._outline.words[token]

    def _phase(self, clause: Clause) -> str:
        """In "she had resigned and left", the second verb shares the phase of the first."""
        outline = self._outline
        verb = outline.words[clause.verb]
        before = (outline.words[token] for token in self._tokens_before(clause.verb))
        auxiliaries = ENGLISH.verb_group(before).split()
        if auxiliaries and auxiliaries[0] in lexicon.PHASES:
            phase = lexicon.PHASES[auxiliaries[0]]
            is_progressive = phase in ("Past", "Present") and verb.endswith("ing")
            return f"{phase}Progressive" if is_progressive else phase
        if auxiliaries[:1] == ["'d"]:
            return "Pluperfect" if verb.endswith(("ed", "en")) or len(auxiliaries) > 1 else "Would"
        has_no_subject = not auxiliaries and clause.verb - clause.start <= 2
        has_own_tense = word_traits.traits(verb).usage.startswith("verbs ")  # "and plans"
        continues = clause.opener in lexicon.COORDINATORS and has_no_subject and not has_own_tense
        if continues and clause.parent is not None and clause.parent < len(self._phases):
            return self._phases[clause.parent]
        if clause.form is Form.INFINITIVE:
            return "Infinitive"
        if clause.form is Form.PARTICIPLE:
            return "Gerund" if verb.endswith("ing") else "Participle"
        if clause.verb in outline.event_at:
            return _PHASE_OF_TENSE.get(outline.events[outline.event_at[clause.verb]].tense, "Bare")
        return lexicon.PHASES.get(verb, "Bare")

    def _tokens_before(self, token: int) -> range:
        """Those of its sentence, the nearest first."""
        first = max(token - _REACH, self._outline.analysis.tokens.sentence_at(token).start)
        return range(token - 1, first - 1, -1)


def _signals(tokens: Tokens) -> dict[int, Phrase]:
    """By each one's last token. The "soon" of "as soon as" is no signal of its own."""
    found = {}
    done = -1
    for phrase in find_phrases(tokens, _SIGNALS):
        if phrase.first > done:
            found[phrase.last] = phrase
            done = phrase.last
    return found
