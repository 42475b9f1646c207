"""Which line breaks end a sentence, and which are mere wrapping."""

import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from temporal.languages.english import boundaries

_WIDEST_WRAPPING = 100  # characters
_NARROWEST_WRAPPING = 50
_FULL_LINE = 0.8  # the share of the width that a wrapped line fills, with the word that follows it
_LINE = re.compile(r"[^\S\r\n]*+(?P<whole>(?:>[> ]*+)?(?P<words>[^\r\n]*+))(?:\r\n|\r|\n|\Z)")
_ITEM = re.compile(
    r"""
    [-*+•‣◦▪–—]\s | \#+\s | \|                      # a bullet, a heading or a row in Markdown
    | \(?(?:\d\d?|[a-z]|[ivx]{2,4})\)\s | \d\d?\.\s  # a numbered item
    | \[?(?:\d{4}-\d\d-\d\d|\d\d?:\d\d)              # an entry in a log
    | (?:[A-Z][\w/-]{1,20}|b?cc):\s                  # a field, such as a mail's "Subject:"
    """,
    re.VERBOSE,
)


class _Line(NamedTuple):
    start: int  # of its first token
    words: str  # without the marks that quote it in a mail
    length: int


def sentence_starts(text: str) -> set[int]:
    """The offsets of the lines that start a sentence, whether or not a full stop comes first."""
    lines = [
        _Line(match.start("whole"), match["words"].rstrip(), len(match[0].rstrip()))
        for match in _LINE.finditer(text)
    ]
    longest = max(line.length for line in lines)
    starts = set()
    for paragraph in _paragraphs(lines):
        width = min(_own_width(paragraph) or longest, _WIDEST_WRAPPING)
        starts.add(paragraph[0].start)
        for line, following in itertools.pairwise(paragraph):
            if _is_break(line, following, width):
                starts.add(following.start)
    return starts


def _paragraphs(lines: Sequence[_Line]) -> Iterator[list[_Line]]:
    for has_words, run in itertools.groupby(lines, key=lambda line: bool(line.words)):
        if has_words:
            yield list(run)


def _own_width(paragraph: Sequence[_Line]) -> int | None:
    """A paragraph shows the width that it was wrapped to if a line of it goes on in lower case."""
    width = max(line.length for line in paragraph)
    is_wrapped = any(line.words[0].islower() for line in paragraph[1:])
    return width if is_wrapped and width >= _NARROWEST_WRAPPING else None


def _is_break(line: _Line, following: _Line, width: int) -> bool:
    last_word = line.words.rsplit(maxsplit=1)[-1]
    dangles = last_word.lower() in boundaries.DANGLING and not last_word.isupper()
    if _ITEM.match(following.words):
        return not dangles or bool(_ITEM.match(line.words))
    if dangles or line.words.endswith(",") or following.words[0].islower():
        return False
    next_word = following.words.split(maxsplit=1)[0]
    return line.length + len(next_word) < _FULL_LINE * width or _is_title(line.words)


def _is_title(line: str) -> bool:
    long_words = [word for word in line.split() if len(word) > 3]
    return len(long_words) > 2 and all(word[0].isupper() for word in long_words)
