"""A mail's body as the messages that it holds, each in one piece and under its own date.

    On 3 March 2024, Ann wrote:       I called a plumber yesterday.
    > The boiler failed
    > yesterday.                      From: Ann
    I called a plumber yesterday.     Date: 3 March 2024
    > It is cold.
                                      The boiler failed yesterday.

                                      It is cold.

A time leans on the last heading above it, so the writer's own words come before every heading.
A quotation whose day cannot be told gets "Date: unknown", so that it leans on no other.
"""

import bisect
import re
from collections.abc import Sequence
from typing import NamedTuple

from temporal.formats.texts import quoted_dates
from temporal.formats.texts.contents import knowledge
from temporal.formats.texts.headings import Heading, Line, attribution_at, heading_at
from temporal.formats.texts.layout import INVISIBLE
from temporal.formats.texts.wrapping import unwrapped

_RUN_ON_HEADER = re.compile(knowledge("mail")["run_on_header"])
_RULE = re.compile(knowledge("mail")["rule"])
_LINK = re.compile(knowledge("mail")["link"])
_MARKS = re.compile(r"(?: {0,4}>)*+ ?")


class _Message(NamedTuple):
    depth: int  # of quoting
    latest: str | None  # its day, or else that of the message that quotes it
    lines: list[str]


def messages(
    body: str, day: str | None, *, is_flowed: bool = False, deletes_space: bool = False
) -> list[str]:
    """The writer's own words, and then each quoted message. The options are RFC 3676's."""
    lines = _lines(_LINK.sub("", body).translate(INVISIBLE), is_flowed, deletes_space)
    found = _sorted_out(lines, day)
    texts = ("\n".join(message.lines) for message in found)
    return [unwrapped(re.sub(r"\n{3,}", "\n\n", text)).strip() for text in texts]


def quotes_a_mail(text: str) -> bool:
    if ">" not in text:
        return False
    lines = _lines(text)
    return any(attribution_at(lines, number) for number in range(len(lines)))


def heading(sender: str | None, day: str | None, subject: str | None = None) -> str:
    fields = {"From": sender, "Date": day, "Subject": subject}
    return "\n".join(f"{name}: {value}" for name, value in fields.items() if value)


def _lines(text: str, is_flowed: bool = False, deletes_space: bool = False) -> list[Line]:
    lines = list(map(_line, re.split(r"\r\n?|\n", text)))
    if is_flowed:
        lines = _flowed(lines, deletes_space)
    return [Line(depth, part) for depth, words in lines for part in _parts(words)]


def _line(text: str) -> Line:
    if text.startswith(">From "):  # a mailbox marks such a line, lest it seem to start a mail
        return Line(0, text[1:])
    marks = _MARKS.match(text)
    assert marks
    return Line(marks[0].count(">"), text[marks.end() :])


def _parts(words: str) -> list[str]:
    """A line, or the several that it is if it has a header in it."""
    header = r"\nFrom: \g<sender>\nDate: \g<date>\n\n"
    return _RUN_ON_HEADER.sub(header, " ".join(words.split())).split("\n")


def _flowed(lines: Sequence[Line], deletes_space: bool) -> list[Line]:
    """A line that ends in a space goes on in the next."""
    paragraphs: list[tuple[int, list[str]]] = []
    goes_on = False
    for depth, words in lines:
        if not (goes_on and words and paragraphs[-1][0] == depth):
            paragraphs.append((depth, []))
        goes_on = words.endswith(" ") and words != "-- "
        paragraphs[-1][1].append(words[:-1] if goes_on and deletes_space else words)
    return [Line(depth, "".join(pieces)) for depth, pieces in paragraphs]


def _sorted_out(lines: Sequence[Line], day: str | None) -> list[_Message]:
    found = [_Message(0, day, [])]
    unfinished = found.copy()  # the outermost first
    last = None  # the message of the line before
    number = 0
    while number < len(lines):
        depth, words = lines[number]
        message = unfinished[bisect.bisect(unfinished, depth, key=lambda one: one.depth) - 1]
        above = heading_at(lines, number)
        if not above and words and depth > message.depth:  # a quotation that nothing brings in
            above = Heading(depth, number)
        if above:
            while unfinished and unfinished[-1].depth >= above.depth:
                unfinished.pop()
            found.append(_started(above, message))
            unfinished.append(found[-1])
            number = above.end
            continue
        if message is not last:  # the words on either side of a quotation are not one sentence
            message.lines.append("")
        message.lines.append("" if _RULE.fullmatch(words) else words)
        last = message
        number += 1
    return found


def _started(above: Heading, quoting: _Message) -> _Message:
    day, spelling = quoted_dates.settled(above.date, quoting.latest)
    first_lines = [heading(above.sender, spelling, above.subject), ""]
    return _Message(above.depth, day or quoting.latest, first_lines)
