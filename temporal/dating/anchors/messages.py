"""The messages and a diary's entries inside a text. Each has its own "today", in its header.

Thanks, that is settled.                    the text's date
On 3 March 2024, Ann wrote:
> I am writing to complain.                 3 March 2024
I am sorry to hear it.                      the text's date again, since the marks have ended
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from temporal.algebra.dates import DAY
from temporal.dating.anchors.phrases import Phrase
from temporal.dating.outline import Outline
from temporal.languages.english.times import HEADERS

_LONGEST_LABEL = 24  # characters before a header's date
_QUOTED_LINES = re.compile(r"[^\n]*\n\s*(?:>[^\n]*(?:\n\s*|\Z))+")


class Message(NamedTuple):
    start: int  # an offset in the text
    end: int  # unless the next one starts sooner
    header: int | None  # the number of the phrase that dates it; None under "Date: unknown"


def messages_of(outline: Outline, phrases: Sequence[Phrase]) -> list[Message]:
    """In the text's order."""
    undated = HEADERS["undated"].finditer(outline.analysis.tokens.text)
    messages = [*_dated(outline, phrases), *(Message(*one.span(), None) for one in undated)]
    return sorted(messages, key=lambda message: message.start)


def _dated(outline: Outline, phrases: Sequence[Phrase]) -> Iterator[Message]:
    tokens = outline.analysis.tokens
    text = tokens.text
    for number, phrase in enumerate(phrases):
        start = tokens.offsets[phrase.tokens.start][0]
        end = tokens.offsets[phrase.tokens.stop - 1][1]
        is_a_header = is_a_dateline(outline, phrase.tokens) or _has_a_label(text, start, end)
        if is_a_header and phrase.stretch.in_whole_days().length == DAY:
            quoted = _QUOTED_LINES.match(text, end)
            yield Message(end, quoted.end() if quoted else len(text), number)


def is_a_dateline(outline: Outline, tokens: range) -> bool:
    """Whether these tokens stand on a line with no other word, as a diary's dates do."""
    others = (one for one in outline.analysis.tokens.sentence_at(tokens.start) if one not in tokens)
    is_in_a_label = outline.is_in_a_label(tokens.start)
    return is_in_a_label and not any(outline.words[one].isalpha() for one in others)


def _has_a_label(text: str, start: int, end: int) -> bool:
    """Whether its line is like "Sent: 3 March" or "On 3 March, Ann wrote:"."""
    _, line_break, label = text[max(start - _LONGEST_LABEL, 0) : start].rpartition("\n")
    if not line_break and start > _LONGEST_LABEL:
        return False
    return bool(HEADERS["sent"].fullmatch(label) or HEADERS["attribution"].match(text, end))
