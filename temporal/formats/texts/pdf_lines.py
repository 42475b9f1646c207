"""A program that takes a PDF on standard input, and prints its words and their places as JSON.

PDFium cannot be told how far a page may expand, and a few bytes can make it work for hours. So it
runs in a process of its own, with limits. This file imports nothing of ours, to start quickly.
"""

import ctypes
import json
import math
import statistics
import sys
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

Box = tuple[float, float, float, float]  # left, bottom, right and top

MAX_PAGES = 2_000
MAX_MEMORY = 1_000_000_000  # bytes

WRAPPING_HYPHEN = "\2"  # PDFium's mark for one at the end of a line
# A note's number, in heights of the word before it.
_RAISED = 0.15
_SMALL = 0.9
_SAMPLED = 7  # one letter in so many tells which way the text runs


class Word(NamedTuple):
    """Its place is in points, rightwards and upwards on the upright page."""

    text: str
    left: float
    right: float
    baseline: float
    height: float


class _RefusalError(Exception):
    pass


def main(max_characters: int) -> None:
    if sys.platform == "linux":
        import resource  # noqa: PLC0415 - Windows has none, and macOS does not keep to it

        allowed, _ = resource.getrlimit(resource.RLIMIT_AS)
        if not 0 <= allowed < MAX_MEMORY:
            resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    answer: dict[str, Any]
    try:
        document = pypdfium2.PdfDocument(sys.stdin.buffer.read())
        _check_size(document, max_characters)
        answer = {"pages": [_page(page) for page in document]}
    except _RefusalError as error:
        answer = {"too_large": str(error)}
    except pypdfium2.PdfiumError as error:
        answer = {"is_encrypted": error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)}
    sys.stdout.write(json.dumps(answer))


def _check_size(document: pypdfium2.PdfDocument, max_characters: int) -> None:
    if len(document) > MAX_PAGES:
        raise _RefusalError(f"{MAX_PAGES:,} pages")
    characters = 0
    for page in document:
        characters += page.get_textpage().count_chars()
        page.close()
        if characters > max_characters:
            raise _RefusalError(f"{max_characters:,} characters")


def _page(page: pypdfium2.PdfPage) -> dict[str, Any]:
    turns = _quarter_turns(page.get_textpage())
    page.set_rotation(90 * turns)  # PDFium orders the words as they stand on the turned page
    _, bottom, _, top = _upright(page.get_bbox(), turns)
    lines = _lines(_letters(page.get_textpage(), turns))
    has_picture = not lines and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    page.close()
    return {"bottom": bottom, "top": top, "lines": lines, "is_scan": has_picture}


def _quarter_turns(text: pypdfium2.PdfTextPage) -> int:
    """How far most of the text is turned to the left, as it may be on a landscape page."""
    turns = []
    matrix = raw.FS_MATRIX()
    for index in range(0, text.count_chars(), _SAMPLED):
        raw.FPDFText_GetMatrix(text, index, matrix)
        turns.append(round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4)
    return statistics.mode(turns or [0])


def _upright(box: Box, turns: int) -> Box:
    left, bottom, right, top = box
    for _ in range(turns):
        left, bottom, right, top = bottom, -right, top, -left
    return left, bottom, right, top


def _letters(text: pypdfium2.PdfTextPage, turns: int) -> Iterator[Word]:
    x, y = ctypes.c_double(), ctypes.c_double()
    for index in range(text.count_chars()):
        character = chr(min(raw.FPDFText_GetUnicode(text, index), sys.maxunicode))
        left, bottom, right, top = _upright(text.get_charbox(index, loose=True), turns)
        raw.FPDFText_GetCharOrigin(text, index, x, y)
        _, baseline, _, _ = _upright((x.value, y.value, x.value, y.value), turns)
        yield Word(character, left, right, baseline, top - bottom)


def _lines(letters: Iterable[Word]) -> list[list[Word]]:
    lines: list[list[Word]] = []
    gap = ""  # the white space since the last letter
    for letter in letters:
        if letter.text.isspace():
            gap += letter.text
            continue
        last = lines[-1][-1] if lines else None
        if last is None or _starts_line(letter, last, gap):
            lines.append([letter])
        elif _is_note_mark(letter, last):
            lines[-1][-1] = last._replace(right=letter.right)
        elif gap:
            lines[-1].append(letter)
        else:
            lines[-1][-1] = last._replace(text=last.text + letter.text, right=letter.right)
        gap = ""
    return lines


def _starts_line(letter: Word, last: Word, gap: str) -> bool:
    """PDFium breaks a line around a raised sign, and misses a break between tight lines."""
    is_level = abs(letter.baseline - last.baseline) < last.height / 2
    if "\n" in gap or last.text.endswith(WRAPPING_HYPHEN):
        return not (is_level and letter.left > last.left)
    return not is_level and letter.right < last.left


def _is_note_mark(letter: Word, word: Word) -> bool:
    """Its digits would run into the year before it."""
    is_raised = letter.baseline - word.baseline > _RAISED * word.height
    is_close = abs(letter.left - word.right) < word.height / 2
    return letter.text.isdigit() and is_raised and is_close and letter.height < _SMALL * word.height


if __name__ == "__main__":
    main(int(sys.argv[1]))
