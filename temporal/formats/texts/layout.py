"""An HTML tree as the text that the later stages read.

    <h1>Repairs</h1>                                  Repairs
    <ol start=3><li>The roof <b>fell</b></ol>
    <table><tr><td>It was mended.<td>2 May</table>    3. The roof fell

                                                      It was mended | 2 May

A table's row is one sentence, so that a date stays with its event.
"""

import itertools
import re
from collections.abc import Container
from dataclasses import dataclass, field

from lxml import etree

from temporal.formats.texts.contents import check_limit, knowledge
from temporal.formats.texts.elements import Element, opening_words
from temporal.languages.tokens import MAX_CHARACTERS

CELL_BREAK = " | "
INVISIBLE = dict.fromkeys(map(ord, "\xad\u200b\u2060\ufeff"))

_BREAKS = {
    **dict.fromkeys(knowledge("html")["lines"].split(), 1),
    **dict.fromkeys(knowledge("html")["paragraphs"].split(), 2),
}
_CELLS = ("td", "th")
_SET_APART = ("span", "time", "a")  # style sheets often put space between these
_RUNS_TOGETHER = re.compile(r"\d[A-Z]|[a-z]\d")
_KEEPS_LINES = re.compile(r"white-space\s*:\s*pre")
_NUMBER = re.compile(r"\d{1,9}")
_LONGEST_LABEL = 40  # characters of a cell that is repeated in each row that it spans
_SURELY_TOO_LONG = 4 * MAX_CHARACTERS  # even with all the spaces that indent it
_MOST_SPANNED = 100  # rows


def laid_out(root: Element, unseen: Container[Element], *, marks_quotes: bool = False) -> str:
    """With `marks_quotes`, a line starts with a > for each quotation that it is in, as in mail."""
    page = _Page(marks_quotes)
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if event == "end":
            if element not in unseen:
                page.close(element)
            page.write(element.tail)
        elif element in unseen:
            walk.skip_subtree()
        else:
            page.open(element)
            page.write(element.text)
    return "".join(page.pieces)


def before_cell(text: str) -> str:
    """A cell's text without its last full stop, which would part it from the rest of its row."""
    return text.removesuffix(".")


@dataclass
class _Page:
    marks_quotes: bool
    pieces: list[str] = field(default_factory=list)
    length: int = 0
    # What is owed before the next word:
    line_breaks: int = 0
    has_space: bool = False
    is_new_element: bool = False
    is_new_cell: bool = False
    item_number: str = ""
    # What is open:
    quotes: int = 0
    verbatim: list[Element] = field(default_factory=list)  # these keep their line breaks
    counters: list[int | None] = field(default_factory=list)  # each list's next number
    row_starts: list[int] = field(default_factory=list)  # as places among the pieces
    labels: dict[Element, str] = field(default_factory=dict)  # for rows, from a cell above them

    def open(self, element: Element) -> None:
        self._break_at(element)
        if element.tag == "pre" or _KEEPS_LINES.search(element.get("style", "")):
            self.verbatim.append(element)
        match element.tag:
            case "br":
                self.line_breaks += 1
            case "blockquote":
                self.quotes += 1
            case "ul":
                self.counters.append(None)
            case "ol":
                self.counters.append(_number(element, "start", 1))
            case "li" if self.counters and self.counters[-1] is not None:
                number = _number(element, "value", self.counters[-1])
                self.item_number = f"{number}. "
                self.counters[-1] = number + 1
            case "tr":
                self.is_new_cell = False
                self.row_starts.append(len(self.pieces))
                self.write(self.labels.pop(element, None))
            case "td" | "th" if self.row_starts:
                self.is_new_cell = len(self.pieces) > self.row_starts[-1]
                self._label_rows_below(element)

    def close(self, element: Element) -> None:
        self._break_at(element)
        if self.verbatim and self.verbatim[-1] is element:
            self.verbatim.pop()
        match element.tag:
            case "blockquote":
                self.quotes -= 1
            case "ul" | "ol":
                self.counters.pop()
            case "li":
                self.item_number = ""
            case "tr":
                self.is_new_cell = False
                self.row_starts.pop()

    def write(self, text: str | None) -> None:
        if not text:
            return
        if len(text) > _SURELY_TOO_LONG:
            check_limit(len(text.strip()), MAX_CHARACTERS, "characters")
        visible = text.translate(INVISIBLE)
        first, *others = re.split(r"\r\n?|\n", visible) if self.verbatim else [visible]
        self._write_line(first)
        for line in others:
            self.line_breaks += 1
            self._write_line(line)

    def _write_line(self, line: str) -> None:
        self.has_space |= line[:1].isspace()
        words = " ".join(line.split())
        if not words:
            return
        if self.is_new_cell:
            self.pieces[-1] = before_cell(self.pieces[-1])
        piece = self._gap_before(words) + self.item_number + words
        self.pieces.append(piece)
        self.length += len(piece)
        check_limit(self.length, MAX_CHARACTERS, "characters")
        self.line_breaks = 0
        self.has_space = line[-1].isspace()
        self.is_new_element = self.is_new_cell = False
        self.item_number = ""

    def _gap_before(self, words: str) -> str:
        marks = ">" * self.quotes + " " if self.marks_quotes and self.quotes else ""
        if not self.pieces:
            return marks
        if self.is_new_cell:
            return CELL_BREAK
        if self.line_breaks:
            return "\n" * min(self.line_breaks, 2) + marks
        runs_together = self.is_new_element and _RUNS_TOGETHER.match(
            self.pieces[-1][-1:] + words[0]
        )
        return " " if self.has_space or runs_together else ""

    def _break_at(self, element: Element) -> None:
        self.line_breaks = max(self.line_breaks, _BREAKS.get(element.tag, 0))
        self.has_space |= element.tag in _CELLS
        self.is_new_element |= element.tag in _SET_APART

    def _label_rows_below(self, cell: Element) -> None:
        """One date often spans the rows of several events."""
        row = cell.getparent()
        spanned = min(_number(cell, "rowspan", 1), _MOST_SPANNED)
        if spanned < 2 or row is None or cell.getprevious() is not None:
            return
        label = opening_words(cell)
        if len(label) <= _LONGEST_LABEL:
            below = itertools.islice(row.itersiblings("tr"), spanned - 1)
            self.labels.update(dict.fromkeys(below, label))


def _number(element: Element, attribute: str, default: int) -> int:
    value = element.get(attribute, "").strip()
    return int(value) if _NUMBER.fullmatch(value) else default
