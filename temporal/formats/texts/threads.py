"""A mail's body as the messages that it holds, each in one piece and under its own date.

    On 3 March 2024, Ann wrote:       I called a plumber yesterday.
    > The boiler failed
    > yesterday.                      From: Ann
    I called a plumber yesterday.     Date: 3 March 2024
    > It is cold.
                                      The boiler failed yesterday.

                                      It is cold.

A time leans on the last heading above it, so the writer's own words come before every heading.
"""

import bisect
import re
from collections.abc import Sequence
from typing import NamedTuple

from temporal.formats.texts.contents import knowledge
from temporal.formats.texts.wrapping import unwrapped

_PATTERNS = {name: re.compile(pattern) for name, pattern in knowledge("mail").items()}
_MARKS = re.compile(r"(?: {0,4}>)*+ ?")
_LONGEST_HEADING = 300  # characters
_HEADER_LINES = 8  # within which a quoted header names its date


class _Line(NamedTuple):
    depth: int  # of quoting
    words: str


def messages(body: str, *, is_flowed: bool = False, deletes_space: bool = False) -> list[str]:
    """The writer's own words, and then each quoted message. The options are RFC 3676's."""
    lines = [_line(text) for text in re.split(r"\r\n?|\n", _PATTERNS["link"].sub("", body))]
    if is_flowed:
        lines = _flowed(lines, deletes_space)
    texts = ("\n".join(message) for message in _sorted_out(lines))
    return [unwrapped(re.sub(r"\n{3,}", "\n\n", text)).strip() for text in texts]


def heading(sender: str | None, date: str | None, subject: str | None = None) -> str:
    fields = {"From": sender, "Date": date, "Subject": subject}
    return "\n".join(f"{name}: {value}" for name, value in fields.items() if value)


def _line(text: str) -> _Line:
    marks = _MARKS.match(text)
    assert marks
    return _Line(marks[0].count(">"), text[marks.end() :])


def _flowed(lines: Sequence[_Line], deletes_space: bool) -> list[_Line]:
    """A line that ends in a space goes on in the next."""
    paragraphs: list[tuple[int, list[str]]] = []
    goes_on = False
    for depth, words in lines:
        if not (goes_on and words and paragraphs[-1][0] == depth):
            paragraphs.append((depth, []))
        goes_on = words.endswith(" ") and words != "-- "
        paragraphs[-1][1].append(words[:-1] if goes_on and deletes_space else words)
    return [_Line(depth, "".join(pieces)) for depth, pieces in paragraphs]


def _sorted_out(lines: Sequence[_Line]) -> list[list[str]]:
    """Each message's lines."""
    found: list[list[str]] = [[]]
    unfinished = [(0, found[0])]  # with their depths, the outermost first

    def start(depth: int) -> list[str]:
        while unfinished and unfinished[-1][0] >= depth:
            unfinished.pop()
        found.append([])
        unfinished.append((depth, found[-1]))
        return found[-1]

    last = None  # the message and the depth of the line before
    number = 0
    while number < len(lines):
        if attribution := _attribution(lines, number):
            start(attribution.depth).extend([attribution.heading, ""])
            number = attribution.end
            continue
        if _starts_header(lines, number):
            start(lines[number].depth)
        depth, words = lines[number]
        number += 1
        place = bisect.bisect(unfinished, depth, key=lambda pair: pair[0]) - 1
        message = unfinished[place][1]
        if last != (place, depth):
            message.append("")
        last = (place, depth)
        message.append(_tidy(words))
    return found


class _Attribution(NamedTuple):
    heading: str
    depth: int  # of the message that it brings in
    end: int  # the number of that message's first line


def _attribution(lines: Sequence[_Line], number: int) -> _Attribution | None:
    """Such as "On 3 March, Ann wrote:", which may be wrapped."""
    depth = lines[number].depth
    for end in (number + 1, number + 2):
        words = " ".join(line.words.strip() for line in lines[number:end])
        if not words.endswith(":") or len(words) > _LONGEST_HEADING:
            continue
        match = _PATTERNS["attribution"].fullmatch(words)
        if end == number + 1:
            match = match or _PATTERNS["sender_first"].fullmatch(words)
        following = [line for line in lines[end : end + _HEADER_LINES] if line.words.strip()]
        if match and following and following[0].depth >= depth:
            return _Attribution(heading(match["sender"], match["date"]), following[0].depth, end)
    return None


def _starts_header(lines: Sequence[_Line], number: int) -> bool:
    """As Outlook quotes a message, and as most programs forward one."""
    if _field_name(lines[number]) != "from":
        return False
    names = map(_field_name, lines[number + 1 : number + _HEADER_LINES])
    return any(name in ("sent", "date") for name in names)


def _field_name(line: _Line) -> str | None:
    field = _PATTERNS["field"].fullmatch(line.words.strip())
    return field["name"].lower() if field else None


def _tidy(words: str) -> str:
    bare = words.strip()
    if len(bare) < _LONGEST_HEADING and _PATTERNS["divider"].fullmatch(bare):
        return ""
    if field := _PATTERNS["field"].fullmatch(bare):
        return f"{field['name']}: {field['value']}"
    return bare
