"""A PDF's text. It has no paragraphs or cells, so those are told from where the words stand.

The pier was inspec-                The pier was inspected on 3 May.
ted on 3 May.
                                    7 July 2015 | It fell.
7 July       It fell.
2015
"""

import itertools
import json
import math
import re
import statistics
import subprocess
import sys
import unicodedata
from collections.abc import Iterator, Mapping, Sequence, Set
from typing import Any, NamedTuple

import mln
from temporal.formats.texts import pdf_lines
from temporal.formats.texts.contents import Contents, first_few, knowledge
from temporal.formats.texts.layout import CELL_BREAK, before_cell
from temporal.formats.texts.pdf_lines import Word
from temporal.formats.texts.wrapping import dehyphenated, unwrapped
from temporal.languages.tokens import MAX_CHARACTERS

MAX_SECONDS = 20

_PAGE_NUMBER = re.compile(knowledge("pdf")["page_number"])
_PRINT_STAMP = re.compile(knowledge("pdf")["print_stamp"])
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_SYMBOL_BULLET = re.compile("^[\ue000-\uf8ff]")
_NOT_TEXT = re.compile("[\0-\x08\x0e-\x1f\ud800-\udfff\ufffe]|\xad(?!$)")
_ITEM_MARK = re.compile(r"\W|\(?\w{1,3}[.)]|[\d.]{1,3}\.\d+")
_SENTENCE_END = re.compile(r"[.!?:][\"'’”)]*$")
_MARGIN = 0.1  # of a page's height, where running heads are
_EDGE = 30  # points, within which a browser prints its stamps
_MOST_NAMED = 5  # pages
# These are in heights of a line.
_CELL_GAP = 0.75
_TALLEST_CELL = 8
_NARROWEST_COLUMN = 12  # of running text
_WIDEST_SPACING = 2.5
_TOLERANCE = 0.15
# These are in spaces.
_WIDE_GAP = 2.5
_COLUMN_GAP = 1.5  # where other rows have a column


_Edge = tuple[int, int]  # a page, and a distance from its left side


class _Line(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    height: float
    page: int
    to_edge: float  # how far it is from the top or the bottom of its page
    is_in_margin: bool

    @property
    def edge(self) -> _Edge:
        return self.page, round(self.left)

    @property
    def is_wide(self) -> bool:
        return self.right - self.left > _NARROWEST_COLUMN * self.height


def read(data: bytes, encoding: str) -> Contents:
    pages = _pages(data)
    lines = [line for number, page in enumerate(pages) for line in _lines(page, number)]
    body = list(_without_running_heads(lines))
    if not body:
        raise mln.Error("it has no text; a scan needs text recognition (OCR) first")
    text = unwrapped(dehyphenated(_laid_out(body)))
    scans = [str(number) for number, page in enumerate(pages, 1) if page["is_scan"]]
    if not scans:
        return Contents(text)
    some = first_few(scans, _MOST_NAMED)
    return Contents(text, warnings=(f"pages that are only pictures were not read ({some})",))


def _pages(data: bytes) -> list[dict[str, Any]]:
    # With -P, the modules beside the program cannot stand in for Python's own.
    command = [sys.executable, "-P", pdf_lines.__file__, str(MAX_CHARACTERS)]
    try:
        done = subprocess.run(
            command, input=data, capture_output=True, timeout=MAX_SECONDS, check=True
        )
    except subprocess.TimeoutExpired:
        raise mln.TooLargeError(f"it is past the limit of {MAX_SECONDS} seconds to read") from None
    except subprocess.CalledProcessError:
        raise mln.TooLargeError(
            f"it is damaged, or past the limit of {pdf_lines.MAX_MEMORY:,} bytes of memory"
        ) from None
    match json.loads(done.stdout):
        case {"pages": pages}:
            return pages
        case {"too_large": limit}:
            raise mln.TooLargeError(f"it is past the limit of {limit}")
        case {"is_encrypted": True}:
            raise mln.Error("it is encrypted; save it with no password")
    raise mln.Error("it is damaged, or is not a PDF")


def _lines(page: dict[str, Any], number: int) -> Iterator[_Line]:
    lines = [[Word(*word) for word in line] for line in page["lines"]]
    columns = {round(word.left) for words in lines for word in _cell_starts(words, set())}
    for words in lines:
        baseline = statistics.median(word.baseline for word in words)
        height = statistics.median(word.height for word in words)
        to_edge = min(page["top"] - baseline, baseline - page["bottom"])
        is_in_margin = to_edge < _MARGIN * (page["top"] - page["bottom"])
        if text := _plain(_with_cells(words, columns)):
            left, right = words[0].left, words[-1].right
            yield _Line(text, left, right, baseline, height, number, to_edge, is_in_margin)


def _cell_starts(words: Sequence[Word], columns: Set[int]) -> Iterator[Word]:
    """The words after a gap that is far wider than the line's spaces."""
    pairs = list(itertools.pairwise(words))
    gaps = [second.left - first.right for first, second in pairs]
    space = statistics.median_low(gaps or [0])
    for gap, (before, word) in zip(gaps, pairs, strict=True):
        if before is words[0] and _ITEM_MARK.fullmatch(before.text):
            continue
        is_wide = gap > max(_CELL_GAP * word.height, _WIDE_GAP * min(space, word.height))
        if is_wide or (round(word.left) in columns and gap > _COLUMN_GAP * space):
            yield word


def _with_cells(words: Sequence[Word], columns: Set[int]) -> str:
    starts = set(_cell_starts(words, columns))
    pieces = [words[0].text]
    for word in words[1:]:
        if word in starts:
            pieces[-1] = before_cell(pieces[-1])
        pieces += [CELL_BREAK if word in starts else " ", word.text]
    return "".join(pieces)


def _plain(text: str) -> str:
    text = text.replace(pdf_lines.WRAPPING_HYPHEN, "-")
    text = _LIGATURE.sub(lambda letters: unicodedata.normalize("NFKC", letters[0]), text)
    return _NOT_TEXT.sub("", _SYMBOL_BULLET.sub("•", text)).replace("\xad", "-").strip()


def _without_running_heads(lines: Sequence[_Line]) -> Iterator[_Line]:
    """What a margin repeats is kept once, since it may be the title."""
    first_pages: dict[tuple[str, int], int] = {}
    for line in lines:
        if 0 <= line.to_edge < _EDGE and _PRINT_STAMP.search(line.text):
            continue
        if line.is_in_margin:
            words = _PAGE_NUMBER.sub("", line.text)
            first_page = first_pages.setdefault((words, round(line.baseline)), line.page)
            if not words or first_page != line.page:
                continue
        yield line


def _laid_out(lines: Sequence[_Line]) -> str:
    """With a blank line between paragraphs, and the cells of a row on one line."""
    spacing = _usual_spacing(lines)
    columns = _text_columns(lines)
    cells = [[lines[0]]]
    for line, following in itertools.pairwise(lines):
        if _is_next_cell(line, following, columns) or not _goes_on(line, following, spacing):
            cells.append([])
        cells[-1].append(following)
    pieces = []
    for cell, next_cell in itertools.pairwise(cells):
        if _is_next_cell(cell[-1], next_cell[0], columns):
            words = dehyphenated("\n".join(line.text for line in cell)).replace("\n", " ")
            pieces += [before_cell(words), CELL_BREAK]
        else:
            pieces += [_paragraph(cell), "\n\n"]
    return "".join([*pieces, _paragraph(cells[-1])])


def _paragraph(lines: Sequence[_Line]) -> str:
    """In running text, a full line goes on in the next, even within a name or a date."""
    has_lower_start = any(line.text[0].islower() for line in lines[1:])
    is_running = has_lower_start or _SENTENCE_END.search(lines[-1].text)
    edge = max(line.right for line in lines)
    pieces = [lines[0].text]
    for line, following in itertools.pairwise(lines):
        word = following.text.partition(" ")[0]
        word_width = (following.right - following.left) * (len(word) + 1) / len(following.text)
        is_full = line.right + word_width > edge and line.text[-1].isalnum()
        is_plain_word = word.rstrip(",.").isalnum() and not _ITEM_MARK.fullmatch(word)
        pieces += [" " if is_running and is_full and is_plain_word else "\n", following.text]
    return "".join(pieces)


def _drop(line: _Line, following: _Line) -> float:
    """How far the next line is below this one, in heights of a line."""
    return (line.baseline - following.baseline) / max(line.height, 1)


def _usual_spacing(lines: Sequence[_Line]) -> float:
    """That of the lines that go on in lower case, or if there are none, of all."""
    drops = [(_drop(*pair), pair[1].text[0].islower()) for pair in itertools.pairwise(lines)]
    near = [(drop, goes_on) for drop, goes_on in drops if 0 < drop < _WIDEST_SPACING]
    wrapped = [drop for drop, goes_on in near if goes_on]
    return statistics.median_low(wrapped or [drop for drop, _ in near] or [1])


def _text_columns(lines: Sequence[_Line]) -> dict[_Edge, float]:
    """The left edges at which running text is wrapped, each with its nearest right edge."""
    columns: dict[_Edge, float] = {}
    for line, following in itertools.pairwise(lines):
        if line.is_wide and following.text[0].islower() and _drop(line, following) > 0:
            columns[following.edge] = min(line.right, columns.get(following.edge, math.inf))
    return columns


def _is_next_cell(line: _Line, following: _Line, columns: Mapping[_Edge, float]) -> bool:
    """Running text beside running text is the page's next column, and no cell."""
    ends_a_column = columns.get(line.edge, math.inf) < following.left
    if ends_a_column and (following.is_wide or following.edge in columns):
        return False
    is_beside = following.page == line.page and following.left > line.right
    return is_beside and -_TALLEST_CELL < _drop(line, following) < 1 - 2 * _TOLERANCE


def _goes_on(line: _Line, following: _Line, spacing: float) -> bool:
    """Whether two lines are of one paragraph."""
    if following.text[0].islower() and not _SENTENCE_END.search(line.text):
        return True
    if abs(line.height - following.height) > _TOLERANCE * line.height:
        return False
    is_new_row = CELL_BREAK in following.text or (
        CELL_BREAK in line.text and following.left < line.left + line.height
    )
    if is_new_row:
        return False
    if following.page != line.page or _drop(line, following) < 0:  # a new page or column
        return not _SENTENCE_END.search(line.text)
    is_indented = following.left > line.left + line.height / 2
    if is_indented and _SENTENCE_END.search(line.text):
        return False
    return _drop(line, following) < spacing + _TOLERANCE
