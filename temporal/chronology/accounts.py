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
from temporal.chronology.participants import ParticipantReader, Participants
from temporal.chronology.statements import Statements
from temporal.chronology.telling import Telling
from temporal.document import CORRECTED, STATED, Span
from temporal.languages.english import stemmer

_FEWEST_WORDS = 5  # by which a sentence can be known without the one before it
_QUOTED_LINE = re.compile(r"^[ \t]*>.*", re.MULTILINE)


class Kind(Enum):
    """How often the same parties do such a thing."""

    ONCE = "resign"
    SELDOM = "any other"
    OFTEN = "meet"


@dataclass(frozen=True, eq=False, slots=True)
class Account:
    telling: Telling
    action: str  # a stem, which its synonyms share
    kind: Kind
    participants: Participants
    period: dates.Period  # of its bounds, on the chronology's clock
    wording: tuple[int, int]  # its sentence's number among all distinct ones, and its place in that
    context: int | None  # the number of the sentence before, if it cannot be known without it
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
            wording = sentences[sentence], places[outline.heads[event]]
            is_quoted = _is_within(telling.event.start, quoted)
            is_known = len(tokens.sentences[sentence]) > _FEWEST_WORDS
            before = sentences[sentence - 1] if sentence else -1
            yield Account(
                telling,
                action,
                _kind(action, participants),
                participants,
                telling.period(self._zone),
                wording,
                context=None if is_known and not participants.has_a_pronoun else before,
                repeats=0 if is_quoted else said[wording, telling.bounds],
                is_quoted=is_quoted,
            )
            said[wording, telling.bounds] += not is_quoted

    def _number(self, words: Sequence[str]) -> int:
        return self._numbers.setdefault(" ".join(filter(_is_a_word, words)), len(self._numbers))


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
    phrasal = " ".join([lemma, *statements.words[token + 1 : token + 2]])
    if phrasal in vocabulary.SYNONYMS or phrasal.partition(" ")[2] in vocabulary.PARTICLES:
        lemma = phrasal
    return stemmer.stem(vocabulary.SYNONYMS.get(lemma, lemma))


def _kind(action: str, participants: Participants) -> Kind:
    if action in vocabulary.OFTEN or not vocabulary.AGAIN.isdisjoint(participants.words):
        return Kind.OFTEN
    return Kind.ONCE if action in vocabulary.ONCE else Kind.SELDOM
