"""Where sentences start: after a full stop, and after a line break that is not mere wrapping."""

import re
from typing import TYPE_CHECKING

import numpy as np

from temporal.document import Span
from temporal.languages import lines
from temporal.languages.characters import characters
from temporal.languages.english import boundaries
from temporal.support.arrays import Bools, Ints

if TYPE_CHECKING:
    from spacy.tokens import Doc

_OPENING_MARKS = "\"'`“‘(["
_CLOSING_QUOTES = "\"'’”"
_LONGEST_ITEM_NUMBER = 2  # digits
_UNIT_AND_STOP = re.compile(r"(?<=\d)[a-z]\.\s")  # spaCy takes the "m." of "£4.2m." for an initial


def split_sentences(doc: "Doc", text: str) -> list[list[Span]]:
    """The offsets of the Doc's tokens, but for white space, in sentences. The Doc is not changed.

    `text` has the line breaks, at the Doc's offsets.
    """
    from spacy.pipeline import Sentencizer  # noqa: PLC0415 - slow to import

    (follows_stop,) = Sentencizer().predict([doc])
    starts, lengths, is_space = doc.to_array(["IDX", "LENGTH", "IS_SPACE"]).astype(np.int64).T
    words = np.flatnonzero(is_space == 0)
    is_after_stop = _passed_to(words, np.array(follows_stop, bool))
    starts_line = _passed_to(words, np.isin(starts, list(lines.sentence_starts(text))))
    ends = (starts + lengths)[words]
    is_after_dot = np.roll(characters(text)[ends - 1] == ".", 1)
    spans = list(zip(starts[words].tolist(), ends.tolist(), strict=True))

    sentences: list[list[Span]] = [[]]
    done = 0
    for token in np.flatnonzero(starts_line | is_after_stop | is_after_dot).tolist():
        current = sentences[-1]
        current += spans[done:token]
        done = token
        start, end = spans[token]
        if not current:
            continue
        if starts_line[token] or _is_over(text, current, text[start:end], is_after_stop[token]):
            sentences.append(_take_opening_marks(text, current, start))
    sentences[-1] += spans[done:]
    return [sentence for sentence in sentences if sentence]


def _passed_to(words: Ints, marked: Bools) -> Bools:
    """For each of these tokens, whether it or the white space before it is marked."""
    return np.diff(marked.cumsum()[words], prepend=0) > 0


def _is_over(text: str, sentence: list[Span], following: str, is_after_stop: bool) -> bool:
    """`is_after_stop` is spaCy's guess, that a stop which is a whole token ends a sentence."""
    last = text[slice(*sentence[-1])]
    if _UNIT_AND_STOP.match(text, sentence[-1][0]):
        return following.istitle()
    if not is_after_stop:
        return len(sentence) > 1 and boundaries.ends_sentence(last, following)
    if last in _CLOSING_QUOTES:  # as in '"Why?" he asked.'
        return not following[:1].islower()
    if last != "." or len(sentence) == 1:
        return True
    word = text[slice(*sentence[-2])]
    if len(sentence) == 2 and word.isdigit() and len(word) <= _LONGEST_ITEM_NUMBER:
        return False
    if boundaries.is_abbreviation(word, following):
        return boundaries.ends_sentence(word + last, following)
    return True


def _take_opening_marks(text: str, previous: list[Span], start: int) -> list[Span]:
    """Take from the last sentence's end the quotes and brackets that touch the next."""
    taken: list[Span] = []
    while previous:
        mark_start, mark_end = previous[-1]
        if mark_end != start or text[mark_start:mark_end].strip(_OPENING_MARKS):
            break
        taken.insert(0, previous.pop())
        start = mark_start
    return taken
