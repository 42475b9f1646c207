"""Who and what an event involves, from the words around it. There is no parser, so it can err.

                                          AGENT    THEME      others
Police arrested Tom Reed in Leeds.        police   tom reed   in: leeds
Reed, a clerk, was arrested by police.    police   reed clerk
Reed resigned. / Reed's resignation                reed
"""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from temporal.chronology import vocabulary
from temporal.chronology.statements import TIME, Statements, lemma_of
from temporal.languages.english import dictionary, lexicon
from temporal.languages.english.clauses import BARE, Form

AGENT, THEME = "AGENT", "THEME"
_AS = "as"  # the role of "president" in "she was elected president"

_REACH = 40  # tokens to each side of the event
_DEEPEST = 6  # clauses that are searched for a subject
_BREAKS = frozenset({",", "(", ")", "--", "—", "–", ":", ";"})
_UNINFORMATIVE = lexicon.CLOSED_CLASS | vocabulary.IDLE_WORDS


class Party(NamedTuple):
    """A phrase, by its words in lower case and in the singular."""

    words: frozenset[str]
    heads: frozenset[str]  # its last noun or name, and those of any phrases that rename it
    names: frozenset[str]  # the words that have capitals
    is_indefinite: bool
    is_owned: bool  # as in "the firm's bank"

    @property
    def numbers(self) -> set[str]:
        return {word for word in self.words if _is_a_number(word)}


class Participants(NamedTuple):
    parties: Mapping[str, Party]  # by role: AGENT, THEME or a preposition
    has_a_pronoun: bool  # as its agent or its theme, and so it is not known who that is
    is_intransitive: bool

    @property
    def words(self) -> set[str]:
        return set().union(*(party.words for party in self.parties.values()))

    @property
    def names(self) -> set[str]:
        return set().union(*(party.names for party in self.parties.values()))


class _Phrase(NamedTuple):
    preposition: str  # or ""
    tokens: list[int]


_Roles = dict[str, list[_Phrase]]


class ParticipantReader:
    def __init__(self, statements: Statements) -> None:
        self._statements = statements
        self._outline = statements.outline
        self._words = statements.words

    def participants(self, event: int) -> Participants:
        is_verb = self._statements.is_verb(event)
        roles = self._of_a_verb(event) if is_verb else self._of_a_noun(event)
        parties = {role: self._party(phrases) for role, phrases in roles.items()}
        return Participants(
            {role: party for role, party in parties.items() if party.words},
            has_a_pronoun=self._has_a_pronoun(roles),
            is_intransitive=is_verb and AGENT not in roles,
        )

    def _has_a_pronoun(self, roles: _Roles) -> bool:
        """In "Ann gave her notice", the agent says whose it is."""
        agent = roles.get(AGENT, [])
        theme = roles.get(THEME, [])
        if any(map(self._is_a_pronoun, agent + theme)):
            return True
        return any(map(self._points_elsewhere, agent or theme))

    def _of_a_verb(self, event: int) -> _Roles:
        clause = self._statements.clause(event)
        verb = self._statements.lemma(event)
        after = self._after(clause)
        roles: _Roles = {}
        for phrase in [*self._before(clause), *after]:
            if phrase.preposition:
                role = vocabulary.ROLES.get(phrase.preposition, phrase.preposition)
                roles.setdefault(role, []).append(phrase)
        subject = self._subject(clause)
        objects = [phrase for phrase in after if not phrase.preposition]
        if self._is_passive(clause):
            return {AGENT: roles.pop("by", []), THEME: subject, _AS: objects} | roles
        if not objects and verb in vocabulary.WITH_AN_OBJECT:
            objects = roles.pop("with", [])
        if not objects:
            return {THEME: subject} | roles
        if verb in vocabulary.TWO_OBJECTS:
            return {AGENT: subject} | self._as_two_objects(objects) | roles
        return {AGENT: subject, THEME: objects} | roles

    def _as_two_objects(self, objects: list[_Phrase]) -> _Roles:
        tokens = objects[0].tokens
        name = list(itertools.takewhile(self._is_a_name, tokens))
        if len(name) in (0, len(tokens)) or self._words[tokens[len(name)]] == "'s":
            return {THEME: objects}
        return {THEME: [_Phrase("", name)], _AS: [_Phrase("", tokens[len(name) :])]}

    def _of_a_noun(self, event: int) -> _Roles:
        """As in "the arrest of Reed", "Reed's arrest" and "the Harlow fire"."""
        noun = self._outline.heads[event]
        clause = self._statements.clause(event)
        sentence = self._statements.sentence(clause)
        if self._words[noun + 1 : noun + 2] == ["of"]:
            return {THEME: self._phrases(range(noun + 2, min(noun + _REACH, sentence.stop)))[:1]}
        verb = self._outline.clauses[clause].verb
        follows_a_verb = verb < noun and self._statements.event_of(clause) is not None
        first = max(noun - _REACH, verb + 1 if follows_a_verb else sentence.start)
        before = self._phrases(range(first, noun))[-1:]
        return {THEME: [phrase for phrase in before if phrase.tokens[-1] == noun - 1]}

    def _subject(self, clause: int) -> list[_Phrase]:
        """Its own, or the phrase that it describes, or that of the clause that it continues."""
        for _ in range(_DEEPEST):
            start, _, form, opener, parent = self._outline.clauses[clause]
            own = [phrase for phrase in self._before(clause) if not phrase.preposition]
            if own or parent is None:
                return own
            is_described = opener in lexicon.RELATIVES or (opener == BARE and form is Form.FINITE)
            if is_described or (form is Form.PARTICIPLE and self._is_passive(clause)):
                first = max(start - _REACH, self._statements.sentence(clause).start)
                verb = self._outline.clauses[clause - 1].verb if clause else -1
                return self._phrases(range(max(first, verb + 1), start))[-1:]
            clause = parent
        return []

    def _before(self, clause: int) -> list[_Phrase]:
        """A main clause's first words may stand before other clauses."""
        start, verb, _, opener, _ = self._outline.clauses[clause]
        first = max(verb - _REACH, self._statements.sentence(clause).start)
        own = [token for token in range(first, verb) if self._outline.clause_of[token] == clause]
        if self._words[start] == opener and start in own:
            own.remove(start)
        return self._phrases(own)

    def _after(self, clause: int) -> list[_Phrase]:
        """With the clause that completes it, as in "agreed to sell" and "ruled that it may"."""
        verb = self._outline.clauses[clause].verb
        stop = min(self._statements.tokens(clause).stop, verb + _REACH)
        tokens = range(verb + 1, stop)
        phrases = self._phrases(one for one in tokens if self._outline.enclosures[one] != "(")
        for place in range(1, len(phrases)):  # "Essex" is no object in "in Harlow, Essex"
            if not phrases[place].preposition:
                phrases[place] = _Phrase(phrases[place - 1].preposition, phrases[place].tokens)
        following = self._statements.following(clause)
        if following and following.opener in (BARE, "that", "to") and stop == following.start:
            rest = range(stop, min(self._statements.sentence(clause).stop, stop + _REACH))
            is_an_object = following.form is Form.FINITE
            phrases.append(_Phrase("" if is_an_object else "to", list(rest)))
        return phrases

    def _phrases(self, tokens: Iterable[int]) -> list[_Phrase]:
        """Each preposition and comma starts one, and a time ends one. "Of" goes on with it."""
        phrases = [_Phrase("", [])]
        for token in tokens:
            word = self._words[token]
            if word in vocabulary.PREPOSITIONS:
                phrases.append(_Phrase(word, []))
            elif word in _BREAKS or word == TIME:
                phrases.append(_Phrase("", []))
            else:
                phrases[-1].tokens.append(token)
        return [one for one in phrases if self._is_a_pronoun(one) or self._informative(one.tokens)]

    def _is_passive(self, clause: int) -> bool:
        _, verb, form, _, _ = self._outline.clauses[clause]
        if self._words[verb].endswith("ing"):
            return False
        auxiliaries = self._statements.auxiliaries(clause)
        return lemma_of(auxiliaries[-1]) == "be" if auxiliaries else form is Form.PARTICIPLE

    def _is_a_pronoun(self, phrase: _Phrase) -> bool:
        words = {self._words[token] for token in phrase.tokens}
        if self._informative(phrase.tokens):
            words -= vocabulary.POINTERS  # "her" can be either
        return not vocabulary.PRONOUNS.isdisjoint(words)

    def _points_elsewhere(self, phrase: _Phrase) -> bool:
        """As "her husband" and "this plant" do. A name makes up for that."""
        points = any(self._words[token] in vocabulary.POINTERS for token in phrase.tokens)
        return points and not any(map(self._is_a_name, self._informative(phrase.tokens)))

    def _informative(self, tokens: Iterable[int]) -> list[int]:
        return list(filter(self._is_informative, tokens))

    def _is_informative(self, token: int) -> bool:
        word = self._words[token]
        if word == TIME or not any(map(str.isalnum, word)):
            return False
        if word in _UNINFORMATIVE:
            return word == "a" and self._is_a_name(token)  # "plant A"
        return not word.endswith("ly") or self._is_a_name(token)

    def _party(self, phrases: Sequence[_Phrase]) -> Party:
        tokens = [token for phrase in phrases for token in self._informative(phrase.tokens)]
        articles = (self._words[phrase.tokens[0]] for phrase in phrases[:1])
        return Party(
            words=frozenset(map(self._form, tokens)),
            heads=frozenset(self._form(token) for one in phrases for token in self._head(one)),
            names=frozenset(map(self._form, filter(self._is_a_name, tokens))),
            is_indefinite=not vocabulary.INDEFINITE.isdisjoint(articles),
            is_owned=any(self._words[token] == "'s" for one in phrases for token in one.tokens),
        )

    def _head(self, phrase: _Phrase) -> list[int]:
        """The last word before any "of"."""
        first_part = itertools.takewhile(lambda token: self._words[token] != "of", phrase.tokens)
        return self._informative(first_part)[-1:]

    def _form(self, token: int) -> str:
        word = self._words[token].removesuffix(".")
        if word in vocabulary.NUMBERS:
            return str(vocabulary.NUMBERS.index(word))
        return word if self._is_a_name(token) else _singular(word)

    def _is_a_name(self, token: int) -> bool:
        """A sentence's first word has a capital anyway, so there the next word must have one."""
        tokens = self._outline.analysis.tokens
        sentence = tokens.sentence_at(token)
        word = self._words[token]
        if token == sentence.start and word in _UNINFORMATIVE:
            return False
        if token == sentence.start and dictionary.readings(word):
            return token + 1 in sentence and self._is_a_name(token + 1)
        return tokens.text[tokens.offsets[token][0]].isupper() and word != TIME


@lru_cache(maxsize=16_384)
def _singular(word: str) -> str:
    noun = dictionary.readings(word).get("noun")
    return noun.lemma if noun else word


def _is_a_number(word: str) -> bool:
    return any(map(str.isdigit, word)) or word in vocabulary.ORDINALS
