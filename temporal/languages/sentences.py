"""Where sentences start: after a full stop, and after a line break that is not mere wrapping."""

import re
from typing import TYPE_CHECKING

from temporal.document import Span

if TYPE_CHECKING:
    from spacy.tokens import Doc

_OPENING_MARKS = "\"'`“‘(["
_WIDEST_WRAPPING = 100  # characters
_FULL_LINE = 0.8  # the share of the width that a wrapped line fills, with the word that follows it
_LINE = re.compile(r"(?P<line>[^\r\n]*+)(?:\r\n|\r|\n|\Z)(?P<gap>\s*+)(?=(?P<next>\S{0,40}))")


def split_sentences(doc: "Doc", text: str) -> list[list[Span]]:
    """The offsets of the Doc's tokens, but for white space, in sentences. The Doc is not changed.

    `text` has the line breaks, at the Doc's offsets.
    """
    from spacy.pipeline import Sentencizer  # noqa: PLC0415 - slow to import

    (follows_stop,) = Sentencizer().predict([doc])
    tokens = doc.to_array(["IDX", "LENGTH", "IS_SPACE"]).tolist()
    breaks = _line_breaks(text)
    sentences: list[list[Span]] = [[]]
    is_over = False
    for (start, length, is_space), is_after_stop in zip(tokens, follows_stop, strict=True):
        is_over = is_over or is_after_stop or start in breaks
        if is_space:
            continue
        if is_over:
            sentences.append(_take_opening_marks(text, sentences[-1], start))
            is_over = False
        sentences[-1].append((start, start + length))
    return [sentence for sentence in sentences if sentence]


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


def _line_breaks(text: str) -> set[int]:
    """Where a paragraph starts, or a capital does after a line that stopped well short."""
    longest = max((len(line.rstrip()) for line in text.splitlines()), default=0)
    width = min(longest, _WIDEST_WRAPPING)
    breaks = set()
    for match in _LINE.finditer(text):
        ends_paragraph = "\n" in match["gap"] or "\r" in match["gap"]
        if ends_paragraph or _stands_alone(match["line"].rstrip(), match["next"], width):
            breaks.add(match.end())
    return breaks


def _stands_alone(line: str, next_word: str, width: int) -> bool:
    if line.endswith(",") or next_word[:1].islower():
        return False
    return len(line) + len(next_word) < _FULL_LINE * width or _is_title(line)


def _is_title(line: str) -> bool:
    long_words = [word for word in line.split() if len(word) > 3]
    return len(long_words) > 2 and all(word[0].isupper() for word in long_words)
