"""Files with tabs between their columns, and no quoting."""

from collections.abc import Iterator

import mln
from temporal.formats import encodings


def rows(
    path: mln.PathLike, width: int, encoding: str = encodings.DEFAULT
) -> Iterator[tuple[mln.Location, list[str]]]:
    for at, line in lines(path, encoding):
        yield at, columns(line, width, at)


def lines(path: mln.PathLike, encoding: str) -> Iterator[tuple[mln.Location, str]]:
    """Each line that is not blank, after its place."""
    text = encodings.decoded(path, encoding).removeprefix("\ufeff")
    for number, line in enumerate(encodings.lines(text), 1):
        if line.strip():
            yield mln.Location(str(path), number), line


def columns(line: str, width: int, at: mln.Location) -> list[str]:
    """Without the spaces around them.

    Empty columns past the last are ignored, since editors and spreadsheets leave them.
    """
    found = [column.strip() for column in line.split("\t")]
    if len(found) < width or any(found[width:]):
        raise mln.Error(f"expected {width} columns with tabs between them, not {len(found)}", at)
    return found[:width]
