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

_ATTRIBUTIONS = list(map(re.compile, knowledge("mail")["attributions"]))
_FIELD = re.compile(knowledge("mail")["field"])
_DIVIDER = re.compile(knowledge("mail")["divider"])
_LINK = re.compile(knowledge("mail")["link"])
_MARKS = re.compile(r"(?: {0,4}>)*+ ?")
_LONGEST_HEADING = 300  # characters
_HEADER_LINES = 8  # within which a quoted header names its date


class _Line(NamedTuple):
    depth: int  # of quoting
    words: str


def messages(body: str, *, is_flowed: bool = False, deletes_space: bool = False) -> list[str]:
    """The writer's own words, and then each quoted message. The options are RFC 3676's."""
    lines = _lines(_LINK.sub("", body), is_flowed, deletes_space)
    texts = ("\n".join(message) for message in _sorted_out(lines))
    return [unwrapped(re.sub(r"\n{3,}", "\n\n", text)).strip() for text in texts]


def quotes_a_mail(text: str) -> bool:
    if ">" not in text:
        return False
    lines = _lines(text)
    return any(_attribution(lines, number) for number in range(len(lines)))


def heading(sender: str | None, date: str | None, subject: str | None = None) -> str:
    fields = {"From": sender, "Date": date, "Subject": subject}
    return "\n".join(f"{name}: {value}" for name, value in fields.items() if value)


def _lines(text: str, is_flowed: bool = False, deletes_space: bool = False) -> list[_Line]:
    lines = list(map(_line, re.split(r"\r\n?|\n", text)))
    if is_flowed:
        lines = _flowed(lines, deletes_space)
    return [_Line(depth, " ".join(words.split())) for depth, words in lines]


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

    last = None  # the place and the depth of the line before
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
        if last != (place, depth):  # the words on either side of a quotation are not one sentence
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
    depth, first = lines[number]
    match = _as_attribution(first)
    end = number + 1
    if not match and first.startswith("On ") and end < len(lines):
        second = lines[end].words
        match = None if _as_attribution(second) else _as_attribution(f"{first} {second}")
        end += 1
    if not match:
        return None
    following = next((line for line in lines[end : end + _HEADER_LINES] if line.words), None)
    if following is None or following.depth < depth:
        return None
    # With no marks and no clock time, it is a sentence of the writer's, who goes on afterwards.
    if following.depth == 0 and ":" not in match["date"]:
        return None
    return _Attribution(heading(match["sender"], match["date"]), following.depth, end)


def _as_attribution(words: str) -> re.Match[str] | None:
    if not words.endswith(":") or len(words) > _LONGEST_HEADING:
        return None
    return next(filter(None, (pattern.fullmatch(words) for pattern in _ATTRIBUTIONS)), None)


def _starts_header(lines: Sequence[_Line], number: int) -> bool:
    """As Outlook quotes a message, and as most programs forward one."""
    if _field_name(lines[number]) != "from":
        return False
    names = map(_field_name, lines[number + 1 : number + _HEADER_LINES])
    return any(name in ("sent", "date") for name in names)


def _field_name(line: _Line) -> str | None:
    field = _FIELD.fullmatch(line.words)
    return field["name"].lower() if field else None


def _tidy(words: str) -> str:
    if len(words) < _LONGEST_HEADING and _DIVIDER.fullmatch(words):
        return ""
    if field := _FIELD.fullmatch(words):
        return f"{field['name']}: {field['value']}"
    return words
