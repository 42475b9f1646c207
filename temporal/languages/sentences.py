"""Where sentences start: after a full stop, and after a line break that is not mere wrapping."""

from typing import TYPE_CHECKING

from temporal.document import Span
from temporal.languages import lines
from temporal.languages.english import boundaries

if TYPE_CHECKING:
    from spacy.tokens import Doc

_OPENING_MARKS = "\"'`“‘(["
_CLOSING_QUOTES = "\"'’”"
_LONGEST_ITEM_NUMBER = 2  # digits


def split_sentences(doc: "Doc", text: str) -> list[list[Span]]:
    """The offsets of the Doc's tokens, but for white space, in sentences. The Doc is not changed.

    `text` has the line breaks, at the Doc's offsets.
    """
    from spacy.pipeline import Sentencizer  # noqa: PLC0415 - slow to import

    (follows_stop,) = Sentencizer().predict([doc])
    tokens = doc.to_array(["IDX", "LENGTH", "IS_SPACE"]).tolist()
    line_starts = lines.sentence_starts(text)
    sentences: list[list[Span]] = [[]]
    starts_line = is_after_stop = False
    for (start, length, is_space), follows in zip(tokens, follows_stop, strict=True):
        starts_line = starts_line or start in line_starts
        is_after_stop = is_after_stop or follows
        if is_space:
            continue
        current = sentences[-1]
        may_be_over = current and (is_after_stop or text[current[-1][1] - 1] == ".")
        following = text[start : start + length]
        if starts_line or (may_be_over and _is_over(text, current, following, is_after_stop)):
            sentences.append(_take_opening_marks(text, current, start))
        starts_line = is_after_stop = False
        sentences[-1].append((start, start + length))
    return [sentence for sentence in sentences if sentence]


def _is_over(text: str, sentence: list[Span], following: str, is_after_stop: bool) -> bool:
    """`is_after_stop` is spaCy's guess, that a stop which is a whole token ends a sentence."""
    last = text[slice(*sentence[-1])]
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
