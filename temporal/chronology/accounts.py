"""A telling in the form in which it is compared with those of other texts."""

import bisect
import itertools
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum

from temporal.algebra import dates
from temporal.chronology import vocabulary
from temporal.chronology.participants import AGENT, ParticipantReader, Participants
from temporal.chronology.statements import Statements
from temporal.chronology.telling import Telling
from temporal.document import CORRECTED, STATED, Span
from temporal.languages.english import stemmer

_FEWEST_TOKENS = 5  # by which a sentence can be known without its neighbours
_LONGEST_LEAD_IN = 8  # tokens, up to a sentence's subject
_QUOTED_LINE = re.compile(r"^[ \t]*>.*", re.MULTILINE)
_TURNED_ROLES = {AGENT: "from", "to": AGENT}

Context = (
    tuple[int, int] | None
)  # a neighbouring sentence's side and number; None if none is needed


class Kind(Enum):
    """How often the same parties do such a thing."""

    ONCE = "resign"
    SELDOM = "any other"
    OFTEN = "meet"


@dataclass(frozen=True, eq=False, slots=True)
class Account:
    telling: Telling
    action: str  # a stem, which its synonyms share
    is_turned: bool  # into its converse, as a sale is into a purchase
    kind: Kind
    participants: Participants
    period: dates.Period  # of its bounds, on the chronology's clock
    wording: tuple[int, int]  # its sentence's number among all distinct ones, and its place in that
    contexts: frozenset[Context]  # a copy of it has one of the same
    repeats: int  # how often its text has already said just this
    is_quoted: bool  # from an earlier mail

    @property
    def is_firm(self) -> bool:
        """Whether its source gives its date, and not our guess."""
        return self.telling.basis in (STATED, CORRECTED)

    @property
    def length(self) -> int:
        return self.period.end - self.period.start


class AccountReader:
    """For the texts of one chronology."""

    def __init__(self, zone: int | None) -> None:
        self._zone = zone
        self._numbers: dict[str, int] = {}  # of sentences, by their words

    def of(self, statements: Statements, tellings: Mapping[int, Telling]) -> Iterator[Account]:
        outline = statements.outline
        tokens = outline.analysis.tokens
        reader = ParticipantReader(statements)
        sentences = [self._number(outline.words[one.start : one.stop]) for one in tokens.sentences]
        places = _places(statements)
        quoted = [line.span() for line in _QUOTED_LINE.finditer(tokens.text)]
        said: Counter[object] = Counter()
        for event, telling in tellings.items():
            sentence = statements.sentence_of(event)
            participants = reader.participants(event)
            action = _action(statements, event)
            converse = vocabulary.CONVERSES.get(action)
            if converse:
                participants = _turned(participants)
            wording = sentences[sentence], places[outline.heads[event]]
            is_quoted = _is_within(telling.event.start, quoted)
            yield Account(
                telling,
                converse or action,
                converse is not None,
                _kind(action, participants),
                participants,
                telling.period(self._zone),
                wording,
                contexts=_contexts(statements, event, participants, sentences),
                repeats=0 if is_quoted else said[wording, telling.bounds],
                is_quoted=is_quoted,
            )
            said[wording, telling.bounds] += not is_quoted

    def _number(self, words: Sequence[str]) -> int:
        return self._numbers.setdefault(" ".join(filter(_is_a_word, words)), len(self._numbers))


def _contexts(
    statements: Statements, event: int, participants: Participants, sentences: Sequence[int]
) -> frozenset[Context]:
    """Only the sentence before can show who "she" is. For "I", the one after will do."""
    number = statements.sentence_of(event)
    tokens = statements.sentence(statements.clause(event))
    if len(tokens) > _FEWEST_TOKENS and not participants.has_a_pronoun:
        return frozenset([None])
    before = -1, sentences[number - 1] if number else -1
    lead_in = statements.words[tokens.start : tokens[:_LONGEST_LEAD_IN].stop]
    if number + 1 == len(sentences) or vocabulary.SPEAKERS.isdisjoint(lead_in):
        return frozenset([before])
    return frozenset([before, (1, sentences[number + 1])])


def _is_a_word(token: str) -> bool:
    return any(map(str.isalnum, token))


def _places(statements: Statements) -> list[int]:
    """For each token, how many words of its sentence come before it. A ">" is none."""
    words = statements.outline.words
    places: list[int] = []
    for sentence in statements.outline.analysis.tokens.sentences:
        places += itertools.accumulate(int(_is_a_word(words[token])) for token in sentence)
    return places


def _is_within(offset: int, spans: Sequence[Span]) -> bool:
    place = bisect.bisect(spans, offset, key=lambda span: span[0])
    return place > 0 and offset < spans[place - 1][1]


def _action(statements: Statements, event: int) -> str:
    """With its particle, since to take off is not to take over."""
    lemma = statements.lemma(event)
    token = statements.outline.heads[event]
    following = "".join(statements.words[token + 1 : token + 2])
    phrasal = f"{lemma} {following}"
    if phrasal in vocabulary.SYNONYMS:
        return stemmer.stem(vocabulary.SYNONYMS[phrasal])
    action = stemmer.stem(vocabulary.SYNONYMS.get(lemma, lemma))
    has_a_particle = following in vocabulary.PARTICLES and action not in vocabulary.ONCE
    return f"{action} {following}" if has_a_particle else action


def _turned(participants: Participants) -> Participants:
    parties = {_TURNED_ROLES.get(role, role): one for role, one in participants.parties.items()}
    return participants._replace(parties=parties)


def _kind(action: str, participants: Participants) -> Kind:
    agent = participants.parties.get(AGENT)
    if action in vocabulary.OFTEN_IF_UNNAMED and not (agent and agent.names):
        return Kind.OFTEN
    if action.partition(" ")[0] in vocabulary.OFTEN or not vocabulary.AGAIN.isdisjoint(
        participants.words
    ):
        return Kind.OFTEN
    return Kind.ONCE if action in vocabulary.ONCE else Kind.SELDOM
