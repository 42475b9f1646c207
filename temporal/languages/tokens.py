"""Tokens and sentences, from spaCy, as offsets into the text exactly as it was given."""

import re
import threading
from functools import cache
from typing import TYPE_CHECKING

import mln
from temporal.document import Span

if TYPE_CHECKING:
    from spacy.language import Language

MAX_CHARACTERS = 1_000_000
_LONGEST_WORD = 200
_MAX_VOCABULARY = 100_000
_SEPARATORS = re.compile(r"[\s\ufeff\u200b\x00-\x1f\ud800-\udfff]")
# A pipeline's caches and string store change as it runs, so threads take turns.
spacy_lock = threading.Lock()


@cache
def load_pipeline(name: str | None) -> "Language":
    """A spaCy pipeline by name or path; with None, the blank English one that needs no download."""
    import spacy  # noqa: PLC0415 - slow to import, and documents may bring their own tokens

    if name is None:
        blank = spacy.blank("en")
        blank.add_pipe("sentencizer")
        return blank
    try:
        return spacy.load(name, exclude=["ner", "tlink"])
    except (OSError, ValueError):
        raise mln.Error(
            f"cannot load the spaCy pipeline {name}; get it with: python -m spacy download {name}"
        ) from None


def check_text(text: object) -> None:
    if not isinstance(text, str):
        raise mln.Error(f"a text is a string, not {text!r:.40}")
    if len(text) > MAX_CHARACTERS:
        raise mln.TooLargeError(
            f"the text has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}"
        )


def sentences(text: str) -> list[list[Span]]:
    """Each sentence's tokens. A line break ends a sentence unless it looks like wrapping."""
    check_text(text)
    # The tokenizer takes quadratic time over a long run of signs, so that is read as one word.
    plain = re.sub(
        rf"\S{{{_LONGEST_WORD},}}", lambda run: "x" * len(run[0]), _SEPARATORS.sub(" ", text)
    )
    with spacy_lock:
        if len(load_pipeline(None).vocab) > _MAX_VOCABULARY:  # it keeps every word that it has seen
            load_pipeline.cache_clear()
        pipeline = load_pipeline(None)
        table = pipeline(plain).to_array(["IDX", "LENGTH", "SENT_START", "IS_SPACE"]).tolist()
    result: list[list[Span]] = []
    breaks, pending = _line_breaks(text), True
    for start, length, sentence_start, is_space in table:
        pending = pending or sentence_start == 1 or start in breaks
        if is_space:
            continue
        if pending:
            result.append(_opening_marks(text, result[-1], start) if result else [])
        result[-1].append((start, start + length))
        pending = False
    return [sentence for sentence in result if sentence]


def _opening_marks(text: str, previous: list[Span], start: int) -> list[Span]:
    """Take from the last sentence's end the quotes and brackets that open the next."""
    moved: list[Span] = []
    while (
        previous and previous[-1][1] == start and not text[slice(*previous[-1])].strip("\"'`“‘([")
    ):
        moved.insert(0, previous.pop())
        start = moved[0][0]
    return moved


def _line_breaks(text: str) -> set[int]:
    """Where a paragraph starts, or a capital does after a line that stopped well short."""
    lines = [len(line.rstrip()) for line in text.splitlines()]
    width, breaks = min(max(lines, default=0), 100), set()
    for match in re.finditer(r"([^\r\n]*+)(\r\n|\r|\n|\Z)(\s*+)(?=(\S{0,40}))", text):
        line, _, gap, word = match.groups()
        line = line.rstrip()
        stopped_short = len(line) + len(word) < 0.8 * width or _is_title(line)
        if (
            "\n" in gap
            or "\r" in gap
            or (stopped_short and not word[:1].islower() and not line.endswith(","))
        ):
            breaks.add(match.end())
    return breaks


def _is_title(line: str) -> bool:
    words = [word for word in line.split() if len(word) > 3]
    return len(words) > 2 and all(word[0].isupper() for word in words)
