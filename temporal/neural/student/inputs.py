"""A document as the arrays that a student reads."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from temporal.document import Document
from temporal.facts import Analysis
from temporal.facts.analysis import NOWHERE
from temporal.neural.traits import geometry, traits
from temporal.support.arrays import Bools, Ints

Array = Any  # NumPy's, or torch's while it learns

MARGIN = 16  # empty rows after a text: as far as any one layer looks
UNKNOWN = 0  # the row of a word, a beginning or an ending that is not in the vocabulary
ROLES = 12  # in no mention, an event or a time; first in its sentence or not; quoted or not
MOST_BETWEEN = 6  # mentions
_FEWEST_USES = 10
_LONGEST_WORD = 16
_DIGIT = re.compile(r"\d")


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Each list starts with an empty string, whose row stands for all that is not in it."""

    spellings: Sequence[str]  # features such as "word said" and "end ing", which are learned
    meanings: Sequence[str]  # words whose vectors come from a pretrained encoder

    def rows(self, word: str) -> list[int]:
        """That of its meaning, and then those of its spellings."""
        spellings = [self._spelling_rows.get(feature, UNKNOWN) for feature in _spellings(word)]
        return [self._meaning_rows.get(word.lower(), UNKNOWN), *spellings]

    @cached_property
    def _spelling_rows(self) -> dict[str, int]:
        return {feature: row for row, feature in enumerate(self.spellings)}

    @cached_property
    def _meaning_rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.meanings)}


class Text(NamedTuple):
    # For each token, and each row of the margin
    meanings: Array  # its row in the vocabulary
    spellings: Array  # its rows there
    roles: Array
    owners: Array  # the number of its mention
    is_token: Array  # 1 or 0
    # For each mention, and for one more, which owns the tokens that are in none
    traits: Array
    firsts: Array  # its first token, or else a row of the margin
    lasts: Array


class Links(NamedTuple):
    """A link is read in the text's order, whichever way it is written."""

    earlier: Array  # the numbers of the mentions
    later: Array
    layouts: Array
    distances: Array
    between: Array  # how many mentions stand there


def common_spellings(analyses: Iterable[Analysis]) -> list[str]:
    uses = Counter(word for analysis in analyses for word in _words(analysis))
    features: Counter[str] = Counter()
    for word, count in uses.items():
        features.update(dict.fromkeys(_spellings(word), count))
    return ["", *sorted(feature for feature, count in features.items() if count >= _FEWEST_USES)]


def read_text(document: Document, analysis: Analysis, vocabulary: Vocabulary) -> Text:
    words = _words(analysis)
    padded = words + [""] * MARGIN
    rows_of = {word: vocabulary.rows(word) for word in set(padded)}
    rows = np.array([rows_of[word] for word in padded])
    its_traits = traits(document)
    owners = _owners(analysis, len(rows))
    places = analysis.places
    has_words = places.start != NOWHERE
    margin = len(words)  # its first row
    firsts = np.where(has_words, places.start, margin)
    lasts = np.where(has_words, places.stop - 1, margin)
    return Text(
        meanings=rows[:, 0],
        spellings=rows[:, 1:],
        roles=_roles(analysis, owners),
        owners=owners,
        is_token=(np.arange(len(rows)) < len(words)).astype(np.float32)[:, None],
        traits=np.pad(its_traits, ((0, 1), (0, 0))).astype(np.float32),
        firsts=np.append(firsts, margin),
        lasts=np.append(lasts, margin),
    )


def read_links(document: Document, analysis: Analysis) -> tuple[Links, Bools]:
    """The links, and for each whether it is written against the text's order."""
    sources, targets = document.link_ends.T
    rank = analysis.places.rank
    is_reversed = rank[sources] > rank[targets]
    (as_written, backwards), distances = geometry(document, analysis)
    between = np.clip(abs(rank[sources] - rank[targets]) - 1, 0, MOST_BETWEEN)
    has_words = (rank[sources] != NOWHERE) & (rank[targets] != NOWHERE)
    links = Links(
        earlier=np.where(is_reversed, targets, sources),
        later=np.where(is_reversed, sources, targets),
        layouts=np.where(is_reversed, backwards, as_written),
        distances=distances,
        between=np.where(has_words, between, 0),
    )
    return links, is_reversed


def _words(analysis: Analysis) -> list[str]:
    """Normalised, but for a capital at the start."""
    tokens = analysis.tokens
    return [
        word.capitalize() if tokens.text[start : start + 1].isupper() else word
        for word, (start, _) in zip(tokens.words, tokens.offsets, strict=True)
    ]


@lru_cache(maxsize=50_000)
def _spellings(word: str) -> tuple[str, ...]:
    plain = _DIGIT.sub("9", word.lower())
    case = "capital" if word[:1].isupper() else "small"
    return (
        f"word {plain[:_LONGEST_WORD]}",
        f"start {plain[:3]}",
        f"end {plain[-3:]}",
        f"{case} {plain[-1:]}",
    )


def _owners(analysis: Analysis, length: int) -> Ints:
    numbers = analysis.document.numbers
    owners = np.full(length, len(numbers))
    for name, span in analysis.spans.items():
        owners[span.start : span.stop] = numbers[name]
    return owners


def _roles(analysis: Analysis, owners: Ints) -> Ints:
    document = analysis.document
    tokens = analysis.tokens
    is_event = owners < len(document.events)
    is_mention = owners < len(document.mentions)
    kinds = np.select([is_event, is_mention], [2, 1], default=0)
    starts_sentence = np.zeros(len(owners), bool)
    is_quoted = np.zeros(len(owners), bool)
    is_quote = np.array([word == '"' for word in tokens.words], bool)
    for sentence in tokens.sentences:
        part = slice(sentence.start, sentence.stop)
        starts_sentence[sentence.start] = True
        is_quoted[part] = is_quote[part].cumsum() % 2
    return 4 * kinds + 2 * starts_sentence + is_quoted
